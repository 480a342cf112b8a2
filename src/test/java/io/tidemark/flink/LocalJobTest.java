package io.tidemark.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidemark.model.TidemarkException;
import io.tidemark.testing.LogLines;
import io.tidemark.testing.Sales;
import io.tidemark.testing.TestPipeline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.GlobalConfiguration;
import org.apache.flink.runtime.executiongraph.AccessExecutionGraph;
import org.apache.flink.runtime.jobgraph.tasks.CheckpointCoordinatorConfiguration;
import org.apache.flink.util.FileUtils;
import org.apache.flink.util.TimeUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class LocalJobTest {
  @RegisterExtension final TestPipeline pipeline = Sales.pipeline().onFlink();
  @RegisterExtension final LogLines log = new LogLines();

  @Test
  void itIsAsPatientWithALongPublishAsAClusterIs() {
    Configuration cluster = GlobalConfiguration.loadConfiguration("flink-conf");
    pipeline.init().start().awaitPublished();

    CheckpointCoordinatorConfiguration local = graph().getCheckpointCoordinatorConfiguration();

    assertThat(local.getCheckpointTimeout())
        .isEqualTo(
            TimeUtils.parseDuration(cluster.getString("execution.checkpointing.timeout", ""))
                .toMillis());
    assertThat(local.getTolerableCheckpointFailureNumber())
        .isGreaterThanOrEqualTo(
            Integer.parseInt(
                cluster.getString("execution.checkpointing.tolerable-failed-checkpoints", "")));
  }

  /** Flink hands a large job to its tasks as blobs, and here that limit is one byte. */
  @Test
  void aLargeJobNeedsNoBlobServer() {
    pipeline.source.execute(Sales.insertMany(1, 10, 3));

    Sales.assertTotalsMatch(pipeline.flink("blob.offload.minsize", "1").init().start());
    pipeline.failTasks().source.execute(Sales.insert(11, 1, 1, 1, "10"));
    Sales.assertTotalsMatch(pipeline);
  }

  @Test
  void aFolderThatCannotBeWrittenIsNamedAndWaitedFor() throws IOException {
    pipeline.tune("query-timeout", "3s").init().start().awaitPublished();
    Path folder = new Jobs(pipeline).local().folder();
    // Rights would not stop root.
    pipeline.eventually(() -> assertThat(replaceWithFile(folder)).isTrue());
    pipeline.source.execute(Sales.insert(1, 1, 1, 1, "10"));

    pipeline.eventually(
        () -> {
          assertThat(log.startingWith("WARN Publishing waits"))
              .singleElement()
              .asString()
              .contains(folder.toString());
          assertThat(
                  graph().getCheckpointStatsSnapshot().getCounts().getNumberOfFailedCheckpoints())
              .isGreaterThan(10);
          assertThat(pipeline.cli("status").out()).contains("job stalled", folder.toString());
        });
    Files.delete(folder);
    Files.createDirectories(folder);

    Sales.assertTotalsMatch(pipeline);
    pipeline.eventually(() -> assertThat(log.startingWith("INFO The temporary folder")).hasSize(1));
  }

  /** A checkpoint may make the folder again at any moment. */
  private static boolean replaceWithFile(Path folder) {
    FileUtils.deleteDirectoryQuietly(folder.toFile());
    try {
      return folder.toFile().createNewFile();
    } catch (IOException e) {
      return false;
    }
  }

  @Test
  void aMissingFolderIsNamed(@TempDir Path parent) {
    String usual = System.getProperty("java.io.tmpdir");
    Path missing = parent.resolve("missing");
    pipeline.init();
    System.setProperty("java.io.tmpdir", missing.toString());
    try {
      assertThatThrownBy(pipeline::start)
          .isInstanceOf(TidemarkException.class)
          .hasMessageContainingAll(missing.toString(), "does not exist", "java.io.tmpdir");
    } finally {
      System.setProperty("java.io.tmpdir", usual);
    }
  }

  private AccessExecutionGraph graph() {
    return new Jobs(pipeline).local().cluster().getExecutionGraph(new Jobs(pipeline).id()).join();
  }
}
