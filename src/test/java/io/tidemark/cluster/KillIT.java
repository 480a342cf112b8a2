package io.tidemark.cluster;

import static io.tidemark.testing.StatementName.ADVANCE_MARK;
import static io.tidemark.testing.StatementName.STAGE_ROWS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("cluster")
class KillIT {
  @RegisterExtension final Deployment deployment = new Deployment();

  @ParameterizedTest
  @ValueSource(strings = {"at-checkpoint", "when-staged"})
  void theJobOutlivesEachFlinkProcessAndEachDatabase(String publish) {
    FlinkCluster flink = deployment.flink();
    String job = deployment.tune("publish", publish).submit("-p", "3");

    flink.killTaskManager(flink.rest().taskManagerOfSource(job));
    assertRecovers(job);
    assertThat(flink.rest().restoredFrom(job)).contains("/checkpoints/");

    flink.killJobManager(job);
    assertRecovers(job);

    deployment.site.databases.source.restartServer();
    assertRecovers(job);

    deployment.site.databases.warehouse.restartServer();
    assertRecovers(job);
  }

  @Test
  void aCheckpointThatOneWriterMissesAndACrashBeforeAPublishChangeNothing() {
    FlinkCluster flink = deployment.flink();
    String job =
        deployment
            .tune("query-timeout", "4s")
            .submit("-p", "2", "-Dexecution.checkpointing.timeout=2s");
    String counts = "/jobs/" + job + "/checkpoints";
    long failed = flink.rest().get(counts).at("/counts/failed").asLong();

    // The other writer reaches the barrier, and the checkpoint expires while this one hangs.
    assertThat(deployment.toWarehouse.hangAt(STAGE_ROWS)).succeedsWithin(FlinkRest.PATIENCE);
    assertRecovers(job);
    assertThat(flink.rest().get(counts).at("/counts/failed").asLong()).isGreaterThan(failed);
    assertThat(flink.rest().restoredFrom(job)).isEmpty();

    List<String> busy = flink.rest().taskManagersOf(job);
    assertThat(deployment.toWarehouse.hangAt(ADVANCE_MARK)).succeedsWithin(FlinkRest.PATIENCE);
    busy.forEach(flink::killTaskManager);
    assertRecovers(job);
    assertThat(flink.rest().restoredFrom(job)).contains("/checkpoints/");
  }

  @Test
  void runCarriesOnAfterItWasKilled() {
    Child first = deployment.start("bin/tidemark", "run");
    deployment.awaitPublishing(first);

    first.kill();
    Child second = deployment.start("bin/tidemark", "run");

    deployment.awaitPublishing(second);
    deployment.assertTotalsMatch();
  }

  private void assertRecovers(String job) {
    deployment.awaitPublishing(job);
    deployment.assertTotalsMatch();
  }
}
