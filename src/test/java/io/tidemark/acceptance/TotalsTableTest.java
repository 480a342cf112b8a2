package io.tidemark.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidemark.testing.Background;
import io.tidemark.testing.Orders;
import io.tidemark.testing.Sales;
import io.tidemark.testing.SalesWriter;
import io.tidemark.testing.Seeds;
import io.tidemark.testing.TestPipeline;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@code current: table}, on the chosen warehouse. */
class TotalsTableTest {
  private static final String TABLE = "    current: table\n";
  private static final String BY_NOTE =
      """
        - table: fact.Notes
          from: staging.SalesDetailSource
          dimensions: [Note, SalesPersonID]
          measures: [Quantity]
          current: table
        - {table: fact.Total, from: staging.SalesDetailSource, measures: [Revenue], current: table}
      """;

  @RegisterExtension final Site site = Mart.site();

  @Test
  void itFollowsRandomChangesWithNullsAndTextsThatDifferInCase() {
    site.captureSales();
    TestPipeline pipeline = site.pipeline.define(Sales.FACT + TABLE + BY_NOTE).init().start();
    try (Background writer = SalesWriter.random(site.source, Seeds.seed())) {
      // Rows that the writer never touches, so that the two cannot deadlock.
      site.source.execute(Sales.insertMany(1000, 1008, 3));
      List<String> notes = List.of("Rush", "rush", "RUSH ");
      for (int i = 0; i < notes.size(); i++) {
        writer.awaitMore(25);
        site.source.execute(
            "UPDATE %s SET Note = '%s' WHERE ID >= %s"
                .formatted(Sales.TABLE, notes.get(i), 1000 + 3 * i));
        pipeline.awaitPublished();
      }
    }

    pipeline.assertSame(Sales.totals(Sales.TABLE), "SELECT * FROM fact.SalesDetail_Current");
    assertThat(site.warehouse.rows("SELECT Note FROM fact.Notes_Current"))
        .contains("Rush", "rush", "RUSH");
    pipeline.assertSame(
        "SELECT RTRIM(Note), SalesPersonID, SUM(Quantity) FROM %s GROUP BY 1, 2 HAVING SUM(Quantity) <> 0"
            .formatted(Sales.TABLE),
        "SELECT * FROM fact.Notes_Current");
    pipeline.assertSame(
        "SELECT SUM(Revenue) FROM %s HAVING SUM(Revenue) <> 0".formatted(Sales.TABLE),
        "SELECT * FROM fact.Total_Current");
    pipeline.cli("verify").exitsWith(0);

    site.source.execute("DELETE FROM " + Sales.TABLE);
    pipeline.awaitPublished();
    for (String fact : List.of("SalesDetail", "Notes", "Total")) {
      assertThat(site.warehouse.count("fact." + fact + "_Totals")).isZero();
    }
  }

  @Test
  void itIsTurnedOnAndOffBesideTheJobAndFollowsEditsAndRepairs() {
    TestPipeline pipeline =
        Mart.fill(site, Orders.FACT + Mart.QUERY_FACT).init().start().awaitPublished();
    pipeline.define(Orders.FACT + TABLE + Mart.QUERY_FACT + TABLE);
    assertThat(pipeline.cli("check").exitsWith(1).out()).contains("`current: table`");
    pipeline.init();
    site.source.execute(
        "UPDATE sales.Orders SET SalesPersonID = NULL, OrderDate = '2024-01-01' WHERE OrderID < 5");
    assertCurrent(pipeline);

    site.warehouse.execute(
        "UPDATE fact.Daily_Totals SET Revenue = 0 WHERE SaleDate = '2024-01-01'");
    assertThat(site.warehouse.count("fact.Daily_Current WHERE Revenue = 0")).isEqualTo(3);
    assertThat(pipeline.cli("verify").exitsWith(1).out())
        .contains("fact.Daily_Totals differs from the sums of fact.Daily in 3 keys");
    pipeline.cli("resync", "--wait").exitsWith(0);
    assertCurrent(pipeline);

    pipeline.stop();
    String edited =
        Orders.FACT
            .replace("[ProductID]", "[Line: LineID]")
            .replace("Revenue]", "Net: Revenue, Lines: 1]");
    pipeline
        .define(
            edited
                + TABLE
                + "    renamed: {Revenue: Net}\n    dropped: [ProductID]\n"
                + Mart.QUERY_FACT
                + TABLE)
        .init();
    assertThat(site.warehouse.rows("SELECT DISTINCT Line, Lines FROM fact.OrderLines_Current"))
        .containsExactly("NULL|NULL");
    pipeline.start().awaitLoaded();
    site.source.execute("DELETE FROM sales.Lines WHERE LineID < 4");
    pipeline.assertSame(
        "SELECT LineID, Revenue, 1 FROM sales.Lines",
        "SELECT Line, Net, Lines FROM fact.OrderLines_Current");

    pipeline.define(edited + Mart.QUERY_FACT).init();
    site.source.execute("DELETE FROM sales.Lines WHERE LineID < 9");
    pipeline.assertSame(Mart.QUERY, "SELECT * FROM fact.Daily_Current");
    assertThatThrownBy(() -> site.warehouse.count("fact.Daily_Totals"))
        .message()
        .containsIgnoringCase("Daily_Totals");
    site.assertNoDrift();
  }

  private static void assertCurrent(TestPipeline pipeline) {
    pipeline.assertSame(Sales.totals(Orders.JOINED), Mart.COLUMNS + "fact.OrderLines_Current");
    pipeline.assertSame(Mart.QUERY, "SELECT * FROM fact.Daily_Current");
    pipeline.cli("verify").exitsWith(0);
  }
}
