package io.tidemark.status;

import static io.tidemark.testing.StatementName.READ_CAPTURE_SCANS;
import static io.tidemark.testing.StatementName.READ_LEASE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tidemark.testing.Cli;
import io.tidemark.testing.LogLines;
import io.tidemark.testing.Sales;
import io.tidemark.testing.TcpProxy;
import io.tidemark.testing.TestPipeline;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What {@code status}, {@code tidemark.Freshness} and the log say about a real job. The sandbox's
 * capture polls so often that five seconds count as a delay.
 */
class StatusTest {
  @RegisterExtension final TestPipeline pipeline = Sales.pipeline();
  @RegisterExtension final LogLines log = new LogLines();

  private int lastId;

  @Test
  void anIdleSourceIsToldFromAStalledCapture() {
    pipeline.init().start().awaitPublished();
    awaitVerdict("source idle");
    pipeline.cli("status", "--max-lag", "1min").exitsWith(0);

    log.clear();
    pipeline.source.execute("CALL sys.sp_cdc_stop_job()");
    pipeline.eventually(
        () -> {
          sell();
          assertVerdict("capture stalled");
          assertThat(log.startingWith("WARN Capture has stalled.")).isNotEmpty();
        });
    Cli stalled = pipeline.cli("status", "--max-lag", "1h").exitsWith(1);
    assertThat(stalled.out()).startsWith("sales: capture stalled.").contains("SQL Server Agent");
    assertThat(stalled.err()).contains("--max-lag is not met: capture stalled");
    JsonNode status = status();
    assertThat(status.get("captureLagSeconds").asDouble()).isGreaterThan(5);
    assertThat(status.get("lagSeconds").asDouble()).isGreaterThan(5);
    assertThat(Integer.parseInt(view("LagSeconds"))).isGreaterThanOrEqualTo(4);

    // Without sight of the scans it cannot tell yet, and still does not claim to be current.
    pipeline.source.execute("ALTER VIEW sys.dm_cdc_log_scan_sessions RENAME TO hidden");
    Cli blind = pipeline.cli("status", "--max-lag", "4s").exitsWith(1);
    assertThat(blind.out()).startsWith("sales: idle or stalled.").contains("VIEW DATABASE STATE");
    pipeline.source.execute("ALTER VIEW sys.hidden RENAME TO dm_cdc_log_scan_sessions");

    pipeline.source.execute("CALL sys.sp_cdc_start_job()");
    awaitCurrent();
    pipeline.eventually(() -> assertThat(log.startingWith("INFO Capture has rec")).isNotEmpty());
    Sales.assertTotalsMatch(pipeline);
  }

  /** The row is as the first release wrote it. Another release may word the reason otherwise. */
  @ParameterizedTest
  @ValueSource(strings = {"Capture is working through older commits.", "In other words."})
  void withoutSightOfTheScansTheJobIsBelievedThatCaptureIsCatchingUp(String reason) {
    String jobId = "6016be66033d5d032ed1325a5ec1b7e8";
    pipeline.init().start().awaitPublished().stop();
    pipeline.source.execute(
        "CALL sys.sp_cdc_stop_job()",
        "ALTER VIEW sys.dm_cdc_log_scan_sessions RENAME TO hidden",
        "UPDATE cdc.lsn_time_mapping SET tran_end_time = tran_end_time - interval '1 hour'");
    pipeline.warehouse.execute(
        ("UPDATE tidemark.Writer SET State = 'ACTIVE', Heartbeat = now() + interval '1 hour',"
                + " CurrentAsOf = now(), Verdict = 'current', Reason = '%s',"
                + " Description = 'job %s in process 5476@etl1'")
            .formatted(reason, jobId));
    pipeline.eventually(
        () -> assertThat(status().get("verdict").asText()).isEqualTo("capture stalled"));

    pipeline.warehouse.execute("UPDATE tidemark.Writer SET Verdict = 'catching up'");

    JsonNode status = status();
    assertThat(status.get("verdict").asText()).isEqualTo("catching up");
    assertThat(status.get("reason").asText()).isEqualTo(reason);
    assertThat(status.at("/writer/jobId").asText()).isEqualTo(jobId);
  }

  @Test
  void aJobCatchesUpThroughItsLoadAndThroughABacklog() throws SQLException {
    pipeline.source.execute(Sales.insertMany(1001, 1500, 10));
    pipeline.tune("query-timeout", "10min").tune("lock-timeout", "10min").init();
    try (Connection lock = lockFacts()) {
      pipeline.start();
      awaitVerdict("catching up");
      pipeline.eventually(
          () -> assertThat(status().at("/progress/rowsDone").asLong()).isEqualTo(500));
      Cli loading = pipeline.cli("status", "--max-lag", "1h").exitsWith(1);
      assertThat(loading.out()).contains("first load").containsPattern("Progress +load: .*; 500");
      assertThat(loading.err()).contains("the lag is unknown");
      lock.rollback();
    }
    awaitCurrent();
    pipeline.eventually(() -> assertThat(status().get("progress").isNull()).isTrue());

    pipeline.awaitPublished();
    try (Connection lock = lockFacts()) {
      pipeline.source.execute(Sales.insertMany(2001, 2040, 10));
      pipeline.eventually(() -> assertThat(status().get("jobLagSeconds").asInt()).isGreaterThan(5));
      awaitVerdict("catching up");
      assertThat(status().get("backlogRows").asLong()).isEqualTo(40);
      assertThat(pipeline.cli("status", "--max-lag", "2s").exitsWith(1).err())
          .contains("the lag is");
      pipeline.cli("status", "--max-lag", "1h").exitsWith(0);
      lock.rollback();
    }
    Sales.assertTotalsMatch(pipeline);
    assertThat(status().get("backlogRows").asLong(-1)).isZero();
  }

  @Test
  void aJobThatBeatsAndCannotPublishHasStalled() throws SQLException {
    pipeline.tune("query-timeout", "2s").tune("lock-timeout", "1s");
    pipeline.init().start().awaitPublished();
    log.clear();
    try (Connection lock = lockFacts()) {
      sell();
      awaitVerdict("job stalled");
      pipeline.eventually(
          () -> {
            assertThat(log.startingWith("WARN The job has stalled. Changes have")).isNotEmpty();
            assertThat(log.startingWith("WARN Retrying")).isNotEmpty();
          });
      lock.rollback();
    }
    Sales.assertTotalsMatch(pipeline);
    pipeline.eventually(
        () -> assertThat(log.startingWith("INFO The fault has passed")).isNotEmpty());

    pipeline.warehouse.execute("DELETE FROM tidemark.Writer");
    pipeline.eventually(
        () ->
            assertThat(log.startingWith("WARN The job restarts"))
                .anyMatch(line -> line.contains("no longer knows this run")));
  }

  @Test
  void aJobWhoseSourceIsSilentHasStalled() {
    try (TcpProxy network = new TcpProxy(pipeline.source)) {
      pipeline
          .tune("query-timeout", "1s")
          .tune("writer-timeout", "2s")
          .connectThrough(network.url(), pipeline.warehouse.url());
      pipeline.init().start().awaitPublished();
      pipeline.connectThrough(pipeline.source.url(), pipeline.warehouse.url());

      network.hang();

      awaitVerdict("job stalled");
      pipeline.eventually(
          () ->
              assertThat(status().get("reason").asText())
                  .contains("The source has not answered the job"));
      pipeline.stop();
    }
  }

  @Test
  void aJobIsDownBeforeItStartsAfterItStopsAndAfterAFatalError() {
    assertThat(pipeline.cli("status").exitsWith(1).err()).contains("tidemark init");
    pipeline.init();
    assertVerdict("job down");
    assertThat(status().get("lagSeconds").isNull()).isTrue();
    assertThat(view("LagSeconds")).isEqualTo("NULL");

    pipeline.source.execute("ALTER TABLE " + Sales.TABLE + " ADD Channel int");
    pipeline.onFlink().start().awaitPublished();
    sell();
    pipeline.awaitPublished();
    log.clear();
    awaitCurrent();
    Sales.assertTotalsMatch(pipeline);
    assertThat(log.all()).as("the log while all is well").allMatch(StatusTest::isOfALoadedMachine);
    JsonNode up = status();
    assertThat(up.at("/writer/alive").asBoolean()).isTrue();
    assertThat(up.at("/writer/jobId").asText()).hasSize(32);
    assertThat(up.at("/tables/0/uncapturedColumns/0").asText()).isEqualToIgnoringCase("Channel");

    pipeline.stop();
    assertVerdict("job down");
    JsonNode down = status();
    assertThat(down.get("mark").asText()).isEqualTo(pipeline.mark());
    assertThat(down.get("secondsUntilCleanup").asDouble()).isBetween(71 * 3600.0, 72 * 3600.0);
    pipeline.cli("status", "--max-lag", "1h").exitsWith(1);

    // A killed job leaves its row active. Another job failed long before, beside it.
    pipeline.warehouse.execute(
        "UPDATE tidemark.Writer SET Since = Since - interval '3 hours'",
        "INSERT INTO tidemark.Failure (Pipeline, Code, Message, FailedAt) VALUES ('sales',"
            + " 'DEFINITION_CHANGED', '', now() - interval '2 hours')");
    pipeline.warehouse.execute(
        "UPDATE tidemark.Writer SET State = 'ACTIVE', Heartbeat = Heartbeat - interval '1 hour',"
            + " CurrentAsOf = CurrentAsOf - interval '1 hour'");
    assertVerdict("job down");
    assertThat(status().get("reason").asText()).contains("killed", "1 h 0 min ago");
    assertThat(Integer.parseInt(view("LagSeconds"))).isGreaterThanOrEqualTo(3600);

    sell();
    pipeline.awaitCaptured();
    sell();
    pipeline.awaitCaptured();
    pipeline.source.execute(
        "CALL sys.sp_cdc_cleanup_change_table('%s', sys.fn_cdc_get_max_lsn(), 5000)"
            .formatted(Sales.INSTANCE));
    JsonNode purged = status();
    assertThat(purged.at("/problem/code").asText()).isEqualTo("CHANGES_PURGED");
    assertThat(purged.get("secondsUntilCleanup").asDouble(-1)).isZero();
    pipeline.start().awaitFailure();
    assertThat(log.startingWith("ERROR The job ends. [CHANGES_PURGED]")).hasSize(1);
    assertThat(pipeline.cli("status").exitsWith(0).out())
        .startsWith("sales: job down. It ended with CHANGES_PURGED.")
        .containsPattern("Last error .*\\n +\\[CHANGES_PURGED]");
  }

  @Test
  void oneDatabaseIsShownWhenTheOtherIsAway() {
    pipeline.init();
    try (TcpProxy source = new TcpProxy(pipeline.source);
        TcpProxy warehouse = new TcpProxy(pipeline.warehouse)) {
      pipeline.connectThrough(source.url(), warehouse.url());
      var unusedWarehouseCut = warehouse.cutAt(READ_LEASE);
      JsonNode noWarehouse = json(pipeline.cli("status", "--json").exitsWith(3));
      assertThat(noWarehouse.get("verdict").asText()).isEqualTo("unknown");
      assertThat(noWarehouse.at("/errors/0/code").asText()).isEqualTo("UNREACHABLE");
      assertThat(noWarehouse.at("/capture/state").isTextual()).isTrue();

      var unusedSourceCut = source.cutAt(READ_CAPTURE_SCANS);
      Cli noSource = pipeline.cli("status").exitsWith(3);
      assertThat(noSource.out()).startsWith("sales: job down.").contains(Sales.FACT_TABLE);
      assertThat(noSource.err()).contains("source");
    }
    assertThat(pipeline.cli("status", "--max-lag", "soon").exitsWith(2).err()).contains("soon");
  }

  /** A machine that stands still for seconds stalls capture for real. */
  private static boolean isOfALoadedMachine(String line) {
    return line.contains("Capture has");
  }

  private void sell() {
    pipeline.source.execute(Sales.insert(++lastId, 1, 1001, 1, "10"));
  }

  /** Blocks every publish that has facts to add. */
  private Connection lockFacts() throws SQLException {
    Connection connection = pipeline.warehouse.connect();
    connection.setAutoCommit(false);
    try (Statement statement = connection.createStatement()) {
      statement.execute("LOCK TABLE " + Sales.FACT_TABLE + " IN SHARE MODE");
    }
    return connection;
  }

  private void awaitCurrent() {
    pipeline.eventually(
        () -> {
          sell();
          assertVerdict("current");
        });
  }

  private void awaitVerdict(String verdict) {
    pipeline.eventually(() -> assertVerdict(verdict));
  }

  private void assertVerdict(String verdict) {
    assertThat(view("Verdict")).isEqualTo(verdict);
    assertThat(pipeline.cli("status").exitsWith(0).out()).startsWith("sales: " + verdict + ".");
  }

  private String view(String column) {
    return pipeline.warehouse.value("SELECT " + column + " FROM tidemark.Freshness");
  }

  private JsonNode status() {
    return json(pipeline.cli("status", "--json").exitsWith(0));
  }

  private static JsonNode json(Cli cli) {
    try {
      return new ObjectMapper().readTree(cli.out());
    } catch (JsonProcessingException e) {
      throw new AssertionError(cli.out(), e);
    }
  }
}
