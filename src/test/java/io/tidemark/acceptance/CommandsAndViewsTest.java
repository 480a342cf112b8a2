package io.tidemark.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.tidemark.testing.Sales;
import io.tidemark.testing.TestPipeline;
import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The commands and views around the job. */
@Tag("server")
class CommandsAndViewsTest {
  private static final String CUT_PRICE = "UPDATE " + Sales.TABLE + " SET Revenue = 179.98";

  @RegisterExtension final Site site = new Site();
  private TestPipeline pipeline;

  @BeforeEach
  void sell() {
    site.captureSales();
    site.write(Sales.insert(1, 1, 1001, 2, "199.98"));
    pipeline = site.pipeline;
    pipeline.awaitCaptured();
  }

  @Test
  void totalsAreGivenAsOfATimeOrAnAuditIdAndRefusedBeforeTheLoad() {
    pipeline.init().start().awaitPublished();
    site.write(CUT_PRICE);
    pipeline.awaitPublished();
    String load = site.warehouse.value("SELECT MIN(AuditID) FROM dim.Audit");
    String loadTime =
        site.warehouse.value("SELECT CommitTime FROM tidemark.Publish WHERE AuditID = " + load);

    assertThat(revenue("AsOf('" + loadTime + "')")).isEqualTo("199.98");
    assertThat(revenue(site.pipeline.asOfMark())).isEqualTo("179.98");
    assertThat(revenue("AsOfAudit(" + load + ")")).isEqualTo("199.98");
    assertThatThrownBy(() -> revenue("AsOf('2001-01-01T00:00:00Z')"))
        .hasMessageContaining("has no history before its load");
  }

  @Test
  void theArchiveHoldsEachChangeWithBothImages() {
    pipeline.define(Sales.FACT + "archive: {tables: [" + Sales.TABLE + "]}");
    pipeline.init().start().awaitPublished();

    site.write(CUT_PRICE + ", Note = 'l''été'", "DELETE FROM " + Sales.TABLE);
    pipeline.awaitPublished();

    assertThat(
            site.warehouseRows(
                "SELECT Operation, LOWER(RowKey), LOWER(ChangedColumns) FROM tidemark.ChangeArchive"
                    + " ORDER BY LSN, Ordinal"))
        .containsExactly(
            "insert|{\"id\":1}|NULL",
            "update|{\"id\":1}|[\"revenue\",\"note\"]",
            "delete|{\"id\":1}|NULL");
    assertThat(
            site.warehouse.value(
                "SELECT BeforeJson, AfterJson FROM tidemark.ChangeArchive"
                    + " WHERE Operation = 'update'"))
        .containsSubsequence("2024-03-01", "199.9800", "null}|", "179.9800", "l'été");
  }

  @Test
  void changesAreListedAndNettedWithinTimes() {
    site.write(
        CUT_PRICE,
        Sales.insert(2, 1, 1001, 1, "5"),
        "DELETE FROM " + Sales.TABLE + " WHERE ID = 2");
    pipeline.awaitCaptured();

    assertThat(pipeline.cli("changes", Sales.TABLE, "--json").exitsWith(0).out()).hasLineCount(4);
    assertThat(
            pipeline
                .cli("changes", Sales.TABLE, "--json", "--net", "--to", "0s")
                .exitsWith(0)
                .out())
        .hasLineCount(1)
        .contains("insert", "179.98");
  }

  @Test
  void checkFindsNoProblemOnceTheWarehouseIsSetUp() {
    pipeline.init().start().awaitPublished();

    pipeline.cli("check").exitsWith(0);
  }

  @Test
  void statusAndFreshnessFollowTheJob() throws IOException {
    pipeline.init().start().awaitPublished();

    pipeline.eventually(() -> pipeline.cli("status", "--max-lag", "2min").exitsWith(0));
    pipeline.eventually(
        () ->
            assertThat(
                    site.warehouse.count("tidemark.Freshness WHERE LagSeconds BETWEEN 0 AND 120"))
                .isOne());

    pipeline.stop();
    site.write(CUT_PRICE);
    pipeline.awaitCaptured();
    String json = pipeline.cli("status", "--json", "--max-lag", "2min").exitsWith(1).out();
    assertThat(new ObjectMapper().readTree(json).path("verdict").asText()).isEqualTo("job down");
    assertThat(site.warehouseRows("SELECT Verdict, MarkLSN FROM tidemark.Freshness"))
        .containsExactly("job down|" + pipeline.mark());
  }

  @Test
  void thePrintedScriptSetsUpAWarehouseAndLaterAddsAMeasure() {
    site.warehouse.execute(pipeline.cli("init", "--print").exitsWith(0).out());
    pipeline.start().awaitPublished().stop();

    pipeline.define(Sales.FACT.replace("Revenue]", "Revenue, Lines: 1]"));
    site.warehouse.execute(pipeline.cli("init", "--print").exitsWith(0).out());
    pipeline.cli("resync").exitsWith(0);
    pipeline.start().awaitPublished();

    assertThat(site.warehouseRows("SELECT Revenue, Lines FROM fact.SalesDetail_Current"))
        .containsExactly("199.98|1");
  }

  private String revenue(String function) {
    return site.warehouse.value("SELECT Revenue FROM fact.SalesDetail_" + function);
  }
}
