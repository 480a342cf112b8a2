package io.tidemark.source.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidemark.testing.Gate;
import io.tidemark.testing.Sales;
import io.tidemark.testing.Stops;
import io.tidemark.testing.TestPipeline;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The pipeline file is edited after its facts have rows. */
class ChangedDefinitionTest {
  private static final String EDITED =
      """
      facts:
        - table: fact.SalesDetail
          from: staging.SalesDetailSource
          where: ProductID > 0
          dimensions: [SalesPersonID, ProductID, SaleDate, Note]
          measures:
            - Quantity
            - Revenue: Revenue * 2
            - Lines: 1
      """;

  @RegisterExtension final TestPipeline pipeline = Sales.pipeline();

  @BeforeEach
  void load() {
    pipeline.source.execute(Sales.insertMany(1, 6, 3), Gate.at(1));
    Sales.assertTotalsMatch(pipeline.init().start());
  }

  @Test
  void aNewFactIsLoadedWhileTheOthersCarryOn() throws SQLException {
    pipeline.stop();
    try (Gate gate = new Gate(pipeline, Sales.FACT + Gate.LAST_FACT)) {
      assertThat(pipeline.cli("run").exitsWith(1).err()).contains("fact.Notes", "tidemark init");
      pipeline.init().start();
      gate.awaitReached();
      pipeline.source.execute(
          "UPDATE " + Sales.TABLE + " SET Note = 'ab', Revenue = 1 WHERE ID = 2");
      pipeline.awaitPublished();
      assertThat(pipeline.warehouse.value("SELECT SUM(Revenue) FROM fact.SalesDetail"))
          .isEqualTo("51");
      assertThat(pipeline.warehouse.count("fact.Notes")).isZero();
      gate.open();
    }
    pipeline.assertSame(
        "SELECT SUM(length(Note)) FROM " + Sales.TABLE, "SELECT SUM(Letters) FROM fact.Notes");
    pipeline.assertAuditAgrees(Sales.FACT_TABLE, "fact.Notes");
  }

  @Test
  void anEditedFactIsRebuiltWhileTheOthersCarryOn() throws SQLException {
    pipeline.stop();
    String other =
        "  - {table: fact.Notes, from: staging.SalesDetailSource, measures: [Letters: 0]}\n";
    pipeline.define(Sales.FACT + other).init().start().awaitLoaded().stop();
    try (Gate gate = new Gate(pipeline, Sales.FACT + Gate.LAST_FACT)) {
      assertThat(pipeline.cli("init").exitsWith(0).out())
          .contains("fact.Notes has changed")
          .doesNotContain("SalesDetail");
      pipeline.start();
      gate.awaitReached();
      pipeline.source.execute(
          "UPDATE " + Sales.TABLE + " SET Note = 'ab', Revenue = 1 WHERE ID = 2");
      pipeline.awaitPublished();
      assertThat(pipeline.warehouse.value("SELECT SUM(Revenue) FROM fact.SalesDetail"))
          .isEqualTo("51");
      assertThatThrownBy(() -> pipeline.warehouse.rows("SELECT * FROM fact.Notes_AsOf(now())"))
          .hasMessageContaining("or changed it, and its next load");
      gate.open();
    }
    pipeline
        .awaitLoaded()
        .assertSame(
            "SELECT SUM(length(Note)) FROM " + Sales.TABLE,
            "SELECT Letters FROM fact.Notes_AsOf((SELECT MarkTime FROM tidemark.Pipeline))");
    assertThat(pipeline.warehouse.count("tidemark.Resync")).isZero();
  }

  @Test
  void anEditIsRefusedUntilInitAndKeepsHistory() {
    String loaded = "SELECT ProductID, Quantity, Revenue FROM fact.SalesDetail WHERE AuditID = 1";
    List<String> history = pipeline.warehouse.rows(loaded);
    assertThat(history).hasSize(3);
    pipeline.define(EDITED);
    assertThat(pipeline.cli("init").exitsWith(1).err()).contains("Stop that job first");
    pipeline.stop();

    for (String command : List.of("run", "resync", "verify")) {
      assertThat(pipeline.cli(command).exitsWith(1).err())
          .contains("DEFINITION_CHANGED", "+ where", "+ dimension note", "+ measure lines")
          .contains("- measure revenue", "+ measure revenue", "`tidemark init`");
    }
    assertThat(pipeline.cli("init").exitsWith(0).out()).contains("The job rebuilds it");
    Stops.resyncAndStart(pipeline);
    pipeline.source.execute(
        "UPDATE " + Sales.TABLE + " SET ProductID = 2 - ProductID WHERE ID > 3");

    pipeline.assertSame(
        "SELECT SalesPersonID, ProductID, SaleDate, Note, SUM(Quantity), SUM(Revenue * 2), COUNT(*)"
            + " FROM staging.SalesDetailSource WHERE ProductID > 0 GROUP BY 1, 2, 3, 4",
        "SELECT * FROM fact.SalesDetail_Current");
    assertThat(pipeline.warehouse.rows(loaded)).containsExactlyInAnyOrderElementsOf(history);
    pipeline.cli("verify").exitsWith(0);
  }
}
