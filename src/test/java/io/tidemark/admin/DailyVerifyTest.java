package io.tidemark.admin;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidemark.testing.Cli;
import io.tidemark.testing.Gate;
import io.tidemark.testing.Items;
import io.tidemark.testing.LogLines;
import io.tidemark.testing.Sales;
import io.tidemark.testing.StatementName;
import io.tidemark.testing.TcpProxy;
import io.tidemark.testing.TestPipeline;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a job does about drift when its file says nothing of upkeep. */
class DailyVerifyTest {
  private static final String STEP = "\"The job verifies daily\" in CHANGELOG.md";

  @RegisterExtension final LogLines log = new LogLines();
  @RegisterExtension final TestPipeline pipeline = Sales.pipeline().tune("writer-timeout", "3s");

  @ParameterizedTest
  @ValueSource(strings = {"at-checkpoint", "when-staged"})
  void rowsThatCdcNeverSawFailTheProbeFromTheNextDayUntilAResync(String publish) {
    load(pipeline.tune("publish", publish)).stop();
    pipeline.source.execute(Sales.insert(2, 2, 2, 1, "100"));
    pipeline.awaitCaptured();
    pipeline.source.execute("DELETE FROM cdc." + Sales.INSTANCE + "_CT");

    awaitRoundsOfUpkeep(pipeline.start());
    assertThat(scans()).as("the first load counts").isZero();
    assertThat(probe(0)).contains("with no drift", "Next verify   in 23 h 59 min");

    pipeline.stop();
    turnBackDays(1);
    pipeline.start();
    assertThat(probe(1)).contains("1 keys have drifted", "in fact.SalesDetail", STEP);
    pipeline.cli("status").exitsWith(0);

    pipeline.cli("resync").exitsWith(0);
    assertThat(probe(0)).contains("with no drift");
    assertThat(scans()).isEqualTo(2);
    Sales.assertTotalsMatch(pipeline);
  }

  @Test
  void aFailureWaitsForTheNextDayAcrossRestartsAndAVerifyByHandEndsIt() {
    load(pipeline);
    pipeline.source.execute("ALTER FUNCTION sys.dm_db_log_stats RENAME TO out_of_reach");
    turnBackDays(1);
    assertThat(probe(1)).contains("The job could not verify", "dm_db_log_stats", STEP);

    pipeline.stop();
    awaitRoundsOfUpkeep(pipeline.start());
    assertThat(scans()).isOne();
    assertThat(probe(1)).contains("The job could not verify", "Next verify   in 23 h 59 min");

    pipeline.source.execute("ALTER FUNCTION sys.out_of_reach RENAME TO dm_db_log_stats");
    pipeline.cli("verify", "--fact", "SalesDetail").exitsWith(0);
    assertThat(upkeep().get("error").isNull()).as("after a verify of some facts").isFalse();
    pipeline.cli("verify").exitsWith(0);
    assertThat(probe(0)).doesNotContain("could not");
  }

  @Test
  void aLostConnectionIsShownAndTriedAgainSoonWithoutFailingTheProbe() {
    try (TcpProxy proxy = new TcpProxy(pipeline.source)) {
      load(pipeline.connectThrough(proxy.url(), pipeline.warehouse.url()));
      CompletableFuture<Boolean> cut = proxy.cutAt(StatementName.SUM_TABLE);
      turnBackDays(1);

      pipeline.eventually(() -> assertThat(upkeep().get("error").asText()).contains("could not"));
      assertThat(cut).isDone();
      assertThat(probe(0)).contains("Next verify   in 9 min");
    }
  }

  @Test
  void aScanThatNeverEndsIsOverdueAndARestartDoesNotRepeatItAtOnce() throws SQLException {
    try (Gate gate = new Gate(pipeline, Gate.IN_THE_READ)) {
      gate.open();
      load(pipeline).source.execute(Gate.at(1));
      pipeline.awaitPublished();
      gate.shut();
      turnBackDays(1);
      gate.awaitReached();
      assertThat(probe(0)).contains("Next verify   under way");

      turnBackDays(1);
      assertThat(probe(1)).contains("OVERDUE", "due for over a day", STEP);
      assertThat(upkeep().get("overdue").asBoolean()).isTrue();

      pipeline.stop();
      awaitRoundsOfUpkeep(pipeline.start());
      assertThat(scans()).isOne();
      assertThat(probe(1)).contains("restarted during the comparison", "OVERDUE: in 9 min");
    }
  }

  @Test
  void nothingIsScannedOrOverdueWhenItIsOffOrThereIsOnlyAnArchive() {
    load(pipeline).stop();
    turnBackDays(9);

    awaitRoundsOfUpkeep(pipeline.define(Sales.FACT + "upkeep: {verify-every: off}").start());
    assertThat(probe(0)).contains("`verify-every` is off");
    pipeline.stop();

    pipeline.define("archive: {tables: [" + Sales.TABLE + "]}").init();
    awaitRoundsOfUpkeep(pipeline.start());
    assertThat(probe(0)).contains("the file has no facts");
    assertThat(scans()).isZero();
  }

  @Test
  void aNamedHourIsKeptInItsZone() {
    load(pipeline.define(Sales.FACT + "upkeep: {verify-at: 03:00 Asia/Kolkata}"));

    String next = upkeep().get("nextVerifyAt").asText();
    assertThat(next).endsWith("T21:30:00Z");
    assertThat(Duration.between(Instant.now(), Instant.parse(next)).toHours()).isBetween(11L, 36L);
  }

  @Test
  void aJobThatHasNeverVerifiedAndWasDownAtItsHourMakesUpForIt() {
    load(pipeline).stop();
    pipeline.warehouse.execute("UPDATE tidemark.Upkeep SET VerifiedAt = NULL, DriftKeys = NULL");
    String hour =
        pipeline.warehouse.value(
            "SELECT to_char(now() AT TIME ZONE 'UTC' + interval '12 h', 'HH24:MI')");
    awaitRoundsOfUpkeep(
        pipeline.define(Sales.FACT + "upkeep: {verify-at: '" + hour + " UTC'}").start());
    pipeline.stop();
    assertThat(scans()).isZero();

    pipeline.warehouse.execute(
        "UPDATE tidemark.Upkeep SET Error = Error::jsonb || jsonb_build_object('waiting',"
            + " to_char((Error::jsonb ->> 'waiting')::timestamp - interval '1 day',"
            + " 'YYYY-MM-DD\"T\"HH24:MI:SSZ'))");

    pipeline.start().eventually(() -> assertThat(scans()).isOne());
  }

  private TestPipeline load(TestPipeline defined) {
    defined.source.execute(Sales.insert(1, 1, 1, 1, "10"));
    return defined.init().start().awaitLoaded();
  }

  private void turnBackDays(int days) {
    pipeline.warehouse.execute(
        "UPDATE tidemark.Upkeep SET VerifiedAt = VerifiedAt - interval '" + days * 24 + " hours'");
  }

  /** Upkeep looks once in two heartbeats, from when the job has caught up. */
  private static void awaitRoundsOfUpkeep(TestPipeline started) {
    String heartbeat = "SELECT MAX(Heartbeat) FROM tidemark.Writer";
    for (int beat = 0; beat < 8; beat++) {
      String last = started.warehouse.value(heartbeat);
      started.eventually(() -> assertThat(started.warehouse.value(heartbeat)).isNotEqualTo(last));
    }
  }

  private int scans() {
    return log.startingWith("INFO Verifying").size();
  }

  /** What the probe prints, once it ends so and the lag is not why. */
  private String probe(int exitCode) {
    String[] printed = new String[1];
    pipeline.eventually(
        () -> {
          Cli status = pipeline.cli("status", "--max-lag", "1h").exitsWith(exitCode);
          assertThat(status.err()).doesNotContain("the lag is", "job down");
          printed[0] = status.out() + status.err();
        });
    return printed[0];
  }

  private JsonNode upkeep() {
    return Items.json(pipeline.cli("status", "--json").out()).get("upkeep");
  }
}
