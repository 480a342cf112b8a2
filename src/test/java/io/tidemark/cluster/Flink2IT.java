package io.tidemark.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("cluster")
class Flink2IT {
  @RegisterExtension final Deployment deployment = new Deployment();

  @Test
  void aPipelineMovesFromFlink1ToFlink2BySavepoint() throws Exception {
    Path jar = FlinkCluster.TARGET.resolve("flink2/tidemark.jar");
    assertThat(jar).as("the jar that `mvn -Pflink2 package` builds").exists();
    try (FlinkCluster flink2 = Site.closeAtExit(FlinkCluster.session(FlinkCluster.FLINK_2))) {
      String savepoint =
          deployment.rest().stop(deployment.awaitPublishing(deployment.launch(2, null)), false);

      deployment.moveTo(flink2);
      String job = deployment.submit("--jar", jar.toString(), "-s", savepoint, "-p", "2");
      assertThat(flink2.rest().get("/config").get("flink-version").asText()).startsWith("2.");
      assertThat(flink2.rest().restoredFrom(job)).isEqualTo(savepoint);
      deployment.assertTotalsMatch();

      deployment.tune("publish", "when-staged");
      deployment
          .start("deploy/upgrade", "--jar", jar.toString(), "-p", "1", "--drain")
          .exitsWith(0);
      job = deployment.awaitPublishing(flink2.rest().onlyJob());
      assertThat(flink2.rest().restoredFrom(job)).contains("/savepoints/");
      flink2.taskManager(flink2.rest().taskManagerOfSource(job)).kill();
      deployment.awaitPublishing(job);
      deployment.assertTotalsMatch();
    }
  }
}
