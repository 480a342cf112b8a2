package io.tidemark.warehouse.publish;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.LONG;

import io.tidemark.testing.LogLines;
import io.tidemark.testing.RowsRead;
import io.tidemark.testing.TestPipeline;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Shapes of data on which the cost of a small change could follow a table's size. */
class CliffsTest {
  private static final int ROWS = 20_000;

  @RegisterExtension final TestPipeline pipeline = TestPipeline.create().withNewSessions();
  @RegisterExtension final LogLines log = new LogLines();

  private final List<String> queries = new ArrayList<>();

  @BeforeEach
  void enableCdc() {
    pipeline.source.execute("CREATE SCHEMA IF NOT EXISTS dbo", "CALL sys.sp_cdc_enable_db()");
  }

  @Test
  void totalsWithAKeyTooLongForAnIndexAreFoundByItsHash() {
    table("T", "Name varchar(500), Amount int", "repeat('x', 200) || n, 1", ROWS);
    load("current: table", "SELECT Name, SUM(Amount) AS Amount FROM dbo.T GROUP BY Name");

    change("UPDATE dbo.T SET Amount = 2 WHERE ID <= 200");

    assertThat(reads("%totals")).singleElement(LONG).isBetween(200L, 2000L);
    assertExact();
  }

  @Test
  void withoutThatIndexTheJobAsksForInitWhichMakesItAgain() {
    table("T", "Name int, Amount int", "n, 1", 10);
    load("current: table", "SELECT Name, SUM(Amount) AS Amount FROM dbo.T GROUP BY Name");
    pipeline.stop();
    pipeline.warehouse.execute(
        "DROP INDEX fact."
            + pipeline.warehouse.value(
                "SELECT indexname FROM pg_indexes WHERE indexname LIKE 'tidemark_hash%'"));

    assertThat(pipeline.start().awaitFailure())
        .hasMessageContainingAll("the index", "fact.Q0_Totals", "`tidemark init`");

    pipeline.init().start();
    change("UPDATE dbo.T SET Amount = 2");
    assertExact();
  }

  @Test
  void totalsWithEveryPatternOfNullsAreFoundByTheirHash() {
    List<Integer> bits = IntStream.range(0, 10).boxed().toList();
    String names = bits.stream().map(bit -> "D" + bit).collect(joining(", "));
    table(
        "T",
        bits.stream().map(bit -> "D" + bit + " int, ").collect(joining()) + "Amount int",
        bits.stream().map("CASE WHEN n >> %s & 1 = 1 THEN n END, "::formatted).collect(joining())
            + "1",
        ROWS);
    load(
        "current: table",
        "SELECT %1$s, SUM(Amount) AS Amount FROM dbo.T GROUP BY %1$s".formatted(names));

    change("UPDATE dbo.T SET Amount = 2 WHERE ID <= 1024; DELETE FROM dbo.T WHERE ID = 1025");

    assertThat(reads("%totals")).singleElement(LONG).isBetween(1024L, 10_000L);
    assertThat(reads("q0")).singleElement(LONG).isBetween(1024L, 10_000L);
    assertExact();
  }

  @Test
  void aChangeBelowOneLargeParentOfAnOuterJoinReadsOnlyItsOwnRows() {
    table("Region", "Name int", "n", 2);
    table("Header", "Region int, Kind int", "1, n % 7", ROWS);
    table("Line", "Header int, Amount int", "n, 1", ROWS);
    String select =
        "SELECT r.Name, h.Kind, COUNT(*) AS N, SUM(l.Amount) AS Amount FROM dbo.Region r %s GROUP"
            + " BY r.Name, h.Kind";
    load(
        "",
        select.formatted(
            "LEFT JOIN dbo.Header h ON h.Region = r.ID LEFT JOIN dbo.Line l ON l.Header = h.ID"),
        select.formatted(
            "LEFT JOIN (dbo.Header h JOIN dbo.Line l ON l.Header = h.ID) ON h.Region = r.ID"),
        select.formatted(
            "LEFT JOIN (dbo.Header h LEFT JOIN dbo.Line l ON l.Header = h.ID) ON h.Region = r.ID"));

    change(
        "UPDATE dbo.Line SET Amount = 5 WHERE ID = 100",
        "DELETE FROM dbo.Line WHERE ID = 200",
        "UPDATE dbo.Header SET Kind = 9 WHERE ID = 300",
        "UPDATE dbo.Header SET Region = 2 WHERE ID = 400",
        "DELETE FROM dbo.Header WHERE ID = 400; DELETE FROM dbo.Line WHERE ID = 500");

    assertThat(reads("hidden%")).isNotEmpty().allMatch(rows -> rows < ROWS / 20);
    assertExact();
  }

  @Test
  void soDoesOneAtTheEndOfALongChainWithSkewedAndNullKeys() {
    int links = 8;
    StringBuilder from = new StringBuilder("dbo.T0");
    for (int i = 0; i < links; i++) {
      // A third of the rows point to the first row of the next table, and a third to none.
      table(
          "T" + i,
          "Next int, Kind int",
          "CASE n % 3 WHEN 0 THEN 1 WHEN 1 THEN NULL ELSE n END, n % 7",
          ROWS / 4);
      from.append(
          i == 0 ? "" : " LEFT JOIN dbo.T%1$s ON T%1$s.ID = T%2$s.Next".formatted(i, i - 1));
    }
    load(
        "",
        "SELECT T0.Kind AS Near, T7.Kind AS Far, COUNT(*) AS N FROM %s GROUP BY T0.Kind, T7.Kind"
            .formatted(from));

    change(
        "UPDATE dbo.T7 SET Kind = 9 WHERE ID = 2000",
        "UPDATE dbo.T3 SET Next = NULL WHERE ID = 2003",
        "UPDATE dbo.T0 SET Next = 1 WHERE ID = 2006",
        "DELETE FROM dbo.T5 WHERE ID = 2009");

    assertThat(reads("hidden%")).hasSize(links).allMatch(rows -> rows < ROWS / 40);
    assertExact();
  }

  @Test
  void soDoesOneInALayerWhoseGroupsGiveTheSameRow() {
    table("T", "Customer int", "n", ROWS);
    load(
        "",
        "SELECT Orders, COUNT(*) AS Customers FROM (SELECT Customer, COUNT(*) AS Orders FROM dbo.T"
            + " GROUP BY Customer) c GROUP BY Orders");

    change("UPDATE dbo.T SET Customer = 1 WHERE ID = 2", "DELETE FROM dbo.T WHERE ID = 3");

    assertThat(reads("hidden%")).isNotEmpty().allMatch(rows -> rows < ROWS / 100);
    assertExact();
  }

  @Test
  void soDoesOneInASubqueryThatIsFirstEquatedWithACommonValue() {
    table("Header", "Company int, Customer int", "1, n", ROWS / 4);
    table("Customer", "Code int", "n", ROWS / 4);
    table("Block", "Company int, Code int", "1, n", ROWS / 4);
    String select =
        "SELECT COUNT(*) AS N FROM dbo.Header h JOIN dbo.Customer c ON c.ID = h.Customer WHERE NOT"
            + " EXISTS (SELECT 1 FROM dbo.Block b WHERE %s AND %s)";
    load(
        "",
        select.formatted("b.Company = h.Company", "b.Code = c.Code"),
        select.formatted("b.Code = c.Code", "b.Company = h.Company"));

    change("DELETE FROM dbo.Block WHERE ID = 7", "UPDATE dbo.Block SET Code = 7 WHERE ID = 8");

    assertThat(reads("hidden%")).isNotEmpty().allMatch(rows -> rows < ROWS / 100);
    assertExact();
  }

  @Test
  void aHiddenTableThatIsRewrittenAgainAndAgainKeepsItsSize() {
    table("Header", "Kind int", "n % 7", 10);
    table("Line", "Header int, Amount int", "n, 1", ROWS / 2);
    load(
        "",
        "SELECT h.Kind, SUM(l.Amount) AS Amount FROM dbo.Line l JOIN dbo.Header h ON l.Header ="
            + " h.ID GROUP BY h.Kind");
    String size = "SELECT pg_relation_size('tidemark.Hidden_1')";
    long loaded = Long.parseLong(pipeline.warehouse.value(size));

    change(
        Collections.nCopies(6, "UPDATE dbo.Line SET Amount = Amount + 1").toArray(String[]::new));

    // A publish holds the old rows, their changes and the new ones. Without upkeep it would be 13.
    assertThat(Long.parseLong(pipeline.warehouse.value(size))).isLessThan(6 * loaded);
    assertThat(log.all())
        .anyMatch(line -> line.contains("fact.Q0 has 10000 changed rows, so it is computed again"));
    assertExact();

    log.clear();
    change("UPDATE dbo.Line SET Amount = 0 WHERE ID = 1");
    assertThat(log.all()).noneMatch(line -> line.contains("computed again"));
    assertExact();
  }

  @Test
  void aResyncThatFindsNothingWritesNothing() {
    table("Header", "Kind int", "n % 7", 10);
    table("Line", "Header int, Amount int", "n, 1", 100);
    load(
        "",
        "SELECT h.Kind, SUM(l.Amount) AS Amount FROM dbo.Line l JOIN dbo.Header h ON l.Header ="
            + " h.ID GROUP BY h.Kind");
    List<String> rows = pipeline.warehouse.rows("SELECT ctid, xmin FROM tidemark.Hidden_1");

    pipeline.cli("resync", "--wait").exitsWith(0);

    assertThat(pipeline.warehouse.rows("SELECT ctid, xmin FROM tidemark.Hidden_1"))
        .hasSize(100)
        .isEqualTo(rows);
  }

  private void table(String name, String columns, String values, int rows) {
    pipeline.source.execute(
        "CREATE TABLE dbo.%s (ID int PRIMARY KEY, %s)".formatted(name, columns),
        "INSERT INTO dbo.%s SELECT n, %s FROM generate_series(1, %s) n"
            .formatted(name, values, rows),
        "CALL sys.sp_cdc_enable_table('dbo', '%s', NULL)".formatted(name));
  }

  private void load(String option, String... all) {
    StringBuilder facts = new StringBuilder("facts:\n");
    for (String query : all) {
      facts.append(
          "  - table: fact.Q%s\n    query: %s\n    %s\n".formatted(queries.size(), query, option));
      queries.add(query);
    }
    pipeline.define(facts.toString()).init().start().awaitLoaded();
    RowsRead.reset(pipeline, pipeline.warehouse);
    pipeline.start();
  }

  private void change(String... transactions) {
    for (String transaction : transactions) {
      pipeline.source.execute(transaction);
      pipeline.awaitPublished();
    }
  }

  private List<Long> reads(String tables) {
    List<Long> rows = RowsRead.of(pipeline, pipeline.warehouse, tables);
    pipeline.start();
    return rows;
  }

  private void assertExact() {
    for (int i = 0; i < queries.size(); i++) {
      pipeline.assertSame(queries.get(i), "SELECT * FROM fact.Q" + i + "_Current");
    }
  }
}
