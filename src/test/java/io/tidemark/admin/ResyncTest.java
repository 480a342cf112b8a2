package io.tidemark.admin;

import static io.tidemark.testing.StatementName.APPEND_CORRECTIONS;
import static io.tidemark.testing.StatementName.FINISH_RESYNC;
import static io.tidemark.testing.StatementName.STAGE_ROWS;
import static io.tidemark.testing.StatementName.SUM_TABLE;
import static io.tidemark.testing.StatementName.WIND_BACK;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.Background;
import io.tidemark.testing.Cli;
import io.tidemark.testing.Retention;
import io.tidemark.testing.Sales;
import io.tidemark.testing.SalesWriter;
import io.tidemark.testing.Seeds;
import io.tidemark.testing.StatementName;
import io.tidemark.testing.Stops;
import io.tidemark.testing.TcpProxy;
import io.tidemark.testing.TestPipeline;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A resync is published once, whatever interrupts it and whatever it reads. */
class ResyncTest {
  @RegisterExtension final TestPipeline pipeline = Sales.pipeline().awkward();

  private int lastProduct = 900;

  @BeforeEach
  void sell() {
    pipeline.source.execute(Sales.insertMany(1001, 1020, 5));
    pipeline.init();
  }

  @Test
  void aJobKilledAtEachStepPublishesItOnce() {
    try (TcpProxy source = new TcpProxy(pipeline.source);
        TcpProxy warehouse = new TcpProxy(pipeline.warehouse)) {
      pipeline.connectThrough(source.url(), warehouse.url()).start().awaitPublished();
      try (Background writer = SalesWriter.random(pipeline.source, Seeds.seed())) {
        killResyncAt(source.hangAt(WIND_BACK));
        killResyncAt(warehouse.hangAt(APPEND_CORRECTIONS));
        killResyncAt(warehouse.loseCommitReplyAfter(FINISH_RESYNC));
        writer.awaitMore(1);
      }

      // With capture stopped not even a dummy entry comes, so each resync ends where it begins.
      pipeline.source.execute("CALL sys.sp_create_snapshot('idle')");
      pipeline.awaitCaptured();
      pipeline.source.execute("CALL sys.sp_cdc_stop_job()");
      String max = pipeline.source.value("SELECT sys.fn_cdc_get_max_lsn()");
      pipeline.eventually(() -> assertThat(pipeline.mark()).isEqualTo(max));
      killResyncAt(source.hangAt(SUM_TABLE), "--db-snapshot=idle");
      for (StatementName step : List.of(STAGE_ROWS, APPEND_CORRECTIONS, FINISH_RESYNC)) {
        killResyncAt(warehouse.hangAt(step), "--db-snapshot=idle");
      }
      killResyncAt(warehouse.loseCommitReplyAfter(FINISH_RESYNC), "--db-snapshot=idle");
      assertThat(pipeline.mark()).isEqualTo(max);

      pipeline.source.execute("CALL sys.sp_cdc_start_job()", Sales.insert(2000, 1, 1, 1, "1"));
      pipeline.assertSame(Sales.totals(Sales.TABLE), Sales.totals(Sales.FACT_TABLE));
      assertThat(pipeline.warehouse.count("tidemark.Publish WHERE Kind = 'resync'"))
          .isEqualTo(pipeline.warehouse.count("tidemark.Resync"));
      pipeline.stop();
    }
  }

  @Test
  void aDatabaseSnapshotIsBroughtUpToTheMarkUnlessItIsTooOldOrGone() {
    List<String> advice = resync("--db-snapshot=first").exitsWith(1).err().lines().toList();
    assertThat(advice.get(0)).contains("BAD_SNAPSHOT");
    pipeline.start().awaitPublished();
    pipeline.source.execute(
        advice.get(advice.size() - 1), "UPDATE " + Sales.TABLE + " SET Revenue = ID");
    pipeline.awaitPublished();
    String correction = damage();
    assertThat(resync("--db-snapshot=first", "--wait").exitsWith(0).out()).contains("1 row");
    assertThat(Stops.corrections(pipeline)).containsExactly(correction);
    assertThat(resync("--wait").exitsWith(0).out()).contains("Nothing differed");

    String later = Retention.laterCommit(pipeline);
    pipeline.awaitPublished().stop();
    Retention.purgeBelow(pipeline, later);
    assertThat(resync("--db-snapshot=first").exitsWith(1).err()).contains("too old");

    pipeline.source.execute("CALL sys.sp_create_snapshot('second')");
    assertThat(resync("--db-snapshot=second").exitsWith(0).out()).contains("No job is running");
    pipeline.tune("writer-timeout", "1s");
    assertThat(resync("--db-snapshot=second", "--wait").exitsWith(1).out())
        .contains("already requested", "No job is running");
    pipeline.source.execute("CALL sys.sp_drop_snapshot('second')", Sales.insert(1, 1, 1, 1, "1"));
    Stops.awaitResynced(pipeline.tune("writer-timeout", "5s").start());
    assertThat(pipeline.warehouse.value("SELECT Error FROM tidemark.Resync WHERE Error <> ''"))
        .contains("BAD_SNAPSHOT");
    pipeline.assertSame(Sales.totals(Sales.TABLE), Sales.totals(Sales.FACT_TABLE));
  }

  /** A resync's publish holds that lock too. A stale heartbeat would let another job take over. */
  @Test
  void theHeartbeatGoesOnWhileTheRequestIsLocked() throws SQLException {
    pipeline.tune("lock-timeout", "100ms").start().awaitPublished();
    pipeline.source.execute("CALL sys.sp_cdc_stop_job()", Sales.insert(1, 1, 1, 1, "1"));
    resync().exitsWith(0);
    pipeline.eventually(
        () -> assertThat(pipeline.warehouse.count("tidemark.Resync WHERE Progress <> ''")).isOne());

    try (Connection other = pipeline.warehouse.connect();
        Statement statement = other.createStatement()) {
      other.setAutoCommit(false);
      statement.execute("SELECT 1 FROM tidemark.Resync FOR UPDATE");
      Set<String> beats = new HashSet<>();
      pipeline.eventually(
          () -> {
            beats.add(pipeline.warehouse.value("SELECT Heartbeat FROM tidemark.Writer"));
            assertThat(beats).hasSizeGreaterThan(3);
          });
    }

    pipeline.source.execute("CALL sys.sp_cdc_start_job()");
    Stops.awaitResynced(pipeline);
    pipeline.assertSame(Sales.totals(Sales.TABLE), Sales.totals(Sales.FACT_TABLE));
  }

  /** The sandbox has no row-level security to report, so another of a table's warnings serves. */
  @Test
  void aRequestWarnsOfWhatCheckWarnsOf() {
    String warning = "allows partition switching";
    assertThat(resync().exitsWith(0).err()).doesNotContain(warning);
    pipeline.source.execute(
        """
        CREATE OR REPLACE VIEW sys.partitions AS
          SELECT object_id, 1 AS index_id, n AS partition_number, 0::bigint AS rows FROM sys.tables, generate_series(1, 2) n\
        """);

    Cli requested = resync().exitsWith(0);

    assertThat(requested.err()).containsPattern("(?m)^Warning: .* " + warning);
    assertThat(requested.out()).contains("requested").doesNotContain(warning);
  }

  private void killResyncAt(CompletableFuture<Boolean> step, String... options) {
    String correction = damage();
    resync(options).exitsWith(0);
    pipeline.eventually(() -> assertThat(step).isDone());
    Stops.awaitResynced(pipeline.failTasks());
    // A resync that waits at a restart also takes in the sales that were not yet published.
    assertThat(Stops.corrections(pipeline))
        .filteredOn(row -> row.matches("9\\d\\d\\|.*"))
        .containsExactly(correction);
  }

  /** Adds a row that the source lacks, and returns the correction that it needs. */
  private String damage() {
    pipeline.warehouse.execute(
        "INSERT INTO fact.SalesDetail (ProductID, Revenue, AuditID) VALUES (%s, 5, 1)"
            .formatted(++lastProduct));
    return lastProduct + "|-5";
  }

  private Cli resync(String... options) {
    return pipeline.cli(ArrayUtils.insert(0, options, "resync"));
  }
}
