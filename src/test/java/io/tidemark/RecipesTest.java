package io.tidemark;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.Manual;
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
      WHERE tsrange(FromDate, ToDate) @> OrderDate GROUP BY 1, 2
      """;

  private static final Map<String, String> EXPECTED =
      Map.of(
          "ByCategory",
          """
          SELECT COALESCE(CategoryName, 'None'), SUM(Quantity * d.UnitPrice)
          FROM dbo.OrderDetails d JOIN dbo.Products USING (ProductID) LEFT JOIN dbo.Categories USING (CategoryID)
          GROUP BY 1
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
    pipeline.source.execute(Manual.file("examples/northwind.sql"));
    pipeline.define("facts:\n" + String.join("", Manual.blocks(PAGE, "yaml")));
    assertThat(pipeline.config().facts()).hasSameSizeAs(EXPECTED.keySet());
    pipeline.cli("enable", "--apply").exitsWith(0);
    pipeline.init().start();
    assertFactsEqualTheSource();

    pipeline.source.execute(
        """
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

    List<String> statements = Manual.blocks(PAGE, "sql");
    assertSurrogateKeys(statements.get(0));
    assertPurgeKeepsTheMargin(Manual.blocks(PAGE, "sh").get(0), statements.get(1));
  }

  @Test
  void theReadmesFactRuns() {
    pipeline.source.execute(Manual.file("examples/northwind.sql"));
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

  private void assertSurrogateKeys(String createView) {
    pipeline.warehouse.execute(
        """
        CREATE TABLE dim.Product (ProductKey int, ProductID int, ValidFrom date, ValidTo date);
        INSERT INTO dim.Product VALUES (10, 1, '2000-01-01', '2024-06-01'), (11, 1, '2024-06-01', '9999-12-31')
        """,
        createView);
    pipeline.assertSame(
        "SELECT CASE WHEN ProductID > 1 THEN -1 WHEN SaleDate < '2024-06-01' THEN 10 ELSE 11 END,"
            + " SUM(Margin) FROM ("
            + MARGIN
            + ") m GROUP BY 1",
        "SELECT ProductKey, SUM(Margin) FROM fact.MarginByKey GROUP BY 1");
  }

  private void assertPurgeKeepsTheMargin(String close, String purge) {
    List<String> before = pipeline.source.rows(MARGIN);
    pipeline.cli(close.strip().replace("tidemark ", "").split(" ")).exitsWith(0);

    pipeline.source.execute(purge);

    pipeline.assertSame(EXPECTED.get("ByCategory"), "SELECT * FROM fact.ByCategory_Current");
    assertThat(pipeline.source.rows(MARGIN)).hasSizeLessThan(before.size());
    assertThat(pipeline.warehouse.rows("SELECT * FROM fact.Margin_Current"))
        .containsExactlyInAnyOrderElementsOf(before);
    pipeline.cli("verify").exitsWith(0);
  }
}
