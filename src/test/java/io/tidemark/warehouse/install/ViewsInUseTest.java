package io.tidemark.warehouse.install;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.Sales;
import io.tidemark.testing.TestPipeline;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Edits under the grants, views and indexes that users have added. */
class ViewsInUseTest {
  private static final String WITH_NOTE = Sales.FACT.replace("SaleDate]", "SaleDate, Note]");

  @RegisterExtension final TestPipeline pipeline = Sales.pipeline();

  @BeforeEach
  void load() {
    pipeline.source.execute(Sales.insertMany(1, 6, 3));
    pipeline.init().start().awaitPublished().stop();
  }

  @Test
  void usersViewsOutliveANewDimensionANewMeasureAndARename() {
    pipeline.warehouse.execute(
        "CREATE VIEW fact.Mine AS SELECT * FROM fact.SalesDetail_Current",
        "CREATE VIEW fact.Earlier AS SELECT * FROM fact.SalesDetail_AsOfAudit(1)");

    pipeline.define(
        WITH_NOTE.replace("Revenue]", "Net: Revenue, Lines: 1]") + "    renamed: {Revenue: Net}");
    pipeline.init().start().awaitLoaded();

    pipeline.assertSame(Sales.totals(Sales.TABLE), "SELECT * FROM fact.Mine");
    pipeline.assertSame(Sales.totals(Sales.TABLE), "SELECT * FROM fact.Earlier");
    pipeline.assertSame(
        "SELECT MAX(Note), COUNT(*) FROM " + Sales.TABLE,
        "SELECT MAX(Note), SUM(Lines) FROM fact.SalesDetail_Current");
    assertThat(pipeline.cli("init", "--print").out()).contains("needs no change");
  }

  @Test
  void aServerThatComputesQueryIdsKeepsItsViews() {
    String url = pipeline.warehouse.url();
    String withIds = url + (url.contains("?") ? "&" : "?") + "options=-c%20compute_query_id=on";
    pipeline.withNewSessions().connectThrough(pipeline.source.url(), withIds);

    assertThat(pipeline.cli("init", "--print").out()).contains("needs no change");
  }

  @Test
  void grantsOutliveViewsThatAreMadeAnew() {
    pipeline.warehouse.execute(
        """
        GRANT SELECT ON fact.SalesDetail_Current TO pg_monitor WITH GRANT OPTION;
        GRANT SELECT (Quantity, Revenue) ON fact.SalesDetail_Current TO pg_signal_backend;
        REVOKE ALL ON FUNCTION fact.SalesDetail_AsOfAudit FROM PUBLIC;
        GRANT EXECUTE ON FUNCTION fact.SalesDetail_AsOfAudit TO pg_monitor\
        """);

    pipeline.define(WITH_NOTE.replace("Quantity, ", "")).init();

    assertThat(
            pipeline.warehouse.value(
                """
                SELECT has_table_privilege('pg_monitor', 'fact.SalesDetail_Current', 'SELECT WITH GRANT OPTION'),
                  has_column_privilege('pg_signal_backend', 'fact.SalesDetail_Current', 'revenue', 'SELECT'),
                  has_column_privilege('pg_signal_backend', 'fact.SalesDetail_Current', 'note', 'SELECT'),
                  has_function_privilege('pg_monitor', 'fact.SalesDetail_AsOfAudit(bigint)', 'EXECUTE'),
                  has_function_privilege('pg_signal_backend', 'fact.SalesDetail_AsOfAudit(bigint)', 'EXECUTE')\
                """))
        .isEqualTo("t|t|f|t|f");
  }

  @Test
  void whatMustBlockAnEditOrADropIsNamed() {
    pipeline.warehouse.execute(
        "CREATE VIEW fact.Mine AS SELECT Revenue FROM fact.SalesDetail_AsOf(now())",
        "CREATE MATERIALIZED VIEW fact.Products AS SELECT ProductID FROM fact.SalesDetail");

    pipeline.define(Sales.FACT.replace("Quantity, ", ""));
    assertThat(pipeline.cli("init").exitsWith(1).err()).contains("depend on it: view fact.mine.");
    assertThat(pipeline.cli("check").exitsWith(1).out()).contains("depend on it: view fact.mine.");
    assertThat(pipeline.cli("drop", "--fact", "SalesDetail", "--apply").exitsWith(1).err())
        .contains("view fact.mine");

    pipeline.warehouse.execute("DROP VIEW fact.Mine");
    pipeline.define(Sales.FACT.replace("ProductID,", "ProductID: CAST(ProductID AS bigint),"));
    assertThat(pipeline.cli("init").exitsWith(1).err()).contains("materialized view fact.products");
    pipeline.warehouse.execute("DROP MATERIALIZED VIEW fact.Products");
    pipeline.init();
  }

  @Test
  void aFilterOnATextUsesTheUsersIndex() {
    pipeline.source.execute(
        Sales.insertMany(10, 5000, 5000), "UPDATE " + Sales.TABLE + " SET Note = 'n' || ID");
    String query =
        "SELECT Note, COUNT(DISTINCT ProductID) AS Products FROM " + Sales.TABLE + " GROUP BY Note";
    pipeline
        .define(WITH_NOTE + "  - table: fact.Notes\n    query: " + query)
        .init()
        .start()
        .awaitLoaded();

    for (String fact : List.of("fact.SalesDetail", "fact.Notes")) {
      pipeline.warehouse.execute("CREATE INDEX ON " + fact + " (Note)", "ANALYZE " + fact);
      assertThat(
              pipeline.warehouse.rows(
                  "EXPLAIN SELECT * FROM " + fact + "_Current WHERE Note = 'n77'"))
          .as(fact)
          .anyMatch(line -> line.contains("Index Cond") && line.contains("n77"));
    }
  }
}
