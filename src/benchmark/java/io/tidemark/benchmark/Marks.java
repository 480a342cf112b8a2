package io.tidemark.benchmark;

import io.tidemark.testing.Db;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.time.Instant;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** Notes when a reader first sees each mark of each of several sources, with one query for all. */
final class Marks implements AutoCloseable {
  private static final int POLL_MILLIS = 20;
  private static final String QUERY =
      "SELECT s.Name, p.MarkLSN FROM tidemark.Source s JOIN tidemark.Pipeline p ON p.Name = s.Feed"
          + " WHERE p.MarkLSN IS NOT NULL";

  private final Map<String, NavigableMap<String, Instant>> seen = new ConcurrentHashMap<>();
  private final FutureTask<Boolean> watcher;
  private volatile boolean watching = true;

  Marks(Db warehouse) {
    watcher = new FutureTask<>(() -> watch(warehouse));
    new Thread(watcher, "marks").start();
  }

  /** When the source's mark was first seen at this LSN or beyond. */
  Optional<Instant> reached(String source, String lsn) {
    if (watcher.isDone()) {
      close();
    }
    return Optional.ofNullable(seen.get(source))
        .map(marks -> marks.ceilingEntry(lsn))
        .map(Map.Entry::getValue);
  }

  private boolean watch(Db warehouse) throws Exception {
    try (Connection connection = warehouse.connect();
        PreparedStatement marks = connection.prepareStatement(QUERY)) {
      while (watching) {
        try (ResultSet row = marks.executeQuery()) {
          Instant now = Instant.now();
          while (row.next()) {
            seen.computeIfAbsent(row.getString(1), any -> new ConcurrentSkipListMap<>())
                .putIfAbsent(row.getString(2), now);
          }
        }
        Thread.sleep(POLL_MILLIS);
      }
    }
    return true;
  }

  /** Throws what ended the watch early. */
  @Override
  public void close() {
    watching = false;
    try {
      watcher.get();
    } catch (ExecutionException e) {
      throw new IllegalStateException("The marks could not be read", e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
