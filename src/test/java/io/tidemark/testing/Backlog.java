package io.tidemark.testing;

import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;

/** Has a job on the sandbox catch up with commits that the log dates long ago. */
public final class Backlog {
  private Backlog() {}

  /**
   * Returns once they are published. The idle entries between them get the time of the commit
   * before.
   *
   * @param since when the pipeline was loaded and stopped, with the source's offset then
   * @param commits each one's time on the source's clock, and its statements
   */
  public static void of(
      TestPipeline pipeline, String since, List<Map.Entry<String, String>> commits) {
    pipeline.awaitPublished().stop();
    OffsetDateTime stopped = OffsetDateTime.parse(since);
    pipeline.warehouse.execute(
        "UPDATE tidemark.Pipeline SET MarkTime = '%s', MarkUtcOffset = %s"
            .formatted(since, stopped.getOffset().getTotalSeconds()),
        "UPDATE tidemark.Fact SET LoadedTime = '%s', ReachedTime = '%1$s'".formatted(since),
        "UPDATE tidemark.Publish SET CommitTime = '%s'".formatted(since));
    String after = "'\\x" + pipeline.mark().substring(2) + "'";
    String date =
        "UPDATE cdc.lsn_time_mapping SET tran_end_time = '%s' WHERE start_lsn > %s AND start_lsn <="
            + " %s";
    String time = stopped.toLocalDateTime().toString();
    for (Map.Entry<String, String> commit : commits) {
      pipeline.source.execute(commit.getValue());
      pipeline.awaitCaptured();
      String lsn =
          "'\\x"
              + pipeline
                  .source
                  .value(
                      "SELECT start_lsn FROM cdc.lsn_time_mapping WHERE tran_id <> '\\x00' ORDER BY"
                          + " 1 DESC LIMIT 1")
                  .substring(2)
              + "'";
      pipeline.source.execute(
          date.formatted(commit.getKey(), after, lsn),
          date.formatted(time, after, lsn) + " AND start_lsn <> " + lsn);
      after = lsn;
      time = commit.getKey();
    }
    pipeline.start().awaitPublished();
  }
}
