package io.tidemark.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.Background;
import io.tidemark.testing.Orders;
import io.tidemark.testing.Sales;
import io.tidemark.testing.TestPipeline;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Closed periods, on the chosen warehouse. */
class ClosingTest {
  private static final String OLD = " WHERE SaleDate < '2023-01-01'";
  private static final String OPEN = " WHERE (SaleDate >= '2023-01-01' OR SaleDate IS NULL)";
  private static final String CURRENT = Mart.COLUMNS + "fact.OrderLines_Current";
  private static final String DAILY = "SELECT * FROM fact.Daily_Current";

  @RegisterExtension final Site site = Mart.site();
  private TestPipeline pipeline;

  @BeforeEach
  void load() {
    pipeline = Mart.fill(site, Orders.FACT + Mart.QUERY_FACT).init().start().awaitPublished();
  }

  @Test
  void closedTotalsSurviveAPurgeThatCdcHasSeenOnlyInPart() {
    List<String> lines;
    List<String> daily;
    try (Background writer = Orders.reprice(site.source, "OrderID > 6")) {
      writer.awaitMore(3);
      // Committed just before the close, which must wait for it.
      site.source.execute("UPDATE sales.Lines SET Revenue = 1.2345 WHERE LineID = 1");
      assertThat(
              Mart.close(pipeline, "OrderLines", "2023-01-01", "--name", "FY22").exitsWith(0).out())
          .contains("would still reduce", "fact.Daily");
      assertThat(Mart.close(pipeline, "Daily", "2023-01-01").exitsWith(0).out())
          .contains("may be purged");
      lines = onSource(Sales.totals(Orders.JOINED), OLD);
      daily = onSource(Mart.QUERY, OLD);
      site.source.execute(
          "DELETE FROM sales.Lines WHERE OrderID IN (1, 2); DELETE FROM sales.Orders WHERE OrderID"
              + " IN (1, 3)");
      writer.awaitMore(3);
    }
    pipeline.awaitPublished();
    unseen(
        "DELETE FROM sales.Lines WHERE OrderID IN (3, 4, 5); DELETE FROM sales.Orders WHERE OrderID"
            + " IN (2, 5, 6)");

    assertThat(lines).hasSize(12);
    assertClosedAndOpen(lines, daily);
    assertThat(pipeline.cli("verify").exitsWith(0).out())
        .contains("are as they were closed", "6 of them unseen");
    assertThat(pipeline.cli("status").out())
        .contains(
            "Closed for SaleDate before 2023-01-01 (FY22)",
            "Set aside: Quantity -21, Revenue -201.2365");

    pipeline.cli("resync", "--wait").exitsWith(0);
    assertClosedAndOpen(lines, daily);
    assertThat(pipeline.cli("verify").exitsWith(0).out()).doesNotContain("unseen");
    pipeline.assertSame(
        Sales.totals(Orders.JOINED),
        Sales.totals(
            "(%1$sfact.OrderLines UNION ALL %1$sfact.OrderLines_AfterClose) u"
                .formatted(Mart.COLUMNS)));

    // With no rows left to join, the fact still has totals, and the job still starts.
    site.source.execute("DELETE FROM sales.Lines");
    pipeline.awaitPublished().stop();
    site.source.execute("INSERT INTO sales.Lines VALUES (1, 7, 1, 1, 1)");
    pipeline.start();
    assertClosedAndOpen(lines, daily);
  }

  @Test
  void anOpenRowThatIsLostUnseenIsStillDrift() {
    Mart.close(pipeline, "Daily", "2023-01-01").exitsWith(0);
    unseen("DELETE FROM sales.Lines WHERE OrderID IN (1, 7)");
    assertThat(pipeline.cli("verify", "--fact", "Daily").exitsWith(1).out())
        .contains("differs from sales.Lines in 2 of");
  }

  @Test
  void damageToAClosedRowIsFoundUntilItIsUndoneOrAccepted() {
    Mart.close(pipeline, "OrderLines", "2023-01-01").exitsWith(0);
    site.source.execute("DELETE FROM sales.Orders WHERE OrderID < 7");
    pipeline.awaitPublished();
    String move =
        "UPDATE fact.OrderLines SET ProductID = ProductID + %s WHERE SaleDate = '2022-01-15'";

    site.warehouse.execute(move.formatted(5));
    assertThat(pipeline.cli("verify").exitsWith(1).out())
        .contains("have been altered", "ProductID=6");
    pipeline.cli("resync", "--wait").exitsWith(0);
    pipeline.cli("verify").exitsWith(1);
    assertThat(Mart.close(pipeline, "OrderLines", "2023-02-01").exitsWith(1).err())
        .contains("WAREHOUSE_ALTERED");
    site.warehouse.execute(move.formatted(-5));
    pipeline.cli("verify").exitsWith(0);

    site.warehouse.execute(
        "UPDATE fact.OrderLines SET Revenue = Revenue + 0.0001 WHERE Quantity = 3");
    assertThat(pipeline.cli("verify", "--json").exitsWith(1).out()).contains("\"intact\":false");
    Mart.close(pipeline, "OrderLines", "2023-01-01", "--reseal").exitsWith(0);
    pipeline.cli("verify").exitsWith(0);
  }

  @Test
  void reopeningAppendsWhatWasSetAside() {
    Mart.close(pipeline, "OrderLines", "2023-01-01").exitsWith(0);
    String closedAt =
        site.warehouse.value("SELECT AuditID FROM tidemark.Publish WHERE Kind = 'close'");
    List<String> then = onSource(Sales.totals(Orders.JOINED), "");
    site.source.execute("UPDATE sales.Lines SET Revenue = Revenue + 1");
    pipeline.awaitPublished();

    assertThat(
            pipeline
                .cli("reopen", "--fact", "OrderLines", "--from", "2022-07-01")
                .exitsWith(0)
                .out())
        .contains("would append Quantity 0, Revenue 6.0000, in 6 keys");
    assertThat(site.warehouse.count("fact.OrderLines_AfterClose WHERE Tidemark_Late = 1"))
        .isEqualTo(12);
    String[] reopen = {"reopen", "--fact", "OrderLines", "--from", "2022-07-01", "--apply"};
    assertThat(pipeline.cli(reopen).exitsWith(0).out()).contains("Rows appended: 24");
    assertThat(pipeline.cli(reopen).exitsWith(0).out()).contains("no closed keys from");
    site.source.execute("UPDATE sales.Lines SET Quantity = Quantity + 1");
    // The corrections of what stays closed are booked on that day.
    String since = " WHERE SaleDate > '2022-07-01'";
    pipeline.assertSame(
        "SELECT * FROM (" + Sales.totals(Orders.JOINED) + ") t" + since, CURRENT + since);
    pipeline.assertSame(
        "SELECT SUM(Quantity), SUM(Revenue) FROM " + Orders.JOINED,
        "SELECT SUM(Quantity), SUM(Revenue) FROM fact.OrderLines_Current");
    assertThat(site.warehouse.rows(CURRENT + " WHERE SaleDate < '2022-07-01'"))
        .hasSize(6)
        .isSubsetOf(then);
    pipeline.cli("verify").exitsWith(0);

    pipeline.cli("reopen", "--fact", "OrderLines", "--apply").exitsWith(0);
    pipeline.assertSame(Sales.totals(Orders.JOINED), CURRENT);
    assertThat(site.warehouse.count("fact.OrderLines_AfterClose")).isZero();
    assertThat(
            Mart.sorted(
                site.warehouse, Mart.COLUMNS + "fact.OrderLines_AsOfAudit(" + closedAt + ")"))
        .isEqualTo(then);
    pipeline.cli("verify").exitsWith(0);
  }

  @Test
  void closedTotalsSurviveEditsAndThoseThatWouldLoseThemAreRefused() {
    Mart.close(pipeline, "OrderLines", "2023-01-01").exitsWith(0);
    Mart.close(pipeline, "Daily", "2023-01-01").exitsWith(0);
    List<String> lines = onSource(Sales.totals(Orders.JOINED), OLD);
    List<String> daily = onSource(Mart.QUERY, OLD);
    site.source.execute("DELETE FROM sales.Orders WHERE OrderID < 4");
    pipeline.awaitPublished().stop();

    pipeline.define(Orders.FACT.replace("- SaleDate: CAST(OrderDate AS date)", ""));
    assertThat(pipeline.cli("init").exitsWith(1).err()).contains("takes that dimension away");

    pipeline.define(
        Orders.FACT
                .replace("Revenue]", "Net: Revenue, Lines: 1]")
                .replace("- SaleDate:", "- Status\n          - Day:")
            + "    renamed: {Revenue: Net, SaleDate: Day}\n"
            + Mart.QUERY_FACT.replace(
                "COUNT(*) AS Lines", "COUNT(DISTINCT l.LineID) AS Lines, AVG(l.Quantity) AS Mean"));
    assertThat(pipeline.cli("init").exitsWith(1).err())
        .contains("new column Status and Lines would be NULL");
    pipeline.cli("init", "--keep-closed-rows").exitsWith(0);
    pipeline.start().awaitLoaded();

    String old = " FROM fact.OrderLines_Current WHERE Day < '2023-01-01'";
    assertThat(
            Mart.sorted(
                site.warehouse, "SELECT SalesPersonID, ProductID, Day, Quantity, Net" + old))
        .isEqualTo(lines);
    assertThat(site.warehouse.rows("SELECT DISTINCT Status, Lines" + old))
        .containsExactly("NULL|NULL");
    assertThat(Mart.sorted(site.warehouse, DAILY + OLD))
        .isEqualTo(daily.stream().map(row -> row + "|NULL").toList());
    pipeline.cli("verify").exitsWith(0);

    pipeline.cli("reopen", "--fact", "OrderLines", "--apply", "--allow-purge").exitsWith(0);
    pipeline.assertSame(
        "SELECT COUNT(*), SUM(Revenue) FROM " + Orders.JOINED,
        "SELECT SUM(Lines), SUM(Net) FROM fact.OrderLines_Current WHERE Status = 1");
    pipeline.cli("verify").exitsWith(0);
  }

  @Test
  void aTextOrATimestampCanBeTheBoundAndAnotherDateDoesNotCountAsClosed() {
    pipeline.stop();
    String month =
        "CASE WHEN OrderID < 4 THEN 'FY22' WHEN OrderID < 7 THEN 'FY22 b' WHEN OrderID < 9 THEN"
            + " 'fy21' END";
    pipeline
        .define(
            """
            facts:
              - {table: fact.ByName, from: sales.Orders, dimensions: [SaleDate: "%s"], measures: [Orders: 1]}
              - {table: fact.ByTime, from: sales.Orders, dimensions: [SaleDate: OrderDate], measures: [Orders: 1]}
              - {table: fact.ByDue, from: sales.Orders, dimensions: [SaleDate: "DATEADD(day, 30, OrderDate)"], measures: [Orders: 1]}
            """
                .formatted(month))
        .init()
        .start()
        .awaitLoaded();
    Mart.close(pipeline, "ByName", "FY22 b").exitsWith(0);
    Mart.close(pipeline, "ByDue", "2022-05-15 00:00:01").exitsWith(0);
    assertThat(Mart.close(pipeline, "ByTime", "2022-05-15 00:00:01").exitsWith(0).out())
        .contains("fact.ByDue, closed for");

    unseen("DELETE FROM sales.Orders WHERE OrderID = 1");
    site.source.execute("DELETE FROM sales.Orders");
    pipeline.awaitPublished();

    assertThat(site.warehouse.rows("SELECT SaleDate, Orders FROM fact.ByName_Current"))
        .containsExactly("FY22|3");
    assertThat(site.warehouse.count("fact.ByTime_Current")).isEqualTo(3);
    assertThat(site.warehouse.count("fact.ByDue_Current")).isEqualTo(2);
    pipeline.cli("verify").exitsWith(0);
  }

  @Test
  void aMeasureThatWasOutAtTheCloseIsFilledAsItReturnsAndADroppedFactIsNotAdopted() {
    pipeline.stop();
    String without = Orders.FACT.replace("Quantity, ", "");
    pipeline.define(without).init().start().awaitLoaded();
    Mart.close(pipeline, "OrderLines", "2023-01-01").exitsWith(0);
    pipeline.stop();
    pipeline.define(Orders.FACT).init().start().awaitLoaded();
    pipeline.assertSame(Sales.totals(Orders.JOINED), CURRENT);
    pipeline.stop();

    pipeline.cli("drop", "--fact", "OrderLines", "--apply").exitsWith(0);
    assertThat(pipeline.define(without).cli("adopt").exitsWith(1).err())
        .contains("has been closed");
  }

  @Test
  void badInputChangesNothing() {
    Mart.close(pipeline, "OrderLines", "2022-06-01").exitsWith(0);
    List<String> closings =
        Mart.sorted(site.warehouse, "SELECT FactID, Closing FROM tidemark.Fact");
    long publishes = site.warehouse.count("tidemark.Publish");

    assertThat(Mart.close(pipeline, "OrderLines", "2022-06-01").exitsWith(0).out())
        .contains("already closed");
    assertThat(Mart.close(pipeline, "Nothing", "2023-01-01").exitsWith(2).err())
        .contains("no fact Nothing");
    assertThat(Mart.close(pipeline, "OrderLines", "1.1.2023").exitsWith(2).err())
        .contains("not a value of SaleDate", "2024-03-31");
    assertThat(Mart.close(pipeline, "OrderLines", "2022-05-31").exitsWith(2).err())
        .contains("only move that bound forward");
    assertThat(
            pipeline
                .cli("close", "--fact", "OrderLines", "--dimension", "ProductID", "--before", "9")
                .exitsWith(2)
                .err())
        .contains("is closed for SaleDate");
    assertThat(
            pipeline
                .cli("close", "--fact", "Daily", "--dimension", "Revenue", "--before", "9")
                .exitsWith(2)
                .err())
        .contains("no dimension Revenue", "[SaleDate, ProductID]");
    assertThat(
            pipeline
                .cli("reopen", "--fact", "OrderLines", "--from", "May", "--apply")
                .exitsWith(2)
                .err())
        .contains("not a value of SaleDate");
    pipeline.stop();
    site.source.execute("UPDATE sales.Lines SET Quantity = 0");
    assertThat(Mart.close(pipeline, "OrderLines", "2023-01-01").exitsWith(1).err())
        .contains("No job is running");

    assertThat(Mart.sorted(site.warehouse, "SELECT FactID, Closing FROM tidemark.Fact"))
        .isEqualTo(closings);
    assertThat(site.warehouse.count("tidemark.Publish")).isEqualTo(publishes);
  }

  /** As a partition switch does. */
  private void unseen(String deletes) {
    pipeline.stop();
    site.source.execute(deletes);
    pipeline.awaitCaptured();
    site.source.execute("DELETE FROM cdc.sales_Lines_CT; DELETE FROM cdc.sales_Orders_CT");
    pipeline.start().awaitPublished();
  }

  private List<String> onSource(String query, String where) {
    return Mart.sorted(site.source, "SELECT * FROM (" + query + ") t" + where);
  }

  private void assertClosedAndOpen(List<String> lines, List<String> daily) {
    pipeline.assertSame(
        "SELECT * FROM (" + Sales.totals(Orders.JOINED) + ") t" + OPEN, CURRENT + OPEN);
    pipeline.assertSame("SELECT * FROM (" + Mart.QUERY + ") t" + OPEN, DAILY + OPEN);
    assertThat(Mart.sorted(site.warehouse, CURRENT + OLD)).isEqualTo(lines);
    assertThat(Mart.sorted(site.warehouse, DAILY + OLD)).isEqualTo(daily);
  }
}
