package io.tidemark.acceptance;

import static io.tidemark.acceptance.Till.query;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A late change of a closed period counts once, or {@code verify} fails. */
class LateCorrectionsTest {
  private static final String SALES = "(1, '2024-01-10', 1, 1, 100), (2, '2024-02-10', 1, 1, 10)";
  private static final String BY_DAY = "from: shop.Sales, dimensions: [Day], measures: [Amount]";
  private static final String JOINED =
      "current: table, query: \"SELECT s.Day, p.Category, SUM(s.Amount) AS Amount, COUNT(*) AS"
          + " Sales FROM shop.Sales s LEFT JOIN shop.Products p ON p.ID = s.Product GROUP BY s.Day,"
          + " p.Category\"";
  private static final String UNION =
      query(
          "SELECT Day, SUM(Amount) AS Amount FROM (SELECT Day, Amount FROM shop.Sales UNION ALL"
              + " SELECT Day, Amount FROM shop.Refunds) u GROUP BY Day");
  private static final String CLOSE = "close --dimension Day --before 2024-02-01";
  private static final String OUT = "UPDATE shop.Sales SET Day = '2024-02-20' WHERE ID = 1";
  private static final String IN = "UPDATE shop.Sales SET Day = '2024-01-20' WHERE ID = 2";
  private static final String SOURCE = "SELECT Day, SUM(Amount) FROM shop.Sales GROUP BY Day";

  @RegisterExtension final Site site = Mart.site();
  private final Till till = new Till(site);

  @ParameterizedTest
  @ValueSource(strings = {BY_DAY, JOINED})
  void aSaleThatIsRedatedOutOfOrIntoAClosedMonthCountsOnce(String fact) {
    till.open(SALES, fact).run(CLOSE).exitsWith(0);

    till.write(OUT);
    assertThat(till.now("Day, Amount"))
        .containsExactly("2024-01-10|100", "2024-02-01|-100", "2024-02-10|10", "2024-02-20|100");
    till.write(IN);
    assertThat(till.now("SUM(Amount)")).containsExactly("110");
    till.run("verify").exitsWith(0);
    till.resync();
    assertThat(till.now("SUM(Amount)")).containsExactly("110");

    // The booking is closed with its month, and is made again when that is reopened.
    till.run("close --dimension Day --before 2024-03-01").exitsWith(0);
    till.run("reopen --from 2024-01-15 --apply").exitsWith(0);
    assertThat(till.now("Day, Amount"))
        .containsExactly("2024-01-10|100", "2024-01-15|-100", "2024-01-20|10", "2024-02-20|100");
    till.run("verify").exitsWith(0);
    till.run("reopen --apply").exitsWith(0);
    assertThat(till.now("Day, Amount")).isEqualTo(till.onSource(SOURCE));
  }

  @Test
  void anUpdateThatCdcRecordsAsADeleteAndAnInsertIsNoPurgeEvenBesideOne() {
    till.open(SALES + ", (3, '2024-01-11', 1, 1, 5), (4, '2024-01-12', 1, 1, 2)", BY_DAY);
    till.run(CLOSE).exitsWith(0);
    site.pipeline.awkward().stop();

    // One publish has all three.
    site.source.execute(
        "DELETE FROM shop.Sales WHERE ID = 3",
        "UPDATE shop.Sales SET ID = ID + 10, Day = Day + CASE ID WHEN 1 THEN 40 ELSE 0 END",
        "DELETE FROM shop.Sales WHERE ID = 14");
    site.pipeline.awaitCaptured();
    assertThat(site.source.count("cdc.shop_Sales_CT WHERE __$operation IN (3, 4)")).isZero();
    site.pipeline.start().awaitPublished();

    assertThat(till.now("SUM(Amount)")).containsExactly("117");
    till.run("verify").exitsWith(0);
  }

  @Test
  void rowsThatAreDeletedAndLaterLoadedAgainCountOnceAndAreReported() {
    till.open(SALES, JOINED).run(CLOSE).exitsWith(0);
    List<String> before = till.now("*");

    till.write("DELETE FROM shop.Sales");
    till.write("INSERT INTO shop.Sales VALUES " + SALES);
    assertThat(till.now("*")).isEqualTo(before);

    till.write("DELETE FROM shop.Products");
    till.write("INSERT INTO shop.Products VALUES (1, 'Bikes')");
    assertThat(till.now("*")).isEqualTo(before);

    assertThat(till.run("verify").exitsWith(1).out()).contains("may be no purge");
    till.run(CLOSE + " --reseal").exitsWith(0);
    assertThat(till.now("*")).isEqualTo(before);
    till.run("verify").exitsWith(0);
  }

  @Test
  void aRowThatIsRelabelledAndPurgedInOnePublishKeepsItsTotals() {
    till.open(SALES, JOINED).run(CLOSE).exitsWith(0);

    till.write("UPDATE shop.Products SET Category = 'Parts'; DELETE FROM shop.Sales WHERE ID = 1");

    assertThat(till.now("SUM(Amount)")).containsExactly("110");
    till.run(CLOSE + " --reseal").exitsWith(0);
    assertThat(till.now("SUM(Amount)")).containsExactly("110");
    till.run("verify").exitsWith(0);
  }

  @Test
  void aPurgeTakesNoBookingBack() {
    till.open(SALES, BY_DAY).run(CLOSE).exitsWith(0);
    till.write(IN);
    List<String> before = till.now("*");

    till.write("DELETE FROM shop.Sales");

    assertThat(till.now("*")).isEqualTo(before);
    till.run("verify").exitsWith(0);
  }

  @Test
  void keysThatHaveStayedInAnEarlierVersionAreCorrectedLikeOthers() {
    till.open(SALES + ", (3, '2024-01-11', 1, 1, 5)", BY_DAY).run(CLOSE).exitsWith(0);
    till.edit(BY_DAY.replace("[Amount]", "[Amount: Amount * 2]"));

    till.write(OUT);

    assertThat(till.now("*"))
        .containsExactly(
            "2024-01-10|100", "2024-01-11|5", "2024-02-01|-200", "2024-02-10|20", "2024-02-20|200");
    till.run("verify").exitsWith(0);
  }

  @Test
  void aSaleThatGetsAnotherProductBeforeItsOldOneIsDeletedCountsOnce() {
    till.open(SALES, JOINED.replace("LEFT ", "")).run(CLOSE).exitsWith(0);

    till.write("UPDATE shop.Sales SET Product = 3; DELETE FROM shop.Products WHERE ID = 1");

    assertThat(till.now("SUM(Amount)")).containsExactly("110");
    till.run("verify").exitsWith(0);
  }

  @ParameterizedTest
  @CsvSource({"1, Day = Day + 40, 1", "1, Qty = 0, 1", "3, Day = Day + 40, 0"})
  void anOrderThatLeavesAClosedPeriodInThePublishThatPurgesItsOwnLinesFailsVerify(
      int order, String change, int verdict) {
    till.open(
        SALES + ", (3, '2024-01-11', 1, 1, 5)",
        query(
            "SELECT s.Day, SUM(r.Amount) AS Amount FROM shop.Sales s JOIN shop.Refunds r ON"
                + " r.Product = s.ID WHERE s.Qty > 0 GROUP BY s.Day"));
    till.write("INSERT INTO shop.Refunds SELECT ID, Day, ID, Qty, Amount FROM shop.Sales");
    till.run(CLOSE).exitsWith(0);

    till.write(
        "DELETE FROM shop.Refunds WHERE ID = 1; UPDATE shop.Sales SET %s WHERE ID = %s"
            .formatted(change, order));

    assertThat(till.run("verify").exitsWith(verdict).out().contains("may be no purge"))
        .isEqualTo(verdict == 1);
    till.run(CLOSE + " --reseal").exitsWith(0);
    till.run("verify").exitsWith(0);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aDeleteAndALaterInsertFailVerifyEvenAfterAnEditOrAPurge(boolean edited) {
    till.open(SALES, BY_DAY).run(CLOSE).exitsWith(0);
    till.write("DELETE FROM shop.Sales WHERE ID = 1");
    if (edited) {
      till.edit(BY_DAY + ", where: Qty > 0");
    }

    till.write("INSERT INTO shop.Sales VALUES (1, '2024-01-10', 1, 1, 90)");
    till.write("DELETE FROM shop.Sales WHERE ID = 1");

    assertThat(till.run("verify").exitsWith(1).out()).contains("may be no purge");
  }

  @Test
  void anInsertAndALaterDeleteFailVerify() {
    till.open(SALES, BY_DAY).run(CLOSE).exitsWith(0);

    till.write("INSERT INTO shop.Sales VALUES (3, '2024-01-10', 1, 1, 90)");
    till.write("DELETE FROM shop.Sales WHERE ID = 1");

    assertThat(till.run("verify").exitsWith(1).out()).contains("rows of the same key were deleted");
    till.run(CLOSE + " --reseal").exitsWith(0);
    assertThat(till.now("*")).containsExactly("2024-01-10|100", "2024-02-10|10");
    till.run("verify").exitsWith(0);
  }

  @Test
  void aLineThatHasLeftAClosedOrderBeforeThePurgeIsReportedByACloseAsOf() {
    till.open(
        SALES,
        query(
            "SELECT s.Day, SUM(r.Amount) AS Amount FROM shop.Sales s JOIN shop.Refunds r ON"
                + " r.Product = s.ID GROUP BY s.Day"));
    String before = till.write("INSERT INTO shop.Refunds SELECT * FROM shop.Sales WHERE ID = 1");
    till.write("UPDATE shop.Refunds SET Product = 2", "DELETE FROM shop.Sales WHERE ID = 1");

    assertThat(till.run(CLOSE + " --as-of " + before).exitsWith(0).out())
        .contains("may be no purge");
    for (int repeat = 0; repeat < 2; repeat++) {
      till.run(CLOSE + " --reseal --as-of " + before).exitsWith(0);
    }
    till.run("verify").exitsWith(0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"[Amount, Qty], where: Qty < 9", "[Amount: Amount * 2, Qty]"})
  void aCorrectionWhileAnEditWaitsForItsRebuildFailsVerify(String measures) {
    till.open(SALES + ", (3, '2024-01-11', 1, 9, 5)", BY_DAY.replace("[Amount]", "[Amount, Qty]"));
    till.run(CLOSE).exitsWith(0);
    till.init(BY_DAY.replace("[Amount]", measures)).exitsWith(0);
    site.source.execute("UPDATE shop.Sales SET Amount = 7 WHERE ID = 1");
    site.pipeline.awaitCaptured();
    site.pipeline.start().awaitLoaded();

    assertThat(till.run("verify").exitsWith(1).out()).contains("may be no purge");
  }

  @Test
  void aPartialReopeningSettlesOnlyTheDoubtsOfItsOwnKeys() {
    till.open(SALES + ", (3, '2024-01-25', 1, 1, 5)", BY_DAY).run(CLOSE).exitsWith(0);
    till.unseen("UPDATE shop.Sales SET Amount = 6 WHERE ID = 3");
    till.resync();
    till.unseen(OUT);
    till.resync();

    till.run("reopen --from 2024-01-20 --allow-purge --apply").exitsWith(0);

    assertThat(till.run("verify").exitsWith(1).out()).containsOnlyOnce("may be no purge");
  }

  @Test
  void aRowThatMovesToAnotherTableOfAUnionIsNeitherPurgedNorNew() {
    till.open(SALES, UNION);
    till.run(CLOSE).exitsWith(0);

    till.write("INSERT INTO shop.Refunds SELECT * FROM shop.Sales; DELETE FROM shop.Sales");
    assertThat(till.now("*")).containsExactly("2024-01-10|100", "2024-02-10|10");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "query: \"SELECT Day, SUM(Amount) AS Amount, MAX(Qty) AS Most FROM shop.Sales GROUP BY"
            + " Day\"",
        "from: shop.Sales, dimensions: [Day, Month: MONTH(Day)], measures: [Amount]"
      })
  void aFactThatCannotBookItFailsVerifyUntilItIsUndoneTakenInOrAccepted(String fact) {
    till.open(SALES, fact).run(CLOSE).exitsWith(0);

    till.write(OUT);
    assertThat(till.run("verify").exitsWith(1).out())
        .contains("late correction", "--reseal")
        .doesNotContain("resync");
    till.write("UPDATE shop.Sales SET Day = '2024-01-10' WHERE ID = 1");
    till.run("verify").exitsWith(0);

    till.write(IN);
    till.run("verify").exitsWith(1);
    till.run("reopen --apply").exitsWith(0);
    till.run(CLOSE).exitsWith(0);
    assertThat(till.now("Day, Amount")).isEqualTo(till.onSource(SOURCE));

    till.write("UPDATE shop.Sales SET Amount = 0");
    till.run(CLOSE + " --reseal").exitsWith(0);
    till.run("verify").exitsWith(0);
    assertThat(till.now("SUM(Amount)")).containsExactly("110");
  }

  @Test
  void aRedatingThatACloseAsOfUndoesWithThePurgeFailsVerify() {
    String loaded = till.open(SALES + ", (3, '2024-01-11', 1, 1, 5)", BY_DAY).auditId();
    till.write(OUT, "DELETE FROM shop.Sales WHERE ID = 3");

    assertThat(till.run(CLOSE + " --as-of " + loaded).exitsWith(0).out())
        .contains("may be no purge");
    assertThat(till.run("verify").exitsWith(1).out()).contains("may be no purge");
  }

  @Test
  void aRedatingIntoAnotherTableOfAUnionThatACloseAsOfUndoesFailsVerify() {
    String loaded = till.open(SALES, UNION).auditId();
    till.write(
        "INSERT INTO shop.Refunds VALUES (1, '2024-02-20', 1, 1, 100); DELETE FROM shop.Sales WHERE"
            + " ID = 1");

    assertThat(till.run(CLOSE + " --as-of " + loaded).exitsWith(0).out())
        .contains("may be no purge");
    assertThat(till.run("verify").exitsWith(1).out()).contains("may be no purge");
  }

  @Test
  void aRedatingThatOnlyAResyncOrARebuildFindsFailsVerify() {
    till.open(SALES + ", (3, '2024-01-11', 1, 1, 5)", BY_DAY).run(CLOSE).exitsWith(0);

    till.unseen(OUT);
    till.resync();
    assertThat(till.run("verify").exitsWith(1).out()).contains("may be no purge");
    assertThat(site.pipeline.cli("status").out()).contains("may be no purge");
    till.run(CLOSE + " --reseal").exitsWith(0);
    till.run("verify").exitsWith(0);

    till.init(BY_DAY.replace("[Amount]", "[Amount, Qty]"), "--keep-closed-rows").exitsWith(0);
    site.source.execute("UPDATE shop.Sales SET Day = '2024-02-21' WHERE ID = 3");
    site.pipeline.awaitCaptured();
    site.pipeline.start().awaitLoaded();
    assertThat(till.run("verify").exitsWith(1).out()).contains("may be no purge");
    till.run("reopen --allow-purge --apply").exitsWith(0);
    assertThat(till.now("Day, Amount")).isEqualTo(till.onSource(SOURCE));
    till.run("verify").exitsWith(0);
  }
}
