package io.tidemark.benchmark;

import io.tidemark.testing.Db;
import io.tidemark.testing.StatementName;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;

/** Locks the change table, so that no change row is read before the clock starts. */
final class StartLine implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final String LOCK = "BEGIN; LOCK TABLE " + Backlog.CHANGE_TABLE;
  private static final String WAITING =
      "SELECT query FROM pg_stat_activity WHERE wait_event = 'relation'"
          + " AND datname = current_database() ORDER BY strpos(query, '"
          + StatementName.READ_CHANGES.comment()
          + "') DESC";

  private final Db source;
  private final Connection holder;

  StartLine(Db source) throws SQLException {
    this.source = source;
    this.holder = source.connect();
    execute(LOCK);
  }

  /** Waits until the job asks for change rows, lets it have them, and returns when that was. */
  Instant awaitFirstRead() throws SQLException, InterruptedException {
    awaitWaiting();
    Instant released = Instant.now();
    execute("COMMIT");
    return released;
  }

  /** Waits until the job asks for change rows. */
  void awaitWaiting() throws SQLException, InterruptedException {
    Instant deadline = Instant.now().plus(PATIENCE);
    try (Connection connection = source.connect();
        Statement watcher = connection.createStatement()) {
      while (Instant.now().isBefore(deadline)) {
        try (ResultSet waiting = watcher.executeQuery(WAITING)) {
          if (!waiting.next()) {
            Thread.sleep(20);
          } else if (waiting.getString(1).contains(StatementName.READ_CHANGES.comment())) {
            return;
          } else {
            // A check of the table, which is part of starting up.
            execute("COMMIT; " + LOCK);
          }
        }
      }
    }
    throw new IllegalStateException("The job read no change rows");
  }

  private void execute(String sql) throws SQLException {
    try (Statement statement = holder.createStatement()) {
      statement.execute(sql);
    }
  }

  @Override
  public void close() throws SQLException {
    holder.close();
  }
}
