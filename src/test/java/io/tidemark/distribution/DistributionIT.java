package io.tidemark.distribution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tidemark.distribution.Unpacked.Running;
import io.tidemark.testing.Cli;
import io.tidemark.testing.Db;
import io.tidemark.testing.TestLogin;
import io.tidemark.testing.TestPipeline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class DistributionIT {
  @AutoClose private static Unpacked tidemark;

  @BeforeAll
  static void unpack() throws IOException {
    tidemark = new Unpacked();
  }

  @Test
  void holdsWhatTheManualNames() throws IOException {
    assertThat(Unpacked.list(tidemark.home))
        .contains("README.md", "tidemark.jar", "deploy", "docs", "examples", "flink-conf")
        .doesNotContain("pom.xml", "src", "target");
    assertThat(tidemark.home.resolve("deploy/tidemark")).isExecutable();
    assertThat(tidemark.run("--version").exitsWith(0).out())
        .startsWith("tidemark " + System.getProperty("tidemark.version") + "\n");
  }

  @Test
  void givesTheLicenceOfEveryLibrary() throws IOException {
    String notices = Files.readString(tidemark.home.resolve("THIRD-PARTY-NOTICES.txt"));

    assertThat(notices).doesNotContain("Unknown license").containsPattern("jna:.*\\R.*Apache");
    assertThat(Unpacked.list(tidemark.home.resolve("lib")))
        .filteredOn(jar -> !notices.replace(':', '-').contains(jar.replace(".jar", "\n")))
        .containsExactly("tidemark-" + System.getProperty("tidemark.version") + ".jar");
  }

  @Test
  void runsTheDemo() throws IOException {
    Cli demo = tidemark.run("demo", "--seconds", "1").exitsWith(0);

    assertThat(demo.out()).contains("Source and facts match").doesNotContain("\033");
    assertThat(demo.err()).isEmpty();
    assertNoTemporaryFiles();
  }

  @Test
  void aStoppedDemoLeavesNothingBehind() throws IOException {
    Running demo = tidemark.start("demo", "--seconds", "600");
    demo.awaitOutput("Pipeline file +(\\S+)");
    List<ProcessHandle> server = demo.process().descendants().toList();

    assertThat(demo.stop().exitsWith(130).err()).contains("The demo was stopped");

    assertThat(server).isNotEmpty().noneMatch(ProcessHandle::isAlive);
    assertNoTemporaryFiles();
  }

  @Test
  void runsTheSandboxExample() throws IOException {
    Path examples = tidemark.home.resolve("examples");
    String script = examples.resolve("sandbox.sql").toString();
    Running sandbox =
        tidemark.start("sandbox", "--port", "0", "--dir", "sandbox data", "--load", script);
    String address = "127.0.0.1:" + sandbox.awaitOutput("ready on port (\\d+)\\.");
    Path passwords = tidemark.work.resolve("sandbox data/pgpass");
    Db source = TestLogin.ownerOf(passwords, "source");
    Db warehouse = TestLogin.ownerOf(passwords, "warehouse");
    Files.writeString(
        tidemark.work.resolve("pipeline.yaml"),
        Files.readString(examples.resolve("sandbox.yaml")).replace("127.0.0.1:5433", address));

    assertThat(tidemark.run("enable", "--apply").exitsWith(3).err())
        .contains("PGPASSFILE", "CHANGELOG.md");
    tidemark.export("PGPASSFILE", passwords.toString());
    tidemark.run("enable", "--apply").exitsWith(0);
    tidemark.run("init").exitsWith(0);
    Running job = tidemark.start("run");
    job.awaitOutput("(The job has started)");
    source.execute("UPDATE staging.SalesDetailSource SET Revenue = 179.98 WHERE ID = 1");
    await()
        .atMost(TestPipeline.PATIENCE)
        .until(() -> warehouse.value("SELECT SUM(Revenue) FROM fact.SalesDetail").equals("342.47"));

    try (Stream<Path> files = Files.list(tidemark.work)) {
      Path flink =
          files.filter(file -> file.toString().contains("tidemark-flink")).findAny().orElseThrow();
      assertThat(List.of(flink, flink.resolve("in-use.lock")))
          .as("the checkpoints' folder, and what the job creates")
          .allSatisfy(
              file ->
                  assertThat(Files.getPosixFilePermissions(file))
                      .allMatch(right -> right.name().startsWith("OWNER")));
    }

    assertThat(job.stop().exitsWith(0).err()).doesNotContain("ERROR", "Exception");
    assertThat(warehouse.count("tidemark.Writer WHERE State <> 'RELEASED'"))
        .as("jobs that still hold the pipeline")
        .isZero();
    List<ProcessHandle> server = sandbox.process().descendants().toList();
    sandbox.stop().exitsWith(0);
    assertThat(server).isNotEmpty().noneMatch(ProcessHandle::isAlive);
    assertNoTemporaryFiles();
  }

  /** The unpacked PostgreSQL is kept for the next start. */
  private static void assertNoTemporaryFiles() throws IOException {
    assertThat(Unpacked.list(tidemark.work))
        .filteredOn(name -> !name.matches("tidemark-postgres-.*|pipeline.yaml|sandbox data"))
        .isEmpty();
  }
}
