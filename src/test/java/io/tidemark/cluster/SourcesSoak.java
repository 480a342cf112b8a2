package io.tidemark.cluster;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/**
 * The {@link Soak} of two sources, a closed period, a layered query, a dimension and edits, which
 * only .ci/soak runs. Each publish mode is a class, so that it gets a JVM and a cluster of its own.
 */
@Tag("cluster")
abstract class SourcesSoak {
  private static final int FAULTS = Integer.getInteger("tidemark.faults", 0);

  @RegisterExtension final Deployment deployment = new Deployment(List.of("north", "south"));

  private final String publish;
  private final int share;

  SourcesSoak(String publish, int share) {
    this.publish = publish;
    this.share = share;
  }

  @Test
  void mixedFaultsChangeNoTotalAndLeaveNothingBehind(@TempDir Path scratch) throws Exception {
    deployment.addEditedFacts();
    Soak soak = new Soak(deployment, publish);
    deployment.closePeriod();
    soak.run(share, scratch);
  }

  static class AtCheckpoint extends SourcesSoak {
    AtCheckpoint() {
      super("at-checkpoint", FAULTS - FAULTS / 2);
    }
  }

  static class WhenStaged extends SourcesSoak {
    WhenStaged() {
      super("when-staged", FAULTS / 2);
    }
  }
}
