package io.tidemark.acceptance;

import static io.tidemark.acceptance.Till.query;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidemark.testing.Cli;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever an edit does, each row is read by the definition that wrote it. */
class VersionsTest {
  private static final String SALES =
      "(1, '2023-05-01', 1, 1, 100), (2, '2023-06-01', 2, 5, 30), (3, '2024-02-01', 1, 2, 1)";
  private static final String BY_DAY = "from: shop.Sales, dimensions: [Day], measures: [%s]";
  private static final String CLOSE = "close --dimension Day --before 2024-01-01";
  private static final String PURGE = "DELETE FROM shop.Sales WHERE Day < '2024-01-01'";

  @RegisterExtension final Site site = Mart.site();
  private final Till till = new Till(site);

  @Test
  void aClosedDimensionCannotGetAnotherMeaning() {
    String fact = "from: shop.Sales, dimensions: [Period: \"%s\"], measures: [Amount]";
    String months = fact.formatted("YEAR(Day) * 100 + MONTH(Day)");
    till.open(
        "(1, '2023-05-01', 1, 1, 100), (2, '2024-02-01', 1, 1, 1)", fact.formatted("YEAR(Day)"));
    till.run("close --dimension Period --before 2024").exitsWith(0);

    assertThat(till.init(months).exitsWith(1).err()).contains("fact.F", "its Period", "reopen");
    assertThat(till.now("SUM(Amount)")).containsExactly("101");

    till.define(fact.formatted("YEAR(Day)")).start().awaitPublished();
    till.run("reopen --apply").exitsWith(0);
    till.edit(months);
    assertThat(till.now("*")).containsExactly("202305|100", "202402|1");
  }

  @Test
  void norCanItBeReadFromAnotherRowOfAJoin() {
    String fact =
        query(
            "SELECT %s.Day, SUM(s.Amount) AS Amount FROM shop.Sales s JOIN shop.Refunds a ON a.ID ="
                + " s.Product JOIN shop.Refunds b ON b.ID = s.Qty WHERE %s GROUP BY %1$s.Day");
    till.open(SALES, fact.formatted("a", "a.Qty = 1"));
    till.write("INSERT INTO shop.Refunds SELECT * FROM shop.Sales");
    till.run(CLOSE).exitsWith(0);

    for (String edited :
        List.of(
            fact.formatted("b", "a.Qty = 1"),
            fact.formatted("a", "a.Qty = 5"),
            fact.formatted("a", "NOT (a.Qty = 1)"))) {
      assertThat(till.init(edited).exitsWith(1).err()).contains("fact.F", "how a row gets its Day");
    }
    till.init(fact.formatted("a", "a.Qty = 1 AND a.Amount > 0 AND s.Amount > 0")).exitsWith(0);
  }

  @Test
  void theFileFromBeforeARenameAndANewMeaningWorksAgain() {
    String first = till.open(SALES, BY_DAY.formatted("Amount")).auditId();
    till.edit(BY_DAY.formatted("Net: Amount - Qty") + ", renamed: {Amount: Net}");

    till.edit(BY_DAY.formatted("Amount"));

    assertThat(till.now("*"))
        .isEqualTo(till.onSource("SELECT Day, Amount FROM shop.Sales"))
        .isEqualTo(till.asOf(first, "*"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"view", "table"})
  void swappedSelectsAndAnotherHavingLeaveThePastAndClosedTotalsAlone(String current) {
    String sales = "SELECT Day, 'sale' AS Kind, SUM(Amount) AS Amount FROM shop.Sales GROUP BY Day";
    String refunds =
        "SELECT Day, 'refund' AS Kind, SUM(Amount) AS Amount FROM shop.Refunds GROUP BY Day";
    String mode = "current: " + current + ", ";
    till.open(SALES, mode + query(sales + " UNION ALL " + refunds));
    String then =
        till.write(
            "INSERT INTO shop.Refunds VALUES (1, '2023-05-01', 1, 1, 7), (2, '2024-02-01', 1, 1,"
                + " 9)");
    List<String> totals = till.onSource(sales + " UNION ALL " + refunds);
    till.run(CLOSE).exitsWith(0);
    till.write(PURGE);

    till.init(mode + query(refunds + " UNION ALL " + sales)).exitsWith(0);
    assertThat(till.now("*")).as("before the rebuild").isEqualTo(totals);
    site.pipeline.start().awaitLoaded();
    assertThat(till.now("*")).isEqualTo(totals);

    till.edit(mode + query(refunds + " UNION ALL " + sales + " HAVING SUM(Amount) > 50"));
    assertThat(till.now("*"))
        .containsExactly(
            "2023-05-01|refund|7",
            "2023-05-01|sale|100",
            "2023-06-01|sale|30",
            "2024-02-01|refund|9");
    assertThat(till.asOf(then, "*")).isEqualTo(totals);
    till.run("verify").exitsWith(0);
    assertThat(site.pipeline.cli("init", "--print").exitsWith(0).out()).contains("needs no change");
  }

  @Test
  void aColumnIsNullWhereItDidNotExistAndReturnsWithItsHistory() {
    String fact = "from: shop.Sales, dimensions: [%s], measures: [%s]";
    till.open(SALES, fact.formatted("Product", "Amount, Qty"));
    String first = till.auditId();
    till.edit(fact.formatted("Product", "Amount"));
    String without = till.write("UPDATE shop.Sales SET Qty = Qty + 1, Amount = Amount + 1");
    till.edit(fact.formatted("Product", "Amount, Qty"));

    assertThat(till.asOf(first, "Product, Qty")).containsExactly("1|3", "2|5");
    assertThat(till.asOf(without, "Product, Qty")).containsExactly("1|NULL", "2|NULL");

    // The measure becomes a dimension.
    till.edit(fact.formatted("Product, Qty", "Amount"));
    assertThat(till.asOf(first, "Product, Qty, Amount")).containsExactly("1|3|101", "2|5|30");
    assertThat(till.now("Product, Qty"))
        .isEqualTo(till.onSource("SELECT Product, Qty FROM shop.Sales"));

    // Another column takes the name that it had.
    till.edit(fact.formatted("Product", "Amount"));
    till.edit(fact.formatted("Product", "Amount, Qty: 1"));
    assertThat(till.asOf(first, "Product, Qty")).containsExactly("1|NULL", "2|NULL");
    assertThat(
            Mart.sorted(
                site.warehouse,
                "SELECT Product, SUM(Amount), SUM(Qty) FROM fact.F GROUP BY Product"))
        .isEqualTo(
            till.onSource(
                "SELECT Product, SUM(Amount), COUNT(*) FROM shop.Sales GROUP BY Product"));
  }

  @Test
  void aColumnsTypeHoldsItsPastValuesOrTheEditIsRefused() {
    String fact = "SELECT %s AS Product, SUM(%s) AS Amount FROM shop.Sales GROUP BY %1$s";
    till.open("(1, '2024-01-01', 1, 1, 1.2345)", query(fact.formatted("Product", "Amount")));
    String first = till.auditId();

    till.edit(query(fact.formatted("Product", "CAST(Amount AS int)")));
    assertThat(till.asOf(first, "Amount")).containsExactly("1.2345");
    assertThat(till.now("Amount")).containsExactly("1");

    assertThat(
            till.init(query(fact.formatted("CAST(Product AS varchar(5))", "Amount")))
                .exitsWith(1)
                .err())
        .contains("column Product of fact.F", "new name");
  }

  @Test
  void historyOutlivesAMaxThatComesAndGoesAndAGrandTotalHasOneRow() {
    String fact = "SELECT COUNT(*) AS Sales%s FROM shop.Sales";
    till.open(SALES, query(fact.formatted("")));
    String first = till.auditId();
    till.edit(query(fact.formatted(", MAX(Qty) AS Most")));
    String second = till.write("DELETE FROM shop.Sales WHERE ID = 1");
    assertThat(till.asOf(first, "*")).containsExactly("3|NULL");
    assertThat(till.now("*")).containsExactly("2|5");

    String empty = till.write("DELETE FROM shop.Sales");
    till.edit(query(fact.formatted("")));
    assertThat(till.asOf(first, "*")).containsExactly("3");
    assertThat(till.asOf(second, "*")).containsExactly("2");
    assertThat(till.asOf(empty, "*")).containsExactly("0");
    assertThat(till.now("*")).containsExactly("0");
  }

  @Test
  void aColumnThatMayHaveBeenRenamedWaitsForTheFileToSay() {
    till.open(SALES, BY_DAY.formatted("Amount"));
    till.run(CLOSE).exitsWith(0);
    till.write(PURGE);

    assertThat(till.init(BY_DAY.formatted("Net: Amount")).exitsWith(2).err())
        .contains("fact.F", "`renamed: {Amount: Net}`", "`dropped: [Amount]`");
    assertThat(till.now("SUM(Amount)")).containsExactly("131");

    till.edit(BY_DAY.formatted("Net: Amount") + ", renamed: {Amount: Net}");
    assertThat(till.now("SUM(Net)")).containsExactly("131");
    assertThat(till.init(BY_DAY.formatted("Net: Amount") + ", dropped: [Net]").exitsWith(2).err())
        .contains("still has that column");
    till.edit(BY_DAY.formatted("Qty") + ", dropped: [Net]", "--keep-closed-rows");
    assertThat(till.now("Qty")).containsExactly("2", "NULL", "NULL");
  }

  @Test
  void aNewMeasureOfAClosedFactIsFilledOrRefused() {
    till.open(SALES, BY_DAY.formatted("Amount"));
    till.run(CLOSE).exitsWith(0);
    String closed = till.auditId();

    assertThat(till.init(BY_DAY.formatted("Amount, Qty"), "--dry-run").exitsWith(0).out())
        .contains(
            "past totals of fact.F keep their definition",
            "Qty of fact.F is NULL in the past",
            "fills Qty");
    till.edit(BY_DAY.formatted("Amount, Qty"));
    assertThat(till.now("*")).isEqualTo(till.onSource("SELECT Day, Amount, Qty FROM shop.Sales"));
    assertThat(till.asOf(closed, "Qty")).containsOnly("NULL");
    assertThat(site.pipeline.cli("status").out()).contains("Set aside: nothing");

    till.write(PURGE);
    String more = BY_DAY.formatted("Amount, Qty, Sales: 1");
    assertThat(till.init(more).exitsWith(1).err())
        .contains("fact.F", "new column Sales", "purged", "--keep-closed-rows");
    till.edit(more, "--keep-closed-rows");
    assertThat(till.now("Amount, Qty, Sales")).containsExactly("100|1|NULL", "1|2|1", "30|5|NULL");
    assertThat(site.pipeline.cli("status").out()).contains("NULL in closed keys: Sales");
    till.run("verify").exitsWith(0);
  }

  @Test
  void aPurgeBetweenTheEditAndItsRebuildStopsTheJobBeforeAColumnIsPartlyFilled() {
    till.open(SALES, BY_DAY.formatted("Amount"));
    till.run(CLOSE).exitsWith(0);
    till.init(BY_DAY.formatted("Amount, Qty")).exitsWith(0);
    site.source.execute(PURGE);
    site.pipeline.awaitCaptured();

    assertThat(site.pipeline.start().awaitFailure())
        .hasMessageContainingAll("fact.F", "Qty", "--keep-closed-rows");
    assertThat(till.now("Amount, Qty")).containsExactly("100|NULL", "1|NULL", "30|NULL");

    till.edit(BY_DAY.formatted("Amount"));
    assertThat(till.now("Amount")).containsExactly("1", "100", "30");
  }

  @Test
  void anEditedFactIsShownToStandStill() {
    till.open(SALES, BY_DAY.formatted("Amount"));
    String still = "SELECT FactsStandingStill FROM tidemark.Freshness";
    till.init(BY_DAY.formatted("Amount, Qty")).exitsWith(0);

    // As a job reports that follows the mark for other facts.
    site.warehouse.execute(
        "UPDATE tidemark.Fact SET ReachedTime = '2020-01-01T00:00:00Z'",
        "UPDATE tidemark.Writer SET State = 'ACTIVE', Verdict = 'current', CurrentAsOf = Heartbeat,"
            + " TimeoutSeconds = 3600");
    assertThat(
            site.warehouse.rows(
                "SELECT Verdict, FactsStandingStill FROM tidemark.Freshness WHERE LagSeconds >"
                    + " 86400"))
        .containsExactly("catching up|1");
    assertThat(site.pipeline.cli("status", "--max-lag", "1h").exitsWith(1).out())
        .contains("fact.F stands still at 2020-01-01T00:00:00Z");

    site.warehouse.execute("UPDATE tidemark.Writer SET State = 'RELEASED'");
    site.pipeline.start().awaitLoaded();
    assertThat(site.warehouse.value(still)).isEqualTo("0");
  }

  @Test
  void theHistoryOfAColumnThatWasDroppedByHandFails() {
    till.open(SALES, BY_DAY.formatted("Amount, Qty"));
    String first = till.auditId();
    till.edit(BY_DAY.formatted("Amount"));
    till.edit(BY_DAY.formatted("Amount") + ", where: Qty > 0");
    site.warehouse.execute("ALTER TABLE fact.F DROP COLUMN Qty");
    site.pipeline.init();

    assertThatThrownBy(() -> till.asOf(first, "*"))
        .hasMessageContaining("a column that held them was dropped");
    assertThat(till.asOf(till.auditId(), "SUM(Amount)")).containsExactly("131");
  }

  @Test
  void aDryRunNamesTheViewsThatAreBuiltOnTheFact() {
    site.skipIfWarehouseIs(Server.Kind.BABELFISH, "It does not list a view's dependents.");
    String fact = "from: shop.Sales, dimensions: [Day], measures: [Amount]";
    till.open("(1, '2024-01-10', 1, 1, 100)", fact);
    site.warehouse.execute("CREATE VIEW fact.Report AS SELECT Amount FROM fact.F_Current");

    Cli dryRun = till.init(fact + ", where: Qty > 1", "--dry-run").exitsWith(0);

    assertThat(dryRun.out() + dryRun.err())
        .contains("built on the views of fact.F, and keep working")
        .containsIgnoringCase("fact.Report");
  }
}
