package io.tidemark.source.cdc;

import static io.tidemark.testing.StatementName.READ_CAPTURED_MAX;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.jdbc.Database;
import io.tidemark.testing.Cli;
import io.tidemark.testing.Leftovers;
import io.tidemark.testing.LogLines;
import io.tidemark.testing.Retention;
import io.tidemark.testing.Sales;
import io.tidemark.testing.TestPipeline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How a scan learns that capture has passed it, and what it holds while it waits. */
class CaptureWaitTest {
  @RegisterExtension final LogLines log = new LogLines();
  @RegisterExtension final TestPipeline pipeline = Sales.pipeline();

  @BeforeEach
  void sell() {
    pipeline.source.execute(Sales.insert(1, 1, 1, 1, "100"));
    pipeline.init().awaitCaptured();
  }

  @Test
  void delayedDurabilityNeedsTheMarker() {
    pipeline.start().awaitPublished();
    pipeline.source.execute("CALL sys.sp_set_delayed_durability(1)");

    assertThat(pipeline.cli("check").out()).contains("delayed durability");
    assertThat(pipeline.cli("verify").exitsWith(1).err())
        .contains("`tidemark enable --marker --apply`");
    assertThat(pipeline.cli("resync").exitsWith(1).err()).contains("delayed durability");

    pipeline.cli("enable", "--marker", "--apply").exitsWith(0);
    pipeline.awaitCaptured();
    pipeline.cli("verify").exitsWith(0);
    assertThat(pipeline.cli("check").exitsWith(0).out()).doesNotContain("delayed durability");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ALTER ROLE %1$s SET default_transaction_read_only = on",
        "REVOKE INSERT ON tidemark.Marker FROM %1$s_role"
      })
  void aLoginThatCannotWriteTheMarkerUsesTheEndOfTheLog(String restriction) {
    String login = connectAsNewLogin();
    pipeline.source.execute(restriction.formatted(login));

    Sales.assertTotalsMatch(pipeline.start());
    assertThat(pipeline.cli("check").exitsWith(0).out()).contains("The log's end can be read");
    pipeline.cli("verify").exitsWith(0);
    pipeline.cli("resync", "--wait").exitsWith(0);
    assertThat(pipeline.source.count("cdc.tidemark_Marker_CT")).isZero();
  }

  @Test
  void aReadOnlyReplicaThatIsBehindTheMarkIsWaitedFor() {
    pipeline.source.execute(
        "ALTER ROLE " + connectAsNewLogin() + " SET default_transaction_read_only = on");
    pipeline.source.execute(Sales.insert(2, 1, 1, 1, "5"));
    pipeline.start().awaitPublished().stop();
    pipeline.source.execute(
        "CALL sys.sp_cdc_stop_job()",
        "CREATE TABLE not_yet_redone AS SELECT * FROM cdc.lsn_time_mapping WHERE start_lsn >= "
            + Retention.binary(pipeline.mark()),
        "DELETE FROM cdc.lsn_time_mapping WHERE start_lsn IN (SELECT start_lsn FROM"
            + " not_yet_redone)");

    pipeline.start();
    pipeline.eventually(
        () ->
            assertThat(log.all())
                .anyMatch(line -> line.contains("replica that is behind the mark")));

    pipeline.source.execute(
        "INSERT INTO cdc.lsn_time_mapping SELECT * FROM not_yet_redone",
        "CALL sys.sp_cdc_start_job()",
        Sales.insert(3, 1, 1, 1, "7"));
    Sales.assertTotalsMatch(pipeline);
  }

  @Test
  void aLoadEndsItsSnapshotWhileCaptureIsStoppedAndGoesOnAfterwards() {
    stopCapture();

    pipeline.tune("scan-timeout", "3s").start();

    awaitSnapshotBegunAndEnded();
    pipeline.eventually(
        () ->
            assertThat(pipeline.cli("status").out())
                .contains("waiting for capture, to scan again"));
    assertThat(pipeline.mark()).isEqualTo("NULL");
    pipeline.source.execute("CALL sys.sp_cdc_start_job()");
    Sales.assertTotalsMatch(pipeline);
  }

  @Test
  void soDoesVerify() {
    pipeline.tune("scan-timeout", "3s").start().awaitPublished().stop();
    stopCapture();

    CompletableFuture<Cli> verify = CompletableFuture.supplyAsync(() -> pipeline.cli("verify"));

    awaitSnapshotBegunAndEnded();
    assertThat(verify).isNotDone();
    pipeline.source.execute("CALL sys.sp_cdc_start_job()");
    assertThat(verify).succeedsWithin(TestPipeline.PATIENCE).satisfies(done -> done.exitsWith(0));
  }

  @Test
  void eachScanThatIsGivenUpLetsTheNextWaitLonger() {
    stopCapture();
    List<Integer> polls = new ArrayList<>();
    Progress counter =
        new Progress() {
          @Override
          public void step(String description) {
            polls.set(polls.size() - 1, polls.get(polls.size() - 1) + 1);
          }

          @Override
          public void summed(long rows) {}
        };

    try (Database source = new Database(pipeline.config().source(), pipeline.config().tuning())) {
      CaptureWait wait = new CaptureWait(source, counter);
      CaptureFence fence = source.call(CaptureFence::setNow);
      // A nanosecond has passed by the first look, so only a growing patience ever gets to a pause.
      do {
        polls.add(0);
        assertThat(wait.forFence(fence, Duration.ofNanos(1))).isEmpty();
      } while (polls.get(polls.size() - 1) == 0 && polls.size() < 40);
    }

    assertThat(polls).startsWith(0).last().isNotEqualTo(0);
  }

  @Test
  void aPollThatFailsDoesNotCostTheScan() {
    stopCapture();
    pipeline.start();
    pipeline.eventually(() -> assertThat(Leftovers.waitingScans(pipeline)).isPositive());

    String endPolls =
        "SELECT pg_terminate_backend(pid) FROM " + Leftovers.sessionsAt(READ_CAPTURED_MAX);
    pipeline.eventually(() -> assertThat(pipeline.source.rows(endPolls)).isNotEmpty());
    pipeline.source.execute("CALL sys.sp_cdc_start_job()");

    Sales.assertTotalsMatch(pipeline);
    assertThat(log.startingWith("INFO Loading at")).hasSize(1);
  }

  private void stopCapture() {
    pipeline.source.execute(
        "CALL sys.sp_cdc_stop_job()", "UPDATE " + Sales.TABLE + " SET Revenue = 130");
  }

  private void awaitSnapshotBegunAndEnded() {
    pipeline.eventually(() -> assertThat(Leftovers.waitingScans(pipeline)).isPositive());
    pipeline.eventually(() -> assertThat(Leftovers.waitingScans(pipeline)).isZero());
  }

  /** Roles belong to the server, which tests share. */
  private String connectAsNewLogin() {
    String login = "reader_of_" + pipeline.source.value("SELECT current_database()");
    pipeline
        .cli("enable", "--apply", "--marker", "--login", login, "--role", login + "_role")
        .exitsWith(0);
    pipeline.connectThrough(
        pipeline.source.url().replace("user=postgres", "user=" + login), pipeline.warehouse.url());
    pipeline.awaitCaptured();
    return login;
  }
}
