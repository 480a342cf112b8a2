package io.tidemark.warehouse.publish;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.TestPipeline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Runs the manual's join example on tables with AdventureWorks' columns and made-up rows. */
class AdventureWorksTest {
  @RegisterExtension final TestPipeline pipeline = TestPipeline.create();

  @Test
  void theExampleSumsToTheComputedColumnThatCdcLeavesOut() throws IOException {
    String facts =
        Files.readString(Path.of("docs/joins.md")).replaceFirst("(?s).*?\n(facts:.*?)```.*", "$1");
    // The first product needs 40 digits, so T-SQL keeps six of its decimals. PostgreSQL must be
    // told.
    pipeline.source.execute(
        """
        CREATE SCHEMA Sales;
        CREATE TABLE Sales.SalesOrderHeader (
          SalesOrderID int PRIMARY KEY, OrderDate timestamp NOT NULL, Status smallint NOT NULL, SalesPersonID int);
        CREATE TABLE Sales.SalesOrderDetail (
          SalesOrderID int, SalesOrderDetailID int, OrderQty smallint NOT NULL, ProductID int NOT NULL,
          UnitPrice decimal(19,4) NOT NULL, UnitPriceDiscount decimal(19,4) NOT NULL,
          LineTotal decimal(38,6) GENERATED ALWAYS AS (ROUND(UnitPrice * (1.0 - UnitPriceDiscount), 6) * OrderQty) STORED,
          PRIMARY KEY (SalesOrderID, SalesOrderDetailID));
        INSERT INTO Sales.SalesOrderHeader
          SELECT n, timestamp '2024-03-01' + n * interval '7 hours', 5, NULLIF(n % 4, 0) FROM generate_series(1, 20) n;
        INSERT INTO Sales.SalesOrderDetail
          SELECT 1 + n % 20, n, 1 + n % 3, 700 + n % 7, 20.1865 * n, n % 5 * 0.0375 FROM generate_series(1, 60) n\
        """);

    String computed =
        facts
            .substring("facts:\n".length())
            .replace("fact.SalesDetail", "fact.Computed")
            .replaceFirst("Revenue: .*", "LineTotal");
    pipeline.define(facts + computed).cli("enable", "--apply").exitsWith(0);
    assertThat(pipeline.cli("check").exitsWith(0).out()).contains("fact.Computed can be built");
    pipeline.init().start().awaitPublished();
    pipeline.source.execute(
        "UPDATE Sales.SalesOrderHeader SET Status = 6 WHERE SalesOrderID = 3",
        "UPDATE Sales.SalesOrderHeader SET SalesPersonID = 9 WHERE SalesOrderID IN (4, 5)",
        "UPDATE Sales.SalesOrderDetail SET UnitPriceDiscount = 0.3333 WHERE ProductID = 701");

    String expected =
        "SELECT ProductID, SalesPersonID, CAST(OrderDate AS date), SUM(OrderQty), SUM(LineTotal)"
            + " FROM Sales.SalesOrderDetail JOIN Sales.SalesOrderHeader USING (SalesOrderID) WHERE"
            + " Status <> 6 GROUP BY 1, 2, 3";
    String columns = "SELECT ProductID, SalesPersonID, SaleDate, Quantity, ";
    pipeline.assertSame(expected, columns + "Revenue FROM fact.SalesDetail_Current");
    pipeline.assertSame(expected, columns + "LineTotal FROM fact.Computed_Current");
  }
}
