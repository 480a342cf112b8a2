package io.tidemark.source.cdc;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.flink.Jobs;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.TidemarkException;
import io.tidemark.testing.Gate;
import io.tidemark.testing.Leftovers;
import io.tidemark.testing.Sales;
import io.tidemark.testing.TestPipeline;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A table that has rows and is taking writes is counted once. */
class InitialLoadTest {
  @RegisterExtension final TestPipeline pipeline = Sales.pipeline();

  @Test
  void aSaleThatCaptureHasNotYetSeenIsCountedOnce() {
    Jobs jobs = new Jobs(pipeline);
    pipeline.init().awaitCaptured();
    pipeline.source.execute("CALL sys.sp_cdc_stop_job()", Sales.insert(1, 1, 1001, 1, "100"));

    pipeline.start();
    pipeline.eventually(
        () ->
            assertThat(Leftovers.waitingScans(pipeline))
                .as("scans that wait for capture")
                .isPositive());
    jobs.awaitCheckpoints(10);
    assertThat(pipeline.mark()).isEqualTo("NULL");
    pipeline.source.execute("CALL sys.sp_cdc_start_job()");

    pipeline.awaitPublished();
    assertThat(pipeline.warehouse.rows("SELECT Revenue FROM fact.SalesDetail"))
        .containsExactly("100");
  }

  @Test
  void writesBehindAndAheadOfTheScanAreCountedOnceAndNeverWait() throws SQLException {
    pipeline.source.execute(Sales.insertMany(10, 1000, 100), Gate.at(500));
    // The update has moved the gate's row to the end of the heap; these put rows after it.
    pipeline.source.execute(Sales.insertMany(1001, 2000, 100));
    try (Gate gate = new Gate(pipeline, Gate.IN_THE_READ)) {
      pipeline.init().awaitCaptured();
      pipeline.source.execute("CALL sys.sp_cdc_stop_job()", changesAround(20), changesAround(1500));
      pipeline.start();
      gate.awaitReached();

      // Were the load to hold a lock that writers need, these would fail.
      pipeline.source.execute(
          "SET lock_timeout = 1",
          changesAround(20),
          changesAround(100),
          changesAround(1500),
          changesAround(1900),
          "RESET lock_timeout",
          "CALL sys.sp_cdc_start_job()");
    }

    Sales.assertTotalsMatch(pipeline);
  }

  @Test
  void aLoadThatCannotSpillEndsTheJobAndWritesNothing(@TempDir Path folder) {
    pipeline.source.execute(Sales.insertMany(1, 5_000, 5_000));
    pipeline.tune("slice-rows", "1000").init().awaitCaptured();

    String usual = System.setProperty("java.io.tmpdir", folder.resolve("gone").toString());
    TidemarkException failure;
    try {
      failure = pipeline.start().awaitFailure();
    } finally {
      System.setProperty("java.io.tmpdir", usual);
    }

    assertThat(failure.code()).isEqualTo(ErrorCode.CHECK_FAILED);
    assertThat(failure).hasMessageContainingAll("gone", "Make room there");
    assertThat(pipeline.warehouse.count(Sales.FACT_TABLE)).isZero();
    Sales.assertTotalsMatch(pipeline.start());
  }

  private static String changesAround(int id) {
    return """
    UPDATE %1$s SET Revenue = Revenue + 1, ProductID = ProductID + 1 WHERE ID = %2$s;
    DELETE FROM %1$s WHERE ID IN (%2$s + 1, %2$s + 2);
    INSERT INTO %1$s (ID, ProductID, Quantity, Revenue) VALUES (%2$s + 2, 7, 7, 7);
    UPDATE %1$s SET ID = 2 * %2$s + 7 - ID WHERE ID IN (%2$s + 3, %2$s + 4)\
    """
        .formatted(Sales.TABLE, id);
  }

  /** The first load keeps its rows until it has them all. A later one stages them as it reads. */
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aLoadThatIsKilledHalfwayLeavesOneBaselineAndShowsNoPartOfIt(boolean first)
      throws SQLException {
    Jobs jobs = new Jobs(pipeline);
    Gate.otherTable(pipeline.source, 1);
    if (!first) {
      pipeline.define("facts:\n" + Gate.OTHER_FACT.replace("LEN(Note)", "0"));
      pipeline.init().start().awaitLoaded().stop();
    }
    pipeline.source.execute(Sales.insertMany(1, 25_000, 25_000));
    try (Gate gate = new Gate(pipeline, Sales.FACT + Gate.OTHER_FACT)) {
      pipeline.tune("slice-rows", "1000").init().awaitCaptured();
      pipeline.start();
      gate.awaitReached();
      if (!first) {
        pipeline.eventually(() -> assertThat(Leftovers.stagedBatches(pipeline)).isPositive());
      }
      // Checkpoints complete beside a load, so no length of it can meet their timeout.
      jobs.awaitCheckpoints(3);

      jobs.failTasks();
      jobs.awaitCheckpoints(2);
      assertThat(pipeline.warehouse.count(Sales.FACT_TABLE)).isZero();
    }

    pipeline.assertSame(Sales.totals(Sales.TABLE), Sales.totals(Sales.FACT_TABLE));
    assertThat(pipeline.warehouse.rows("SELECT NumRecords FROM dim.Audit WHERE NumRecords > 0"))
        .containsExactly("25001");
    assertThat(pipeline.warehouse.count("fact.Notes")).isOne();
    Leftovers.assertNone(pipeline);
  }

  @Test
  void rowsUnderGuidKeysMayBeDeletedAroundTheScan() throws SQLException {
    pipeline.source.execute(
        """
        CREATE TABLE staging.Tickets (ID uuid PRIMARY KEY, Desk int, Price int, Note varchar(9));
        INSERT INTO staging.Tickets
          SELECT md5(n::text)::uuid, n % 10, n, CASE n WHEN 2000 THEN 'gate' END
          FROM generate_series(1, 4000) n\
        """,
        "CALL sys.sp_cdc_enable_table('staging', 'Tickets', NULL)");
    String fact =
        """
        facts:
          - table: fact.Tickets
            from: staging.Tickets
            where: COALESCE(LEN(Note), 0) >= 0
            dimensions: [Desk]
            measures: [Price]
        """;
    try (Gate gate = new Gate(pipeline, fact)) {
      pipeline.tune("slice-rows", "5").init().start();
      gate.awaitReached();
      // More rows than one lookup of changed keys takes.
      pipeline.source.execute("DELETE FROM staging.Tickets WHERE Price % 3 = 0");
    }

    pipeline.assertSame(
        "SELECT Desk, SUM(Price) FROM staging.Tickets GROUP BY Desk",
        "SELECT Desk, Price FROM fact.Tickets_Current");
  }
}
