package io.tidemark.sandbox;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;

/** The source commits that one transaction of the capture job covers. */
final class Cycle {
  static final int MAX_TRANSACTIONS = 10_000;
  private static final long MAX_NANOS = Duration.ofMillis(500).toNanos();

  private final long started = System.nanoTime();
  private final List<LoggedTransaction> entries = new ArrayList<>();
  private boolean hasChanges;

  /** Keeps the transaction if it needs a mapping row. */
  void add(LoggedTransaction transaction) {
    if (transaction.hasChanges() || transaction.isDummy()) {
      entries.add(transaction);
      hasChanges |= transaction.hasChanges();
    }
  }

  boolean hasChanges() {
    return hasChanges;
  }

  /** A backlog is committed in parts, so that readers see it shrink. */
  boolean isFull() {
    return entries.size() >= MAX_TRANSACTIONS || System.nanoTime() - started >= MAX_NANOS;
  }

  /** Waits until the commits are visible, then writes their mapping rows and the log position. */
  void finish(Connection connection) throws SQLException {
    Sql.strings(
        connection,
        "SELECT cdc_capture.finish_cycle(?, ?, ?, ?, ?, ?)",
        each(entry -> entry.begin().commitPosition()),
        each(entry -> entry.begin().firstPosition()),
        each(entry -> entry.hasChanges() ? entry.begin().xid() : 0),
        each(entry -> entry.begin().commitMicros()),
        entries.stream().mapToLong(LoggedTransaction::commands).sum(),
        entries.stream().mapToInt(LoggedTransaction::schemaChanges).sum());
  }

  private long[] each(ToLongFunction<LoggedTransaction> field) {
    return entries.stream().mapToLong(field).toArray();
  }
}
