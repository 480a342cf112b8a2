package io.tidemark.acceptance;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Facts that keep the same totals of a table keep them once, and stay exact whatever the others do.
 */
class SharedStateTest {
  private static final String JOIN = " FROM dbo.Lines l JOIN dbo.Orders o ON o.ID = l.OrderID";
  private static final String BY_PERSON =
      "SELECT o.Person, SUM(l.Amount) AS Amount" + JOIN + " GROUP BY o.Person";
  private static final String BY_YEAR =
      "SELECT o.SaleYear, SUM(l.Amount) AS Total" + JOIN + " GROUP BY o.SaleYear";
  private static final String BY_BOTH =
      "SELECT o.SaleYear, o.Person, SUM(l.Amount) AS Amount"
          + JOIN
          + " GROUP BY o.SaleYear, o.Person";
  private static final String LARGEST =
      "SELECT o.%1$s, SUM(m.Most) AS Most FROM dbo.Orders o JOIN (SELECT OrderID, MAX(Amount) AS"
          + " %2$s FROM dbo.Lines GROUP BY OrderID) m (OrderID, Most) ON m.OrderID = o.ID GROUP BY"
          + " o.%1$s";

  @RegisterExtension final Site site = new Site();

  private final Map<String, String> facts = new LinkedHashMap<>();
  private int turn;

  @BeforeEach
  void createTables() {
    site.capture("dbo", "Orders", "ID int PRIMARY KEY, Person int NOT NULL, SaleYear int NOT NULL");
    site.capture("dbo", "Lines", "ID int PRIMARY KEY, OrderID int NOT NULL, Amount int NOT NULL");
    site.write(
        "INSERT INTO dbo.Orders VALUES (1, 10, 2020), (2, 11, 2020), (3, 10, 2024), (4, 12, 2024)",
        "INSERT INTO dbo.Lines VALUES (1, 1, 5), (2, 1, 6), (3, 2, 7), (4, 3, 8), (5, 4, 9)");
    facts.put("A", BY_PERSON);
    facts.put("B", BY_YEAR);
  }

  @Test
  void addingEditingAndDroppingAFactLeavesTheOthersExact() {
    restart();
    assertThat(tables()).as("Lines once, and Orders twice").isEqualTo(3);
    changeAndCompare();

    facts.put("C", BY_BOTH);
    facts.put("D", BY_PERSON);
    restart();
    assertThat(tables()).isEqualTo(4);
    changeAndCompare();

    facts.put("A", BY_PERSON.replace("SUM(l.Amount)", "SUM(l.Amount * 2)"));
    restart();
    assertThat(tables()).isEqualTo(5);
    changeAndCompare();

    for (String dropped : List.of("B", "D", "C")) {
      facts.remove(dropped);
      restart();
      changeAndCompare();
      site.pipeline.cli("drop", "--fact", "fact." + dropped, "--apply").exitsWith(0);
      changeAndCompare();
    }
    assertThat(tables()).isEqualTo(2);
    site.assertNoDrift();
  }

  @Test
  void aFactThatWasLeftOutOfTheFileGetsNoChangesUntilItIsRebuilt() {
    restart();
    facts.remove("B");
    restart();
    long rows = site.warehouse.count("fact.B");
    changeAndCompare();
    assertThat(site.warehouse.count("fact.B")).isEqualTo(rows);

    facts.put("B", BY_YEAR);
    restart();
    changeAndCompare();
    site.assertNoDrift();
  }

  @Test
  void equalLayersAreKeptOnceWhateverTheyAreCalled() {
    facts.put("A", LARGEST.formatted("Person", "Highest"));
    facts.put("B", LARGEST.formatted("SaleYear", "Peak"));
    restart();

    assertThat(tables()).as("Lines, the layer's two, and Orders twice").isEqualTo(5);
    changeAndCompare();
    site.assertNoDrift();
  }

  @Test
  void aResyncOfOneFactThatMendsADamagedTableAddsNothingToTheOther() {
    restart();
    site.writeWarehouse("DELETE FROM tidemark.Hidden_1 WHERE k0 = 1");
    long rows = site.warehouse.count("fact.B");

    site.pipeline.cli("resync", "--fact", "fact.A", "--wait").exitsWith(0);

    assertThat(site.warehouse.count("fact.B")).isEqualTo(rows);
    changeAndCompare();
    site.assertNoDrift();
  }

  @Test
  void oneThatFindsMissedChangesCorrectsTheOtherToo() {
    restart();
    site.pipeline.stop();
    site.write("UPDATE dbo.Lines SET Amount = 50 WHERE ID = 1");
    site.pipeline.awaitCaptured();
    site.write("DELETE FROM cdc.dbo_Lines_CT");
    site.pipeline.start().awaitPublished();
    site.pipeline.cli("verify", "--fact", "fact.B").exitsWith(1);

    site.pipeline.cli("resync", "--fact", "fact.A", "--wait").exitsWith(0);

    compare();
    site.assertNoDrift();
  }

  @Test
  void aResyncOfOneFactMendsAllTheTablesOfThoseThatShareWithIt() {
    restart();
    site.writeWarehouse("DELETE FROM tidemark.Hidden_1", "DELETE FROM tidemark.Hidden_4");
    long rows = site.warehouse.count("fact.B");

    site.pipeline.cli("resync", "--fact", "fact.A", "--wait").exitsWith(0);

    assertThat(site.warehouse.count("fact.B")).isEqualTo(rows);
    changeAndCompare();
    site.assertNoDrift();
  }

  @Test
  void aNewFactGetsNoTableThatAClosedOneUses() {
    restart();
    site.pipeline
        .cli(
            "close",
            "--fact",
            "fact.B",
            "--dimension",
            "SaleYear",
            "--before",
            "2021",
            "--allow-other-facts")
        .exitsWith(0);

    facts.put("C", BY_PERSON);
    restart();

    assertThat(tables()).as("Lines twice, and Orders twice").isEqualTo(4);
    changeAndCompare();
  }

  @Test
  void anEmptiedTableStopsTheJobEvenIfItsFirstFactCanDoWithoutIt() {
    facts.put("A", BY_PERSON.replace(" GROUP BY", " WHERE o.Person > 99 GROUP BY"));
    restart();
    site.writeWarehouse("DELETE FROM tidemark.Hidden_1");

    site.write("UPDATE dbo.Orders SET SaleYear = 2025, Person = 100 WHERE ID = 4");

    assertThat(site.pipeline.awaitFailure())
        .hasMessageContainingAll("Hidden_1", "fact.B", "is empty");
  }

  @Test
  void initMakesALostTableAgainForAllWhoSharedIt() {
    restart();
    site.pipeline.stop();
    site.writeWarehouse("DROP TABLE tidemark.Hidden_1");

    restart();

    assertThat(tables()).isEqualTo(3);
    changeAndCompare();
  }

  @Test
  void closedFactsSetAPurgeAsideWhileAnOpenOneFollowsIt() {
    facts.put("C", BY_BOTH);
    restart();
    for (String closed : List.of("fact.B", "fact.C")) {
      site.pipeline
          .cli(
              "close",
              "--fact",
              closed,
              "--dimension",
              "SaleYear",
              "--before",
              "2021",
              "--allow-other-facts")
          .exitsWith(0);
    }
    site.pipeline.stop();
    site.write(
        "DELETE FROM dbo.Lines WHERE OrderID <= 2; DELETE FROM dbo.Orders WHERE SaleYear = 2020",
        "UPDATE dbo.Lines SET Amount = Amount + 100");
    site.pipeline.awaitCaptured();
    site.pipeline.start();
    facts.keySet().retainAll(Set.of("A"));

    compare();
    assertThat(site.warehouse.rows("SELECT * FROM fact.B_Current"))
        .containsExactlyInAnyOrder("2020|18", "2024|217");
    assertThat(site.warehouse.rows("SELECT * FROM fact.C_Current"))
        .containsExactlyInAnyOrder("2020|10|11", "2020|11|7", "2024|10|108", "2024|12|109");
    assertThat(
            site.warehouse.rows(
                "SELECT 1 FROM fact.A GROUP BY AuditID, Person HAVING COUNT(*) > 1"))
        .isEmpty();
    changeAndCompare();
    site.pipeline.cli("verify").exitsWith(0);
  }

  @Test
  void anExpressionIsNotEvaluatedOnTheRowsThatOnlyAnotherFactReads() {
    facts.put(
        "A",
        "SELECT 840 / Amount AS Part, SUM(840 / Amount) AS Parts FROM dbo.Lines WHERE Amount <> 0"
            + " GROUP BY 840 / Amount");
    facts.put("B", "SELECT OrderID, COUNT(*) AS N FROM dbo.Lines GROUP BY OrderID");
    facts.put(
        "C",
        "SELECT OrderID, SUM(Amount) AS Small FROM dbo.Lines WHERE Amount < 7 GROUP BY OrderID");
    site.write("INSERT INTO dbo.Lines VALUES (6, 1, 0)");
    restart();

    site.write(
        "INSERT INTO dbo.Lines VALUES (7, 2, 0); UPDATE dbo.Lines SET Amount = 0 WHERE ID = 4");

    compare();
    site.assertNoDrift();
  }

  private void restart() {
    site.pipeline.stop();
    site.pipeline.define(
        facts.entrySet().stream()
            .map(
                fact ->
                    "  - table: fact.%s\n    query: %s\n".formatted(fact.getKey(), fact.getValue()))
            .collect(joining("", "facts:\n", "")));
    site.pipeline.init().start().awaitLoaded();
  }

  private long tables() {
    return site.warehouse.count("information_schema.tables WHERE LOWER(table_name) LIKE 'hidden%'");
  }

  private void changeAndCompare() {
    turn++;
    site.write(
        "UPDATE dbo.Orders SET Person = Person + 1 WHERE ID = 3; UPDATE dbo.Lines SET Amount ="
            + " Amount + 1 WHERE OrderID > 2;"
            + " INSERT INTO dbo.Lines VALUES (%s, 4, %s)".formatted(100 + turn, 20 * turn));
    compare();
  }

  private void compare() {
    facts.forEach(
        (name, query) ->
            site.pipeline.assertSame(query, "SELECT * FROM fact." + name + "_Current"));
  }
}
