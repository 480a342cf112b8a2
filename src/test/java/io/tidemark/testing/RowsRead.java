package io.tidemark.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;

/** What PostgreSQL has counted of a job's reads. The pipeline needs new sessions. */
public final class RowsRead {
  private RowsRead() {}

  /** Stops the job, and sets a database's counts to 0. */
  public static void reset(TestPipeline pipeline, Db database) {
    awaitCounts(pipeline, database);
    database.execute("SELECT pg_stat_reset()");
  }

  /** Stops the job, and gives the rows read of each table whose name is LIKE the pattern. */
  public static List<Long> of(TestPipeline pipeline, Db database, String pattern) {
    awaitCounts(pipeline, database);
    // The counts can arrive after their session has gone, and zeros would pass any upper bound.
    AtomicReference<List<Long>> last = new AtomicReference<>(List.of());
    return await()
        .pollInterval(Duration.ofMillis(300))
        .atMost(Duration.ofMinutes(1))
        .pollInSameThread()
        .until(
            () -> counts(database, pattern),
            now -> now.equals(last.getAndSet(now)) && now.stream().anyMatch(rows -> rows > 0));
  }

  private static List<Long> counts(Db database, String pattern) {
    return database
        .rows(
            """
            SELECT seq_tup_read + (SELECT COALESCE(SUM(idx_tup_read), 0) FROM pg_stat_user_indexes i WHERE i.relid = t.relid)
            FROM pg_stat_user_tables t WHERE relname LIKE '%s' ORDER BY relid\
            """
                .formatted(pattern))
        .stream()
        .map(Long::valueOf)
        .toList();
  }

  /** A session reports its counts when it ends, at the latest. */
  private static void awaitCounts(TestPipeline pipeline, Db database) {
    pipeline.stop();
    String jobs =
        "pg_stat_activity WHERE datname = current_database() AND application_name = 'tidemark'";
    pipeline.eventually(() -> assertThat(database.count(jobs)).isZero());
  }
}
