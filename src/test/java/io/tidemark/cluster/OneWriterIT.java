package io.tidemark.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("cluster")
class OneWriterIT {
  @RegisterExtension final Deployment deployment = new Deployment();

  @Test
  void aFrozenJobThatWakesLeavesThePipelineToItsTwin() {
    FlinkRest cluster = deployment.rest();
    String savepoint = cluster.stop(deployment.awaitPublishing(deployment.launch(1, null)), false);
    Child sleeper =
        deployment.start(
            "bin/tidemark", "run", "--web-ui", "-D", "execution.state-recovery.path=" + savepoint);
    deployment.awaitPublishing(sleeper);
    FlinkRest own = new FlinkRest(URI.create(sleeper.awaitOutput("(http://[0-9a-z.]+:[0-9]+)")));
    assertThat(own.restoredFrom(own.onlyJob())).contains("/savepoints/");

    sleeper.freeze();
    String twin = deployment.awaitPublishing(deployment.launch(2, savepoint));
    sleeper.wake();

    assertThat(sleeper.exitsWith(1))
        .contains("Another job has taken the pipeline sales over", twin);
    deployment.awaitPublishing(twin);
    deployment.assertTotalsMatch();
  }

  @Test
  void aSecondJobGivesUpUnlessItIsToldToTakeOver() {
    // So long that a busy machine cannot make the first job look dead.
    deployment.tune("writer-timeout", "10m");
    String first = deployment.awaitPublishing(deployment.launch(1, null));

    assertThat(deployment.start("deploy/submit").exitsWith(1))
        .contains("Another job writes to the pipeline sales", first, "--take-over");
    assertThat(deployment.rest().onlyJob()).isEqualTo(first);

    deployment.start("deploy/submit", "--take-over").exitsWith(0);
    assertThat(deployment.rest().awaitEnd(first)).isEqualTo("FAILED");
    assertThat(deployment.rest().failures(first))
        .contains("Another job has taken the pipeline sales over");
    deployment.awaitPublishing(deployment.rest().onlyJob());
    deployment.assertTotalsMatch();
  }
}
