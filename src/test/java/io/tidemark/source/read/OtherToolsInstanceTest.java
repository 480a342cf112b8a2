package io.tidemark.source.read;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.model.ErrorCode;
import io.tidemark.testing.Sales;
import io.tidemark.testing.Stops;
import io.tidemark.testing.TestPipeline;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Another tool gives the table a second, newer capture instance with fewer columns. */
class OtherToolsInstanceTest {
  @RegisterExtension final TestPipeline pipeline = Sales.pipeline();

  @ParameterizedTest
  @ValueSource(
      strings = {"ID, ProductID", "ID, SalesPersonID, ProductID, SaleDate, Quantity, Revenue"})
  void everyCommandUsesTheInstanceThatHasWhatItNeeds(String columns) {
    pipeline.source.execute(Sales.insert(1, 1, 1, 1, "10"));
    pipeline
        .define(Sales.FACT + "archive: {tables: [" + Sales.TABLE + "]}")
        .init()
        .start()
        .awaitPublished();

    addInstance(columns);
    pipeline.source.execute("UPDATE " + Sales.TABLE + " SET Revenue = 12, Note = 'kept'");

    Sales.assertTotalsMatch(pipeline);
    assertThat(
            pipeline.warehouse.value(
                "SELECT AfterJson FROM tidemark.ChangeArchive WHERE Operation = 'update'"))
        .contains("\"note\":\"kept\"");
    assertThat(pipeline.cli("changes", Sales.TABLE, "--json").exitsWith(0).out()).contains("kept");
    assertThat(pipeline.cli("changes", Sales.TABLE, "--json", "--net").exitsWith(0).out())
        .contains("kept");
    assertThat(pipeline.cli("status").exitsWith(0).out())
        .containsIgnoringCase(Sales.INSTANCE + " must stay: other lacks");
    assertThat(pipeline.cli("check").exitsWith(0).out()).contains("Warnings: 0");
    pipeline.cli("verify").exitsWith(0);
    assertThat(pipeline.cli("resync", "--wait").exitsWith(0).out()).contains("Nothing differed");
  }

  @Test
  void ifOnlyTheNarrowOneIsLeftEnableAddsAnother() {
    pipeline.source.execute(Sales.insert(1, 1, 1, 1, "10"));
    pipeline.init().start().awaitPublished();
    addInstance("ID, ProductID");

    String message =
        Stops.after(
            pipeline,
            ErrorCode.CAPTURE_MISSING,
            () ->
                pipeline.source.execute(
                    "CALL sys.sp_cdc_disable_table('staging', 'SalesDetailSource', '"
                        + Sales.INSTANCE
                        + "')",
                    Sales.insert(2, 1, 2, 1, "5")));

    assertThat(message).contains("other does not capture", "`tidemark enable`");
    pipeline.cli("enable", "--apply").exitsWith(0);
    Stops.recover(pipeline);
  }

  private void addInstance(String columns) {
    pipeline.source.execute(
        "CALL sys.sp_cdc_enable_table('staging', 'SalesDetailSource', NULL, 'other', captured_column_list => '%s')"
            .formatted(columns));
  }
}
