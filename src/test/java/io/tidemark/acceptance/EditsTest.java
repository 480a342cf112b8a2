package io.tidemark.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidemark.testing.Items;
import io.tidemark.testing.Orders;
import io.tidemark.testing.Stops;
import io.tidemark.testing.TestPipeline;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Edits of facts that have history, on the chosen warehouse. */
class EditsTest {
  @RegisterExtension final Site site = Mart.site();
  private TestPipeline pipeline;
  private String loaded;

  @BeforeEach
  void load() {
    pipeline = Mart.fill(site, Orders.FACT + Mart.QUERY_FACT).init().start().awaitPublished();
    loaded = site.warehouse.value("SELECT MAX(AuditID) FROM dim.Audit");
  }

  @Test
  void aRenamedColumnKeepsItsHistoryWithoutARebuildAndTheRenameCanBeUndone() {
    List<String> lines = asLoaded("OrderLines", "ProductID, Revenue");
    List<String> daily = asLoaded("Daily", "ProductID, Revenue");
    String joined = Orders.FACT.replace("Revenue]", "Net: Revenue]");
    String query = Mart.QUERY_FACT.replace("AS Revenue", "AS Net");
    String renamed = "    renamed: {Revenue: Net}\n";

    assertThat(pipeline.define(joined + query).cli("init", "--dry-run").exitsWith(2).err())
        .contains("fact.OrderLines loses Revenue and gains Net", "`renamed: {Revenue: Net}`");
    assertThat(pipeline.cli("check").out())
        .contains("fact.OrderLines loses Revenue and gains Net", "fact.Daily loses Revenue");
    pipeline.define(joined + renamed + query + renamed);
    assertThat(pipeline.cli("init").exitsWith(1).err()).contains("Stop that job first");
    pipeline.stop();
    assertThat(pipeline.cli("init").exitsWith(0).out()).doesNotContain("rebuilds");
    assertThat(pipeline.cli("init").exitsWith(0).err()).isEmpty();

    site.source.execute("UPDATE sales.Lines SET Revenue = 5");
    pipeline
        .start()
        .assertSame(Mart.QUERY, "SELECT SaleDate, ProductID, Net, Lines FROM fact.Daily_Current");
    assertThat(asLoaded("OrderLines", "ProductID, Net")).isEqualTo(lines);
    assertThat(asLoaded("Daily", "ProductID, Net")).isEqualTo(daily);
    assertThat(site.warehouse.rows("SELECT Kind FROM tidemark.Publish ORDER BY AuditID"))
        .containsExactly("load", "increment");

    pipeline.stop();
    pipeline.define(Orders.FACT + Mart.QUERY_FACT).init().start();
    assertThat(asLoaded("OrderLines", "ProductID, Revenue")).isEqualTo(lines);
    site.assertNoDrift();
  }

  @Test
  void aFormerNameCanBeGivenToANewColumn() {
    List<String> revenue = asLoaded("OrderLines", "Revenue");
    pipeline.stop();
    pipeline
        .define(Orders.FACT.replace("Revenue]", "Net: Revenue]") + "    renamed: {Revenue: Net}")
        .init();
    pipeline.define(Orders.FACT.replace("Revenue]", "Net: Revenue, Revenue: Revenue * 2]")).init();

    assertThat(asLoaded("OrderLines", "Net")).isEqualTo(revenue);
    assertThat(asLoaded("OrderLines", "Revenue")).containsOnly("NULL");
  }

  @Test
  void aQuerysGroupsOutliveTheComingAndGoingOfItsCount() {
    pipeline.stop();
    String query =
        "facts:\n"
            + "  - table: fact.Last\n"
            + "    query: SELECT ProductID, MAX(OrderID) AS Latest%s FROM sales.Lines GROUP BY"
            + " ProductID\n";
    pipeline.define(query.formatted("")).init().start().awaitLoaded().stop();
    loaded = site.warehouse.value("SELECT MAX(AuditID) FROM dim.Audit");

    for (String count : List.of(", COUNT(*) AS Lines", "")) {
      pipeline.define(query.formatted(count)).init().start().awaitLoaded().stop();
      assertThat(asLoaded("Last", "ProductID, Latest"))
          .isEqualTo(
              Mart.sorted(
                  site.source,
                  "SELECT ProductID, MAX(OrderID) FROM sales.Lines GROUP BY ProductID"));
    }
  }

  @Test
  void aNewMeasureIsNullUntilItIsFilledAndThenZeroWhereItIsZero() {
    pipeline.stop();
    String big = "CASE WHEN Quantity > 20 THEN 1 ELSE 0 END";
    pipeline
        .define(
            Orders.FACT.replace("Revenue]", "Revenue, Big: " + big + "]")
                + Mart.QUERY_FACT.replace(
                    "AS Lines", "AS Lines, COALESCE(SUM(" + big + "), 0) AS Big"))
        .init();
    for (String fact : List.of("OrderLines", "Daily")) {
      assertThat(site.warehouse.rows("SELECT Big FROM fact." + fact + "_Current"))
          .hasSize(26)
          .containsOnly("NULL");
    }

    pipeline.start().awaitLoaded();
    for (String fact : List.of("OrderLines", "Daily")) {
      pipeline.assertSame(
          "SELECT " + big + " FROM sales.Lines", "SELECT Big FROM fact." + fact + "_Current");
      assertThat(asLoaded(fact, "Big")).hasSize(26).containsOnly("NULL");
    }
    site.assertNoDrift();
  }

  @Test
  void aResyncOfOneFactLeavesTheOthersAlone() {
    site.warehouse.execute(
        "DELETE FROM fact.OrderLines WHERE Quantity = 1",
        "DELETE FROM fact.Daily WHERE ProductID = 1");
    assertThat(pipeline.cli("resync", "--fact", "OrderLines", "--wait").exitsWith(0).out())
        .contains("It appended 1 row");
    pipeline.cli("verify", "--fact", "OrderLines").exitsWith(0);
    pipeline.cli("verify", "--fact", "Daily").exitsWith(1);

    pipeline.stop();
    site.source.execute("UPDATE sales.Lines SET Quantity = 7");
    pipeline.cli("resync", "--fact", "fact.daily").exitsWith(0);
    Stops.awaitResynced(pipeline.start());
    site.assertNoDrift();
    assertThat(pipeline.cli("resync", "--fact", "Weekly").exitsWith(2).err())
        .contains("no fact Weekly");
  }

  @Test
  void aResyncLeavesNoHoleInAFactThatItHasNotCorrected() {
    pipeline.stop();
    Items.awaitNextTick(pipeline);
    site.source.execute("UPDATE sales.Lines SET Quantity = 7");
    String between = site.source.value("SELECT to_json(clock_timestamp()) #>> '{}'");
    Items.awaitNextTick(pipeline);
    pipeline.awaitCaptured();
    pipeline.cli("resync").exitsWith(0);
    Stops.awaitResynced(pipeline.start());

    String daily = "SELECT * FROM fact.Daily_AsOf('" + between + "')";
    if (Mart.isInALongPublish(site.warehouse, between)) {
      assertThatThrownBy(() -> site.warehouse.rows(daily)).hasMessageContaining("has no totals");
    } else {
      pipeline.assertSame(Mart.QUERY, daily);
    }
    assertThatThrownBy(
            () -> site.warehouse.rows("SELECT * FROM fact.OrderLines_AsOf('" + between + "')"))
        .hasMessageContaining("a resync corrected that span");
  }

  private List<String> asLoaded(String fact, String columns) {
    return Mart.sorted(
        site.warehouse, "SELECT %s FROM fact.%s_AsOfAudit(%s)".formatted(columns, fact, loaded));
  }
}
