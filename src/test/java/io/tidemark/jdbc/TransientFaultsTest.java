package io.tidemark.jdbc;

import static io.tidemark.testing.StatementName.READ_CHANGES;
import static io.tidemark.testing.StatementName.READ_COLUMNS;
import static io.tidemark.testing.StatementName.READ_INSTANCES;
import static io.tidemark.testing.StatementName.RECORD_PUBLISH;
import static io.tidemark.testing.StatementName.STAGE_ROWS;
import static io.tidemark.testing.StatementName.UNSTAGE_ROWS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import io.tidemark.flink.Jobs;
import io.tidemark.testing.Background;
import io.tidemark.testing.Db;
import io.tidemark.testing.Gate;
import io.tidemark.testing.GrandTotal;
import io.tidemark.testing.Leftovers;
import io.tidemark.testing.LogLines;
import io.tidemark.testing.Sales;
import io.tidemark.testing.SalesWriter;
import io.tidemark.testing.Seeds;
import io.tidemark.testing.StatementName;
import io.tidemark.testing.TcpProxy;
import io.tidemark.testing.TestPipeline;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.runtime.testutils.InMemoryReporter;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Faults that pass by themselves are retried and counted, and cost no restart and no change. */
@Tag("slow")
class TransientFaultsTest {
  private static final int ROWS = 100;

  @RegisterExtension final LogLines log = new LogLines();
  @RegisterExtension final TestPipeline pipeline = Sales.pipeline().withNewSessions();

  private final Jobs jobs = new Jobs(pipeline);
  private final TcpProxy toSource = new TcpProxy(pipeline.source);
  private final TcpProxy toWarehouse = new TcpProxy(pipeline.warehouse);
  private final InMemoryReporter metrics = InMemoryReporter.createWithRetainedMetrics();

  @BeforeEach
  void connectThroughProxies() {
    withReporter();
    pipeline.connectThrough(toSource.url(), toWarehouse.url());
    pipeline.source.execute(Sales.insertMany(1, ROWS, ROWS));
  }

  @AfterEach
  void closeProxies() {
    try (toSource;
        toWarehouse) {
      pipeline.stop();
    }
  }

  @Test
  void lostConnectionsAndLostRepliesToCommits() {
    pipeline.init().start().awaitPublished();

    underTransfers(
        () -> {
          for (StatementName statement : List.of(READ_CHANGES, READ_COLUMNS, READ_INSTANCES)) {
            retried(() -> happens(toSource.cutAt(statement)));
          }
          // While staging, and halfway through a publish.
          for (StatementName statement : List.of(STAGE_ROWS, UNSTAGE_ROWS)) {
            retried(() -> happens(toWarehouse.cutAt(statement)));
          }
          for (StatementName statement : List.of(STAGE_ROWS, RECORD_PUBLISH)) {
            retried(() -> happens(toWarehouse.loseCommitReplyAfter(statement)));
          }
          retried(toSource::cut);
          retried(toWarehouse::cut);
        });
  }

  @Test
  void deadlocksInMetadataReadsChangeReadsAndWarehouseWrites() {
    String victim =
        """
        CREATE TABLE victims (place text);
        CREATE SEQUENCE deadlocks;
        CREATE FUNCTION deadlock_in(here text) RETURNS int LANGUAGE plpgsql AS $$
        BEGIN
          IF current_setting('application_name') = 'tidemark'
              AND EXISTS (SELECT FROM victims WHERE place = here) THEN
            PERFORM nextval('deadlocks');
            RAISE deadlock_detected;
          END IF;
          RETURN 0;
        END $$\
        """;
    pipeline.source.execute(
        victim,
        // The sandbox computes the fact's LEN with rtrim.
        "CREATE FUNCTION rtrim(varchar) RETURNS text LANGUAGE sql AS $$ SELECT"
            + " deadlock_in('changes')::text $$",
        """
        CREATE OR REPLACE FUNCTION sys.fn_cdc_get_max_lsn() RETURNS bytea LANGUAGE sql AS $$
          SELECT deadlock_in('metadata');
          SELECT start_lsn FROM cdc.lsn_time_mapping ORDER BY 1 DESC LIMIT 1
        $$\
        """);
    pipeline.define(Gate.IN_THE_READ).init();
    pipeline.warehouse.execute(
        victim,
        "ALTER TABLE fact.SalesDetail ADD CHECK (deadlock_in('facts') = 0)",
        "ALTER TABLE %s ADD CHECK (deadlock_in('staging') = 0)"
            .formatted(Leftovers.stagingTables(pipeline).get(0)));
    pipeline.start().awaitPublished();

    underTransfers(
        () -> {
          List.of("metadata", "changes").forEach(place -> deadlockTwice(pipeline.source, place));
          List.of("staging", "facts").forEach(place -> deadlockTwice(pipeline.warehouse, place));
        });
  }

  private void deadlockTwice(Db db, String place) {
    retried(
        () -> {
          db.execute(
              "SELECT setval('deadlocks', 1)", "INSERT INTO victims VALUES ('" + place + "')");
          pipeline.eventually(
              () -> assertThat(db.count("deadlocks WHERE last_value > 2")).as(place).isOne());
          db.execute("DELETE FROM victims");
        });
  }

  @Test
  void aBlockedChangeTableAndSilentConnections() {
    pipeline.init().tune("lock-timeout", "100ms").tune("query-timeout", "1s");
    withoutReporter();
    pipeline.tune("writer-timeout", "2s").start().awaitPublished().stop();
    withReporter();
    // The lock blocks capture too, so the job needs a backlog to run into it.
    pipeline.source.execute("UPDATE " + Sales.TABLE + " SET Note = 'read'");
    pipeline.awaitCaptured();
    holding(
        pipeline.source,
        "LOCK TABLE cdc." + Sales.INSTANCE + "_CT",
        () -> {
          pipeline.start();
          awaitLogged("The source failed: ERROR: canceling statement due to lock");
        });

    underTransfers(
        () -> {
          holding(
              pipeline.warehouse,
              "SELECT FROM tidemark.Pipeline FOR UPDATE",
              () -> awaitLogged("Another session holds the lock on the pipeline sales"));
          retried(() -> happens(toSource.hangAt(READ_CHANGES)));
          retried(() -> happens(toWarehouse.hangAt(RECORD_PUBLISH)));
        });
  }

  @Test
  void noSourceTransactionStaysOpenWhileTheWarehouseIsBlocked() {
    pipeline.tune("lock-timeout", "1h").tune("query-timeout", "1h");
    pipeline.init().start().awaitPublished();

    underTransfers(
        () ->
            holding(
                pipeline.warehouse,
                "LOCK TABLE dim.Audit",
                () -> {
                  pipeline.eventually(
                      () ->
                          assertThat(sessions(pipeline.warehouse, "wait_event_type = 'Lock'"))
                              .isOne());
                  for (int poll = 0; poll < 10; poll++) {
                    String now = pipeline.source.value("SELECT clock_timestamp()");
                    pipeline.eventually(
                        () -> {
                          assertThat(sessions(pipeline.source, "query_start > '" + now + "'"))
                              .isPositive();
                          assertThat(sessions(pipeline.source, "xact_start < '" + now + "'"))
                              .isZero();
                        });
                  }
                }));
  }

  @ParameterizedTest
  @EnumSource(names = {"STAGE_ROWS", "RECORD_PUBLISH"})
  void aStopWorksWhileQueriesHangAndNoServerAnswers(StatementName statement) {
    pipeline.tune("query-timeout", "1h").init().start().awaitPublished();
    CompletableFuture<Boolean> hung = toWarehouse.hangAt(statement);
    pipeline.source.execute(Sales.insert(0, 1, 1001, 1, "100"));
    happens(hung);
    happens(toSource.hangAt(READ_CHANGES));
    toSource.hang();
    toWarehouse.hang();

    assertTimeoutPreemptively(TestPipeline.PATIENCE, pipeline::stop);

    // The proxies are still silent, so only the job can have closed these.
    pipeline.eventually(
        () -> assertThat(toSource.connections() + toWarehouse.connections()).isZero());
    toSource.resume();
    toWarehouse.resume();
    withoutReporter();
    pipeline.tune("writer-timeout", "1s").start();
    Sales.assertTotalsMatch(pipeline);
    Leftovers.assertNone(pipeline);
  }

  @Test
  void aFaultThatOutlastsTheRetriesRestartsTheJobAndLosesNothing() {
    pipeline.init().tune("lock-timeout", "100ms").tune("retry-for", "1s").start().awaitPublished();

    holding(
        pipeline.warehouse,
        "LOCK TABLE dim.Audit",
        () -> {
          pipeline.source.execute(Sales.insert(0, 1, 1001, 1, "100"));
          awaitLogged("The job restarts from the warehouse's mark. Still failing after 5 attempts");
        });

    Sales.assertTotalsMatch(pipeline);
    assertThat(jobs.restarts()).isPositive();
    Leftovers.assertNone(pipeline);
  }

  private void withReporter() {
    metrics.addToConfiguration(new Configuration()).toMap().forEach(pipeline::flink);
  }

  /** The reporter serves one cluster only. */
  private void withoutReporter() {
    metrics.addToConfiguration(new Configuration()).keySet().forEach(pipeline::withoutFlink);
  }

  private void awaitLogged(String text) {
    pipeline.eventually(() -> assertThat(log.all()).anyMatch(line -> line.contains(text)));
  }

  private void underTransfers(Runnable faults) {
    try (Background reader = GrandTotal.watch(pipeline);
        Background writer = SalesWriter.transfers(pipeline.source, ROWS, Seeds.seed())) {
      faults.run();
      writer.stop();
      Sales.assertTotalsMatch(pipeline);
      reader.awaitMore(1);
    }
    assertThat(jobs.restarts()).isZero();
    Leftovers.assertNone(pipeline);
  }

  private void retried(Runnable fault) {
    long before = retries();
    fault.run();
    pipeline.eventually(() -> assertThat(retries()).as("retries").isGreaterThan(before));
  }

  private long retries() {
    return metrics.findMetrics(jobs.id(), "tidemark\\.retries").values().stream()
        .mapToLong(
            metric ->
                metric instanceof Counter counter
                    ? counter.getCount()
                    : ((Number) ((Gauge<?>) metric).getValue()).longValue())
        .sum();
  }

  private static void happens(CompletableFuture<Boolean> fault) {
    assertThat(fault).succeedsWithin(TestPipeline.PATIENCE);
  }

  private static long sessions(Db db, String condition) {
    return db.count(Leftovers.sessions() + " AND " + condition);
  }

  private static void holding(Db db, String lock, Runnable meanwhile) {
    try (Connection connection = db.connect();
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      statement.execute(lock);
      meanwhile.run();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
