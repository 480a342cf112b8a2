package io.tidemark.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;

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
