package io.tidemark.acceptance;

import io.tidemark.testing.Cli;
import io.tidemark.testing.Db;
import io.tidemark.testing.Stops;
import io.tidemark.testing.TestPipeline;
import java.util.List;
import java.util.stream.Stream;

/**
 * Two tables of one shape in a sandbox, and one fact of them, {@code fact.F}, on the chosen
 * warehouse.
 */
record Till(Site site) {
  private static final String COLUMNS =
      "(ID int PRIMARY KEY, Day date NOT NULL, Product int NOT NULL, Qty int NOT NULL, Amount"
          + " decimal(19,4) NOT NULL)";

  /** With the marker table, which spares each close a wait. */
  static void createTables(Db source) {
    source.execute(
        """
        CREATE SCHEMA shop; CREATE SCHEMA tidemark;
        CREATE TABLE shop.Sales %1$s; CREATE TABLE shop.Refunds %1$s;
        CREATE TABLE shop.Products (ID int PRIMARY KEY, Category varchar(10) NOT NULL);
        INSERT INTO shop.Products VALUES (1, 'Bikes'), (2, 'Bikes'), (3, 'Parts');
        CREATE TABLE tidemark.Marker (Token bigint PRIMARY KEY)\
        """
            .formatted(COLUMNS),
        """
        CALL sys.sp_cdc_enable_db(); CALL sys.sp_cdc_enable_table('tidemark', 'Marker', NULL);
        CALL sys.sp_cdc_enable_table('shop', 'Sales', NULL); CALL sys.sp_cdc_enable_table('shop', 'Refunds', NULL);
        CALL sys.sp_cdc_enable_table('shop', 'Products', NULL)\
        """);
  }

  /** Takes rows of {@code shop.Sales}, and the fact's keys other than {@code table}. */
  Till open(String sales, String fact) {
    createTables(site.source);
    site.source.execute("INSERT INTO shop.Sales VALUES " + sales);
    define(fact).tune("poll-interval", "20ms").init().start().awaitLoaded();
    return this;
  }

  static String query(String text) {
    return "query: \"" + text + "\"";
  }

  TestPipeline define(String fact) {
    return site.pipeline.define("facts:\n  - {table: fact.F, " + fact + "}\n");
  }

  /** Stops the job, and leaves it so. */
  Cli init(String fact, String... options) {
    site.pipeline.stop();
    return define(fact)
        .cli(Stream.concat(Stream.of("init"), Stream.of(options)).toArray(String[]::new));
  }

  /** Returns once the rebuild is published. */
  void edit(String fact, String... options) {
    init(fact, options).exitsWith(0);
    site.pipeline.start().awaitLoaded();
  }

  /** Returns the audit id as of which the fact has these transactions. */
  String write(String... transactions) {
    site.source.execute(transactions);
    site.pipeline.awaitPublished();
    return auditId();
  }

  String auditId() {
    return site.warehouse.value("SELECT MAX(AuditID) FROM tidemark.Publish");
  }

  /** Takes a command and its options, with spaces between them. */
  Cli run(String command) {
    return site.pipeline.cli((command + " --fact F").split(" "));
  }

  List<String> now(String columns) {
    return shown(columns, "Current");
  }

  List<String> asOf(String auditId, String columns) {
    return shown(columns, "AsOfAudit(" + auditId + ")");
  }

  List<String> shown(String columns, String view) {
    return Mart.sorted(site.warehouse, "SELECT %s FROM fact.F_%s".formatted(columns, view));
  }

  List<String> onSource(String query) {
    return Mart.sorted(site.source, query);
  }

  /** As a partition switch does, or a change that cleanup has removed. */
  void unseen(String change) {
    site.pipeline.awaitPublished().stop();
    site.source.execute(change);
    site.pipeline.awaitCaptured();
    site.source.execute("DELETE FROM cdc.shop_Sales_CT");
    site.pipeline.start().awaitPublished();
  }

  void resync() {
    site.pipeline.stop();
    Stops.resyncAndStart(site.pipeline);
  }
}
