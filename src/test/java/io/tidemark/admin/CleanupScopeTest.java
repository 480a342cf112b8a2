package io.tidemark.admin;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.Retention;
import io.tidemark.testing.Sales;
import io.tidemark.testing.TestPipeline;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Which change tables {@code cleanup} purges, and as whom. */
class CleanupScopeTest {
  private static final String MARKERS = "cdc.tidemark_Marker_CT";

  @RegisterExtension final TestPipeline pipeline = Sales.pipeline();

  @Test
  void markersAndNotesGoWithThePublishedChanges() {
    pipeline.cli("enable", "--apply", "--marker", "--authors").exitsWith(0);
    publishOneSaleAndMakeAnother();
    assertThat(pipeline.source.count(MARKERS)).isPositive();

    assertThat(pipeline.cli("cleanup", "--keep=0s").exitsWith(0).out()).contains("'hex'), 4000);");
    pipeline.cli("cleanup", "--keep=0s", "--apply").exitsWith(0);

    assertThat(pipeline.source.count(MARKERS)).isZero();
    assertThat(ids(Sales.INSTANCE)).containsExactly("2");
    assertThat(reasons()).containsExactly("second");
    Sales.assertTotalsMatch(pipeline.start());
  }

  @Test
  void anotherToolsNarrowInstanceKeepsItsRowsAndTheirNotes() {
    pipeline.cli("enable", "--apply", "--authors").exitsWith(0);
    pipeline.source.execute(
        "CALL sys.sp_cdc_enable_table('staging', 'SalesDetailSource', NULL, 'other', 'ID')");
    publishOneSaleAndMakeAnother();

    pipeline.cli("cleanup", "--keep=0s", "--apply").exitsWith(0);

    assertThat(ids(Sales.INSTANCE)).containsExactly("2");
    assertThat(ids("other")).containsExactly("1", "2");
    assertThat(reasons()).containsExactly("first", "second");
  }

  @Test
  void aLoginWithoutTheRightIsToldWhichAndCanNameAnAdministrator() {
    pipeline.cli("enable", "--apply", "--login", "cleanup_reader").exitsWith(0);
    publishOneSaleAndMakeAnother();
    pipeline.connectThrough(
        pipeline.source.url().replaceFirst("\\?.*", ""), pipeline.warehouse.url());

    assertThat(
            pipeline
                .cli("cleanup", "--keep=0s", "--apply", "--admin-user", "cleanup_reader")
                .exitsWith(1)
                .err())
        .contains("db_owner", "--admin-user");
    assertThat(ids(Sales.INSTANCE)).containsExactly("1", "2");

    pipeline.cli("cleanup", "--keep=0s", "--apply", "--admin-user", "postgres").exitsWith(0);
    assertThat(ids(Sales.INSTANCE)).containsExactly("2");
  }

  private void publishOneSaleAndMakeAnother() {
    pipeline.init().start().awaitPublished();
    pipeline.source.execute("SET tidemark.reason = 'first'", Sales.insert(1, 1, 1, 1, "10"));
    Retention.laterCommit(pipeline);
    pipeline.awaitPublished().stop();
    pipeline.source.execute("SET tidemark.reason = 'second'", Sales.insert(2, 1, 1, 1, "10"));
    pipeline.awaitCaptured();
  }

  private List<String> ids(String instance) {
    return pipeline.source.rows("SELECT ID FROM cdc." + instance + "_CT ORDER BY ID");
  }

  private List<String> reasons() {
    return pipeline.source.rows(
        "SELECT Reason FROM cdc.tidemark_ChangeContext_CT WHERE __$operation IN (2, 4) ORDER BY 1");
  }
}
