package io.tidemark.admin;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.Items;
import io.tidemark.testing.Sales;
import io.tidemark.testing.TestPipeline;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class UpkeepTest {
  private static final String DRIFT = "SELECT DriftKeys FROM tidemark.Freshness";

  @RegisterExtension final TestPipeline pipeline = Sales.pipeline();

  @Test
  void driftShowsUntilAResyncHasCorrectedIt() {
    pipeline.source.execute(Sales.insertMany(1, 6, 3));
    pipeline.define(Sales.FACT + "upkeep: {verify-every: 1d}").init().start().awaitLoaded();
    awaitDrift("0");
    assertThat(pipeline.cli("status").out()).contains("with no drift");

    pipeline.warehouse.execute(
        "DELETE FROM fact.SalesDetail WHERE ProductID > 0",
        "UPDATE tidemark.Upkeep SET VerifiedAt = VerifiedAt - interval '1 day'");
    awaitDrift("2");
    assertThat(pipeline.cli("status").out()).contains("DRIFT: 2 keys differ, in fact.SalesDetail");
    assertThat(Items.json(pipeline.cli("status", "--json").out()).at("/upkeep/driftKeys").asInt())
        .isEqualTo(2);

    pipeline.cli("resync").exitsWith(0);
    awaitDrift("0");
  }

  @Test
  void theJobCompactsAndAFailureToDoSoIsShownAndStopsNothing() {
    pipeline.init().start();
    for (int id = 1; id <= 4; id++) {
      pipeline.awaitPublished().source.execute(Sales.insert(id, 1, 1, 1, "10"));
    }
    pipeline.awaitPublished().stop();
    pipeline.warehouse.execute(
        "UPDATE tidemark.Publish SET CommitTime = timestamptz '2020-01-01 12:00Z' + AuditID *"
            + " interval '1 s'",
        "CREATE TABLE dim.Reports AS SELECT MIN(AuditID) AS AuditID FROM dim.Audit",
        "ALTER TABLE dim.Reports ADD FOREIGN KEY (AuditID) REFERENCES dim.Audit");

    pipeline.define(Sales.FACT + "upkeep: {verify-every: 1s, compact-after: 30d}").start();
    pipeline.eventually(
        () ->
            assertThat(pipeline.cli("status").out())
                .contains("The job could not compact", "reports"));
    pipeline.source.execute(Sales.insert(5, 1, 1, 1, "10"));
    Sales.assertTotalsMatch(pipeline);

    pipeline.warehouse.execute("DROP TABLE dim.Reports");
    pipeline.eventually(() -> assertThat(pipeline.cli("status").out()).doesNotContain("could not"));
    assertThat(pipeline.warehouse.rows("SELECT Revenue FROM fact.SalesDetail ORDER BY AuditID"))
        .containsExactly("40", "10");
    Sales.assertTotalsMatch(pipeline);
  }

  private void awaitDrift(String keys) {
    pipeline.eventually(() -> assertThat(pipeline.warehouse.value(DRIFT)).isEqualTo(keys));
  }
}
