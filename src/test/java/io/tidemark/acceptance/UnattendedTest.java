package io.tidemark.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.flink.Jobs;
import io.tidemark.testing.Orders;
import io.tidemark.testing.Regions;
import io.tidemark.testing.TestPipeline;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a job does by itself, on the chosen warehouse. */
class UnattendedTest {
  @RegisterExtension final Site site = Mart.site();
  @RegisterExtension final Regions regions = new Regions(() -> site.pipeline);

  @Test
  void itPublishesWithoutCheckpointsAndVerifiesAndCompacts() {
    TestPipeline pipeline = Mart.fill(site, Orders.FACT).tune("publish", "when-staged");
    new Jobs(pipeline).checkpointByHand();
    pipeline.init().start();
    for (int i = 0; i < 3; i++) {
      pipeline.awaitPublished().source.execute("UPDATE sales.Lines SET Revenue = Revenue + 1");
    }
    Orders.assertTotalsMatch(pipeline);
    pipeline.stop();
    List<String> ids = Mart.backdate(site.warehouse, 10);
    site.warehouse.execute(
        "UPDATE fact.OrderLines SET Quantity = Quantity + 1 WHERE SaleDate IS NULL AND ProductID ="
            + " 1",
        "UPDATE tidemark.Upkeep SET VerifiedAt = '2020-01-01T00:00:00Z'");

    pipeline.define(Orders.FACT + "upkeep: {verify-every: 1d, compact-after: 30d}\n").start();

    pipeline.eventually(
        () ->
            assertThat(site.warehouse.value("SELECT DriftKeys FROM tidemark.Freshness"))
                .isEqualTo("1"));
    pipeline.eventually(
        () ->
            assertThat(site.warehouse.rows("SELECT AuditID FROM dim.Audit ORDER BY AuditID"))
                .containsExactly(ids.get(0), ids.get(3)));
    pipeline.cli("resync").exitsWith(0);
    pipeline.eventually(
        () ->
            assertThat(site.warehouse.value("SELECT DriftKeys FROM tidemark.Freshness"))
                .isEqualTo("0"));
  }

  @Test
  void itVerifiesEachSourceByDefault() {
    regions.add("north", "south");
    site.pipeline.define(Orders.FACT).init().start();
    regions.awaitPublished("north", "south");

    site.warehouse.execute(
        "UPDATE fact.OrderLines SET Quantity = 0 WHERE Source = 'south' AND Quantity = 24",
        "UPDATE tidemark.Upkeep SET VerifiedAt = NULL, DriftKeys = NULL");

    site.pipeline.eventually(
        () ->
            assertThat(
                    Mart.sorted(site.warehouse, "SELECT Source, DriftKeys FROM tidemark.Freshness"))
                .containsExactly("north|0", "south|1"));
  }
}
