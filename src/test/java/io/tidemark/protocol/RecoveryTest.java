package io.tidemark.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.flink.Jobs;
import io.tidemark.testing.Background;
import io.tidemark.testing.GrandTotal;
import io.tidemark.testing.Leftovers;
import io.tidemark.testing.Sales;
import io.tidemark.testing.SalesWriter;
import io.tidemark.testing.Seeds;
import io.tidemark.testing.TestPipeline;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Whatever Flink's state says at a start, the job goes on from the warehouse's mark. */
class RecoveryTest {
  private static final int ROWS = 100;
  private static final String RESTORE = "DELETE FROM %1$s; INSERT INTO %1$s TABLE %2$s";

  @RegisterExtension final TestPipeline pipeline = Sales.pipeline().awkward();
  @TempDir Path savepoints;

  private final Jobs jobs = new Jobs(pipeline);

  @Test
  void aSaleBeforeTheFirstCheckpointSurvivesACrash() {
    jobs.checkpointByHand();
    pipeline.init().start();
    stageUnpublished(Sales.insert(1, 1, 1001, 1, "100"));

    jobs.failTasks();

    jobs.checkpointUntil(() -> assertThat(pipeline.warehouse.count(Sales.FACT_TABLE)).isPositive());
    String end = pipeline.awaitCaptured();
    jobs.checkpointUntil(() -> assertThat(pipeline.mark()).isGreaterThanOrEqualTo(end));
    assertThat(revenues()).containsExactly("100");
    Leftovers.assertNone(pipeline);
  }

  @Test
  void aCrashBetweenCheckpointAndPublishIsMadeGoodWithOrWithoutTheStagedRows() {
    jobs.checkpointByHand();
    pipeline.init().start();
    jobs.checkpointUntil(() -> assertThat(pipeline.mark()).isNotEqualTo("NULL"));
    String savepoint = stageUnpublished(Sales.insert(1, 1, 1001, 1, "100"));
    pipeline.stop();
    assertThat(revenues()).isEmpty();

    // A restored source waits for a checkpoint, so this can only come from the committable.
    jobs.from(savepoint).start();
    pipeline.eventually(() -> assertThat(revenues()).containsExactly("100"));

    String restored = pipeline.mark();
    jobs.checkpointUntil(() -> assertThat(pipeline.mark()).isNotEqualTo(restored));
    savepoint = stageUnpublished(Sales.insert(2, 1, 1001, 1, "20"));
    pipeline.stop();
    Leftovers.stagingTables(pipeline)
        .forEach(table -> pipeline.warehouse.execute("DELETE FROM " + table));

    jobs.checkpointByTimer();
    jobs.from(savepoint).start().awaitPublished();
    assertThat(revenues()).containsExactly("100", "20");
    assertThat(jobs.restarts()).isZero();
    Leftovers.assertNone(pipeline);
  }

  @Test
  void upgradesOldSavepointsAndLostStateChangeNoTotal() {
    pipeline.source.execute(Sales.insertMany(1, ROWS, ROWS));
    // As in an application cluster, every job has the same id.
    pipeline.flink("$internal.pipeline.job-id", "0".repeat(32));
    pipeline.tune("slice-rows", "3").init().start().awaitPublished();

    underTransfers(
        () -> {
          String old = jobs.savepoint(savepoints);
          for (String parallelism : List.of("3", "2")) {
            awaitPublishes(3);
            jobs.from(jobs.stopWithSavepoint(savepoints, false));
            pipeline.flink("parallelism.default", parallelism).start();
          }
          awaitPublishes(3);

          pipeline.stop();
          jobs.from(old).start();
          awaitPublishes(3);

          pipeline.stop();
          jobs.fromNoState().start();
          awaitPublishes(3);
        });
  }

  @Test
  void aWarehouseThatIsPutBackIsFilledAgainUnlessTheChangesArePurged() {
    pipeline.source.execute(Sales.insertMany(1, ROWS, ROWS));
    pipeline.init().start().awaitPublished();

    underTransfers(
        () -> {
          forEachTable("CREATE TABLE %2$s AS TABLE %1$s");
          awaitPublishes(3);
          forEachTable(RESTORE);
          awaitPublishes(3);
          assertThat(jobs.restarts()).isPositive();

          String newer = jobs.stopWithSavepoint(savepoints, false);
          forEachTable(RESTORE);
          jobs.from(newer).start();
          awaitPublishes(2);
        });

    // Once cleanup has passed the backup's mark, the savepoint's later one must not hide the gap.
    forEachTable(RESTORE);
    pipeline.source.execute(
        "CALL sys.sp_cdc_cleanup_change_table('%s', sys.fn_cdc_get_max_lsn(), 5000)"
            .formatted(Sales.INSTANCE));
    String mark = pipeline.mark();
    List<String> facts = revenues();
    assertThat(pipeline.start().awaitFailure()).hasMessageContainingAll("CHANGES_PURGED", "resync");
    assertThat(pipeline.mark()).isEqualTo(mark);
    assertThat(revenues()).containsExactlyInAnyOrderElementsOf(facts);
  }

  private void underTransfers(Runnable faults) {
    try (Background reader = GrandTotal.watch(pipeline);
        Background writer = SalesWriter.transfers(pipeline.source, ROWS, Seeds.seed())) {
      faults.run();
      writer.stop();
      Sales.assertTotalsMatch(pipeline);
      reader.awaitMore(1);
    }
    Leftovers.assertNone(pipeline);
  }

  /** Returns a savepoint that holds the change as a committable. */
  private String stageUnpublished(String change) {
    pipeline.source.execute(change);
    pipeline.eventually(
        () -> {
          jobs.savepoint(savepoints);
          assertThat(Leftovers.stagedBatches(pipeline)).isPositive();
        });
    return jobs.savepoint(savepoints);
  }

  /** Runs SQL on each table ({@code %1$s}) and its backup ({@code %2$s}), between two publishes. */
  private void forEachTable(String sql) {
    StringBuilder script =
        new StringBuilder(
            "BEGIN; SET session_replication_role = replica; LOCK TABLE tidemark.Pipeline;");
    for (String table :
        pipeline.warehouse.rows(
            "SELECT schemaname || '.' || tablename FROM pg_tables"
                + " WHERE schemaname IN ('tidemark', 'fact', 'dim', 'util')")) {
      script.append(sql.formatted(table, table.replace('.', '_'))).append(';');
    }
    pipeline.warehouse.execute(script + "COMMIT");
  }

  private void awaitPublishes(int more) {
    long goal = pipeline.warehouse.count("dim.Audit") + more;
    pipeline.eventually(
        () -> assertThat(pipeline.warehouse.count("dim.Audit")).isGreaterThanOrEqualTo(goal));
  }

  private List<String> revenues() {
    return pipeline.warehouse.rows("SELECT Revenue FROM fact.SalesDetail ORDER BY AuditID");
  }
}
