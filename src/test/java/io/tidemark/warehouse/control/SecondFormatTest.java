package io.tidemark.warehouse.control;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.Manual;
import io.tidemark.testing.Orders;
import io.tidemark.testing.Sales;
import io.tidemark.testing.Stops;
import io.tidemark.testing.TestPipeline;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A warehouse of the second release, which may have to take that release back. */
class SecondFormatTest {
  @RegisterExtension final TestPipeline pipeline = Orders.pipeline();

  @Test
  void allWorksOnItAsItIsAndItsMigrationBarsNoRelease() {
    pipeline.warehouse.execute(
        Manual.file("src/test/resources/formats/2/joined/warehouse.sql"),
        "UPDATE tidemark.Upkeep SET Error = 'The job could not verify. Connection reset'");
    pipeline.source.execute(
        "INSERT INTO sales.Orders VALUES (1, 7, '2024-03-01', 1), (2, 7, '2025-03-01', 1)",
        "INSERT INTO sales.Lines VALUES (1, 1, 100, 2, 20), (2, 2, 100, 3, 30)");
    Stops.resyncAndStart(pipeline);
    pipeline.eventually(
        () ->
            assertThat(pipeline.cli("status", "--max-lag", "1h").exitsWith(0).out())
                .contains("with no drift"));
    pipeline
        .cli("close", "--fact", "OrderLines", "--dimension", "SaleDate", "--before", "2025-01-01")
        .exitsWith(0);
    String run = pipeline.warehouse.value("SELECT Run FROM tidemark.Pipeline");

    assertThat(pipeline.cli("init", "--print").exitsWith(0).out()).contains("ADD ViewShape");
    pipeline.init();

    assertThat(pipeline.cli("init", "--print").exitsWith(0).out()).contains("needs no change");
    pipeline.source.execute("UPDATE sales.Lines SET Revenue = 31 WHERE LineID = 2");
    pipeline.assertSame(Sales.totals(Orders.JOINED), Sales.totals(Orders.FACT_TABLE));
    assertThat(pipeline.warehouse.value("SELECT Run FROM tidemark.Pipeline")).isEqualTo(run);
    assertThat(pipeline.warehouse.value("SELECT MAX(Version) FROM tidemark.SchemaVersion"))
        .isEqualTo("2");
  }
}
