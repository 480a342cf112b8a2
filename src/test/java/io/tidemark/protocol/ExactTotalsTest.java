package io.tidemark.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.flink.Jobs;
import io.tidemark.testing.Background;
import io.tidemark.testing.GrandTotal;
import io.tidemark.testing.Leftovers;
import io.tidemark.testing.Northwind;
import io.tidemark.testing.Sales;
import io.tidemark.testing.SalesWriter;
import io.tidemark.testing.Seeds;
import io.tidemark.testing.TestPipeline;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The facts equal the source, and no reader sees part of a source transaction. */
class ExactTotalsTest {
  @RegisterExtension final TestPipeline pipeline = Sales.pipeline().awkward().onFlink();

  @ParameterizedTest
  @ValueSource(strings = {"at-checkpoint", "when-staged"})
  void northwindHalfLoadedAndHalfStreamedGivesItsKnownTotals(String publish) {
    pipeline.tune("publish", publish);
    List<String> sales = Northwind.sales();
    int half = sales.size() / 2;
    Northwind.insert(pipeline.source, sales.subList(0, half), 500);
    pipeline.init().start().awaitPublished();

    Northwind.insert(pipeline.source, sales.subList(half, sales.size()), 7);

    Sales.assertTotalsMatch(pipeline);
    assertThat(
            pipeline.warehouse.value(
                "SELECT COUNT(*), SUM(Quantity), SUM(Revenue) FROM fact.SalesDetail_Current"))
        .isEqualTo("2152|51317|1265793.0395");

    pipeline.source.execute(
        "UPDATE " + Sales.TABLE + " SET Revenue = Revenue * 0.9 WHERE ProductID % 4 = 0",
        "UPDATE " + Sales.TABLE + " SET SalesPersonID = 10 - SalesPersonID WHERE ID % 7 = 0",
        "UPDATE " + Sales.TABLE + " SET ID = ID + 10000, SaleDate = NULL WHERE ID % 11 = 0",
        "DELETE FROM " + Sales.TABLE + " WHERE SaleDate < '1996-10-01'");

    Sales.assertTotalsMatch(pipeline);
  }

  @Test
  void theGrandTotalNeverMovesWhileRevenueMovesBetweenKeys() {
    pipeline.source.execute(Sales.insertMany(1, 200, 200));
    pipeline.parallelism(3).tune("slice-rows", "2");
    pipeline.init().start().awaitPublished();

    try (Background reader = GrandTotal.watch(pipeline);
        Background writer = SalesWriter.transfers(pipeline.source, 200, Seeds.seed())) {
      pipeline.eventually(
          () -> assertThat(pipeline.warehouse.count("dim.Audit")).isGreaterThan(20));
      writer.stop();
      Sales.assertTotalsMatch(pipeline);
      reader.awaitMore(1);
    }
  }

  @Test
  void randomTransactionsAddUpThroughTaskFailures() {
    String large = "Quantity > 0 AND Revenue > 300";
    pipeline.define(
        Sales.FACT
            + """
              - table: fact.LargeSales
                from: staging.SalesDetailSource
                where: %s
                dimensions: [SalesPersonID, Note]
                measures:
                  - Sales: 1
                  - Weighted: Quantity * Revenue
            """
                .formatted(large));
    pipeline.parallelism(2).tune("slice-rows", "3").init();
    long seed = Seeds.seed();
    Random random = new Random(seed);
    Jobs jobs = new Jobs(pipeline);

    try (Background writer = SalesWriter.random(pipeline.source, seed)) {
      writer.awaitMore(20);
      pipeline.start();
      for (int failure = 0; failure < 5; failure++) {
        jobs.awaitCheckpoints(random.nextInt(6));
        writer.awaitMore(random.nextInt(20));
        pipeline.failTasks();
      }
    }

    pipeline.assertSame(Sales.totals(Sales.TABLE), Sales.totals(Sales.FACT_TABLE));
    pipeline.assertSame(
        "SELECT SalesPersonID, Note, COUNT(*), SUM(Quantity * Revenue) FROM %s WHERE %s GROUP BY 1, 2"
            .formatted(Sales.TABLE, large),
        "SELECT SalesPersonID, Note, Sales, Weighted FROM fact.LargeSales_Current");
    pipeline.assertAuditAgrees(Sales.FACT_TABLE, "fact.LargeSales");
    Leftovers.assertNone(pipeline);
  }
}
