package io.tidemark.cluster;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The {@link Soak} of one source. {@code -Dtidemark.faults} makes it longer. */
@Tag("cluster")
class SoakIT {
  @RegisterExtension final Deployment deployment = new Deployment();

  @Test
  void mixedFaultsChangeNoTotalAndLeaveNothingBehind(@TempDir Path scratch) throws Exception {
    new Soak(deployment, System.getProperty("tidemark.publish", "at-checkpoint"))
        .run(Integer.getInteger("tidemark.faults", 0), scratch);
  }
}
