package io.tidemark.check;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.Cli;
import io.tidemark.testing.Drafts;
import io.tidemark.testing.Sales;
import io.tidemark.testing.TestPipeline;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/**
 * What works on a readable secondary, and what check says of it. A read-only session plays the
 * secondary, and sees what Microsoft documents for one: no end of the log, and no scans.
 */
class SecondaryTest {
  private static final String NEEDS_PRIMARY =
      "A load, a resync, verify (also by upkeep), adopt and close need the primary";

  @RegisterExtension final TestPipeline pipeline = TestPipeline.create();

  @BeforeEach
  void prepareThePrimary() {
    Sales.createTable(pipeline.source);
    pipeline.cli("enable", "--marker", "--apply").exitsWith(0);
    pipeline.source.execute(
        """
        ALTER FUNCTION sys.dm_db_log_stats RENAME TO primary_log_stats;
        CREATE FUNCTION sys.dm_db_log_stats(id int) RETURNS TABLE (log_end_lsn text) LANGUAGE sql AS $$
          SELECT CASE current_setting('transaction_read_only') WHEN 'off' THEN log_end_lsn END FROM sys.primary_log_stats(id) $$;
        ALTER VIEW sys.dm_cdc_log_scan_sessions RENAME TO primary_scans;
        CREATE VIEW sys.dm_cdc_log_scan_sessions AS
          SELECT * FROM sys.primary_scans WHERE current_setting('transaction_read_only') = 'off'
        """,
        Sales.insert(1, 1, 1, 1, "5"));
    pipeline.awaitCaptured();
  }

  @Test
  void theFirstLoadIsRefusedAndCheckSaysWhy(@TempDir Path folder) {
    assertThat(pipeline.cli("check").exitsWith(0).out()).doesNotContain("read-only", "primary");

    useTheSecondary();

    new Drafts(pipeline, folder.resolve("new.yaml")).run(Sales.TABLE).exitsWith(0);
    assertThat(pipeline.cli("enable", "--apply").exitsWith(2).err()).contains("read-only here");
    pipeline.init();
    assertThat(pipeline.cli("check").exitsWith(1).out())
        .contains("warning      The source is read-only", "problem      " + NEEDS_PRIMARY)
        .doesNotContain("--marker");
    assertThat(pipeline.start().awaitFailure().detail()).contains(NEEDS_PRIMARY);
  }

  @Test
  void aJobThatWasLoadedOnThePrimaryFollowsChangesThere() {
    pipeline.init().start().awaitPublished().stop();

    useTheSecondary();
    pipeline.start();
    pipeline.source.execute(Sales.insert(2, 1, 1, 1, "7"));

    Sales.assertTotalsMatch(pipeline);
    assertThat(pipeline.cli("check").exitsWith(0).out())
        .contains("warning      " + NEEDS_PRIMARY, "The source has every change after the mark");
    pipeline.eventually(
        () ->
            assertThat(pipeline.cli("status").out())
                .contains("readable secondary, where it cannot verify"));
    pipeline.cli("status", "--max-lag", "1min").exitsWith(0);
    pipeline.warehouse.execute(
        "UPDATE tidemark.Upkeep SET VerifiedAt = VerifiedAt - interval '3 days'");
    assertThat(pipeline.cli("status", "--max-lag", "1min").exitsWith(1).err())
        .contains("due for over a day", "the primary's URL");
    assertThat(pipeline.cli("changes", Sales.TABLE).exitsWith(0).out()).contains("insert");
    assertThat(pipeline.cli("verify").exitsWith(1).err()).contains("primary");
    assertThat(pipeline.cli("resync").exitsWith(1).err()).contains("primary");
    assertThat(close().exitsWith(1).err()).contains("primary");

    assertThat(pipeline.cli("status").out()).doesNotContain("could not verify");

    // The job stays on the secondary.
    pipeline.connectThrough(pipeline.source.url(), pipeline.warehouse.url());
    pipeline.cli("verify").exitsWith(0);
    pipeline.cli("status", "--max-lag", "1min").exitsWith(0);
    close().exitsWith(0);

    pipeline.stop();
    pipeline.start();
    pipeline.eventually(
        () -> assertThat(pipeline.cli("status").out()).contains("verify   in 23 h"));
  }

  private Cli close() {
    return pipeline.cli(
        "close", "--fact=SalesDetail", "--dimension=SaleDate", "--before=2000-01-01");
  }

  private void useTheSecondary() {
    pipeline.connectThrough(
        pipeline.source.url() + "&options=-c%20default_transaction_read_only%3Don",
        pipeline.warehouse.url());
  }
}
