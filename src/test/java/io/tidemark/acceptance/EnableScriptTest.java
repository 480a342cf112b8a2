package io.tidemark.acceptance;

import static io.tidemark.acceptance.Server.Kind.BABELFISH;
import static io.tidemark.acceptance.Server.Kind.SANDBOX;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tidemark.testing.Cli;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The choices that the T-SQL of {@code enable} makes on the server. */
@Tag("server")
class EnableScriptTest {
  @RegisterExtension final Site site = new Site();

  @BeforeEach
  void requireRealProcedures() {
    site.skipIfSourceIs(BABELFISH, "Babelfish has no Agent or CDC procedures");
    site.skipIfSourceIs(SANDBOX, "The sandbox has a script of its own");
    sum("Sale", "Amt");
  }

  @Test
  void anUnusedLargeColumnIsLeftOutAndStillTakesLargeWrites() {
    createWithLargeColumn();

    enable().exitsWith(0);
    enable().exitsWith(0);

    site.write("INSERT INTO dbo.Sale VALUES (1, 1, REPLICATE(CAST('x' AS varchar(max)), 70000))");
    assertThat(ofSale("k.column_name", "JOIN cdc.captured_columns k ON k.object_id = t.object_id"))
        .containsExactlyInAnyOrder("ID", "Amt");
  }

  @Test
  void aLargeColumnInUseStopsTheScript() {
    createWithLargeColumn();
    sum("Sale", "{Letters: LEN(note)}");

    assertThat(enable().exitsWith(1).err()).contains("Sale.Note", "7139", "max text repl size");
    assertThat(ofSale("t.capture_instance", "")).isEmpty();
  }

  @Test
  void aTableSwappedInByRenamingGetsAnInstanceAndATriggerOfItsOwn() {
    site.write("CREATE TABLE dbo.Sale (ID int PRIMARY KEY, Amt int)");
    enable("--authors").exitsWith(0);
    site.write(
        "EXEC sp_rename 'dbo.Sale', 'Retired'",
        "CREATE TABLE dbo.Sale (ID int PRIMARY KEY, Amt int)");

    enable("--authors").exitsWith(0);
    enable("--authors").exitsWith(0);

    assertThat(ofSale("t.capture_instance", "")).containsExactly("dbo_Sale_2");
    assertThat(site.source.count("sys.triggers WHERE parent_id = OBJECT_ID('dbo.Sale')")).isOne();
  }

  @Test
  void aLongNameIsCutToFit() {
    String table = "t".repeat(128);
    site.write("CREATE TABLE dbo." + table + " (ID int PRIMARY KEY, Amt int)");
    sum(table, "Amt");

    enable("--authors").exitsWith(0);

    assertThat(site.source.rows("SELECT capture_instance FROM cdc.change_tables"))
        .contains("dbo_" + "t".repeat(96));
  }

  @Test
  void aNarrowInstanceGetsASecondWhoseKeyIsNotComputed() {
    site.write(
        "CREATE TABLE dbo.Sale (ID int NOT NULL, Bucket AS ID % 4 PERSISTED NOT NULL, Amt int,"
            + " PRIMARY KEY (ID, Bucket))",
        "CREATE UNIQUE INDEX ById ON dbo.Sale (ID) INCLUDE (Amt)",
        "EXEC sys.sp_cdc_enable_table @source_schema = 'dbo', @source_name = 'Sale',"
            + " @role_name = NULL, @captured_column_list = 'ID, Bucket'");

    enable().exitsWith(0);
    enable().exitsWith(0);

    assertThat(ofSale("t.capture_instance, t.index_name", ""))
        .hasSize(2)
        .contains("dbo_Sale_2|ById");
  }

  @Test
  void aCaptureJobIsLeftRunningWhetherItRanOrNot() {
    site.write("CREATE TABLE dbo.Sale (ID int PRIMARY KEY, Amt int)");
    enable("--polling-interval=2s").exitsWith(0);
    site.pipeline.awaitCaptured();
    site.write("EXEC sys.sp_cdc_stop_job");

    enable("--polling-interval=2s").exitsWith(0);

    site.write("INSERT INTO dbo.Sale VALUES (1, 1)");
    site.pipeline.eventually(() -> assertThat(site.source.count("cdc.dbo_Sale_CT")).isOne());
  }

  @Test
  void theRoleReadsItsOwnChangeTablesAloneAndLosesAnEarlierGrantOfTheSchema() {
    site.capture("hr", "Salary", "ID int PRIMARY KEY, Amt int");
    site.write(
        "CREATE TABLE dbo.Sale (ID int PRIMARY KEY, Amt int)",
        "CREATE ROLE tidemark_reader; GRANT SELECT ON SCHEMA::cdc TO tidemark_reader",
        "CREATE USER member WITHOUT LOGIN; ALTER ROLE tidemark_reader ADD MEMBER member");

    enable("--role=tidemark_reader").exitsWith(0);

    site.write(
        "EXECUTE AS USER = 'member'; SELECT * FROM cdc.dbo_Sale_CT; SELECT * FROM cdc.ddl_history;"
            + " SELECT * FROM sys.system_internals_partition_columns; REVERT");
    assertThatThrownBy(
            () -> site.write("EXECUTE AS USER = 'member'; SELECT * FROM cdc.hr_Salary_CT"))
        .hasMessageContaining("permission was denied");
  }

  private void createWithLargeColumn() {
    assumeTrue(
        site.source.count(
                "sys.configurations WHERE name = 'max text repl size (B)' AND value_in_use = 65536")
            == 1,
        "The server's limit is not the default");
    site.write("CREATE TABLE dbo.Sale (ID int PRIMARY KEY, Amt int, Note varchar(max))");
  }

  private void sum(String table, String measure) {
    site.pipeline.define(
        "facts: [{table: fact.Sale, from: dbo.%s, measures: [%s]}]".formatted(table, measure));
  }

  private Cli enable() {
    return enable("--no-marker");
  }

  private Cli enable(String option) {
    return site.pipeline.cli("enable", "--apply", option);
  }

  private List<String> ofSale(String columns, String join) {
    return site.source.rows(
        "SELECT %s FROM cdc.change_tables t %s WHERE t.source_object_id = OBJECT_ID('dbo.Sale')"
            .formatted(columns, join));
  }
}
