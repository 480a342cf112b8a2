package io.tidemark.enable;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidemark.sandbox.Sandbox;
import io.tidemark.sandbox.SandboxOptions;
import io.tidemark.testing.Cli;
import io.tidemark.testing.Db;
import io.tidemark.testing.Sales;
import io.tidemark.testing.TestLogin;
import io.tidemark.testing.TestPipeline;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The sandbox's form of the script, printed and applied. */
class EnableTest {
  private static final String INSTANCES =
      "SELECT capture_instance, role_name, partition_switch, index_name FROM cdc.change_tables";

  @RegisterExtension final TestPipeline pipeline = TestPipeline.create();

  @BeforeEach
  void createTable() {
    Sales.createTable(pipeline.source);
  }

  @Test
  void capturesLinesParentsAndArchivedTablesOnceHoweverOftenItRuns() {
    pipeline.source.execute(
        "CREATE TABLE staging.Product (ProductID int NOT NULL CONSTRAINT by_id UNIQUE, Kind int)",
        "CREATE TABLE staging.Log (Line int UNIQUE)");
    pipeline.define(
        Sales.FACT
            + """
                join:
                  - {from: STAGING.product, key: ProductID, dimensions: [Kind]}
            archive:
              tables: [staging.Log, staging.salesdetailsource]
            """);

    pipeline.cli("enable", "--apply", "--retention", "7d").exitsWith(0);
    pipeline.cli("enable", "--apply").exitsWith(0);

    assertThat(pipeline.source.rows(INSTANCES))
        .containsExactlyInAnyOrder(
            "staging_salesdetailsource|tidemark_reader|0|salesdetailsource_pkey",
            "staging_product|tidemark_reader|0|by_id",
            "staging_log|tidemark_reader|0|NULL");
    assertThat(pipeline.source.value("SELECT MAX(retention) FROM cdc.cdc_jobs")).isEqualTo("10080");
  }

  @Test
  void printingChangesNothingAndThePrintedScriptTakesAnyName() {
    pipeline.source.execute("CREATE TABLE staging.\"O'Neil $$ \"\"x\"\"; --\" (n int PRIMARY KEY)");
    pipeline.define(
        """
        facts:
          - table: fact.Odd
            from: staging.[O'Neil $$ "x"; --]
            dimensions: [n]
            measures: [{Lines: 1}]
        """);

    String script =
        pipeline.cli("enable", "--role", "r'$$\"\\", "--login", "Dom\\O'x $x$").exitsWith(0).out();
    assertThat(pipeline.source.value("SELECT is_cdc_enabled FROM sys.databases")).isEqualTo("0");
    pipeline.source.execute(script, script);

    assertThat(pipeline.source.value("SELECT capture_instance, role_name FROM cdc.change_tables"))
        .isEqualTo("staging_O'Neil $$ \"x\"; --|r'$$\"\\");
  }

  @Test
  void triggersNoteEachTransactionOnceWithTheLoginUserAndReason() {
    pipeline.cli("enable", "--apply", "--authors").exitsWith(0);
    pipeline.cli("enable", "--apply", "--authors").exitsWith(0);
    pipeline.source.execute(
        "CREATE ROLE enable_writer LOGIN",
        "CALL sys.grant_select('staging.SalesDetailSource', 'enable_writer')",
        "GRANT INSERT, DELETE ON staging.SalesDetailSource TO enable_writer");

    new Db(withoutUser(pipeline.source) + "?user=enable_writer")
        .execute(
            Sales.insert(1, 1, 1, 1, "5") + ";" + Sales.insert(2, 1, 1, 1, "5"),
            "SET tidemark.app_user = 'clerk 17'; SET tidemark.reason = 'Entered twice'",
            "BEGIN; SAVEPOINT s; DELETE FROM %1$s; ROLLBACK TO s; DELETE FROM %1$s WHERE ID = 2; COMMIT"
                .formatted(Sales.TABLE));
    pipeline.awaitCaptured();

    assertThat(
            pipeline.source.rows(
                """
                SELECT c.__$operation, c.ID, n.LoginName, n.AppUser, n.Reason
                FROM cdc.staging_SalesDetailSource_CT c JOIN cdc.tidemark_ChangeContext_CT n
                  ON n.__$start_lsn = c.__$start_lsn AND n.__$operation IN (2, 4)\
                """))
        .containsExactlyInAnyOrder(
            "2|1|enable_writer|NULL|NULL",
            "2|2|enable_writer|NULL|NULL",
            "1|2|enable_writer|clerk 17|Entered twice");
    assertThat(pipeline.source.count("tidemark.ChangeContext")).isOne();
  }

  @Test
  void misspeltTableStopsItBeforeAnyChange() {
    pipeline.define(Sales.FACT.replace("DetailSource", "DetailSorce"));

    assertThat(pipeline.cli("enable", "--apply").exitsWith(2).err())
        .contains("Did you mean staging.salesdetailsource?");
    assertThat(pipeline.source.value("SELECT is_cdc_enabled FROM sys.databases")).isEqualTo("0");
  }

  @Test
  void loginWithoutRightsIsToldToUseAnAdministrator() {
    pipeline.source.execute("CREATE ROLE enable_clerk LOGIN");
    pipeline.connectThrough(withoutUser(pipeline.source), pipeline.warehouse.url());

    assertThat(pipeline.cli("enable", "--apply", "--admin-user", "enable_clerk").exitsWith(1).err())
        .contains("permission denied", "--admin-user");
    pipeline.cli("enable", "--apply", "--admin-user", "postgres").exitsWith(0);
  }

  @Test
  void badOptionsAreRefused() {
    assertThat(pipeline.cli("enable", "--retention", "90s").exitsWith(2).err()).contains("minutes");
    assertThat(pipeline.cli("enable", "--retention", "7").exitsWith(2).err()).contains("a unit");
    assertThat(pipeline.cli("enable", "--role", "a\nGO").exitsWith(2).err()).contains("control");
    assertThat(pipeline.cli("enable", "--admin-password-env", "X").exitsWith(2).err())
        .contains("--admin-user");
    Cli azure = pipeline.cli("enable", "--platform", "azure-sql", "--polling-interval", "1s");
    assertThat(azure.exitsWith(2).err()).contains("every 20 seconds");
    pipeline.cli("enable", "--apply", "--platform", "rds").exitsWith(2);
  }

  @Test
  void withTheMarkerTheLeastRightsServeEveryCommandOnAnIdleSource(@TempDir Path directory) {
    // No dummy entry comes while the test runs, so only the marker can end the load's wait.
    SandboxOptions idle =
        TestLogin.sandboxIn(directory).withFsync(false).withDummyInterval(Duration.ofHours(1));
    try (Sandbox sandbox = Sandbox.start(idle);
        TestPipeline own =
            new TestPipeline(
                new Db(sandbox.jdbcUrl(Sandbox.SOURCE)),
                new Db(sandbox.jdbcUrl(Sandbox.WAREHOUSE)),
                () -> {})) {
      Sales.createTable(own.source);
      own.source.execute(
          Sales.insertMany(1, 100, 10),
          "REVOKE EXECUTE ON FUNCTION sys.dm_db_log_stats FROM PUBLIC");
      own.cli("enable", "--apply", "--marker", "--authors", "--login", "reader").exitsWith(0);
      Db reader = new Db(withoutUser(own.source) + "?user=reader");

      own.connectThrough(reader.url(), own.warehouse.url()).init().start();

      own.eventually(
          () ->
              assertThat(own.warehouse.rows(Sales.totals(Sales.FACT_TABLE)))
                  .containsExactlyInAnyOrderElementsOf(own.source.rows(Sales.totals(Sales.TABLE))));
      own.source.execute("SET tidemark.reason = 'Late entry'", Sales.insert(101, 1, 1, 1, "5"));
      own.cli("resync", "--wait").exitsWith(0);
      own.cli("verify").exitsWith(0);
      assertThat(own.cli("changes", Sales.TABLE).exitsWith(0).out()).contains("Late entry");
      assertThat(own.cli("check").exitsWith(0).out()).contains("Not checked: 0.");
      assertThat(own.cli("status").out()).contains("is live").doesNotContain("denied");
      own.cli("cleanup").exitsWith(0);
      assertThat(own.source.rows("SELECT __$operation FROM cdc.tidemark_Marker_CT")).contains("2");
      assertThat(own.source.count("tidemark.Marker")).isZero();
      assertThatThrownBy(() -> reader.execute("DELETE FROM " + Sales.TABLE))
          .hasMessageContaining("permission denied");
    }
  }

  private static String withoutUser(Db database) {
    return database.url().substring(0, database.url().indexOf('?'));
  }
}
