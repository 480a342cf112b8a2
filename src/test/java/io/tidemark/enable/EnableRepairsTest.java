package io.tidemark.enable;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.Sales;
import io.tidemark.testing.TestPipeline;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What other messages send the user to {@code enable} for. */
class EnableRepairsTest {
  @RegisterExtension final TestPipeline pipeline = TestPipeline.create();

  @Test
  void aTableSwappedInByRenamingGetsAFreeInstanceName() {
    Sales.createTable(pipeline.source);
    pipeline.source.execute(Sales.insert(1, 1, 1, 1, "100"));
    enableTwice();
    pipeline.init().start().awaitPublished().stop();
    pipeline.source.execute(
        "CREATE TABLE staging.Fresh (LIKE %s INCLUDING ALL)".formatted(Sales.TABLE),
        "INSERT INTO staging.Fresh SELECT * FROM " + Sales.TABLE,
        "ALTER TABLE %s RENAME TO Retired".formatted(Sales.TABLE),
        "ALTER TABLE staging.Fresh RENAME TO SalesDetailSource",
        Sales.insert(2, 1, 1, 1, "40"));

    enableTwice();
    pipeline.cli("resync").exitsWith(0);
    pipeline.start();

    assertThat(instances())
        .containsExactly("staging_salesdetailsource", "staging_salesdetailsource_2");
    Sales.assertTotalsMatch(pipeline);
  }

  @Test
  void longNamesThatBeginAlikeGetInstancesOfTheirOwn() {
    String schema = "s".repeat(60);
    List<String> tables = List.of(schema + "." + "t".repeat(60), schema + "." + "ü".repeat(30));
    pipeline.source.execute("CREATE SCHEMA " + schema);
    tables.forEach(
        table -> pipeline.source.execute("CREATE TABLE " + table + " (ID int PRIMARY KEY)"));
    pipeline.define("archive: {tables: " + tables + "}");

    enableTwice();

    assertThat(instances()).containsExactly("s".repeat(36) + "_2", "s".repeat(36) + "_3");
  }

  @Test
  void anotherToolsNarrowInstanceGetsASecondBesideIt() {
    Sales.createTable(pipeline.source);
    captureOnly("other", "ID, Quantity");
    pipeline.cli("check").exitsWith(1);

    enableTwice();

    assertThat(instances()).containsExactly("other", "staging_salesdetailsource");
    pipeline.source.execute(Sales.insert(1, 1, 1, 1, "100"));
    Sales.assertTotalsMatch(pipeline.init().start());
  }

  @Test
  void anInstanceWithTheColumnsInUseIsEnoughUnlessTheTableIsArchived() {
    Sales.createTable(pipeline.source);
    captureOnly("other", "ID, SalesPersonID, ProductID, SaleDate, Quantity, Revenue");

    enableTwice();
    assertThat(instances()).containsExactly("other");

    pipeline.define(Sales.FACT + "archive: {tables: [" + Sales.TABLE + "]}");
    enableTwice();
    assertThat(instances()).hasSize(2);

    pipeline.source.execute("ALTER TABLE %s ADD Channel int".formatted(Sales.TABLE));
    assertThat(pipeline.cli("enable", "--apply").exitsWith(0).out()).contains("has two capture");
  }

  @Test
  void twoNarrowInstancesLeaveNoRoomAndItSaysSo() {
    Sales.createTable(pipeline.source);
    captureOnly("one", "ID, Quantity");
    captureOnly("two", "ID, Revenue");

    assertThat(pipeline.cli("enable", "--apply").exitsWith(1).err())
        .contains("has two capture instances", "Quantity, Revenue", "sp_cdc_disable_table")
        .doesNotContain("--admin-user");

    pipeline.source.execute("CALL sys.sp_cdc_disable_table('staging', 'SalesDetailSource', 'two')");
    enableTwice();
    pipeline.cli("check").exitsWith(0);
  }

  @Test
  void aKeyWithAComputedColumnGivesWayToAUniqueIndexWithout() {
    pipeline.source.execute(
        """
        CREATE SCHEMA shop;
        CREATE TABLE shop.Sale (
          ID int NOT NULL, Bucket int GENERATED ALWAYS AS (ID % 4) STORED, Amt int, PRIMARY KEY (ID, Bucket))\
        """);
    pipeline.define("facts: [{table: fact.Sale, from: shop.Sale, measures: [Amt]}]");
    enableTwice();

    pipeline.source.execute(
        "CREATE UNIQUE INDEX a_nullable ON shop.Sale (ID, Amt)",
        "CREATE UNIQUE INDEX by_id ON shop.Sale (ID) INCLUDE (Amt)");
    enableTwice();

    assertThat(pipeline.source.rows("SELECT index_name FROM cdc.change_tables ORDER BY object_id"))
        .containsExactly("sale_pkey", "by_id");
  }

  @Test
  void aSandboxThatAnEarlierReleaseHasStartedIsNamedAsTheCause() {
    Sales.createTable(pipeline.source);
    pipeline.source.execute("DROP PROCEDURE sys.grant_changes");

    assertThat(pipeline.cli("enable", "--apply").exitsWith(1).err())
        .contains("start it with this release")
        .doesNotContain("--admin-user");
  }

  @Test
  void runningItAgainStartsAStoppedCapture() {
    Sales.createTable(pipeline.source);
    enableTwice();
    pipeline.source.execute("CALL sys.sp_cdc_stop_job()", Sales.insert(1, 1, 1, 1, "100"));

    enableTwice();

    pipeline.awaitCaptured();
    assertThat(pipeline.source.count("cdc." + Sales.INSTANCE + "_CT")).isOne();
  }

  @Test
  void theMarkerServesADatabaseWithDelayedDurability() {
    Sales.createTable(pipeline.source);
    pipeline.source.execute(
        "CALL sys.sp_set_delayed_durability(2)", Sales.insert(1, 1, 1, 1, "100"));
    enableTwice();

    pipeline.cli("enable", "--apply", "--marker").exitsWith(0);

    pipeline.cli("check").exitsWith(0);
    Sales.assertTotalsMatch(pipeline.init().start());
    assertThat(pipeline.source.count("cdc.tidemark_Marker_CT")).isPositive();
  }

  @Test
  void theMarkerIsTheDefaultSoThatNoServerWideRightIs() {
    String creation = "CREATE TABLE [tidemark].[Marker]";

    assertThat(script("--platform=azure-sql", "--authors")).contains(creation);
    assertThat(script("--platform=azure-sql", "--no-marker")).doesNotContain(creation);
    assertThat(script("--platform=rds", "--login=app"))
        .contains(creation)
        .doesNotContain("VIEW SERVER");
    assertThat(script("--platform=rds", "--no-marker")).doesNotContain(creation);
  }

  @Test
  void theScriptSaysWhatCdcCostsAndAnOptionAllowsSwitching() {
    Sales.createTable(pipeline.source);

    assertThat(script("--platform=sql-server", "--no-marker"))
        .contains("TRUNCATE", "db_ddladmin", "columnstore", "Switching a partition fails");
    assertThat(script("--platform=sql-server", "--allow-partition-switch"))
        .contains("@allow_partition_switch = 1");
    pipeline.cli("enable", "--apply", "--allow-partition-switch").exitsWith(0);
    assertThat(pipeline.source.value("SELECT partition_switch FROM cdc.change_tables"))
        .isEqualTo("1");
  }

  private String script(String platform, String option) {
    return pipeline.cli("enable", platform, option).exitsWith(0).out();
  }

  private void enableTwice() {
    pipeline.cli("enable", "--apply").exitsWith(0);
    pipeline.cli("enable", "--apply").exitsWith(0);
  }

  private void captureOnly(String instance, String columns) {
    pipeline.source.execute(
        "CALL sys.sp_cdc_enable_db()",
        "CALL sys.sp_cdc_enable_table('staging', 'SalesDetailSource', NULL, '%s', '%s')"
            .formatted(instance, columns));
  }

  private List<String> instances() {
    return pipeline.source.rows(
        "SELECT capture_instance FROM cdc.change_tables ORDER BY object_id");
  }
}
