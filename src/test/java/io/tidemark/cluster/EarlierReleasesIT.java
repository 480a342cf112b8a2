package io.tidemark.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tidemark.testing.Db;
import io.tidemark.testing.Releases;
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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What each earlier release's own programs have made goes on under this build. */
@Tag("cluster")
class EarlierReleasesIT {
  private static final String LINES =
      "(SELECT SalesPersonID, ProductID, CAST(OrderDate AS date) AS SaleDate, OrderQty AS Quantity,"
          + " OrderQty * UnitPrice AS Revenue FROM Sales.SalesOrderDetail JOIN"
          + " Sales.SalesOrderHeader USING (SalesOrderID) WHERE Status <> 6) lines";

  private static final String ANOTHER_JOB =
      """
      INSERT INTO tidemark.Pipeline (Name, HwmTable) VALUES ('stock', 'util.Stock');
      INSERT INTO tidemark.Writer (Pipeline, WriterID, Run, Description, State, Since, Heartbeat, TimeoutSeconds)
      VALUES ('stock', 'w', 1, 'elsewhere', 'ACTIVE', now(), now(), 3600)\
      """;
  private static final String REFUSE_VIEWS =
      """
      CREATE FUNCTION refuse() RETURNS event_trigger LANGUAGE plpgsql AS 'BEGIN RAISE ''no views today''; END';
      CREATE EVENT TRIGGER refuse ON ddl_command_start WHEN TAG IN ('CREATE VIEW') EXECUTE FUNCTION refuse()\
      """;

  private final Site site = Site.get();
  private final Path directory = Scratch.directory();
  private final Path file = directory.resolve("pipeline.yaml");
  private final List<Child> children = new ArrayList<>();
  private Db source;
  private Db warehouse;

  /** Starts the release's sandbox, and sets its examples up there. */
  private Child setUp(Path released) throws IOException {
    assumeTrue(Files.isDirectory(released), ".ci/install-releases builds it from git's history");
    Child sandbox = startSandbox(released, "0");
    String port = sandbox.awaitOutput("ready on port (\\d+)");
    String server = "jdbc:postgresql://127.0.0.1:" + port;
    source = new Db(server + "/source?user=postgres");
    warehouse = new Db(server + "/warehouse?user=postgres");
    source.execute(Files.readString(released.resolve("examples/sandbox.sql")));
    String withJoinAndArchive = Files.readString(released.resolve("examples/orders.yaml"));
    Files.writeString(
        file,
        Files.readString(released.resolve("examples/sandbox.yaml")).replace(":5433", ":" + port)
            + withJoinAndArchive.split("\nfacts:\n", 2)[1]);
    run(released, "bin/tidemark", "enable", "--apply").exitsWith(0);
    run(released, "bin/tidemark", "init").exitsWith(0);
    return sandbox;
  }

  @ParameterizedTest
  @MethodSource("io.tidemark.testing.Releases#formats")
  void itsJobIsUpgradedAndCannotComeBack(int format) throws IOException {
    Path released = Releases.home(format);
    Child sandbox = setUp(released);
    run(released, "deploy/submit").exitsWith(0);
    assertFollowsChanges();

    upgrade(sandbox);
    assertThatThrownBy(new Db(source.url() + "&password=guess")::connect)
        .hasStackTraceContaining("password authentication failed");
    assertFollowsChanges();

    run(site.tidemark, "bin/tidemark", "enable", "--apply").exitsWith(0);
    assertThat(run(site.tidemark, "bin/tidemark", "check").exitsWith(1)).contains("tidemark init");
    run(site.tidemark, "bin/tidemark", "init", "--dry-run").exitsWith(0);
    assertFollowsChanges();

    String job = site.flink.rest().onlyJob();
    String auditId = warehouse.value("SELECT LastAuditID FROM tidemark.Pipeline");
    List<String> totalsThen = source.rows(Sales.totals(LINES));
    assertThat(run(site.tidemark, "deploy/upgrade").exitsWith(2))
        .contains("Give --init", "Nothing was stopped");
    assertThat(run(site.tidemark, "bin/tidemark", "init").exitsWith(1))
        .contains("WRITER_ACTIVE", "would lock out");
    warehouse.execute(ANOTHER_JOB);
    assertThat(run(site.tidemark, "deploy/upgrade", "--init").exitsWith(2))
        .contains("stock (elsewhere)", "Nothing was stopped");
    warehouse.execute("UPDATE tidemark.Writer SET State = 'RELEASED' WHERE Pipeline = 'stock'");
    assertThat(site.flink.rest().onlyJob()).isEqualTo(job);

    // The dry run does not replace the views, so only the init after the stop fails.
    warehouse.execute(REFUSE_VIEWS);
    assertThat(run(site.tidemark, "deploy/upgrade", "--init").exitsWith(1))
        .contains("refuse()", "the earlier version runs again");
    warehouse.execute("DROP EVENT TRIGGER refuse");
    assertFollowsChanges();

    run(site.tidemark, "deploy/upgrade", "--init", "-p", "2").exitsWith(0);
    assertThat(site.flink.rest().restoredFrom(site.flink.rest().onlyJob()))
        .contains("/savepoints/");
    assertFollowsChanges();

    String jar = released.resolve("tidemark.jar").toString();
    assertThat(run(site.tidemark, "deploy/upgrade", "--jar", jar).exitsWith(2))
        .contains("earlier format", "Nothing was stopped");
    assertThat(run(released, "deploy/submit", "--take-over").exitsWith(1)).contains("NEWER_FORMAT");
    assertFollowsChanges();

    assertThat(warehouse.rows(Sales.totals("fact.OrderLines_AsOfAudit(" + auditId + ")")))
        .containsExactlyInAnyOrderElementsOf(totalsThen);
    run(site.tidemark, "bin/tidemark", "verify").exitsWith(0);
    assertThat(warehouse.rows("SELECT Kind FROM tidemark.Publish WHERE Kind <> 'increment'"))
        .containsExactly("load");
    assertThat(warehouse.count("tidemark.ChangeArchive WHERE Operation = 'update'"))
        .isEqualTo(source.count("cdc.Sales_SalesOrderHeader_CT WHERE __$operation = 4"));
  }

  @ParameterizedTest
  @MethodSource("io.tidemark.testing.Releases#formats")
  void itsJobWritesNothingIfItWasFrozenDuringTheMigration(int format) throws IOException {
    Path released = Releases.home(format);
    upgrade(setUp(released));
    Child job = run(released, "bin/tidemark", "run");
    assertFollowsChanges();

    freezeOutsideATransaction(job);
    change();
    warehouse.execute("UPDATE tidemark.Writer SET Heartbeat = '2020-01-01'");
    run(site.tidemark, "bin/tidemark", "init").exitsWith(0);
    List<String> before = warehouse.rows("SELECT * FROM tidemark.Pipeline");
    job.wake();

    assertThat(job.exitsWith(1)).contains("NEWER_FORMAT");
    assertThat(warehouse.rows("SELECT * FROM tidemark.Pipeline")).isEqualTo(before);
    run(site.tidemark, "bin/tidemark", "run");
    assertFollowsChanges();
  }

  /** Within one, it would hold a lock, and the migration would give up and name that session. */
  private void freezeOutsideATransaction(Child job) {
    await()
        .atMost(TestPipeline.PATIENCE)
        .until(
            () -> {
              job.freeze();
              long open =
                  warehouse.count(
                      "pg_stat_activity WHERE datname = 'warehouse' AND xact_start IS NOT NULL AND"
                          + " backend_type = 'client backend' AND pid <> pg_backend_pid()");
              if (open > 0) {
                job.wake();
              }
              return open == 0;
            });
  }

  private void change() {
    source.execute(
        "UPDATE Sales.SalesOrderHeader SET SalesPersonID = SalesPersonID + 1; UPDATE"
            + " Sales.SalesOrderDetail SET OrderQty = OrderQty + 1; UPDATE"
            + " staging.SalesDetailSource SET Revenue = Revenue + ID");
  }

  private void assertFollowsChanges() {
    change();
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

  private void upgrade(Child sandbox) {
    String port = sandbox.awaitOutput("ready on port (\\d+)");
    stop(sandbox);
    startSandbox(site.tidemark, port).awaitOutput("ready on port (\\d+)");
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
    child.wake(); // A frozen process would not end.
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
    children.stream().filter(Child::isAlive).forEach(EarlierReleasesIT::stop);
    Scratch.delete(directory);
  }
}
