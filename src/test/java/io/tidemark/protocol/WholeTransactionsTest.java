package io.tidemark.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.flink.Jobs;
import io.tidemark.testing.Background;
import io.tidemark.testing.Gate;
import io.tidemark.testing.GrandTotal;
import io.tidemark.testing.Leftovers;
import io.tidemark.testing.Sales;
import io.tidemark.testing.TestPipeline;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A source transaction is published whole and in the log's order, whatever its size or time. */
class WholeTransactionsTest {
  @RegisterExtension final TestPipeline pipeline = Sales.pipeline();

  @Test
  void aKeyChangeWhoseHalvesLieOnTwoFetchedPagesIsOneBatch() {
    int rowsPerFetch = 10_000;
    pipeline.source.execute(Sales.insert(0, 1, 1001, 1, "100"));
    pipeline.parallelism(2).tune("sum-in-source", "never");
    pipeline.tune("slice-rows", "1").init().start().awaitPublished();

    try (Background reader = GrandTotal.watch(pipeline)) {
      pipeline.source.execute(
          """
          INSERT INTO %1$s (ID, ProductID) SELECT n, 1 FROM generate_series(2, %2$s) n;
          UPDATE %1$s SET ID = 1, SalesPersonID = 2 WHERE ID = 0\
          """
              .formatted(Sales.TABLE, rowsPerFetch));
      pipeline.awaitPublished();
      reader.awaitMore(1);
    }

    assertThat(
            pipeline.warehouse.rows(
                "SELECT SalesPersonID, Revenue FROM fact.SalesDetail"
                    + " WHERE AuditID = (SELECT MAX(AuditID) FROM dim.Audit)"))
        .containsExactlyInAnyOrder("1|-100", "2|100");
  }

  @Test
  void batchesFollowTheLogWhenCommitTimesStepBack() {
    pipeline.init().start().awaitPublished();
    String start = pipeline.source.value("SELECT getdate()");

    int sale = 0;
    for (String back : List.of("0 ms", "3 ms", "1 hour")) {
      pipeline.source.execute(
          """
          CREATE OR REPLACE FUNCTION step_back() RETURNS trigger LANGUAGE plpgsql AS $$
          BEGIN
            NEW.tran_end_time := timestamp '%s' - interval '%s';
            RETURN NEW;
          END $$;
          CREATE OR REPLACE TRIGGER step_back BEFORE INSERT ON cdc.lsn_time_mapping
            FOR EACH ROW EXECUTE FUNCTION step_back()\
          """
              .formatted(start, back),
          Sales.insert(++sale, 1, 1001, sale, "10"));
      pipeline.awaitPublished();
    }

    assertThat(
            pipeline.source.rows(
                "SELECT Quantity FROM cdc.%s_CT ORDER BY sys.fn_cdc_map_lsn_to_time(__$start_lsn)"
                    .formatted(Sales.INSTANCE)))
        .containsExactly("3", "2", "1");
    for (String order : List.of("p.AuditID", "p.ToLSN", "p.CommitTime, p.AuditID")) {
      assertThat(
              pipeline.warehouse.rows(
                  "SELECT Quantity FROM fact.SalesDetail JOIN tidemark.Publish p USING (AuditID)"
                      + " ORDER BY "
                      + order))
          .as("sales by " + order)
          .containsExactly("1", "2", "3");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {7, 20_000})
  void aBulkChangeIsStagedAsItIsReadAndPublishedOnce(int keys) throws SQLException {
    Jobs jobs = new Jobs(pipeline);
    pipeline.source.execute(Sales.insertMany(1, 20_000, keys));
    try (Gate gate = new Gate(pipeline, Sales.FACT + Gate.LAST_FACT)) {
      pipeline.tune("slice-rows", "500").tune("sum-in-source", "never").init().awaitCaptured();
      pipeline.start().awaitPublished();

      pipeline.source.execute("UPDATE " + Sales.TABLE + " SET Revenue = 11; " + Gate.at(1));
      gate.awaitReached();
      jobs.awaitCheckpoints(2);

      assertThat(Leftovers.stagedBatches(pipeline)).isPositive();
      assertThat(pipeline.warehouse.count("dim.Audit")).isOne();
      // A key takes some 50 bytes, so all of them would take a megabyte.
      assertThat(jobs.largestCheckpointBytes()).isLessThan(200_000);
    }

    pipeline.assertSame(Sales.totals(Sales.TABLE), Sales.totals(Sales.FACT_TABLE));
    assertThat(pipeline.warehouse.rows("SELECT NumRecords FROM dim.Audit ORDER BY AuditID"))
        .containsExactly("" + keys, "" + (keys + 1));
    assertThat(jobs.restarts()).isZero();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aStopInTheMiddleOfATransactionPublishesNoneOfIt(boolean drain, @TempDir Path savepoints)
      throws SQLException {
    Jobs jobs = new Jobs(pipeline);
    try (Gate gate = new Gate(pipeline, Sales.FACT + Gate.LAST_FACT)) {
      jobs.checkpointByHand();
      pipeline.parallelism(2).tune("slice-rows", "300").init().start();
      jobs.checkpointUntil(() -> assertThat(pipeline.mark()).isNotEqualTo("NULL"));
      pipeline.source.execute(Sales.insert(0, 1, 1001, 1, "100"));
      pipeline.eventually(
          () -> {
            jobs.savepoint(savepoints);
            assertThat(Leftovers.stagedBatches(pipeline)).isPositive();
          });
      pipeline.source.execute(Sales.insertMany(1, 1000, 1000) + "; " + Gate.at(1));
      gate.awaitReached();

      String savepoint = jobs.stopWithSavepoint(savepoints, drain);

      assertThat(pipeline.warehouse.rows("SELECT Revenue FROM fact.SalesDetail"))
          .as("the stop publishes what was closed, and only that")
          .containsExactly("100");
      jobs.checkpointByTimer();
      jobs.from(savepoint).parallelism(3).start();
    }

    pipeline.assertSame(Sales.totals(Sales.TABLE), Sales.totals(Sales.FACT_TABLE));
    assertThat(pipeline.warehouse.count("dim.Audit")).isEqualTo(2);
    Leftovers.assertNone(pipeline);
  }
}
