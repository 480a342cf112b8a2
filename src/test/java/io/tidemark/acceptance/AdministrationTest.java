package io.tidemark.acceptance;

import static io.tidemark.acceptance.Server.Kind.BABELFISH;
import static io.tidemark.acceptance.Server.Kind.SANDBOX;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.jdbc.Database;
import io.tidemark.source.cdc.SourceDialect;
import io.tidemark.source.cdc.SourceProbe;
import io.tidemark.source.cdc.SourceSample;
import io.tidemark.testing.Sales;
import io.tidemark.testing.TestPipeline;
import java.time.Duration;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The source's rights, jobs and database snapshots. */
@Tag("server")
class AdministrationTest {
  @RegisterExtension final Site site = new Site();
  private TestPipeline pipeline;

  @BeforeEach
  void requireRealProcedures() {
    site.skipIfSourceIs(BABELFISH, "Babelfish has no Agent, CDC procedures or database snapshots");
    pipeline = site.pipeline;
  }

  @ParameterizedTest
  @ValueSource(strings = {"--marker", "--authors"})
  void theRightsThatEnableGrantsAreEnoughToLoadFollowAndVerify(String option) {
    site.skipIfSourceIs(SANDBOX, "The sandbox's roles are not SQL Server's logins");
    site.write("CREATE SCHEMA staging", "CREATE TABLE %s (%s)".formatted(Sales.TABLE, Site.SALES));
    site.write(Sales.insert(1, 1, 1001, 2, "199.98"));
    String login = TdsLogin.newName();
    String password = "Aa1-" + UUID.randomUUID();
    site.write("CREATE LOGIN %s WITH PASSWORD = '%s'".formatted(login, password));
    try {
      pipeline.cli("enable", "--apply", "--login", login, option).exitsWith(0);
      pipeline.cli("enable", "--apply", "--login", login, option).exitsWith(0);
      pipeline.connectThrough(
          site.source
              .url()
              .replaceFirst(";password=.*", ";user=" + login + ";password=" + password),
          site.warehouse.url());
      pipeline.define(Sales.FACT + "archive: {tables: [" + Sales.TABLE + "]}").init().start();

      site.write(Sales.insert(2, 1, 1001, 1, "5"));

      Sales.assertTotalsMatch(pipeline);
      site.assertNoDrift();
      pipeline.cli("status").exitsWith(0);
      pipeline.cli("check").exitsWith(0);
    } finally {
      pipeline.stop();
      Server.whenLetGo(site.source, "DROP LOGIN " + login);
    }
  }

  @Test
  void theJobsSettingsAndCapturesScansCanBeRead() {
    site.captureSales();

    try (Database source = site.openSource()) {
      pipeline.eventually(
          () -> {
            SourceSample sample = source.call(sql -> new SourceProbe().sample(sql, null));
            assertThat(sample.jobs().retentionAssumed()).isFalse();
            assertThat(sample.jobs().retention()).isEqualTo(Duration.ofDays(3));
            assertThat(sample.scans()).isNotNull();
            assertThat(sample.captureState()).isEqualTo(SourceSample.CaptureState.RUNNING);
          });
    }
  }

  @Test
  void cleanupPurgesWhatIsPublishedAndNothingElse() {
    String changes = "SELECT ID FROM cdc." + Sales.INSTANCE + "_CT";
    site.captureSales();
    pipeline.cli("enable", "--marker", "--apply").exitsWith(0);
    pipeline.init().start().awaitPublished();
    site.write(Sales.insert(1, 1, 1001, 2, "199.98"));
    // A purge spares the commits that share the mark's time.
    pipeline.awaitPublished();
    site.write(Sales.insert(2, 1, 1001, 1, "5"));
    pipeline.awaitPublished().stop();
    site.write(Sales.insert(3, 1, 1001, 1, "7"));
    pipeline.awaitCaptured();

    pipeline.cli("cleanup", "--keep=0s", "--apply").exitsWith(0);

    assertThat(site.sourceRows(changes)).contains("3").doesNotContain("1");
    Sales.assertTotalsMatch(pipeline.start());
  }

  @Test
  void aDatabaseSnapshotsLsnPartsTheCommitsThatItHoldsFromLaterOnes() {
    site.captureSales();
    pipeline.init().start().awaitPublished().stop();
    site.write(Sales.insert(1, 1, 1001, 2, "199.98"));
    String snapshot = TdsLogin.newName();
    try (Database source = site.openSource()) {
      String create =
          source.call(sql -> SourceDialect.of(sql.dialect()).createSnapshot(sql, snapshot));
      site.source.execute(create);
    }
    try {
      site.write(Sales.insert(2, 1, 1001, 1, "5"));
      pipeline.cli("resync", "--db-snapshot", snapshot).exitsWith(0);

      Sales.assertTotalsMatch(pipeline.start());
      assertThat(site.warehouseRows("SELECT NumRecords, Error FROM tidemark.Resync"))
          .containsExactly("1|NULL");
      if (site.servers.source().kind() != SANDBOX) {
        // It is read-only as a secondary is. The driver takes the last of two settings.
        pipeline.connectThrough(
            site.source.url() + ";databaseName=" + snapshot, site.warehouse.url());
        assertThat(pipeline.cli("check").out()).contains("read-only here");
      }
    } finally {
      pipeline.stop();
      // A database with a snapshot cannot be dropped.
      if (site.servers.source().kind() != SANDBOX) {
        Server.whenLetGo(site.source, "DROP DATABASE " + snapshot);
      }
    }
  }
}
