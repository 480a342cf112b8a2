package io.tidemark.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;

/** What a job must not leave behind. */
public final class Leftovers {
  private Leftovers() {}

  /** Call it once the source is quiet. It stops the job. */
  public static void assertNone(TestPipeline pipeline) {
    pipeline.eventually(() -> assertThat(stagedBatches(pipeline)).as("staged batches").isZero());
    pipeline.stop();
    pipeline.eventually(
        () -> {
          for (Db db : List.of(pipeline.source, pipeline.warehouse)) {
            assertThat(db.rows("SELECT state, query FROM " + sessions())).as("sessions").isEmpty();
          }
          assertThat(Thread.getAllStackTraces().keySet())
              .extracting(Thread::getName)
              .noneMatch(name -> name.matches("tidemark-(sales|sink).*"));
        });
  }

  /** The job's sessions in the database that is asked. */
  public static String sessions() {
    return "pg_stat_activity WHERE datname = current_database() AND application_name = 'tidemark'";
  }

  /** Those of them whose current or last statement is this one. */
  public static String sessionsAt(StatementName statement) {
    return sessions() + " AND strpos(query, '" + statement.comment() + "') > 0";
  }

  public static long stagedBatches(TestPipeline pipeline) {
    return stagingTables(pipeline).stream().mapToLong(pipeline.warehouse::count).sum();
  }

  public static List<String> stagingTables(TestPipeline pipeline) {
    return pipeline.warehouse.rows(
        "SELECT 'tidemark.' || tablename FROM pg_tables WHERE tablename ~ '^stage_[0-9]+$'");
  }

  /** The snapshots that have summed a table and are still open. */
  public static long waitingScans(TestPipeline pipeline) {
    return pipeline.source.count(
        sessionsAt(StatementName.SUM_TABLE) + " AND state = 'idle in transaction'");
  }
}
