package io.tidemark;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.Manual;
import io.tidemark.testing.Scripts;
import io.tidemark.testing.TestPipeline;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Runs docs/recipes.md and the README's fact, against the same in PostgreSQL's own SQL. */
class RecipesTest {
  private static final String PAGE = "docs/recipes.md";

  private static final String MARGIN =
      """
      SELECT ProductID, OrderDate::date AS SaleDate, SUM(Quantity * (UnitPrice - Cost)) AS Margin
      FROM dbo.OrderDetails JOIN dbo.Orders USING (OrderID) JOIN dbo.Costs USING (ProductID)
      WHERE tsrange(FromDate, ToDate) @> OrderDate::timestamp GROUP BY 1, 2
      """;

  private static final String BY_CATEGORY_ID =
      """
      SELECT CategoryID, SUM(Quantity * d.UnitPrice)
      FROM dbo.OrderDetails d JOIN dbo.Products USING (ProductID) GROUP BY 1 ORDER BY 1
      """;

  private static final Map<String, String> EXPECTED =
      Map.of(
          "ByCategory",
          """
          SELECT COALESCE(CategoryName, 'None'), SUM(Quantity * d.UnitPrice)
          FROM dbo.OrderDetails d JOIN dbo.Products USING (ProductID) LEFT JOIN dbo.Categories USING (CategoryID)
          GROUP BY 1
          """,
          "OrderTotals",
          """
          SELECT COALESCE(EmployeeID, -1), COUNT(*), SUM(Freight),
                 SUM((SELECT SUM(Quantity * UnitPrice) FROM dbo.OrderDetails d WHERE d.OrderID = o.OrderID))
          FROM dbo.Orders o GROUP BY 1
          """,
          "ProductDays",
          """
          SELECT ProductID, OrderDate::date + 1, SUM(Quantity * UnitPrice)
          FROM dbo.OrderDetails JOIN dbo.Orders USING (OrderID) GROUP BY 1, 2
          """,
          "Margin",
          MARGIN,
          "Freight",
          """
          SELECT Currency, SUM(round(Freight * Rate, 2)), COUNT(*) - COUNT(Rate)
          FROM (SELECT *, OrderDate::date AS RateDate FROM dbo.Orders) o LEFT JOIN dbo.Rates USING (Currency, RateDate)
          GROUP BY 1
          """);

  @RegisterExtension final TestPipeline pipeline = TestPipeline.create();

  @Test
  void eachDoesWhatThePageSays() {
    Scripts.loadNorthwind(pipeline.source);
    pipeline.define("facts:\n" + String.join("", Manual.blocks(PAGE, "yaml")));
    assertThat(pipeline.config().facts())
        .filteredOn(fact -> fact.options().key().isEmpty())
        .hasSameSizeAs(EXPECTED.keySet());
    pipeline.cli("enable", "--apply").exitsWith(0);
    pipeline.init().start();
    assertFactsEqualTheSource();

    List<String> byCategoryThen = pipeline.source.rows(BY_CATEGORY_ID);
    pipeline.source.execute(
        """
        UPDATE dbo.Orders SET EmployeeID = NULL WHERE OrderID < 10260;
        UPDATE dbo.Products SET CategoryID = NULLIF(ProductID % 3, 0) WHERE ProductID < 20;
        UPDATE dbo.Costs SET ToDate = '2024-09-01' WHERE ProductID < 9 AND ToDate IS NULL;
        INSERT INTO dbo.Costs SELECT n, '2024-09-01', NULL, 1.2345 FROM generate_series(1, 8) n;
        UPDATE dbo.Rates SET Rate = 1.111111 WHERE Currency = 'EUR' AND RateDate < '2023-09-01';
        DELETE FROM dbo.Rates WHERE Currency = 'GBP' AND RateDate > '2025-03-01'
        """);
    assertFactsEqualTheSource();
    assertThat(
            pipeline.warehouse.rows("SELECT Currency FROM fact.Freight_Current WHERE Unrated > 0"))
        .containsExactly("GBP");

    assertPastSalesKeepTheirCategory(Manual.blocks(PAGE, "sql").get(0), byCategoryThen);
    pipeline.assertSame(
        "SELECT COUNT(*), COUNT(*) - COUNT(EmployeeID) FROM dbo.Orders",
        "SELECT SUM(Orders), SUM(Orders) FILTER (WHERE LastName = 'Unknown') FROM"
            + " fact.OrderTotals_Current JOIN dim.Employee_Current USING (EmployeeID)");
    assertPurgeKeepsTheMargin();
  }

  @Test
  void theReadmesFactRuns() {
    Scripts.loadNorthwind(pipeline.source);
    pipeline.define(Manual.blocks("README.md", "yaml").get(0));
    pipeline.cli("enable", "--apply").exitsWith(0);

    pipeline.init().start();

    pipeline.assertSame(
        "SELECT EmployeeID, SUM(Quantity * UnitPrice) FROM dbo.OrderDetails NATURAL JOIN dbo.Orders"
            + " GROUP BY 1",
        "SELECT * FROM fact.Sales_Current");
  }

  private void assertFactsEqualTheSource() {
    EXPECTED.forEach(
        (fact, query) -> {
          assertThat(pipeline.source.rows(query)).hasSizeGreaterThan(2);
          pipeline.assertSame(query, "SELECT * FROM fact." + fact + "_Current");
        });
  }

  private void assertPastSalesKeepTheirCategory(String createView, List<String> then) {
    pipeline.warehouse.execute(createView);
    assertThat(
            pipeline.warehouse.rows(
                "SELECT CategoryID, SUM(Revenue) FROM fact.RevenueByCategoryThen GROUP BY 1"))
        .containsExactlyInAnyOrderElementsOf(then);
    assertThat(pipeline.source.rows(BY_CATEGORY_ID)).isNotEqualTo(then);

    pipeline.source.execute(
        "INSERT INTO dbo.Orders VALUES (1, 1, current_date); INSERT INTO dbo.OrderDetails VALUES"
            + " (1, 3, 5, 1, 0)");
    // Product 3 has lost its category.
    pipeline.assertSame(
        "SELECT 5",
        "SELECT SUM(Revenue) FROM fact.RevenueByCategoryThen WHERE CategoryID IS NULL AND VersionID"
            + " = (SELECT MAX(VersionID) FROM dim.Product_History WHERE ProductID = 3)");
  }

  private void assertPurgeKeepsTheMargin() {
    List<String> before = pipeline.source.rows(MARGIN);
    pipeline
        .cli(
            "close --fact Margin --dimension SaleDate --before 2024-01-01 --allow-other-facts"
                .split(" "))
        .exitsWith(0);

    pipeline.source.execute(
        "DELETE FROM dbo.OrderDetails WHERE OrderID IN (SELECT OrderID FROM dbo.Orders WHERE"
            + " OrderDate < '2024-01-01')",
        "DELETE FROM dbo.Orders WHERE OrderDate < '2024-01-01'");

    pipeline.assertSame(EXPECTED.get("ByCategory"), "SELECT * FROM fact.ByCategory_Current");
    assertThat(pipeline.source.rows(MARGIN)).hasSizeLessThan(before.size());
    assertThat(pipeline.warehouse.rows("SELECT * FROM fact.Margin_Current"))
        .containsExactlyInAnyOrderElementsOf(before);
    pipeline.cli("verify").exitsWith(0);
  }
}
