package io.tidemark.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.flink.Jobs;
import io.tidemark.model.ErrorCode;
import io.tidemark.testing.Cli;
import io.tidemark.testing.Job;
import io.tidemark.testing.Regions;
import io.tidemark.testing.Retention;
import io.tidemark.testing.TcpProxy;
import io.tidemark.testing.TestPipeline;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What happens to one of several sources leaves the others alone. */
@Tag("slow")
class IsolationTest {
  private static final String FAILURES = "SELECT Pipeline, Code FROM tidemark.Failure";

  @RegisterExtension
  final TestPipeline pipeline = TestPipeline.create().define(Regions.FACTS).onFlink();

  @RegisterExtension final Regions regions = new Regions(() -> pipeline).add("north", "south");

  @Test
  void aPurgedSourceStopsAloneAndAResyncMendsIt() {
    pipeline.init().start();
    regions.awaitPublished("north", "south");
    pipeline.stop();
    // The pipeline's own source is north.
    pipeline.source.execute("DELETE FROM sales.Lines WHERE LineID < 9");
    pipeline.source.execute(
        "CALL sys.sp_cdc_cleanup_change_table('sales_Lines', %s)"
            .formatted(Retention.binary(Retention.laterCommit(pipeline))));

    pipeline.start();
    pipeline.eventually(
        () ->
            assertThat(pipeline.warehouse.rows(FAILURES))
                .containsExactly("sales/north|CHANGES_PURGED"));
    regions.change("south");
    regions.assertMatch("south");
    Cli status = pipeline.cli("status", "--json", "--max-lag", "1h").exitsWith(1);
    assertThat(status.out())
        .containsSubsequence("\"north\"", "It ended with CHANGES_PURGED", "\"south\"");
    assertThat(status.err()).contains("need a look: north.");

    String ofSouth =
        "SELECT * FROM fact.OrderLines WHERE Source = 'south' ORDER BY AuditID, SaleDate,"
            + " ProductID";
    List<String> rows = pipeline.warehouse.rows(ofSouth);
    String run = runOf("south");
    pipeline.cli("resync", "--source", "north", "--wait").exitsWith(0);

    regions.change("north");
    regions.assertMatch("north", "south");
    assertThat(pipeline.warehouse.rows(ofSouth)).isEqualTo(rows);
    assertThat(runOf("south")).isEqualTo(run);
    assertThat(pipeline.job().restarts()).isZero();
  }

  @Test
  void aRefusedPublishStopsOneSourceAndRepeatingItsResyncStartsIt() {
    pipeline.init().start();
    regions.awaitPublished("north", "south");
    pipeline.warehouse.execute(
        "ALTER TABLE fact.OrderLines ADD CONSTRAINT Small CHECK (Revenue < 90000)");
    regions.db("south").execute("UPDATE sales.Lines SET Revenue = 99999 WHERE LineID = 1");
    pipeline.eventually(
        () ->
            assertThat(pipeline.warehouse.rows(FAILURES))
                .containsExactly("sales/south|DATABASE_ERROR"));
    regions.change("north");
    assertThat(pipeline.cli("resync", "--source", "south", "--wait").exitsWith(1).err())
        .contains("The source has stopped");

    pipeline.warehouse.execute("ALTER TABLE fact.OrderLines DROP CONSTRAINT Small");
    assertThat(pipeline.cli("resync", "--source", "south", "--wait").exitsWith(0).out())
        .contains("already requested");

    regions.assertMatch("north", "south");
    assertThat(pipeline.job().restarts()).isZero();
  }

  @Test
  void aSourceThatIsAwayHoldsUpNoOtherAndCatchesUp() throws Exception {
    try (TcpProxy proxy = new TcpProxy(regions.db("north"))) {
      regions.list("north", proxy.url());
      pipeline.tune("retry-for", "0s").tune("query-timeout", "2s").init().start();
      regions.awaitPublished("north", "south");
      String run = runOf("south");

      proxy.hang();
      regions.db("north").execute("DELETE FROM sales.Lines WHERE LineID < 9");
      pipeline.eventually(
          () ->
              assertThat(
                      pipeline.warehouse.value(
                          "SELECT Verdict FROM tidemark.Freshness WHERE Source = 'north'"))
                  .isIn("job stalled", "job down"));
      regions.change("south");
      proxy.resume();

      regions.assertMatch("north", "south");
      assertThat(runOf("south")).isEqualTo(run);
      assertThat(pipeline.warehouse.rows(FAILURES)).isEmpty();
      pipeline.stop();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"at-checkpoint", "when-staged"})
  void aLongPublishHoldsUpNoOtherAndItsLowerIdChangesNoAnswer(String mode) throws Exception {
    pipeline.tune("publish", mode).tune("lock-timeout", "5min").init().start();
    regions.awaitPublished("north", "south");
    List<String> ofNorth = regions.daily("north");
    String later;
    List<String> answer;

    try (Connection holder = pipeline.warehouse.connect();
        Statement statement = holder.createStatement()) {
      holder.setAutoCommit(false);
      statement.execute("SELECT 1 FROM fact.Daily_Totals WHERE Source = 'north' FOR UPDATE");
      regions.db("north").execute("UPDATE sales.Lines SET Revenue = 1");
      pipeline.eventually(
          () ->
              assertThat(
                      pipeline.warehouse.count(
                          "pg_stat_activity WHERE datname = current_database() AND wait_event_type"
                              + " = 'Lock'"))
                  .isOne());
      regions.change("south");
      new Jobs(pipeline).awaitCheckpoints(2);
      later = regions.lastAuditId("south");
      answer = regions.shown("AsOfAudit(" + later + ")");
    }

    regions.assertMatch("north", "south");
    assertThat(Long.parseLong(regions.lastAuditId("north"))).isLessThan(Long.parseLong(later));
    assertThat(regions.shown("AsOfAudit(" + later + ")")).isEqualTo(answer).containsAll(ofNorth);
    assertThat(regions.shown("AsOfAudit(" + regions.lastAuditId("north") + ")"))
        .isEqualTo(regions.daily("north", "south"));
  }

  @Test
  void noMoreLoadAtOnceThanTheLimitWhileTheOthersFlow() throws Exception {
    pipeline.tune("loads-at-once", "1").tune("lock-timeout", "5min").init().start();
    regions.awaitPublished("north", "south");
    pipeline.stop();
    regions.add("east", "west");
    pipeline.init();

    try (Connection holder = pipeline.warehouse.connect();
        Statement statement = holder.createStatement()) {
      holder.setAutoCommit(false);
      for (String id :
          pipeline.warehouse.rows(
              "SELECT InputID FROM tidemark.Input WHERE Pipeline IN ('sales/east',"
                  + " 'sales/west')")) {
        statement.execute("LOCK tidemark.Stage_" + id + " IN SHARE MODE");
      }
      pipeline.start();
      pipeline.eventually(
          () ->
              assertThat(
                      pipeline.warehouse.rows(
                          "SELECT Step FROM tidemark.Writer WHERE Step IS NOT NULL AND State ="
                              + " 'ACTIVE'"))
                  .containsExactlyInAnyOrder(
                      "load: publishing", "load: waiting for the loads of other sources"));
      regions.change("north", "south");
    }

    regions.assertMatch("north", "south", "east", "west");
  }

  @Test
  void sourcesLoadAndPublishThroughFewerConnectionsThanTheyAre() {
    String[] all = {"north", "south", "east", "west", "far"};
    regions.add("east", "west", "far");
    pipeline.tune("warehouse-connections", "4").init().start();

    regions.assertMatch(all);
    regions.change(all);
    regions.assertMatch(all);

    // The pool keeps a session for a minute after its last use, so this is the most that it needed.
    assertThat(
            pipeline.warehouse.count(
                "pg_stat_activity WHERE datname = current_database() AND application_name ="
                    + " 'tidemark'"))
        .isBetween(1L, 4L);
  }

  /** As when {@code init} edits a fact while the job is frozen: its heartbeat then goes on. */
  @Test
  void aRunThatIsFencedOffWhileItWaitsToLoadIsReplaced() throws Exception {
    pipeline.tune("loads-at-once", "1").tune("lock-timeout", "5min").init();

    try (Connection holder = pipeline.warehouse.connect();
        Statement statement = holder.createStatement()) {
      holder.setAutoCommit(false);
      for (String id : pipeline.warehouse.rows("SELECT InputID FROM tidemark.Input")) {
        statement.execute("LOCK tidemark.Stage_" + id + " IN SHARE MODE");
      }
      pipeline.start();
      String waiting =
          "tidemark.Writer WHERE Step = 'load: waiting for the loads of other sources'";
      pipeline.eventually(() -> assertThat(pipeline.warehouse.count(waiting)).isOne());
      pipeline.warehouse.execute(
          "UPDATE tidemark.Pipeline SET Run = 0 WHERE Name = (SELECT Pipeline FROM "
              + waiting
              + ")");
    }

    regions.assertMatch("north", "south");
  }

  @Test
  void atCheckpointNothingIsPublishedBeforeOne() {
    Jobs jobs = new Jobs(pipeline);
    jobs.checkpointByHand();
    pipeline.init().start();
    pipeline.eventually(
        () ->
            assertThat(pipeline.warehouse.count("tidemark.Writer WHERE Step = 'load: publishing'"))
                .isEqualTo(2));
    assertThat(pipeline.warehouse.count("dim.Audit")).isZero();

    jobs.checkpointUntil(
        () -> assertThat(pipeline.warehouse.count("tidemark.Fact WHERE State <> 'LIVE'")).isZero());
    assertThat(regions.shown("Current")).isEqualTo(regions.daily("north", "south"));
  }

  @Test
  void savepointsCarryOverFromOneSourceAndThroughRescalesAndFailures(@TempDir Path folder) {
    Jobs jobs = new Jobs(pipeline);
    pipeline.listSources(Map.of()).init().start().awaitLoaded();
    String savepoint = jobs.stopWithSavepoint(folder, false);
    regions.add("west");
    pipeline.init();

    for (String parallelism : List.of("2", "4", "1")) {
      regions.db("north").execute("UPDATE sales.Lines SET Quantity = Quantity + 1");
      jobs.from(savepoint)
          .flink("parallelism.default", parallelism)
          .flink("pipeline.operator-chaining.enabled", "" + !parallelism.equals("4"))
          .start();
      regions.change("north", "south", "west");
      regions
          .db("west")
          .execute("UPDATE sales.Orders SET SalesPersonID = OrderID + " + parallelism);
      pipeline.failTasks();
      regions.assertMatch("north", "south", "west");
      savepoint = jobs.stopWithSavepoint(folder, false);
    }
    assertThat(pipeline.warehouse.count("tidemark.Publish WHERE Kind <> 'increment'")).isEqualTo(3);
  }

  @Test
  void aSecondJobEndsAndOneThatTakesOverEndsTheFirst() {
    pipeline.init().start();
    regions.awaitPublished("north", "south");
    try (Job second = pipeline.startAnother(false)) {
      assertThat(second.awaitFailure().code()).isEqualTo(ErrorCode.WRITER_ACTIVE);
    }
    try (Job second = pipeline.startAnother(true)) {
      assertThat(pipeline.awaitFailure().code()).isEqualTo(ErrorCode.WRITER_DISPLACED);
      regions.change("north", "south");
      regions.assertMatch("north", "south");
      assertThat(second.hasEnded()).isFalse();
    }
  }

  @Test
  void aJobThatPicksUpAStoppedSourceDoesNotEndTheFirst() {
    pipeline.init().start();
    regions.awaitPublished("north", "south");
    pipeline.warehouse.execute(
        "UPDATE util.HWM SET maxLSN = '0X01' WHERE captureInstance LIKE 'south/%'");
    pipeline.eventually(
        () ->
            assertThat(pipeline.warehouse.rows(FAILURES))
                .containsExactly("sales/south|MARK_MOVED"));
    pipeline.warehouse.execute(
        "UPDATE util.HWM SET maxLSN = (SELECT MarkLSN FROM tidemark.Pipeline WHERE Name ="
            + " 'sales/south') WHERE captureInstance LIKE 'south/%'");

    regions.unlist("north");
    try (Job second = pipeline.startAnother(false)) {
      regions.change("south");
      assertThat(second.hasEnded()).isFalse();
    }
    pipeline.cli("resync", "--wait").exitsWith(0);

    regions.change("north", "south");
    regions.assertMatch("north", "south");
  }

  @Test
  void aSourceWhoseCaptureHasStalledHoldsUpNoLoad() {
    pipeline.tune("loads-at-once", "1").init().start();
    regions.awaitPublished("north", "south");
    pipeline.source.execute("CALL sys.sp_cdc_stop_job()", "UPDATE sales.Lines SET Revenue = 1");
    pipeline.cli("resync", "--source", "north").exitsWith(0);
    pipeline.eventually(
        () ->
            assertThat(
                    pipeline.warehouse.rows(
                        "SELECT Name FROM tidemark.Source WHERE LoadingRun <> 0"))
                .containsExactly("north"));

    pipeline.cli("resync", "--source", "south").exitsWith(0);
    pipeline.eventually(
        () ->
            assertThat(
                    pipeline.warehouse.rows(
                        "SELECT Pipeline FROM tidemark.Resync WHERE DoneAt IS NOT NULL"))
                .containsExactly("sales/south"));
  }

  private String runOf(String source) {
    return pipeline.warehouse.value(
        "SELECT Run FROM tidemark.Pipeline WHERE Name = 'sales/" + source + "'");
  }
}
