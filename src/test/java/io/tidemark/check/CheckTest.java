package io.tidemark.check;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.model.ErrorCode;
import io.tidemark.model.TidemarkException;
import io.tidemark.testing.Db;
import io.tidemark.testing.Orders;
import io.tidemark.testing.Sales;
import io.tidemark.testing.TestPipeline;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@code tidemark check} on the sandbox. Where it prints a fix, the tests apply that text. */
class CheckTest {
  @RegisterExtension final TestPipeline pipeline = TestPipeline.create();

  @Test
  void leadsFromABareSourceToARunningPipelineAndNoticesPurgedChanges() {
    Sales.createTable(pipeline.source);
    assertThat(check(1)).contains("CDC is off", "does not have CDC on", "`tidemark enable`");

    pipeline.cli("enable", "--apply", "--retention", "2h").exitsWith(0);
    pipeline.awaitCaptured();
    assertThat(check(0)).contains("Capture is running", "2 h 0 min only", "Run `tidemark init`");
    assertThat(pipeline.warehouse.count("pg_namespace WHERE nspname = 'tidemark'")).isZero();

    pipeline.cli("enable", "--apply", "--retention", "3d").exitsWith(0);
    pipeline.init().start().awaitPublished();
    assertThat(check(0))
        .contains("every change after", "Problems: 0. Warnings: 0. Not checked: 0.");

    pipeline.stop();
    pipeline.source.execute(Sales.insert(1, 1, 1, 1, "5"));
    String lost = pipeline.awaitCaptured();
    pipeline.eventually(
        () -> {
          pipeline.source.execute(
              "CALL sys.sp_cdc_cleanup_change_table('%s', sys.fn_cdc_get_max_lsn(), 5000)"
                  .formatted(Sales.INSTANCE));
          assertThat(pipeline.source.value("SELECT start_lsn FROM cdc.change_tables"))
              .isGreaterThan(lost);
        });
    assertThat(check(1)).contains("cleanup purged", "tidemark resync");
  }

  @Test
  void listsEveryBadColumnAtOnceAndTakesAComputedOne() {
    pipeline.source.execute(
        """
        CREATE SCHEMA s;
        CREATE TABLE s.Lines (Qty int, Price int, Total int GENERATED ALWAYS AS (Qty * Price) STORED,
                              Paid boolean, Doc xml, Product text)\
        """);
    String facts = "facts:\n  - {table: fact.A, from: s.Lines, dimensions: [%s], measures: [%s]}\n";
    pipeline.define(facts.formatted("Product, Doc, Prise", "Total, Paid"));

    assertThat(check(1))
        .contains(
            "CDC is off",
            "old value of doc",
            "Did you mean price?",
            "CAST([paid] AS decimal(19,4))")
        .doesNotContainIgnoringCase("total");

    pipeline.define(facts.formatted("Product", "Total") + "archive: {tables: [s.Lines]}");
    pipeline.cli("enable", "--apply").exitsWith(0);
    assertThat(check(0))
        .contains(
            "fact.A can be built",
            "knows no key of s.lines",
            "old values of doc",
            "old value of product");
  }

  @Test
  void refusesJoinsThatItCannotKeepExact() {
    Orders.createTables(pipeline.source);
    pipeline.source.execute(
        """
        ALTER TABLE sales.Orders ADD Rate int, ADD Score xml, ADD Twice int GENERATED ALWAYS AS (OrderID * 2) STORED;
        CREATE TABLE sales.Products (ProductID int PRIMARY KEY, Kind int)\
        """);
    Orders.enableCdc(pipeline.source);
    String fact =
        "  - {table: fact.%s, from: sales.Lines, measures: [%s], join: [{from: sales.%s, key:"
            + " %s}]}\n";
    pipeline.define(
        "facts:\n"
            + fact.formatted("Mixed", "{Local: Revenue * Rate}", "Orders", "OrderID")
            + fact.formatted("Computed", "Revenue", "Orders", "{OrderID: Twice}")
            + fact.formatted("Inexact", "Revenue", "Orders", "{OrderID: Score}")
            + fact.formatted("Unlike", "Revenue", "Orders", "{OrderID: OrderDate}")
            + fact.formatted("Uncaptured", "Revenue", "Products", "ProductID")
            + fact.formatted("Sound", "Revenue", "Orders", "OrderID"));

    assertThat(check(1))
        .contains(
            "line 7: `Local`: There is no column Rate in sales.Lines. Rate is a column of"
                + " sales.Orders",
            "several tables in a `query`",
            "fact.Computed can be built",
            "sales.Products does not have CDC on",
            "fact.Sound can be built",
            "Problems: 4.")
        .containsPattern("fact.Inexact: .*line 9: .*xml")
        .containsPattern("fact.Unlike: .*line 10: .*cannot compare int with datetime2");
  }

  @Test
  void printsTheGrantsThatALoginLacksAndWhatItCouldNotCheck() {
    Sales.createTable(pipeline.source);
    Sales.enableCdc(pipeline.source);
    pipeline.init();
    pipeline.source.execute(
        "CREATE ROLE check_clerk LOGIN",
        "REVOKE EXECUTE ON FUNCTION sys.dm_db_log_stats FROM PUBLIC");
    pipeline.warehouse.execute(
        """
        GRANT USAGE ON SCHEMA tidemark, fact, dim, util TO check_clerk;
        GRANT SELECT ON ALL TABLES IN SCHEMA tidemark, fact, dim, util TO check_clerk\
        """);
    pipeline.connectThrough(asClerk(pipeline.source), asClerk(pipeline.warehouse));

    String first = check(1);
    assertThat(first).contains("may not read CDC's records", "not checked  Capture,");
    applyGrants(first, "CDC's records", pipeline.source);
    applyGrants(first, "lacks rights in the warehouse", pipeline.warehouse);
    String second = check(1);
    assertThat(second).contains("not checked  The columns of", "where the log ends", "--marker");
    applyGrants(second, "may not read staging", pipeline.source);
    applyGrants(second, "may not read the changes", pipeline.source);
    pipeline.source.execute(
        "GRANT EXECUTE ON FUNCTION sys.dm_db_log_stats TO check_clerk",
        Sales.insert(1, 1, 1, 1, "5"));
    assertThat(check(0)).contains("not checked  How long changes are kept");

    pipeline.start().awaitPublished();
    pipeline.source.execute(Sales.insert(2, 1, 1, 1, "7"));
    Sales.assertTotalsMatch(pipeline);
  }

  @Test
  void theJobRefusesToStartOnWhatCheckCallsProblems() {
    Sales.createTable(pipeline.source);
    Sales.enableCdc(pipeline.source);
    pipeline.init();
    // The sandbox has none of these features, so its catalog is made to report them.
    pipeline.source.execute(
        """
        ALTER VIEW sys.databases RENAME TO plain_databases;
        CREATE VIEW sys.databases AS SELECT name, is_cdc_enabled, delayed_durability, 0 AS snapshot_isolation_state FROM sys.plain_databases;
        ALTER VIEW sys.columns RENAME TO plain_columns;
        ALTER VIEW sys.plain_columns RENAME is_masked TO never_masked;
        CREATE VIEW sys.columns AS SELECT *, (name IN ('revenue', 'note'))::int AS is_masked FROM sys.plain_columns;
        CREATE OR REPLACE VIEW sys.partitions AS
          SELECT object_id, 1 AS index_id, n AS partition_number, 0::bigint AS rows FROM sys.tables, generate_series(1, 2) n\
        """);
    pipeline.warehouse.execute(
        "ALTER TABLE fact.SalesDetail ADD Region int NOT NULL, ADD Site int NOT NULL DEFAULT 1",
        "ALTER TABLE util.HWM DROP numRecords",
        "ALTER TABLE dim.Audit ALTER AuditID DROP IDENTITY");
    String[] problems = {
      "ALLOW_SNAPSHOT_ISOLATION ON",
      "masks for the values of revenue in",
      "no value for region",
      "util.HWM has no column numRecords",
      "no identity column"
    };

    assertThat(check(1)).contains(problems).contains("allows partition switching", "Problems: 5.");
    TidemarkException failure = pipeline.start().awaitFailure();
    assertThat(failure.code()).isEqualTo(ErrorCode.CHECK_FAILED);
    assertThat(failure.detail()).contains(problems);
    assertThat(pipeline.mark()).isEqualTo("NULL");
  }

  @Test
  void stoppedCaptureIsAProblem() {
    Sales.createTable(pipeline.source);
    Sales.enableCdc(pipeline.source);
    pipeline.awaitCaptured();
    pipeline.source.execute(
        "CALL sys.sp_cdc_stop_job()",
        // In place of waiting for an hour.
        """
        UPDATE cdc.lsn_time_mapping SET tran_end_time = tran_end_time - interval '1 hour';
        UPDATE cdc_capture.scans SET ended = ended - interval '1 hour'\
        """);

    assertThat(check(1)).contains("no progress for 1 h", "CALL sys.sp_cdc_start_job();");
  }

  @Test
  void oneDatabaseIsCheckedWhileTheOtherCannotBeReached() {
    Sales.createTable(pipeline.source);
    pipeline.connectThrough(
        pipeline.source.url(), pipeline.warehouse.url().replace("/warehouse", "/absent"));
    assertThat(check(3)).contains("Cannot connect to the warehouse", "CDC is off");

    pipeline.connectThrough(pipeline.warehouse.url(), pipeline.warehouse.url());
    assertThat(check(1)).contains("a PostgreSQL database without CDC");
  }

  private String check(int exitCode) {
    return pipeline.cli("check").exitsWith(exitCode).out();
  }

  private static String asClerk(Db database) {
    return database.url().replace("user=postgres", "user=check_clerk");
  }

  /** Runs the grants of the one finding that has these words. */
  private static void applyGrants(String output, String words, Db database) {
    database.execute(
        output
            .substring(output.indexOf(words))
            .lines()
            .skip(1)
            .takeWhile(line -> line.startsWith(" "))
            .filter(line -> line.contains("GRANT "))
            .toArray(String[]::new));
  }
}
