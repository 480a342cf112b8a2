package io.tidemark.cluster;

import static io.tidemark.cluster.FlinkRest.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("cluster")
class SourcesIT {
  private static final List<String> NAMES =
      IntStream.rangeClosed(1, 20).mapToObj(number -> "store-" + number).toList();

  @RegisterExtension final Deployment deployment = new Deployment(NAMES);

  @Test
  void twentySourcesOnTwoTaskManagersOutliveKillsAndARescale() {
    FlinkCluster flink = deployment.flink();
    // A TaskManager has two slots, so three tasks need both.
    deployment.tune("poll-interval", "500ms").start("deploy/submit", "-p", "3").exitsWith(0);
    assertThat(deployment.pipeline.warehouse.count("tidemark.Publish WHERE Kind = 'load'"))
        .as("loads that were published when the script ended")
        .isEqualTo(NAMES.size());
    String first = flink.rest().onlyJob();
    assertSpreadAndExact(first);

    flink.killTaskManager(flink.taskManagerIds().get(0));
    assertSpreadAndExact(first);
    assertThat(flink.rest().restoredFrom(first)).contains("/checkpoints/");

    deployment.tune("publish", "when-staged").start("deploy/upgrade", "-p", "4").exitsWith(0);
    String second = flink.rest().onlyJob();
    assertThat(flink.rest().parallelism(second)).isEqualTo(4);
    assertThat(flink.rest().restoredFrom(second)).contains("/savepoints/");
    assertSpreadAndExact(second);

    flink.killTaskManager(flink.taskManagerIds().get(0));
    flink.killJobManager(second);
    assertSpreadAndExact(second);
  }

  private void assertSpreadAndExact(String job) {
    deployment.awaitPublishing(job);
    patiently("every source to be on one of both TaskManagers")
        .untilAsserted(
            () -> {
              Map<String, List<String>> held = deployment.rest().sourcesByTaskManager(job);
              assertThat(held.keySet())
                  .hasSize(2)
                  .hasSameElementsAs(deployment.flink().taskManagerIds());
              assertThat(held.values().stream().flatMap(List::stream))
                  .containsExactlyInAnyOrderElementsOf(NAMES);
            });
    deployment.assertTotalsMatch();
  }
}
