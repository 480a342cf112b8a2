package io.tidemark.flink;

import io.tidemark.config.FeedConfig;
import io.tidemark.jdbc.Database;
import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Retries;
import io.tidemark.protocol.Warehouse;
import io.tidemark.warehouse.publish.JdbcWarehouse;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.apache.flink.connector.jdbc.JdbcConnectionOptions.JdbcConnectionOptionsBuilder;
import org.apache.flink.connector.jdbc.datasource.connections.SimpleJdbcConnectionProvider;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;

/**
 * A sink task's connection to the warehouse. Work runs on another thread, because Flink cancels a
 * task by interrupting it, a JDBC call ignores that, and a task that will not end takes its
 * TaskManager down.
 */
final class SinkConnection implements AutoCloseable {
  private final FeedConfig config;
  private final Database database;
  private final ExecutorService worker =
      Executors.newSingleThreadExecutor(
          task -> {
            Thread thread = new Thread(task, "tidemark-sink");
            thread.setDaemon(true);
            return thread;
          });

  /** With {@code reachedBefore}, a refused login is waited out like any outage. */
  SinkConnection(FeedConfig config, MetricGroup metrics, boolean reachedBefore) {
    this.config = config;
    Counter retried = metrics.addGroup("tidemark").counter("retries");
    Retries retries =
        Retries.forUpTo(config.tuning().retryFor(), fault -> retried.inc(), reachedBefore);
    this.database =
        new Database(config.warehouse(), config.tuning(), retries, new ConnectorOpener());
  }

  /**
   * Opens each connection through a new provider. A reused provider would reconnect without telling
   * us.
   */
  private final class ConnectorOpener implements Database.Opener {
    @Override
    public Class<?> driverFinder() {
      return SimpleJdbcConnectionProvider.class;
    }

    @Override
    public Connection open(String url, Properties properties)
        throws SQLException, ClassNotFoundException {
      JdbcConnectionOptionsBuilder options =
          new JdbcConnectionOptionsBuilder()
              .withUrl(url)
              .withDriverName(Dialect.of(config.warehouse()).driverClass());
      properties
          .stringPropertyNames()
          .forEach(name -> options.withProperty(name, properties.getProperty(name)));
      return new SimpleJdbcConnectionProvider(options.build()).getOrEstablishConnection();
    }
  }

  /** Use it only inside {@link #call}. */
  Warehouse warehouse() {
    return new JdbcWarehouse(database, config);
  }

  /** Ends the job on an error that needs a person. */
  <T> T call(Supplier<T> work) throws InterruptedException {
    try {
      return worker.submit(work::get).get();
    } catch (ExecutionException e) {
      throw TaskFailure.of(config, e);
    }
  }

  @Override
  public void close() {
    database.close();
    worker.shutdownNow();
  }
}
