package io.tidemark.admin;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.Cli;
import io.tidemark.testing.Retention;
import io.tidemark.testing.Sales;
import io.tidemark.testing.TestPipeline;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class CleanupTest {
  @RegisterExtension final TestPipeline pipeline = Sales.pipeline();

  @Test
  void onlyWhatEveryPipelineHasPublishedIsPurged() {
    assertThat(pipeline.init().cli("cleanup", "--keep=0s", "--apply").exitsWith(1).err())
        .contains("is due");
    pipeline.start();
    String afterFirst = sell(1);
    sell(2);
    pipeline.awaitPublished().stop();
    sell(3);

    Cli shown = pipeline.cli("cleanup").exitsWith(0);
    assertThat(shown.out())
        .contains("2 rows are published", "add --keep")
        .doesNotContain("sp_cdc_cleanup_change_table");
    assertThat(shown.err()).contains("all consumers");
    assertThat(pipeline.cli("cleanup", "--apply").exitsWith(2).err())
        .contains("--apply needs --keep", "restored from a backup", "CHANGELOG.md");
    assertThat(pipeline.cli("cleanup", "--keep", "1h", "--apply").exitsWith(0).out())
        .contains("nothing to purge");
    assertThat(changedIds()).containsExactly("1", "2", "3");

    pipeline.warehouse.execute(
        "INSERT INTO tidemark.Pipeline (Name, HwmTable, MarkLSN) VALUES ('slow', 'util.Slow', '%s')"
            .formatted(afterFirst),
        "INSERT INTO tidemark.Capture SELECT 'slow', SourceSchema, SourceTable, SourceObjectID,"
            + " CaptureInstance, ObjectID, CreateDate FROM tidemark.Capture");
    assertThat(pipeline.cli("cleanup", "--keep=0s", "--apply").exitsWith(0).out())
        .contains("slow is further behind", "purged 1 row");
    assertThat(changedIds()).containsExactly("2", "3");

    pipeline.warehouse.execute("DELETE FROM tidemark.Capture WHERE Pipeline = 'slow'");
    List<String> printed = pipeline.cli("cleanup", "--keep=0s").exitsWith(0).out().lines().toList();
    pipeline.source.execute(printed.get(printed.size() - 1));
    assertThat(changedIds()).containsExactly("3");
    assertThat(pipeline.cli("cleanup", "--keep=0s", "--apply").exitsWith(0).out())
        .contains("nothing to purge");
    Sales.assertTotalsMatch(pipeline.start());
  }

  /** Returns a commit after the sale. */
  private String sell(int id) {
    pipeline.source.execute(Sales.insert(id, 1, id, 1, "10"));
    return Retention.laterCommit(pipeline);
  }

  private List<String> changedIds() {
    return pipeline.source.rows("SELECT ID FROM cdc.staging_SalesDetailSource_CT ORDER BY ID");
  }
}
