package io.tidemark.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidemark.jdbc.Dialect;
import io.tidemark.model.ValueType;
import io.tidemark.testing.Backlog;
import io.tidemark.testing.Items;
import io.tidemark.warehouse.dialect.ViewDialect;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@code _AsOf} gives the true totals of a time, or fails. */
class PastTimesTest {
  private static final String BY_PRODUCT =
      "from: shop.Sales, dimensions: [Product], measures: [Amount]";
  private static final String SALE = "INSERT INTO shop.Sales VALUES (%s, '2024-01-01', 1, 1, %s)";

  @RegisterExtension final Site site = Mart.site();
  private final Till till = new Till(site);

  @Test
  void thereAreNoTotalsBeforeTheLoadOrBeyondTheMarkWhateverTheFilter() {
    Till.createTables(site.source);
    till.define(BY_PRODUCT).init();
    assertRefused("Current", "fact.F has not been loaded");
    site.pipeline.start().awaitLoaded();
    assertThat(till.now("*")).isEmpty();

    till.write(SALE.formatted(1, 110));
    site.pipeline.stop();
    Items.awaitNextTick(site.pipeline);
    site.source.execute(SALE.formatted(2, 1000));
    String later = site.source.value("SELECT to_json(clock_timestamp()) #>> '{}'");
    assertRefused("AsOf('" + later + "')", "has not reached that time. The latest with totals is");

    Items.awaitNextTick(site.pipeline);
    site.source.execute(SALE.formatted(3, 5));
    site.pipeline.start().awaitPublished();
    String reached =
        site.warehouse.value("SELECT CAST(MAX(CommitTime) AS varchar(40)) FROM tidemark.Publish");
    assertThat(till.shown("Amount", "AsOf('" + reached + "')")).containsExactly("1115");
  }

  @Test
  void aBacklogHasTotalsAtEachQuarterOfAnHourAndAfterCompactionAtEachMidnight() {
    till.open("(1, '2024-01-01', 1, 1, 110)", BY_PRODUCT);
    Backlog.of(
        site.pipeline,
        "2024-03-01T23:00:00Z",
        List.of(
            Map.entry("2024-03-01T23:50:00", SALE.formatted(2, 1000)),
            Map.entry("2024-03-02T00:00:00", SALE.formatted(3, 2)),
            Map.entry("2024-03-02T00:00:00.003", SALE.formatted(4, 4)),
            Map.entry("2024-03-02T05:31:00", SALE.formatted(5, 50)),
            Map.entry("2024-03-02T05:40:00", "DELETE FROM shop.Sales WHERE ID = 5"),
            Map.entry("2024-03-02T18:29:00", SALE.formatted(6, 8)),
            Map.entry("2024-03-02T18:31:00", SALE.formatted(7, 16))));

    assertTotal("2024-03-01T23:49:00Z", "110");
    assertRefused("AsOf('2024-03-01T23:55:00Z')", "was published in one step");
    assertTotal("2024-03-02T00:00:00Z", "1112");
    assertRefused("AsOf('2024-03-02T05:35:00Z')", "was published in one step");
    assertTotal("2024-03-02T05:45:00Z", "1116");
    assertTotal("2024-03-03T00:00:00+05:30", "1124");

    site.pipeline.cli("compact", "--older-than", "1d", "--apply").exitsWith(0);
    assertTotal("2024-03-02T00:00:00Z", "1112");
    assertRefused("AsOf('2024-03-03T00:00:00+05:30')", "compaction has merged that span");
    assertTotal("2024-03-03T00:00:00Z", "1140");
  }

  @Test
  void anEditOrAReopeningLeavesTheTotalsOfTheMarksOwnTimeAlone() {
    till.open("(1, '2024-01-01', 1, 1, 110), (2, '2024-01-01', 2, 1, 1)", BY_PRODUCT);
    till.run("close --dimension Product --before 2 --allow-future").exitsWith(0);
    till.write("DELETE FROM shop.Sales");
    site.pipeline.stop();
    String mark = site.warehouse.value("SELECT MarkTime FROM tidemark.Pipeline");

    till.run("reopen --allow-purge --apply").exitsWith(0);
    assertThat(till.now("*")).isEmpty();
    assertTotal(mark, "110");
    till.edit(BY_PRODUCT + ", where: Qty > 0");
    assertTotal(mark, "110");
  }

  /** SQL Server drops a branch whose constants contradict the filter, and with it the failure. */
  @Test
  void onSqlServerNoColumnOfTheFailingBranchIsAConstant() {
    String query =
        ViewDialect.of(Dialect.SQL_SERVER)
            .unlessRefused("SELECT * FROM t", List.of(ValueType.INT, ValueType.text(0)), "@why");
    String failing =
        query.substring(query.indexOf("UNION ALL SELECT"), query.indexOf(" FROM (SELECT"));

    assertThat(failing.split(", ")).hasSize(2).allMatch(column -> column.contains("g.Failure"));
  }

  private void assertTotal(String time, String total) {
    assertThat(till.shown("SUM(Amount)", "AsOf('" + time + "')")).as(time).containsExactly(total);
  }

  private void assertRefused(String view, String why) {
    for (String filter :
        List.of("", " WHERE Product = 5", " WHERE Amount > 0 AND Product IS NOT NULL")) {
      assertThatThrownBy(() -> till.shown("*", view + filter))
          .as(view + filter)
          .hasMessageContaining(why);
    }
  }
}
