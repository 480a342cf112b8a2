package io.tidemark.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.apache.flink.util.IOUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("cluster")
class Flink2IT {
  private static final Path JAR = FlinkCluster.TARGET.resolve("flink2/tidemark.jar");

  private static FlinkCluster flink2;

  @BeforeAll
  static void startFlink2() throws Exception {
    assertThat(JAR).as("the jar that `mvn -Pflink2 package` builds").exists();
    flink2 = Site.closeAtExit(FlinkCluster.session(FlinkCluster.FLINK_2));
  }

  @AfterAll
  static void stopFlink2() {
    IOUtils.closeQuietly(flink2);
  }

  @Nested
  class OneSource {
    @RegisterExtension final Deployment deployment = new Deployment();

    @Test
    void aPipelineMovesFromFlink1ToFlink2BySavepoint() {
      moveBySavepoint(deployment);

      deployment.tune("publish", "when-staged");
      deployment
          .start("deploy/upgrade", "--jar", JAR.toString(), "-p", "1", "--drain")
          .exitsWith(0);
      String job = deployment.awaitPublishing(flink2.rest().onlyJob());
      assertThat(flink2.rest().restoredFrom(job)).contains("/savepoints/");
      flink2.killTaskManager(flink2.rest().taskManagerOfSource(job));
      deployment.awaitPublishing(job);
      deployment.assertTotalsMatch();
    }
  }

  @Nested
  class SeveralSources {
    @RegisterExtension
    final Deployment deployment = new Deployment(List.of("north", "south", "west"));

    @Test
    void theyMoveToFlink2BySavepointAndOutliveATaskManager() {
      String job = moveBySavepoint(deployment);

      flink2.killTaskManager(flink2.rest().taskManagerOfSource(job));
      deployment.awaitPublishing(job);
      assertThat(flink2.rest().restoredFrom(job)).contains("/checkpoints/");
      deployment.assertTotalsMatch();
    }
  }

  private static String moveBySavepoint(Deployment deployment) {
    String savepoint =
        deployment.rest().stop(deployment.awaitPublishing(deployment.launch(2, null)), false);

    deployment.moveTo(flink2);
    String job = deployment.submit("--jar", JAR.toString(), "-s", savepoint, "-p", "2");
    assertThat(flink2.rest().get("/config").get("flink-version").asText()).startsWith("2.");
    assertThat(flink2.rest().restoredFrom(job)).isEqualTo(savepoint);
    deployment.assertTotalsMatch();
    return job;
  }

  @AfterEach
  void cancelJobs() {
    flink2.rest().liveJobs().forEach(flink2.rest()::cancel);
  }
}
