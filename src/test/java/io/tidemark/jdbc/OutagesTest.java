package io.tidemark.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.flink.Jobs;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.TidemarkException;
import io.tidemark.testing.Db;
import io.tidemark.testing.Leftovers;
import io.tidemark.testing.LogLines;
import io.tidemark.testing.Sales;
import io.tidemark.testing.TestPipeline;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A job whose database is absent, refuses it, or is full. */
@Tag("slow")
class OutagesTest {
  @RegisterExtension final LogLines log = new LogLines();
  @RegisterExtension final TestPipeline pipeline = Sales.pipeline().withNewSessions();

  private final Jobs jobs = new Jobs(pipeline);

  @Test
  void aWarehouseThatIsAbsentForLongerThanTheRetriesIsWaitedFor() {
    pipeline.tune("retry-for", "1s").init().start().awaitPublished();
    String name = name(pipeline.warehouse);

    rename(name, name + "_away");
    try {
      pipeline.source.execute(Sales.insert(1, 1, 1001, 1, "100"));
      awaitRefusalsAcrossARestart("warehouse");
    } finally {
      rename(name + "_away", name);
    }

    Sales.assertTotalsMatch(pipeline);
  }

  @Test
  void aSourceThatRefusesLoginsForLongerThanTheRetriesIsWaitedFor() {
    pipeline.tune("retry-for", "1s").init().start().awaitPublished();
    String name = name(pipeline.source);

    pipeline.warehouse.execute(
        "ALTER DATABASE " + name + " ALLOW_CONNECTIONS false",
        endSessions(name) + " AND application_name = 'tidemark'");
    try {
      awaitRefusalsAcrossARestart("source");
    } finally {
      pipeline.warehouse.execute("ALTER DATABASE " + name + " ALLOW_CONNECTIONS true");
    }

    pipeline.source.execute(Sales.insert(1, 1, 1001, 1, "100"));
    Sales.assertTotalsMatch(pipeline);
  }

  @Test
  void aStagingTaskWhoseFirstLoginIsRefusedWaits() {
    pipeline.init().start().awaitPublished();
    String name = name(pipeline.warehouse);

    // Open sessions go on, and no staging task has one yet.
    pipeline.source.execute("ALTER DATABASE " + name + " ALLOW_CONNECTIONS false");
    try {
      pipeline.source.execute(Sales.insert(1, 1, 1001, 1, "100"));
      awaitLogged("Cannot connect to the warehouse");
    } finally {
      pipeline.source.execute("ALTER DATABASE " + name + " ALLOW_CONNECTIONS true");
    }

    Sales.assertTotalsMatch(pipeline);
    assertThat(jobs.restarts()).isZero();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aWrongDatabaseEndsANewJobAtOnce(boolean fromSavepoint, @TempDir Path directory) {
    pipeline.init();
    if (fromSavepoint) {
      // The savepoint holds an unpublished increment, so the committer is the first to connect.
      jobs.checkpointByHand();
      pipeline.source.execute(Sales.insertMany(1, 10, 10));
      pipeline.start();
      awaitLogged("starts with a load");
      String[] savepoint = new String[1];
      pipeline.eventually(
          () -> {
            savepoint[0] = jobs.savepoint(directory);
            assertThat(Leftovers.stagedBatches(pipeline)).isPositive();
          });
      pipeline.stop();
      jobs.checkpointByTimer();
      jobs.from(savepoint[0]);
    }
    String url = pipeline.warehouse.url();
    pipeline.connectThrough(pipeline.source.url(), url.replace(name(pipeline.warehouse), "typo"));

    TidemarkException error = pipeline.start().awaitFailure();

    assertThat(error).hasMessageContainingAll("[UNREACHABLE]", "typo", "the database's name");
    assertThat(log.startingWith("WARN Retrying")).isEmpty();
  }

  @Test
  void aFullDiskEndsTheJobAfterThreeTriesAndLosesNothing() {
    pipeline.tune("retry-for", "1s").init();
    pipeline.warehouse.execute(
        """
        CREATE SEQUENCE tries;
        CREATE FUNCTION no_room() RETURNS boolean LANGUAGE plpgsql AS $$
        BEGIN
          PERFORM nextval('tries');
          RAISE disk_full;
        END $$;
        ALTER TABLE fact.SalesDetail ADD CONSTRAINT room CHECK (no_room())\
        """);
    pipeline.source.execute(Sales.insertMany(1, 10, 10));

    assertThat(pipeline.start().awaitFailure().code()).isEqualTo(ErrorCode.LOG_FULL);

    assertThat(pipeline.warehouse.value("SELECT last_value FROM tries")).isEqualTo("3");
    pipeline.warehouse.execute("ALTER TABLE fact.SalesDetail DROP CONSTRAINT room");
    Sales.assertTotalsMatch(pipeline.start());
  }

  private void awaitRefusalsAcrossARestart(String role) {
    awaitLogged("The job restarts");
    pipeline.eventually(() -> assertThat(jobs.restarts()).isPositive());
    log.clear();
    awaitLogged("Still failing after 5 attempts. Cannot connect to the " + role);
  }

  private void awaitLogged(String text) {
    pipeline.eventually(() -> assertThat(log.all()).anyMatch(line -> line.contains(text)));
  }

  /** From the source, since no session may be in the database that is renamed. */
  private void rename(String from, String to) {
    pipeline.source.execute(
        "ALTER DATABASE " + from + " ALLOW_CONNECTIONS false",
        endSessions(from),
        "ALTER DATABASE " + from + " RENAME TO " + to,
        "ALTER DATABASE " + to + " ALLOW_CONNECTIONS true");
  }

  private static String endSessions(String database) {
    return "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '%s'"
        .formatted(database);
  }

  private static String name(Db db) {
    return db.value("SELECT current_database()");
  }
}
