package io.tidemark.warehouse.install;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidemark.testing.Items;
import io.tidemark.testing.Orders;
import io.tidemark.testing.Sales;
import io.tidemark.testing.TestPipeline;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Past totals, against what the source itself gave at the time. */
class AsOfTest {
  private static final String FLAT = "fact.LinesByProduct";
  private static final String FLAT_TOTALS =
      "SELECT ProductID, SUM(Quantity) FROM sales.Lines GROUP BY 1 HAVING SUM(Quantity) <> 0";

  @RegisterExtension final TestPipeline pipeline = Orders.pipeline();

  private record Moment(String time, String auditId, List<String> joined, List<String> flat) {}

  @Test
  void eachPublishGivesTheSourcesTotalsThenAndOtherTimesSayWhyNot() {
    pipeline.source.execute(
        "INSERT INTO sales.Orders VALUES (1, 7, '2024-03-01', 1), (2, NULL, '2024-03-02', 1)",
        "INSERT INTO sales.Lines VALUES (1, 1, 100, 2, 20), (2, 2, 100, 1, 10.5)");
    pipeline
        .define(
            Orders.FACT
                + "  - {table: %s, from: sales.Lines, dimensions: [ProductID], measures: [Quantity]}"
                    .formatted(FLAT))
        .init();
    assertRefused("_AsOf(now())", "fact.OrderLines has not been loaded yet");
    pipeline.start();

    List<Moment> history = new ArrayList<>(List.of(record()));
    for (String write :
        List.of(
            "INSERT INTO sales.Lines VALUES (3, 1, 200, 5, 99.9999), (4, 3, 200, 1, 1)",
            "UPDATE sales.Orders SET SalesPersonID = 8 WHERE OrderID = 1",
            "INSERT INTO sales.Orders VALUES (3, 7, '2024-03-01', 1);"
                + " UPDATE sales.Lines SET Revenue = Revenue - 1",
            "UPDATE sales.Orders SET Status = " + Orders.CANCELLED + " WHERE OrderID = 2",
            "DELETE FROM sales.Lines",
            "INSERT INTO sales.Lines VALUES (5, 3, 100, 1, 5)")) {
      pipeline.source.execute(write);
      history.add(record());
    }
    pipeline.stop();
    pipeline.source.execute("UPDATE sales.Lines SET Quantity = 9");
    String inTheGap = pipeline.source.value("SELECT clock_timestamp()");
    pipeline.awaitCaptured();
    Items.purge(pipeline, "sales_Lines");
    pipeline.cli("resync").exitsWith(0);
    pipeline.start();
    history.add(record());

    assertThat(history).extracting(Moment::auditId).doesNotHaveDuplicates();
    for (int i = 0; i < history.size(); i++) {
      Moment moment = history.get(i);
      assertTotals("_AsOf('%s')".formatted(moment.time()), moment);
      assertTotals("_AsOfAudit(%s)".formatted(moment.auditId()), moment);
      if (i > 0 && i < history.size() - 1) {
        assertTotals(
            "_AsOf(timestamptz '%s' - interval '1 ms')".formatted(moment.time()),
            history.get(i - 1));
      }
    }
    assertTotals("_" + pipeline.asOfMark(), history.get(history.size() - 1));
    assertRefused("_AsOf('9999-01-01Z')", "has not reached that time");
    assertRefused("_AsOf('" + inTheGap + "')", "a resync corrected that span");
    assertRefused("_AsOf('" + inTheGap + "') WHERE ProductID = -1", "a resync corrected that span");
    assertRefused("_AsOf('2020-01-01Z')", "has no history before its load at");
    assertRefused("_AsOfAudit(0)", "has no history before its load, audit id");
    assertRefused("_AsOf(NULL)", "has no totals as of NULL");
  }

  private Moment record() {
    pipeline.assertSame(Sales.totals(Orders.JOINED), Sales.totals(Orders.FACT_TABLE));
    String[] last =
        pipeline
            .warehouse
            .value("SELECT CommitTime, AuditID FROM tidemark.Publish ORDER BY 2 DESC LIMIT 1")
            .split("\\|", -1);
    Items.awaitNextTick(pipeline);
    return new Moment(
        last[0],
        last[1],
        pipeline.source.rows(Sales.totals(Orders.JOINED)),
        pipeline.source.rows(FLAT_TOTALS));
  }

  private void assertTotals(String call, Moment expected) {
    assertThat(
            pipeline.warehouse.rows(
                "SELECT SalesPersonID, ProductID, SaleDate, Quantity, Revenue FROM "
                    + Orders.FACT_TABLE
                    + call))
        .as(call)
        .containsExactlyInAnyOrderElementsOf(expected.joined());
    assertThat(pipeline.warehouse.rows("SELECT * FROM " + FLAT + call))
        .as(call)
        .containsExactlyInAnyOrderElementsOf(expected.flat());
  }

  private void assertRefused(String call, String why) {
    assertThatThrownBy(() -> pipeline.warehouse.rows("SELECT * FROM " + Orders.FACT_TABLE + call))
        .hasMessageContaining(why);
  }
}
