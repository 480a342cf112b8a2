package io.tidemark.sandbox;

import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Capture from one connect to the next failure.
 *
 * <p>A cycle commits its change rows together with the log position that it reached, and a stream
 * starts from that position, so each commit is captured once whatever is interrupted.
 */
final class CaptureSession implements AutoCloseable {
  /** Values pass between the two connections as text, so both must read and write it alike. */
  static final String SETTINGS =
      "SET IntervalStyle = postgres; SET extra_float_digits = 3; SET lc_monetary = 'C';"
          + " SET statement_timeout = 0; SET lock_timeout = 0; SET synchronous_commit = local;"
          + " SET idle_in_transaction_session_timeout = 0; SET search_path = pg_catalog;"
          + " SET default_transaction_isolation = 'read committed'";

  private static final Logger LOG = LoggerFactory.getLogger(CaptureSession.class);
  private static final long EMPTY_SCAN_NANOS = Duration.ofSeconds(1).toNanos();

  private record Job(boolean enabled, boolean running, long capturedTo, long catalogVersion) {}

  private final String jdbcUrl;
  private final long dummyNanos;
  private final Connection connection;
  private final ChangeRouter router;
  private volatile @Nullable LogStream stream;
  private long lastScan = System.nanoTime();
  private long lastEntry = lastScan;

  CaptureSession(String jdbcUrl, Duration dummyInterval) throws SQLException {
    this.jdbcUrl = jdbcUrl;
    dummyNanos = dummyInterval.toNanos();
    connection = DriverManager.getConnection(jdbcUrl);
    try {
      Sql.execute(connection, SETTINGS);
      connection.setAutoCommit(false);
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
    router = new ChangeRouter(connection);
  }

  /** Runs a cycle if there is anything to do, and returns whether more is waiting. */
  boolean poll() throws SQLException, IOException {
    LogStream log = stream;
    if (log == null) {
      Job job = lockJob();
      connection.commit();
      if (job.running()) {
        stream = new LogStream(jdbcUrl, job.capturedTo());
      }
      return job.running();
    }
    LogStream.Message first = skipEmptyTransactions(log);
    long now = System.nanoTime();
    boolean dummyIsDue = now - lastEntry >= dummyNanos;
    boolean backlog = false;
    if (first != null || dummyIsDue || now - lastScan >= EMPTY_SCAN_NANOS) {
      Job job = lockJob();
      if (!job.running()) {
        // What was read ahead is dropped, and read again when the job starts.
        connection.commit();
        stream = null;
        log.close();
        return false;
      }
      Cycle cycle = router.startCycle(job.catalogVersion());
      backlog = read(log, first, cycle);
      if (job.enabled()) {
        router.finishCycle();
        if (dummyIsDue && !cycle.hasChanges()) {
          Sql.strings(connection, "SELECT cdc_capture.request_dummy_entry()");
        }
      }
      connection.commit();
      lastScan = now;
      if (dummyIsDue || cycle.hasChanges()) {
        lastEntry = now;
      }
    }
    log.confirm();
    return backlog;
  }

  /** Ends both connections. Safe from any thread. */
  void abort() {
    LogStream log = stream;
    try (log) {
      connection.abort(Runnable::run);
    } catch (SQLException e) {
      LOG.debug("A capture connection did not close cleanly", e);
    }
  }

  @Override
  public void close() throws IOException {
    abort();
    router.close();
  }

  /** Capture's own commits come back as empty transactions, which must not start another cycle. */
  private LogStream.@Nullable Message skipEmptyTransactions(LogStream log)
      throws SQLException, IOException {
    LogStream.Message message = log.next(false);
    while (message != null && PgOutput.isBeginOrCommit(message)) {
      PgOutput.decode(message, router);
      message = log.next(router.inTransaction());
    }
    return message;
  }

  private boolean read(LogStream log, LogStream.@Nullable Message first, Cycle cycle)
      throws SQLException, IOException {
    for (LogStream.Message message = first;
        message != null;
        message = log.next(router.inTransaction())) {
      PgOutput.decode(message, router);
      if (!router.inTransaction() && cycle.isFull()) {
        return true;
      }
    }
    return false;
  }

  private Job lockJob() throws SQLException {
    String query =
        "SELECT enabled, running, captured_to, catalog_version FROM cdc_capture.lock_job()";
    try (PreparedStatement statement = connection.prepareStatement(query);
        ResultSet row = statement.executeQuery()) {
      row.next();
      return new Job(row.getBoolean(1), row.getBoolean(2), row.getLong(3), row.getLong(4));
    }
  }
}
