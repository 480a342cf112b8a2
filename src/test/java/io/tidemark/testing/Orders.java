package io.tidemark.testing;

import java.sql.Statement;
import java.time.Duration;

/** The reference fact, built from order lines joined to their headers. */
public final class Orders {
  public static final String FACT_TABLE = "fact.OrderLines";
  public static final int CANCELLED = 6;

  public static final String FACT =
      """
      facts:
        - table: fact.OrderLines
          from: sales.Lines
          dimensions: [ProductID]
          measures: [Quantity, Revenue]
          join:
            - from: sales.Orders
              key: OrderID
              where: Status <> 6
              dimensions:
                - SalesPersonID
                - SaleDate: CAST(OrderDate AS date)
      """;

  /** The source's own join, with the columns of the flat sales table. */
  public static final String JOINED =
      "(SELECT SalesPersonID, ProductID, CAST(OrderDate AS date) AS SaleDate, Quantity, Revenue"
          + " FROM sales.Lines l JOIN sales.Orders o ON o.OrderID = l.OrderID WHERE Status <> 6)"
          + " joined";

  private Orders() {}

  public static void createTables(Db source) {
    source.execute(
        """
        CREATE SCHEMA sales;
        CREATE TABLE sales.Orders (OrderID int PRIMARY KEY, SalesPersonID int, OrderDate timestamp, Status int);
        CREATE TABLE sales.Lines (LineID int PRIMARY KEY, OrderID int, ProductID int, Quantity int, Revenue decimal(19,4))\
        """);
  }

  public static void enableCdc(Db source) {
    source.execute(
        "CALL sys.sp_cdc_enable_db()",
        "CALL sys.sp_cdc_enable_table('sales', 'Orders', NULL)",
        "CALL sys.sp_cdc_enable_table('sales', 'Lines', NULL)");
  }

  /** A pipeline on empty tables with CDC on, not yet initialized. */
  public static TestPipeline pipeline() {
    TestPipeline pipeline = TestPipeline.create().define(FACT);
    createTables(pipeline.source);
    enableCdc(pipeline.source);
    return pipeline;
  }

  /** Raises the revenue of some lines again and again. */
  public static Background reprice(Db source, String where) {
    return new Background(
        "repricing",
        source,
        Duration.ofMillis(10),
        connection -> {
          try (Statement statement = connection.createStatement()) {
            statement.execute("UPDATE sales.Lines SET Revenue = Revenue + 0.01 WHERE " + where);
          }
        });
  }

  public static void assertTotalsMatch(TestPipeline pipeline) {
    pipeline.assertSame(Sales.totals(JOINED), Sales.totals(FACT_TABLE));
    pipeline.assertAuditAgrees(FACT_TABLE);
  }
}
