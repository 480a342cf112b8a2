package io.tidemark.flink;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.model.ErrorCode;
import io.tidemark.testing.Db;
import io.tidemark.testing.TestPipeline;
import java.io.IOException;
import java.nio.file.Files;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Today's compiler gives a {@code join} other hidden tables than format 2 stored. So these facts
 * show that a stored plan runs for as long as its fact means the same, and no longer.
 */
class FrozenPlansTest {
  private static final String BY_REGION =
      "SELECT Channel, Region, COUNT(*) FROM shop.Orders JOIN shop.Customers ON Code = Customer"
          + " GROUP BY 1, 2";

  @RegisterExtension final TestPipeline pipeline = TestPipeline.create();

  private void upgrade(String dump) {
    upgrade(dump, "");
  }

  private void upgrade(String dump, String collation) {
    FrozenShop.createTables(pipeline.define(FrozenShop.yaml(2)).source, collation);
    FrozenShop.HISTORY.forEach(pipeline.source::execute);
    pipeline.warehouse.execute(dump);
    FrozenFormat.moveMarkTo(pipeline.source, pipeline.config(), pipeline);
  }

  private static String dump() throws IOException {
    return Files.readString(FrozenShop.dump(2));
  }

  private List<String> toRebuild() {
    return pipeline.warehouse.rows(
        "SELECT DISTINCT TableName FROM tidemark.Fact WHERE State <> 'LIVE' ORDER BY 1");
  }

  @Test
  void aWiderColumnAndANewNameKeepThePlanAndANewFormulaDoesNot() throws IOException {
    upgrade(dump());
    pipeline.init().start().awaitLoaded().stop();
    List<String> staging = pipeline.warehouse.rows("SELECT * FROM tidemark.Input ORDER BY InputID");

    pipeline.source.execute("ALTER TABLE shop.Customers ALTER Region TYPE varchar(40)");
    pipeline.define(
        FrozenShop.yaml(2)
            .replace("measures: [Orders: 1]", "measures: [Sold: 1], renamed: {Orders: Sold}"));
    pipeline.init();
    assertThat(toRebuild()).isEmpty();
    pipeline.source.execute(
        "UPDATE shop.Customers SET Region = repeat('x', 40) WHERE Code = 'ann'");
    pipeline
        .start()
        .assertSame(BY_REGION, "SELECT Channel, Region, Sold FROM fact.ByRegion_Current");
    pipeline.stop();
    assertThat(pipeline.warehouse.rows("SELECT * FROM tidemark.Input ORDER BY InputID"))
        .isEqualTo(staging);

    pipeline.source.execute(
        "ALTER TABLE shop.Lines DROP Total, ADD Total decimal(19,4) GENERATED ALWAYS AS (Quantity *"
            + " Price * 2) STORED");
    pipeline.init();
    assertThat(toRebuild()).contains("ByCategory", "Grand").doesNotContain("ByRegion", "Refunded");
  }

  @Test
  void aNewSourceSharesTheTableWithAnOlderPlan() throws IOException {
    upgrade(dump());
    pipeline.init().start().awaitLoaded().stop();
    try (TestPipeline other = TestPipeline.create()) {
      FrozenShop.createTables(other.source);
      other.source.execute(FrozenShop.HISTORY.get(0));
      Map<String, String> sources = new LinkedHashMap<>(Map.of("old", pipeline.source.url()));
      pipeline.listSources(sources).init();
      sources.put("new", other.source.url());
      pipeline.listSources(sources).init();

      assertThat(pipeline.cli("init", "--print").exitsWith(0).out()).contains("needs no change");
      assertThat(
              pipeline.warehouse.rows(
                  "SELECT DISTINCT Source FROM tidemark.Fact WHERE State <> 'LIVE'"))
          .containsExactly("new");
      pipeline.start();
      for (Map.Entry<String, Db> source :
          Map.of("old", pipeline.source, "new", other.source).entrySet()) {
        source.getValue().execute("UPDATE shop.Orders SET Channel = 'post' WHERE OrderID < 3");
        pipeline.eventually(
            () ->
                assertThat(
                        pipeline.warehouse.rows(
                            "SELECT Channel, Region, Orders FROM fact.ByRegion_Current WHERE Source = '%s'"
                                .formatted(source.getKey())))
                    .containsExactlyInAnyOrderElementsOf(source.getValue().rows(BY_REGION)));
      }
      pipeline.stop();
    }
  }

  private void recordDriftIn(String fact) {
    pipeline.warehouse.execute(
        "DELETE FROM tidemark.Upkeep",
        "INSERT INTO tidemark.Upkeep (Pipeline, VerifiedAt, DriftKeys, DriftedFacts) SELECT Name, now(), 1, '%s' FROM tidemark.Pipeline"
            .formatted(fact));
  }

  @Test
  void aFactWithDriftKeepsItsOldResultsUntilAResyncIsRequested() throws IOException {
    upgrade(dump(), "COLLATE SQL_Latin1_General_CP1_CI_AS");
    recordDriftIn("fact.ByRegion, fact.Channels");

    pipeline.init();

    assertThat(toRebuild()).isEqualTo(FrozenShop.OUTDATED);
    assertThat(pipeline.cli("check").exitsWith(1).out())
        .contains("fact.ByRegion still runs an earlier", "fact.Channels still runs an earlier");
    pipeline.start().awaitLoaded().stop();

    pipeline.cli("resync", "--fact", "Grand").exitsWith(0);
    pipeline.init();
    assertThat(toRebuild()).as("after a resync of another fact").isEmpty();

    pipeline.cli("resync").exitsWith(0);
    pipeline.init();
    assertThat(toRebuild()).containsExactly("ByRegion", "Channels");
    pipeline.source.execute("UPDATE shop.Customers SET Region = 'NORTH' WHERE Code = 'bob'");
    pipeline
        .start()
        .awaitLoaded()
        .assertSame(
            "SELECT Channel, LOWER(Region), N FROM (" + BY_REGION + ") t (Channel, Region, N)",
            "SELECT Channel, LOWER(Region), Orders FROM fact.ByRegion_Current");
    pipeline.cli("check").exitsWith(0);
  }

  /** Its plan has a computed column's formula in PostgreSQL's words, and so cannot run on. */
  @Test
  void aFactWithDriftIsNotRebuiltUnasked() throws IOException {
    upgrade(dump());
    recordDriftIn("fact.Takings");

    assertThat(pipeline.cli("init").exitsWith(1).err()).contains("fact.Takings must be rebuilt");
    assertThat(toRebuild()).isEmpty();
  }

  /** The sandbox was given it as it was typed, and rounded where T-SQL cuts. */
  @Test
  void anEntryWhoseValueChangesIsRebuilt() throws IOException {
    String amount = "\"Amount\",\"expression\":\"[amount]\"";
    assertThat(dump()).containsOnlyOnce(amount);
    upgrade(
        dump()
            .replace(
                amount,
                amount.replace(
                    "[amount]", "cast ( cast ( [amount] as int ) as decimal ( 19 , 4 ) )")));
    pipeline.define(
        FrozenShop.yaml(2)
            .replace(
                "measures: [Amount]",
                "measures: [Amount: 'CAST(CAST(Amount AS int) AS decimal(19,4))']"));

    pipeline.init();

    assertThat(toRebuild())
        .filteredOn(each -> !FrozenShop.OUTDATED.contains(each))
        .containsExactly("Refunded");
    pipeline
        .start()
        .awaitLoaded()
        .assertSame(
            "SELECT ProductID, SUM(TRUNC(Amount)) FROM shop.Refunds GROUP BY 1 HAVING"
                + " SUM(TRUNC(Amount)) <> 0",
            "SELECT ProductID, Amount FROM fact.Refunded_Current");
  }

  @Test
  void aStoredPlanCannotReadAColumnThatTheFileDoesNotName() throws IOException {
    upgrade(dump());
    pipeline.init();
    pipeline.warehouse.execute(
        "UPDATE tidemark.Fact SET Definition = REPLACE(REPLACE(Definition, '[productid]',"
            + " '[refundid]'), '\"name\":\"productid\"', '\"name\":\"refundid\"') WHERE TableName ="
            + " 'Refunded'");

    assertThat(pipeline.start().awaitFailure().code()).isEqualTo(ErrorCode.DEFINITION_CHANGED);
  }
}
