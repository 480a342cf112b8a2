package io.tidemark.warehouse.publish;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.model.ErrorCode;
import io.tidemark.model.TidemarkException;
import io.tidemark.testing.Cli;
import io.tidemark.testing.Northwind;
import io.tidemark.testing.Orders;
import io.tidemark.testing.Sales;
import io.tidemark.testing.TestPipeline;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Facts built from order lines joined to their headers. */
class JoinTest {
  private static final String LAST_PUBLISH =
      "SELECT SalesPersonID, ProductID, SaleDate, Quantity, Revenue FROM fact.OrderLines"
          + " WHERE AuditID = (SELECT MAX(AuditID) FROM dim.Audit)";

  @RegisterExtension final TestPipeline pipeline = Orders.pipeline();

  private void startWithTwoOrders() {
    pipeline.source.execute(
        "INSERT INTO sales.Orders VALUES (1, 7, '2024-03-01 10:00', 1), (2, 8, '2024-03-02 10:00',"
            + " 1)",
        "INSERT INTO sales.Lines VALUES (1, 1, 100, 2, 20), (2, 1, 200, 3, 30)");
    pipeline.init().start();
    Orders.assertTotalsMatch(pipeline);
  }

  private void publish(String change) {
    long before = pipeline.warehouse.count("dim.Audit");
    pipeline.source.execute(change);
    Orders.assertTotalsMatch(pipeline);
    assertThat(pipeline.warehouse.count("dim.Audit") - before).isLessThanOrEqualTo(1);
  }

  @Test
  void supersededRowsOfTheHiddenTablesDoNotPileUp() {
    startWithTwoOrders();

    for (int i = 0; i < 4; i++) {
      publish(
          "UPDATE sales.Orders SET SalesPersonID = NULLIF(%s, 2); UPDATE sales.Lines SET Revenue = Revenue + 1, ProductID = NULLIF(ProductID, 200)"
              .formatted(i));
    }

    assertThat(pipeline.warehouse.count("tidemark.Hidden_1")).as("lines").isEqualTo(2);
    assertThat(pipeline.warehouse.count("tidemark.Hidden_2")).as("orders").isEqualTo(2);
  }

  @Test
  void aResyncRepairsTheFactAndItsHiddenTables() {
    startWithTwoOrders();
    pipeline.warehouse.execute(
        "DELETE FROM fact.OrderLines WHERE ProductID = 100", "DELETE FROM tidemark.Hidden_1");

    assertThat(pipeline.cli("verify").exitsWith(1).out())
        .contains("in 1 of 2 keys", "ProductID=100")
        .doesNotContain("ProductID=200");
    pipeline.cli("resync", "--wait").exitsWith(0);

    assertThat(pipeline.warehouse.rows(LAST_PUBLISH)).containsExactly("7|100|2024-03-01|2|20");
    pipeline.cli("verify").exitsWith(0);
    pipeline.source.execute("UPDATE sales.Orders SET SalesPersonID = 9 WHERE OrderID = 1");
    pipeline.assertSame(Sales.totals(Orders.JOINED), Sales.totals(Orders.FACT_TABLE));
  }

  @Test
  void anEditedParentIsRefusedUntilInitAndResync() {
    startWithTwoOrders();
    pipeline.stop();
    pipeline.define(Orders.FACT.replace("Status <> 6", "Status = 6"));

    TidemarkException refusal = pipeline.start().awaitFailure();

    assertThat(refusal.code()).isEqualTo(ErrorCode.DEFINITION_CHANGED);
    assertThat(refusal.getMessage()).contains("- where", "+ where", "sales.orders");
    pipeline.init().cli("resync").exitsWith(0);
    pipeline
        .start()
        .eventually(() -> assertThat(pipeline.warehouse.count("fact.OrderLines_Current")).isZero());
    assertThat(pipeline.warehouse.count("fact.OrderLines")).as("history").isEqualTo(4);
  }

  @Test
  void aJoinThatCannotBeFollowedIsRefusedWithTheReason() {
    pipeline.source.execute(
        "CREATE TABLE sales.Products (ProductID int PRIMARY KEY, Colour varchar(9))");
    Map<String, String> reasons =
        Map.of(
            Orders.FACT.replace("[Quantity, Revenue]", "[{Weighted: Quantity * Status}]"),
            "Status is a column of sales.Orders",
            Orders.FACT.replace("Status <> 6", "Status <> Quantity"),
            "Quantity is a column of sales.Lines",
            Orders.FACT.replace("key: OrderID", "key: {OrderID: OrderDate}"),
            "Join on columns of one kind of type",
            Orders.FACT
                + "      - from: sales.Products\n"
                + "        key: ProductID\n"
                + "        dimensions: [Colour]\n",
            "sales.Products does not have CDC on");

    reasons.forEach(
        (yaml, reason) -> {
          Cli check = pipeline.define(yaml).cli("check");
          assertThat(check.exitCode()).isNotZero();
          assertThat(check.out() + check.err()).containsIgnoringCase(reason);
        });
  }

  @Test
  void northwindSplitIntoOrdersAndLinesGivesTheTotalsOfTheFlatFile() {
    String flat =
        "(VALUES %s) f (id, orderId, person, product, day, quantity, revenue)"
            .formatted(
                String.join(
                    ", ",
                    Northwind.values(
                        List.of(
                            "ID",
                            "OrderID",
                            "SalesPersonID",
                            "ProductID",
                            "SaleDate",
                            "Quantity",
                            "Revenue"))));
    String lines =
        "INSERT INTO sales.Lines SELECT id::int, orderId::int, product::int, quantity::int,"
            + " revenue::decimal FROM "
            + flat;
    String orders =
        "INSERT INTO sales.Orders SELECT DISTINCT orderId::int, person::int, day::date, 1 FROM "
            + flat;
    pipeline.source.execute(
        lines + " WHERE id::int % 2 = 0", orders + " WHERE orderId::int % 2 = 0");
    pipeline.parallelism(2).init().start().awaitPublished();
    pipeline.source.execute(
        lines + " WHERE id::int % 2 = 1", orders + " WHERE orderId::int % 2 = 1");
    Orders.assertTotalsMatch(pipeline);

    assertThat(
            pipeline.warehouse.value(
                "SELECT COUNT(*), SUM(Quantity), SUM(Revenue) FROM fact.OrderLines_Current"))
        .isEqualTo("2152|51317|1265793.0395");

    List<String> changes =
        List.of(
            "UPDATE sales.Orders SET SalesPersonID = SalesPersonID % 9 + 1",
            "UPDATE sales.Orders SET OrderDate = OrderDate + interval '3 days'",
            "UPDATE sales.Lines SET Quantity = Quantity + 1, Revenue = Revenue + 0.01",
            "UPDATE sales.Orders SET Status = 6",
            "DELETE FROM sales.Orders");
    pipeline.source.execute(
        IntStream.range(0, 200)
            .mapToObj(
                i -> changes.get(i % changes.size()) + " WHERE OrderID % 199 = " + (i * 37 % 199))
            .toArray(String[]::new));

    Orders.assertTotalsMatch(pipeline);
    pipeline.cli("verify").exitsWith(0);
  }
}
