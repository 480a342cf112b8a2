package io.tidemark.compile;

import static java.util.stream.Collectors.joining;

import io.tidemark.testing.TestPipeline;
import java.util.List;
import java.util.stream.IntStream;

/** A few tables with NULLs, duplicates and orphans, for queries to run on. */
final class Shop {
  private Shop() {}

  /** Its facts are {@code fact.Q0..}. It is not yet initialized. */
  static TestPipeline pipeline(String... queries) {
    TestPipeline pipeline = TestPipeline.create().define(facts(queries));
    pipeline.source.execute(
        """
        CREATE SCHEMA IF NOT EXISTS dbo;
        CREATE TABLE dbo.Orders (ID int PRIMARY KEY, PersonID int, Day date NOT NULL, Shipped date, Rush boolean NOT NULL, Rate numeric(9,4));
        CREATE TABLE dbo.Lines (ID int PRIMARY KEY, OrderID int, ProductID int, Qty int, Price numeric(9,2), Weight float,
          Total numeric(12,2) GENERATED ALWAYS AS (Qty * Price) STORED);
        CREATE TABLE dbo.People (ID int PRIMARY KEY, Name varchar(20), BossID int);
        CREATE TABLE dbo.Products (ID int PRIMARY KEY, Name varchar(20), CategoryID int);
        CREATE TABLE dbo.Categories (ID int PRIMARY KEY, Name varchar(20));
        CREATE TABLE dbo.Costs (ID int PRIMARY KEY, ProductID int, Since date, Until date, Cost numeric(9,3));
        CREATE VIEW dbo.Rushed AS SELECT ID FROM dbo.Orders WHERE Rush;
        INSERT INTO dbo.Orders VALUES (1, 1, '2024-01-10', '2024-01-12', true, 1.1), (2, NULL, '2024-02-20', NULL, false, 0.9),
          (3, 2, '2024-02-21', '2024-03-01', false, NULL), (4, 9, '2025-01-01', NULL, true, 3);
        INSERT INTO dbo.Lines VALUES (1, 1, 1, 2, 10.00), (2, 1, 1, 2, 10.00), (3, 2, 2, 1, 7.77), (4, 3, 3, NULL, 5.00),
          (5, 7, 1, 4, 1.25), (6, NULL, NULL, 3, NULL), (7, 3, 2, -1, 7.77);
        INSERT INTO dbo.People VALUES (1, 'Ann', NULL), (2, 'Bo', 1), (3, NULL, 2);
        INSERT INTO dbo.Products VALUES (1, 'Bolt', 1), (2, 'Nut', NULL), (3, 'Saw', 2);
        INSERT INTO dbo.Categories VALUES (1, 'Parts'), (2, 'Tools');
        INSERT INTO dbo.Costs VALUES (1, 1, '2023-01-01', '2024-01-31', 4.125), (2, 1, '2024-02-01', NULL, 5), (3, 2, '2024-01-01', NULL, 3.333)
        """,
        "CALL sys.sp_cdc_enable_db()");
    List.of("Orders", "Lines", "People", "Products", "Categories", "Costs")
        .forEach(
            table ->
                pipeline.source.execute(
                    "CALL sys.sp_cdc_enable_table('dbo', '" + table + "', NULL)"));
    return pipeline;
  }

  static String facts(String... queries) {
    return IntStream.range(0, queries.length)
        .mapToObj(i -> "  - table: fact.Q" + i + "\n    query: |\n" + queries[i].indent(6))
        .collect(joining("", "facts:\n", ""));
  }
}
