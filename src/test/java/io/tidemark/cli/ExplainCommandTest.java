package io.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.Cli;
import io.tidemark.testing.Orders;
import io.tidemark.testing.TestPipeline;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ExplainCommandTest {
  private static final String QUERY =
      """
      facts:
        - table: fact.People
          query: |
            SELECT o.SalesPersonID, AVG(l.Quantity) AS Mean, MAX(o.OrderDate) AS Latest
            FROM sales.Orders o LEFT JOIN sales.Lines l ON l.OrderID = o.OrderID
            WHERE o.Status <> 6 GROUP BY o.SalesPersonID HAVING COUNT(*) > 1
      """;

  @RegisterExtension final TestPipeline pipeline = TestPipeline.create();

  @BeforeEach
  void createTablesWithoutCdc() {
    Orders.createTables(pipeline.source);
    pipeline.source.execute(
        """
        INSERT INTO sales.Orders SELECT n, 987654, '2024-03-01', 1 FROM generate_series(1, 100) n;
        INSERT INTO sales.Lines SELECT n, n / 20, n % 7, 2, 3 FROM generate_series(1, 2000) n;
        ANALYZE
        """);
  }

  @Test
  void printsThePlanBeforeEnableAndInitAndChangesNothing() {
    assertThat(pipeline.define(QUERY).cli("explain").exitsWith(0).out())
        .isEqualTo(
            """
            fact.People
              The source computes
                sales.Orders
                  where [status] <> 6
                  by orderid
                  by salespersonid
                  by orderdate
                  count rows
                sales.Lines
                  by orderid
                  count rows
                  sum quantity
                  sum CASE WHEN (NOT ([quantity] IS NULL)) THEN 1 ELSE NULL END
              The warehouse keeps
                the totals of Orders: at most 100 rows, about 14 kB
                  index (orderid)
                the totals of Lines: at most 2,000 rows, about 280 kB
                  index (orderid)
                the fact table: a row for each key that a publish changes
                  by SalesPersonID, Latest_Of
                  sum Mean_Sum, Mean_Count, Having_Count, SourceRows
              A publish appends
                the change of a join
                  from Orders
                    left join Lines
                      on Lines.orderid = Orders.orderid
                  by SalesPersonID = Orders.salespersonid
                  by Latest_Of = Orders.orderdate
                  sum Mean_Sum = Lines.quantity
                  sum Mean_Count = Lines.(CASE WHEN (NOT ([quantity] IS NULL)) THEN 1 ELSE NULL END)
                  sum Having_Count = 1
                  sum SourceRows = 1
                  when Orders changes
                    look up Lines by its index (orderid)
                  when Lines changes
                    look up Orders by its index (orderid)
                    find the rows of Orders that it can affect
                      look up Orders by its index (orderid)
                    join those that have no match now, minus those that had none
                      look up Lines by its index (orderid)
              The views compute, from the fact table's totals
                select
                  SalesPersonID
                  Mean = SUM(Mean_Sum) / NULLIF(SUM(Mean_Count), 0)
                  Latest = MAX(Latest_Of)
                  group by SalesPersonID
                  having SUM(Having_Count) > 1

            """);

    String schemas = "pg_namespace WHERE nspname IN ('tidemark', 'fact', 'cdc')";
    assertThat(pipeline.source.count(schemas) + pipeline.warehouse.count(schemas)).isZero();
  }

  @Test
  void showsTheIndexesThatInitCreatesAndTheSamePlanAfterwards() {
    String before = pipeline.define(QUERY).cli("explain").exitsWith(0).out();
    pipeline.cli("enable", "--apply").exitsWith(0);
    pipeline.init();

    assertThat(pipeline.cli("explain").exitsWith(0).out()).isEqualTo(before);
    assertThat(before.lines().filter(line -> line.strip().startsWith("index (")).count())
        .isPositive()
        .isEqualTo(
            pipeline.warehouse.count(
                "pg_indexes WHERE tablename LIKE 'hidden%' AND indexdef NOT LIKE '%version%'"));
  }

  @Test
  void theQueryThatAJoinStandsForCanTakeItsPlaceWithoutARebuild() {
    pipeline.define(Orders.FACT).cli("enable", "--apply").exitsWith(0);
    pipeline.init().start();
    Orders.assertTotalsMatch(pipeline);
    pipeline.stop();
    String said = pipeline.cli("explain").exitsWith(0).out();

    pipeline.define(
        "facts:\n  - table: fact.OrderLines\n" + said.substring(said.indexOf("    query: |")));

    assertThat(pipeline.cli("explain").exitsWith(0).out())
        .contains("when Orders changes")
        .doesNotContain("query:");
    pipeline.init();
    assertThat(pipeline.warehouse.rows("SELECT State FROM tidemark.Fact")).containsExactly("LIVE");
    pipeline.cli("verify").exitsWith(0);
  }

  @Test
  void marksScansAndTellsUsesOfOneTableApart() {
    pipeline.define(
        """
        facts:
          - table: fact.Pairs
            query: SELECT COUNT(*) AS N FROM sales.Orders a JOIN sales.Orders b ON a.OrderID < b.OrderID WHERE '\u202e' <> CAST(a.Status AS nvarchar(9))
        """);

    assertThat(pipeline.cli("explain").exitsWith(0).out())
        .contains("sales.Orders as Orders#2", "Orders#1.orderid < Orders#2.orderid")
        .contains("when Orders#1 changes\n        SCAN Orders#2: no equality leads to it")
        .contains("\\u202E");
  }

  @Test
  void aFactThatCannotBePlannedFailsAndTheOthersAreStillExplained() {
    pipeline.define(
        QUERY.replace(
            "facts:\n", "facts:\n  - {table: fact.Bad, from: sales.Lines, measures: [Nothing]}\n"));

    Cli all = pipeline.cli("explain").exitsWith(2);
    assertThat(all.out()).startsWith("fact.People\n");
    assertThat(all.err()).contains("fact.Bad", "Nothing");
    assertThat(pipeline.cli("explain", "--fact", "people").exitsWith(0).out()).isEqualTo(all.out());
    assertThat(pipeline.cli("explain", "--fact", "Other").exitsWith(2).err())
        .contains("has no fact Other");
  }

  @Test
  void eachSourceHasItsOwnPlanAndSizes() {
    try (TestPipeline other = TestPipeline.create()) {
      Orders.createTables(other.source);
      pipeline
          .define(QUERY)
          .listSources(Map.of("north", pipeline.source.url(), "south", other.source.url()));

      assertThat(pipeline.cli("explain").exitsWith(0).out())
          .contains("== north", "== south", "at most 2,000 rows");
      assertThat(pipeline.cli("explain", "--source", "south").exitsWith(0).out())
          .contains("the catalog counts no rows")
          .doesNotContain("north", "at most");
    }
  }
}
