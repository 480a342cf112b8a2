package io.tidemark.check;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.LogLines;
import io.tidemark.testing.TestPipeline;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What {@code check} says about joins that it accepts. */
class JoinCheckTest {
  private static final String TO_ORDERS = "Lines l JOIN Orders o ON o.ID = l.OrderID";

  /** A FROM clause or a {@code join} entry, and then the words of each warning that it gets. */
  private static final List<String> CASES =
      List.of(
          TO_ORDERS,
          "Orders o LEFT JOIN Lines l ON o.ID = l.OrderID",
          TO_ORDERS + " JOIN Rates r ON r.Day = o.Day AND r.Currency = l.Currency",
          "Orders o JOIN Rates r ON r.Day = o.Day AND r.Currency = 'EUR'",
          "Lines l JOIN Orders o ON o.ID = l.Amount",
          "Lines l JOIN People p ON p.Badge = l.ID + 1",
          TO_ORDERS + " JOIN People p ON p.ID = l.ID AND p.Team = o.Team",
          "Orders o JOIN Rates r ON r.Day = o.Day => the join to dbo.Rates (day) is not on a unique"
              + " key, so it can multiply rows: a row of dbo.Orders counts once for each match",
          "Orders o JOIN Rates r ON r.Day = o.Day AND r.Currency <> 'EUR' => dbo.Rates (day) is"
              + " not",
          "Orders o JOIN People p ON p.Team = o.Team => dbo.People (team) is not on a unique key",
          "Lines l JOIN Orders o ON o.ID / 2 = l.OrderID => dbo.Orders (([id] / 2)) is not",
          TO_ORDERS + " JOIN Lines m ON m.OrderID = o.ID => dbo.Lines (orderid) is not",
          "Orders o JOIN People p ON p.ID = o.PersonID => the inner join to dbo.People drops the"
              + " rows of dbo.Orders whose personid is NULL",
          "Orders o LEFT JOIN People p ON p.ID = o.PersonID",
          "Orders o JOIN People p ON p.ID = o.PersonID WHERE o.PersonID IS NOT NULL",
          "Orders o JOIN People p ON p.ID = o.PersonID WHERE o.PersonID > 0 OR o.ID = 1 => whose"
              + " personid is NULL",
          "Orders o JOIN Rates r ON r.Day <= o.Day => the join to dbo.Rates is not on a unique key"
              + " => no equality of two columns joins dbo.Rates to dbo.Orders, so a change to one"
              + " scans",
          TO_ORDERS + " AND l.Amount > o.Team",
          "{from: People, key: {Team: ID}}",
          "{from: People, key: Team} => dbo.People (team) is not on a unique key",
          "{from: People, key: {PersonID: ID}} => dbo.Orders whose personid is NULL");

  @RegisterExtension final LogLines log = new LogLines();
  @RegisterExtension final TestPipeline pipeline = TestPipeline.create();

  @BeforeEach
  void createTables() {
    pipeline.source.execute(
        """
        CREATE SCHEMA IF NOT EXISTS dbo;
        CREATE TABLE dbo.Orders (ID int PRIMARY KEY, PersonID int, Team int NOT NULL, Day date NOT NULL);
        CREATE TABLE dbo.Lines (ID int PRIMARY KEY, OrderID int NOT NULL, Currency char(3) NOT NULL, Amount numeric(9,2) NOT NULL);
        CREATE TABLE dbo.Rates (Day date, Currency char(3), PRIMARY KEY (Day, Currency));
        CREATE TABLE dbo.People (ID int PRIMARY KEY, Team int NOT NULL, Badge int, UNIQUE (Badge) INCLUDE (Team));
        CREATE UNIQUE INDEX ON dbo.People (Team) WHERE Badge = 1
        """);
  }

  @Test
  void warnsOfJoinsThatCanMultiplyOrDropRowsOrMustScan() {
    StringBuilder facts = new StringBuilder("facts:\n");
    for (int i = 0; i < CASES.size(); i++) {
      String join = CASES.get(i).split(" => ", -1)[0];
      facts.append(
          (join.startsWith("{")
                  ? "  - {table: fact.J%s, from: Orders, measures: [ID], join: [%s]}\n"
                  : "  - table: fact.J%s\n    query: SELECT COUNT(*) AS N FROM %s\n")
              .formatted(i, join));
    }
    List<String> warnings =
        check(facts.toString()).lines().filter(line -> line.startsWith("warning")).toList();

    SoftAssertions.assertSoftly(
        softly -> {
          for (int i = 0; i < CASES.size(); i++) {
            String fact = "fact.J" + i + ":";
            List<String> expected = List.of(CASES.get(i).split(" => ", -1));
            softly
                .assertThat(warnings.stream().filter(line -> line.contains(fact)).toList())
                .as(expected.get(0))
                .zipSatisfy(
                    expected.subList(1, expected.size()),
                    (warning, words) -> assertThat(warning).contains(words));
          }
        });
  }

  @Test
  void estimatesHiddenTablesAndLeavesTheJobsLogAlone() {
    pipeline.source.execute(
        """
        INSERT INTO dbo.Orders SELECT n, n, 1, date '2024-01-01' + n % 9 FROM generate_series(1, 5000) n;
        INSERT INTO dbo.People SELECT n, 1 FROM generate_series(1, 3) n;
        ANALYZE
        """);
    String said =
        check(
            """
            facts:
              - table: fact.Days
                query: |
                  SELECT o.Day, COUNT(*) AS N FROM Orders o JOIN People p ON p.ID = o.PersonID GROUP BY o.Day
                  UNION ALL SELECT Day, COUNT(*) FROM Rates GROUP BY Day
            """);
    assertThat(said)
        .contains("fact.Days keeps these totals hidden", "dbo.People by id: at most 3 rows")
        .contains("is NULL")
        .doesNotContain("dbo.Rates by");
    Matcher size =
        Pattern.compile("dbo.Orders by personid, day: at most 5,000 rows, about (\\d+) kB")
            .matcher(said);
    assertThat(size.find()).as(said).isTrue();

    pipeline.init().start().assertSame("SELECT 3", "SELECT SUM(N) FROM fact.Days_Current");

    long estimate = 1000 * Long.parseLong(size.group(1));
    String largest =
        pipeline.warehouse.value(
            "SELECT MAX(pg_total_relation_size(oid)) FROM pg_class WHERE relname ILIKE 'hidden%'");
    assertThat(Long.parseLong(largest)).isBetween(estimate / 2, estimate * 2);
    assertThat(log.all())
        .isNotEmpty()
        .noneMatch(line -> line.matches(".*(is NULL|totals hidden).*"));
  }

  private String check(String facts) {
    pipeline.define(facts).cli("enable", "--apply").exitsWith(0);
    pipeline.awaitCaptured();
    return pipeline.cli("check").exitsWith(0).out();
  }
}
