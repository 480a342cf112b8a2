package io.tidemark.cluster;

import static io.tidemark.cluster.FlinkRest.patiently;
import static io.tidemark.testing.StatementName.ADVANCE_MARK;
import static io.tidemark.testing.StatementName.STAGE_ROWS;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.Db;
import io.tidemark.testing.Sales;
import io.tidemark.testing.TcpProxy;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;

/** What the soak does to a running job. Each fault returns only once it has really struck. */
final class Faults {
  private static final String CHANGE_TABLE = "cdc." + Sales.INSTANCE + "_CT";

  private final Deployment deployment;
  private final Databases servers;
  private final Db warehouse;
  private final Random random;
  private final Path backup;
  private final List<String> savepoints = new ArrayList<>();
  private String job;

  @FunctionalInterface
  interface Strike {
    void run() throws Exception;
  }

  /** Quick faults have the greater weights. */
  record Fault(String name, int weight, Strike strike) {}

  Faults(Deployment deployment, String job, Random random, Path scratch) {
    this.deployment = deployment;
    this.servers = deployment.site.databases;
    this.warehouse = deployment.pipeline.warehouse;
    this.job = job;
    this.random = random;
    this.backup = scratch.resolve("warehouse.sql");
    savepoint();
    backUp();
  }

  String job() {
    return job;
  }

  List<Fault> killsCutsAndRestores() {
    TcpProxy toWarehouse = deployment.toWarehouse;
    return List.of(
        new Fault("source connections cut", 8, () -> anySource().proxy.cut()),
        new Fault("warehouse connections cut", 8, toWarehouse::cut),
        new Fault("publish cut half way", 8, () -> await(toWarehouse.cutAt(ADVANCE_MARK))),
        new Fault(
            "reply to a publish lost",
            10,
            () -> await(toWarehouse.loseCommitReplyAfter(ADVANCE_MARK))),
        new Fault(
            "reply to staging lost", 8, () -> await(toWarehouse.loseCommitReplyAfter(STAGE_ROWS))),
        new Fault("source crashes", 2, servers.source::crashAndRestartServer),
        new Fault("warehouse crashes", 2, servers.warehouse::crashAndRestartServer),
        new Fault("warehouse restored from a backup", 2, this::restoreWarehouse),
        new Fault("old savepoint", 3, () -> cancelAndStart(anySavepoint())),
        new Fault("TaskManager killed", 2, () -> deployment.flink().killTaskManager(taskManager())),
        new Fault("JobManager killed", 1, () -> deployment.flink().killJobManager(job)));
  }

  List<Fault> all() {
    List<Fault> all = new ArrayList<>(killsCutsAndRestores());
    Collections.addAll(
        all,
        new Fault("publish hangs", 2, () -> await(deployment.toWarehouse.hangAt(ADVANCE_MARK))),
        new Fault("change table locked", 4, () -> lockUntilTimeout(anySource().db, CHANGE_TABLE)),
        new Fault("audit table locked", 4, () -> lockUntilTimeout(warehouse, "dim.Audit")),
        new Fault("staged rows deleted", 6, this::deleteStagedRows),
        new Fault("resync", 3, this::resync),
        new Fault("savepoint", 4, this::savepoint),
        new Fault("stop and rescale", 3, () -> stopAndStart(false)),
        new Fault("drain and rescale", 2, () -> stopAndStart(true)),
        new Fault("no state", 2, () -> cancelAndStart(null)),
        new Fault("second job takes over", 2, this::takeOver),
        new Fault("TaskManager frozen", 3, this::freezeTaskManager));
    if (deployment.hasEditedFacts()) {
      all.add(new Fault("edit", 3, this::edit));
    }
    return all;
  }

  /** The first publish after it is cut, which is most often that of a rebuild. */
  private void edit() {
    // A rebuild would wipe out earlier mistakes.
    deployment.assertTotalsMatch();
    String savepoint = deployment.rest().stop(job, false);
    deployment.editAFact();
    CompletableFuture<Boolean> cut = deployment.toWarehouse.cutAt(ADVANCE_MARK);
    job = deployment.launch(1 + random.nextInt(3), savepoint);
    await(cut);
    patiently("the rebuild")
        .until(() -> warehouse.count("tidemark.Fact WHERE State <> 'LIVE'") == 0);
    // An older backup has another definition, for which the job would rightly stop.
    backUp();
  }

  private SourceDatabase anySource() {
    return any(deployment.sources);
  }

  private <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static void await(CompletableFuture<Boolean> trap) {
    patiently("the fault to strike").until(trap::isDone);
  }

  /** Holds the lock until one of the job's statements has waited for it and given up. */
  private static void lockUntilTimeout(Db db, String table) throws SQLException {
    String waiting =
        "SELECT pid FROM pg_stat_activity WHERE wait_event = 'relation' AND usename = '"
            + Databases.LOGIN
            + "'";
    try (Connection connection = db.connect();
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      // Capture is blocked too, so the job may have nothing to read until the lock is taken again.
      patiently("the job to wait for " + table)
          .until(
              () -> {
                connection.rollback();
                statement.execute(
                    "SELECT pg_sleep(0.05); LOCK TABLE " + table + "; SELECT pg_sleep(0.3)");
                return !db.rows(waiting).isEmpty();
              });
      List<String> waiters = db.rows(waiting);
      patiently("its lock timeout")
          .until(() -> waiters.isEmpty() || !db.rows(waiting).containsAll(waiters));
    }
  }

  /** The lock holds publishes back, so that there are rows to delete. */
  private void deleteStagedRows() throws SQLException {
    SourceDatabase source = anySource();
    String table = any(deployment.stagingTables(source));
    String row = "FROM tidemark.Pipeline WHERE Name = '" + source.feed + "'";
    try (Connection connection = warehouse.connect();
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      patiently("staged rows")
          .until(
              () -> {
                statement.execute("SELECT 1 " + row + " FOR UPDATE; SELECT pg_sleep(0.3)");
                int deleted =
                    statement.executeUpdate(
                        "DELETE FROM " + table + " WHERE Run = (SELECT Run " + row + ")");
                connection.commit();
                return deleted > 0;
              });
    }
  }

  private void backUp() {
    postgres("pg_dump", "--file=" + backup, "--dbname=" + libpq(warehouse));
  }

  /** Under the running job. A restore would wipe out earlier mistakes, so it checks first. */
  private void restoreWarehouse() {
    deployment.assertTotalsMatch();
    deployment.assertNoFailure();
    String name = warehouse.value("SELECT current_database()");
    Db restored = new Db(servers.warehouse.jdbcUrl("restored"));
    servers.warehouse.createWarehouse("restored");
    postgres(
        "psql",
        "--quiet",
        "--set=ON_ERROR_STOP=1",
        "--file=" + backup,
        "--dbname=" + libpq(restored));
    backUp();
    deployment.stopReader();
    deployment.toWarehouse.hang();
    servers.warehouse.drop(name);
    new Db(servers.warehouse.jdbcUrl("postgres"))
        .execute("ALTER DATABASE restored RENAME TO " + name);
    deployment.toWarehouse.resume();
    deployment.toWarehouse.cut();
  }

  private static String libpq(Db db) {
    return db.url().substring("jdbc:".length());
  }

  private void postgres(String program, String... arguments) {
    Child.start(
            deployment.flink().logs,
            Map.of(),
            Commands.of(servers.programs.resolve(program), arguments))
        .exitsWith(0);
  }

  /** A resync would repair earlier mistakes, so it must find none. */
  private void resync() {
    deployment.pipeline.cli("resync").exitsWith(0);
    patiently("the resync")
        .until(() -> warehouse.count("tidemark.Resync WHERE DoneAt IS NULL") == 0);
    assertThat(
            warehouse.rows(
                "SELECT * FROM tidemark.Resync WHERE NumRecords <> 0 OR Error IS NOT NULL"))
        .isEmpty();
  }

  private void savepoint() {
    savepoints.add(deployment.rest().savepoint(job));
  }

  private String anySavepoint() {
    return any(savepoints);
  }

  private void stopAndStart(boolean drain) {
    String savepoint = deployment.rest().stop(job, drain);
    // See DrainGuard.
    if (!drain) {
      savepoints.add(savepoint);
    }
    job = deployment.launch(1 + random.nextInt(3), drain ? null : savepoint);
  }

  private void cancelAndStart(String savepoint) {
    deployment.rest().cancel(job);
    job = deployment.launch(1 + random.nextInt(3), savepoint);
  }

  private void takeOver() {
    String displaced = job;
    job = deployment.launch(1, anySavepoint(), "--take-over");
    assertThat(deployment.rest().awaitEnd(displaced)).isEqualTo("FAILED");
    assertThat(deployment.rest().failures(displaced)).contains("WRITER_DISPLACED");
  }

  private String taskManager() {
    List<String> busy = deployment.rest().taskManagersOf(job);
    return busy.get((int) (random.nextDouble() * busy.size()));
  }

  private void freezeTaskManager() throws InterruptedException {
    Child taskManager = deployment.flink().taskManager(taskManager());
    taskManager.freeze();
    try {
      Thread.sleep(200 + random.nextInt(2000));
    } finally {
      taskManager.wake();
    }
  }
}
