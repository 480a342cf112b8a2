package io.tidemark.run;

import io.tidemark.config.FeedConfig;
import io.tidemark.jdbc.Database;
import io.tidemark.jdbc.Retries;
import io.tidemark.jdbc.SessionPool;
import io.tidemark.protocol.Tasks;
import io.tidemark.protocol.WholeNetting;
import io.tidemark.spill.SpillingNetting;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A run's threads, connections and temporary files, so that one call ends them all, even those that
 * hang.
 */
final class Resources implements Tasks, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Resources.class);
  private static final int SECONDS_TO_END = 5;

  private final FeedConfig config;
  private final Retries retries;
  private final Set<Database> databases = new HashSet<>();
  private final Set<WholeNetting> nettings = ConcurrentHashMap.newKeySet();
  private final @Nullable SessionPool pool;
  private final ExecutorService threads;
  private boolean closed;

  Resources(FeedConfig config, Retries retries, @Nullable SessionPool pool) {
    this.pool = pool;
    this.config = config;
    this.retries = retries;
    this.threads = Executors.newCachedThreadPool(new SourceThreads(config));
  }

  @Override
  public <T> T retrying(Supplier<T> work) {
    return retries.call(work);
  }

  /** It does not retry: a failed read may have emitted rows, so a new increment must begin. */
  Database source() {
    return track(new Database(config.source(), config.tuning(), retries.leftToCaller()));
  }

  Database warehouse() {
    return track(
        new Database(config.warehouse(), config.tuning(), retries).borrowingFrom(pool, false));
  }

  Database warehouseWithoutRetries() {
    return ownWarehouse().borrowingFrom(pool, false);
  }

  Database warehouseForHeartbeats() {
    return ownWarehouse().borrowingFrom(pool, true);
  }

  /**
   * A connection outside the pool, because a comparison can hold it for hours. It does not retry.
   */
  Database ownWarehouse() {
    return track(new Database(config.warehouse(), config.tuning(), retries.leftToCaller()));
  }

  synchronized WholeNetting netting() {
    WholeNetting netting = new SpillingNetting(config.tuning().sliceRows(), nettings::remove);
    nettings.add(netting);
    if (closed) {
      netting.close();
    }
    return netting;
  }

  private synchronized Database track(Database database) {
    databases.removeIf(Database::isClosed);
    databases.add(database);
    if (closed) {
      database.close();
    }
    return database;
  }

  @Override
  public <T> Task<T> start(Supplier<T> work) {
    return new Started<>(CompletableFuture.supplyAsync(work, threads));
  }

  void execute(Runnable work) {
    threads.execute(work);
  }

  private record Started<T>(CompletableFuture<T> result) implements Task<T> {
    @Override
    public boolean isDone() {
      return result.isDone();
    }

    @Override
    public T join() {
      try {
        return result.join();
      } catch (CompletionException e) {
        throw e.getCause() instanceof RuntimeException cause ? cause : e;
      }
    }
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
      databases.forEach(Database::close);
      nettings.forEach(WholeNetting::close);
    }
    threads.shutdownNow();
    try {
      if (!threads.awaitTermination(SECONDS_TO_END, TimeUnit.SECONDS)) {
        LOG.info("A thread is still connecting to a database. It ends at its timeout.");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
