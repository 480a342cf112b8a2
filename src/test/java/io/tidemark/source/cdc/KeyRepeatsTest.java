package io.tidemark.source.cdc;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.config.FeedConfig;
import io.tidemark.jdbc.Database;
import io.tidemark.source.plan.Planner;
import io.tidemark.testing.Sales;
import io.tidemark.testing.TestPipeline;
import io.tidemark.warehouse.control.PipelineState;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Scans that leave the summing to the job. */
class KeyRepeatsTest {

  @RegisterExtension final TestPipeline pipeline = Sales.pipeline();

  @Test
  void aLargeTableWhoseKeysHardlyRepeatStillGivesOneRowForEachKey() {
    pipeline.source.execute(Sales.insertMany(1, 210_000, 209_000), "ANALYZE " + Sales.TABLE);
    assertThat(isWorthSumming(Sales.FACT)).isFalse();
    assertThat(isWorthSumming(Sales.FACT.replace("ProductID, ", ""))).isTrue();
    pipeline.define(Sales.FACT).init().start().awaitPublished();
    assertThat(pipeline.warehouse.count(Sales.FACT_TABLE)).isEqualTo(209_000);

    pipeline.warehouse.execute(
        "INSERT INTO fact.SalesDetail SELECT * FROM fact.SalesDetail WHERE ProductID = 5");
    assertThat(pipeline.cli("verify").exitsWith(1).out())
        .contains("in 1 of 209000 keys", "source 20.0000, facts 40.0000");
  }

  private boolean isWorthSumming(String fact) {
    FeedConfig config = pipeline.define(fact).config();
    try (Database source = new Database(config.source(), config.tuning())) {
      return source.call(
          sql ->
              KeyRepeats.areWorthSumming(
                  sql,
                  TableRead.of(
                      sql.dialect(),
                      new Planner(sql, config, PipelineState.EMPTY).facts().get(0).inputs().get(0),
                      row -> {}),
                  210_000));
    }
  }
}
