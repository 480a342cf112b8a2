package io.tidemark.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The mistakes that are made around a close, and the ways back. */
class CloseGuardsTest {
  private static final String SALES =
      "(1, '2023-03-01', 1, 1, 100), (2, '2023-09-01', 1, 1, 10), (3, '2024-03-01', 2, 1, 1000),"
          + " (4, '2024-07-01', 2, 1, 1)";
  private static final String BY_DAY = "from: shop.Sales, dimensions: [Day], measures: [Amount]";
  private static final String CLOSE = "close --dimension Day --before 2024-01-01";
  private static final String PURGE = "DELETE FROM shop.Sales WHERE Day < '2024-01-01'";

  @RegisterExtension final Site site = Mart.site();
  private final Till till = new Till(site);

  @Test
  void aCloseThatWasCutOffBeforeItsNoteOnTheSourceIsFinishedByRepeatingIt() {
    String close = "close --dimension Day --before 2024-02-01";
    till.open(
        "(1, '2024-01-10', 1, 1, 100), (2, '2024-02-10', 1, 1, 10)",
        "from: shop.Sales, dimensions: [Day], measures: [Amount]");
    till.run(close).exitsWith(0);
    String auditId = till.auditId();
    List<String> notes = site.source.rows("DELETE FROM tidemark.Marker RETURNING Token");

    till.run(close).exitsWith(0);

    assertThat(site.source.rows("SELECT Token FROM tidemark.Marker")).hasSize(1).isEqualTo(notes);
    assertThat(till.auditId()).isEqualTo(auditId);
  }

  @Test
  void aBoundHasYearAndMonthAndTheMonthAloneIsRefused() {
    till.open(
        SALES,
        "from: shop.Sales, dimensions: [Year: YEAR(Day), Month: MONTH(Day)], measures: [Amount]");
    for (String bound :
        List.of(
            "Month --before 5", "Month --before 5 --allow-future", "Month,Year --before 5,2024")) {
      assertThat(till.run("close --dimension " + bound).exitsWith(1).err())
          .contains("fact.F", "Month", "come round again");
    }
    assertThat(till.run("close --dimension Year,Month --before 2024").exitsWith(2).err())
        .contains("each column one value");

    till.run("close --dimension Year --before 2024").exitsWith(0);
    assertThat(till.run("close --dimension Year,Month --before 2024,5").exitsWith(0).out())
        .contains("closed for Year, Month before 2024, 5");
    till.write(
        "DELETE FROM shop.Sales", "INSERT INTO shop.Sales VALUES (5, '2025-02-01', 1, 1, 5)");
    assertThat(till.now("*")).containsExactly("2023|3|100", "2023|9|10", "2024|3|1000", "2025|2|5");
    till.run("verify").exitsWith(0);

    till.run("reopen --from 2023,6 --allow-purge --apply").exitsWith(0);
    assertThat(till.now("*")).containsExactly("2023|3|100", "2025|2|5");
  }

  @Test
  void aStoredMonthAloneAndAStoredYearThatNoKeyHasReachedAreRefused() {
    till.open(
        "(1, '2023-03-01', 2023, 3, 1), (2, '2023-03-01', 2024, 7, 1)",
        "from: shop.Sales, dimensions: [FiscalYear: Product, Month: Qty], measures: [Amount]");

    assertThat(till.run("close --dimension Month --before 5").exitsWith(1).err())
        .contains("--dimension FiscalYear,Month");
    assertThat(till.run("close --dimension FiscalYear --before 2025").exitsWith(1).err())
        .contains("no key has reached", "--allow-future");
    till.write("INSERT INTO shop.Sales VALUES (3, '2023-03-01', 9999, 1, 1)");
    assertThat(till.run("close --dimension FiscalYear --before 2262").exitsWith(1).err())
        .contains("in the future", "--allow-future");
    till.run("close --dimension FiscalYear --dimension Month --before 2024 --before 5")
        .exitsWith(0);
  }

  @Test
  void aFutureBoundDriftAndAnotherFactAreRefusedUnlessMeant() {
    till.open(SALES, BY_DAY + "}\n  - {table: fact.Other, " + BY_DAY);
    String both = CLOSE + " --fact Other";
    assertThat(till.run(both.replace("2024-01-01", "2262-02-01")).exitsWith(1).err())
        .contains("Day before 2262-02-01", "in the future", "--allow-future");
    assertThat(till.run(CLOSE).exitsWith(1).err()).contains("fact.Other", "--allow-other-facts");

    site.warehouse.execute("DELETE FROM fact.F WHERE Amount IN (100, 1000)");
    assertThat(till.run(both).exitsWith(1).err())
        .contains("fact.F differs", "in 1 of the keys", "resync", "--allow-drift");
    assertThat(site.warehouse.count("tidemark.Fact WHERE Closing IS NOT NULL")).isZero();

    // Drift in open keys is not the close's concern.
    till.resync();
    site.warehouse.execute("DELETE FROM fact.F WHERE Amount = 1000");
    assertThat(till.run(both).exitsWith(0).out())
        .contains("fact.F is closed", "fact.Other is closed", "may be purged");
    till.run(
            "close --dimension Day --before 2262-02-01 --allow-future --allow-drift"
                + " --allow-other-facts")
        .exitsWith(0);
  }

  @Test
  void reopeningTakesInNoPurgeWhetherPublishedWaitingOrUnseen() {
    till.open(SALES, BY_DAY);
    till.run(CLOSE).exitsWith(0);
    till.write(PURGE);
    till.run("close --dimension Day --before 2024-06-01").exitsWith(0);

    assertThat(till.run("reopen").exitsWith(0).out()).contains("Amount -110", "--allow-purge");
    assertThat(till.run("reopen --apply").exitsWith(1).err())
        .contains("fact.F", "--from a Day", "--allow-purge");
    till.run("reopen --from 2024-01-01 --apply").exitsWith(0);
    till.run("close --dimension Day --before 2024-06-01").exitsWith(0);

    till.unseen("DELETE FROM shop.Sales WHERE ID = 3");
    assertThat(till.run("reopen --from 2024-01-01 --apply").exitsWith(1).err())
        .contains("unseen by CDC");

    till.run("close --dimension Day --before 2024-08-01").exitsWith(0);
    site.pipeline.stop();
    site.source.execute("DELETE FROM shop.Sales");
    assertThat(till.run("reopen --from 2024-06-01 --apply").exitsWith(1).err())
        .contains("No job is running");
    assertThat(till.now("SUM(Amount)")).containsExactly("1111");
  }

  @ParameterizedTest
  @ValueSource(strings = {"view", "table"})
  void aCloseAsOfAnEarlierPublishUndoesAPurgeThatCameFirst(String current) {
    till.open(SALES, BY_DAY + ", current: " + current);
    String before = till.write("UPDATE shop.Sales SET Amount = Amount * 2");
    String purged = till.write(PURGE, "UPDATE shop.Sales SET Amount = 3 WHERE ID = 4");
    assertThat(till.run(CLOSE + " --as-of 999").exitsWith(2).err())
        .contains("fact.F", "no publish");

    till.run(CLOSE + " --as-of " + before).exitsWith(0);
    assertThat(till.now("Amount")).containsExactly("20", "200", "2000", "3");
    assertThat(till.asOf(purged, "Amount")).containsExactly("2000", "3");
    assertThat(till.run(CLOSE + " --as-of " + before).exitsWith(0).out())
        .contains("already closed");
    assertThat(till.run(CLOSE + " --as-of " + purged).exitsWith(2).err())
        .contains("with other totals", "reopen");
    till.resync();
    assertThat(till.now("SUM(Amount)")).containsExactly("2223");
    till.run("verify").exitsWith(0);

    till.edit(BY_DAY + ", where: Qty > 0, current: " + current);
    assertThat(
            till.run("close --dimension Day --before 2024-06-01 --as-of " + before)
                .exitsWith(2)
                .err())
        .contains("edited since");
  }

  @Test
  void aCloseAsOfIsRefusedWhileKeysThatWereClosedEarlierLackThePurgedRows() {
    String before = till.open(SALES, BY_DAY).auditId();
    till.write(PURGE);
    till.run("close --dimension Day --before 2023-06-01").exitsWith(0);

    assertThat(till.run(CLOSE + " --as-of " + before).exitsWith(2).err())
        .contains("fact.F", "closed with later totals", "reopen");
    till.run("reopen --apply").exitsWith(0);
    till.run(CLOSE + " --as-of " + before).exitsWith(0);

    assertThat(till.now("SUM(Amount)")).containsExactly("1111");
    till.run("verify").exitsWith(0);
  }

  @Test
  void aWarehouseThatIsRestoredFromBeforeACloseStops() {
    till.open(SALES, BY_DAY);
    String backedUp = till.auditId();
    site.pipeline.stop();
    List<String> tables =
        List.of("fact.F", "util.HWM", "tidemark.Pipeline", "tidemark.Fact", "tidemark.Publish");
    tables.forEach(
        table -> site.warehouse.execute("SELECT * INTO %s_Backup FROM %1$s".formatted(table)));
    site.pipeline.start().awaitPublished();
    till.run(CLOSE).exitsWith(0);
    till.write(PURGE);
    site.pipeline.stop();
    site.warehouse.execute("DROP TABLE fact.F_AfterClose");
    tables.forEach(
        table ->
            site.warehouse.execute(
                "DELETE FROM " + table,
                "INSERT INTO %s SELECT * FROM %1$s_Backup".formatted(table)));

    assertThat(site.pipeline.start().awaitFailure())
        .hasMessageContainingAll("WAREHOUSE_ALTERED", "close of fact.F", "--lost");
    assertThat(site.pipeline.cli("check").exitsWith(1).out()).contains("restored from before it");
    assertThat(till.now("SUM(Amount)")).containsExactly("1111");

    till.run("reopen --lost --apply").exitsWith(0);
    site.pipeline.start().awaitPublished();
    till.run(CLOSE + " --as-of " + backedUp).exitsWith(0);
    assertThat(till.now("SUM(Amount)")).containsExactly("1111");
  }
}
