package io.tidemark.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tidemark.testing.Db;
import io.tidemark.testing.Sales;
import io.tidemark.testing.Scratch;
import io.tidemark.testing.TestLogin;
import io.tidemark.testing.TestPipeline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What the first release's own programs have made goes on under this build. */
@Tag("cluster")
class FirstReleaseIT {
  private static final Path RELEASED =
      Path.of(System.getProperty("user.home"), ".cache/tidemark/release-1");
  private static final String LINES =
      "(SELECT SalesPersonID, ProductID, CAST(OrderDate AS date) AS SaleDate, OrderQty AS Quantity,"
          + " OrderQty * UnitPrice AS Revenue FROM Sales.SalesOrderDetail JOIN"
          + " Sales.SalesOrderHeader USING (SalesOrderID) WHERE Status <> 6) lines";

  private final Site site = Site.get();
  private final Path directory = Scratch.directory();
  private final Path file = directory.resolve("pipeline.yaml");
  private final List<Child> children = new ArrayList<>();
  private Db source;
  private Db warehouse;

  @Test
  void itsJobIsUpgradedWithAFallBackAndItsSandboxIsOpened() throws IOException {
    assumeTrue(
        Files.isDirectory(RELEASED), ".ci/install-first-release builds it from git's history");
    Child sandbox = startSandbox(RELEASED, "0");
    String port = sandbox.awaitOutput("ready on port (\\d+)");
    String server = "jdbc:postgresql://127.0.0.1:" + port;
    source = new Db(server + "/source?user=postgres");
    warehouse = new Db(server + "/warehouse?user=postgres");
    source.execute(Files.readString(RELEASED.resolve("examples/sandbox.sql")));
    String withJoinAndArchive = Files.readString(RELEASED.resolve("examples/orders.yaml"));
    Files.writeString(
        file,
        Files.readString(RELEASED.resolve("examples/sandbox.yaml")).replace(":5433", ":" + port)
            + withJoinAndArchive.split("\nfacts:\n", 2)[1]);
    run(RELEASED, "bin/tidemark", "enable", "--apply").exitsWith(0);
    run(RELEASED, "bin/tidemark", "init").exitsWith(0);
    run(RELEASED, "deploy/submit").exitsWith(0);
    assertFollowsChanges();

    stop(sandbox);
    startSandbox(site.tidemark, port).awaitOutput("ready on port (\\d+)");
    assertThatThrownBy(new Db(source.url() + "&password=guess")::connect)
        .hasStackTraceContaining("password authentication failed");
    assertFollowsChanges();

    run(site.tidemark, "deploy/upgrade", "-p", "2").exitsWith(0);
    assertThat(site.flink.rest().restoredFrom(site.flink.rest().onlyJob()))
        .contains("/savepoints/");
    assertFollowsChanges();
    // The first release goes on from what this build has written, its savepoint included.
    run(site.tidemark, "deploy/upgrade", "--jar", RELEASED.resolve("tidemark.jar").toString())
        .exitsWith(0);
    assertFollowsChanges();

    String released = Files.readString(file);
    Files.writeString(
        file, released.replace("    from: staging.", "    current: table\n    from: staging."));
    assertThat(run(site.tidemark, "deploy/upgrade", "--init").exitsWith(2))
        .contains("could not fall back", "Nothing was stopped");
    Files.writeString(file, released);

    assertThat(
            run(
                    site.tidemark,
                    "deploy/upgrade",
                    "--init",
                    "-D",
                    "execution.checkpointing.dir=nowhere://x/y")
                .exitsWith(1))
        .contains("the earlier version runs again");
    assertThat(warehouse.count("tidemark.Upkeep")).as("a row of the migration").isOne();
    assertFollowsChanges();
    run(RELEASED, "bin/tidemark", "verify").exitsWith(0);

    run(site.tidemark, "deploy/upgrade").exitsWith(0);
    assertFollowsChanges();

    run(site.tidemark, "bin/tidemark", "verify").exitsWith(0);
    assertThat(warehouse.rows("SELECT Kind FROM tidemark.Publish WHERE Kind <> 'increment'"))
        .containsExactly("load");
    assertThat(warehouse.count("tidemark.ChangeArchive WHERE Operation = 'update'"))
        .isEqualTo(source.count("cdc.Sales_SalesOrderHeader_CT WHERE __$operation = 4"));
  }

  private void assertFollowsChanges() {
    source.execute(
        "UPDATE Sales.SalesOrderHeader SET SalesPersonID = SalesPersonID + 1; UPDATE"
            + " Sales.SalesOrderDetail SET OrderQty = OrderQty + 1; UPDATE"
            + " staging.SalesDetailSource SET Revenue = Revenue + ID");
    await("the changes; see " + site.flink.logs)
        .atMost(TestPipeline.PATIENCE)
        .untilAsserted(
            () -> {
              assertThat(warehouse.rows(Sales.totals("fact.OrderLines_Current")))
                  .containsExactlyInAnyOrderElementsOf(source.rows(Sales.totals(LINES)));
              assertThat(warehouse.rows(Sales.totals("fact.SalesDetail_Current")))
                  .containsExactlyInAnyOrderElementsOf(source.rows(Sales.totals(Sales.TABLE)));
            });
  }

  private Child startSandbox(Path home, String port) {
    return start(
        Commands.of(
            home.resolve("bin/tidemark"),
            "sandbox",
            "--port",
            port,
            "--dir",
            TestLogin.putPasswordIn(directory.resolve("sandbox")).toString()));
  }

  private Child run(Path home, String program, String... arguments) {
    List<String> command = new ArrayList<>(Commands.of(home.resolve(program), arguments));
    command.addAll(List.of("--pipeline", file.toString()));
    if (program.startsWith("deploy/")) {
      command.addAll(List.of("-m", site.flink.rest().address()));
    }
    return start(command);
  }

  private Child start(List<String> command) {
    Child child = Child.start(site.flink.logs, site.flink.environment(), command);
    children.add(child);
    return child;
  }

  /** As Ctrl-C would, so that a sandbox ends its server. */
  private static void stop(Child child) {
    ProcessHandle.of(child.pid())
        .ifPresent(
            process -> {
              process.destroy();
              process.onExit().join();
            });
  }

  @AfterEach
  void cleanUp() {
    site.flink.rest().liveJobs().forEach(site.flink.rest()::cancel);
    children.stream().filter(Child::isAlive).forEach(FirstReleaseIT::stop);
    Scratch.delete(directory);
  }
}
