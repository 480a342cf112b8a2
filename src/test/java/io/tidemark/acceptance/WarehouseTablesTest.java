package io.tidemark.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidemark.ir.FactDefinition;
import io.tidemark.jdbc.Database;
import io.tidemark.testing.Sales;
import io.tidemark.testing.TestPipeline;
import io.tidemark.warehouse.control.PipelineState;
import io.tidemark.warehouse.fact.FactTable;
import io.tidemark.warehouse.fact.Visibility;
import io.tidemark.warehouse.state.WorkTables;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What others may do in a SQL Server warehouse, and what publishing does to them. */
@Tag("server")
class WarehouseTablesTest {
  @RegisterExtension final Site site = new Site();
  private TestPipeline pipeline;

  @BeforeEach
  void captureOneSale() {
    site.skipIfWarehouseIs(
        Server.Kind.SANDBOX, "The tests of the warehouse package cover PostgreSQL");
    site.captureSales();
    site.write(Sales.insert(1, 1, 1001, 1, "100"));
    pipeline = site.pipeline;
    pipeline.awaitCaptured();
  }

  @Test
  void auditIdsMayComeFromASequence() {
    site.warehouse.execute(
        "CREATE SCHEMA dim",
        "CREATE SEQUENCE dim.Ids AS bigint START WITH 700",
        "CREATE TABLE dim.Audit (AuditID bigint PRIMARY KEY DEFAULT NEXT VALUE FOR dim.Ids,"
            + " CreateDate datetime2 NOT NULL, NumRecords bigint NOT NULL)");

    Sales.assertTotalsMatch(pipeline.init().start());
    assertThat(site.warehouse.value("SELECT AuditID FROM fact.SalesDetail")).isEqualTo("700");
  }

  @Test
  void auditIdsKeepRisingInAnotherTableAndAfterAReseed() {
    pipeline.init();
    site.warehouse.execute(
        "SET IDENTITY_INSERT dim.Audit ON; INSERT INTO dim.Audit (AuditID, CreateDate, NumRecords)"
            + " VALUES (5000, CURRENT_TIMESTAMP, 0)",
        "SET IDENTITY_INSERT dim.Audit OFF");
    pipeline.start().awaitPublished().stop();

    pipeline.define("  audit-table: etl.Loads\n  hwm-table: etl.Marks\n" + Sales.FACT).init();
    assertSaleGetsTheHighestId(2);

    site.warehouse.execute("TRUNCATE TABLE etl.Loads");
    assertThat(pipeline.cli("check").exitsWith(1).out())
        .contains("The next AuditID", "`tidemark init`");
    pipeline.init();
    assertSaleGetsTheHighestId(3);
  }

  private void assertSaleGetsTheHighestId(int sale) {
    site.write(Sales.insert(sale, 1, sale, 1, "5"));
    pipeline.start().awaitPublished().stop();
    assertThat(
            site.warehouse.value(
                "SELECT ProductID FROM fact.SalesDetail WHERE AuditID = (SELECT MAX(AuditID) FROM"
                    + " fact.SalesDetail)"))
        .isEqualTo(Integer.toString(sale));
  }

  @Test
  void anOpenCreateTableHoldsUpNoCommand() throws SQLException {
    pipeline.init().tune("lock-timeout", "1s");
    try (Connection other = site.warehouse.connect();
        Statement statement = other.createStatement()) {
      other.setAutoCommit(false);
      statement.execute("CREATE TABLE dbo.Unfinished (n int)");

      Sales.assertTotalsMatch(pipeline.init().start());
      pipeline.cli("check").exitsWith(0);
      pipeline.cli("verify").exitsWith(0);
    }
  }

  @Test
  void aLargeLoadIsUnstagedInFull() {
    String digits = "(VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9))";
    site.write(
        ("INSERT INTO %s (ID, ProductID, Revenue) SELECT 10 + n, n, 1 FROM (SELECT a.d + 10 * b.d +"
                + " 100 * c.d + 1000 * e.d AS n FROM %2$s a(d), %2$s b(d), %2$s c(d), %2$s e(d)) x")
            .formatted(Sales.TABLE, digits));
    pipeline.awaitCaptured();

    Sales.assertTotalsMatch(pipeline.init().start());
    pipeline.eventually(() -> assertThat(site.warehouse.count("tidemark.Stage_1")).isZero());
  }

  @Test
  void publishesShareTheirPlans() {
    site.skipIfWarehouseIs(Server.Kind.BABELFISH, "It has no plan cache to ask");
    pipeline.init().start().awaitPublished();
    for (int sale = 2; sale < 22; sale++) {
      site.write(Sales.insert(sale, 1, sale, 1, "5"));
      pipeline.awaitPublished();
    }

    assertThat(
            site.warehouse.count(
                "sys.dm_exec_cached_plans p CROSS APPLY sys.dm_exec_sql_text(p.plan_handle) t CROSS"
                    + " APPLY sys.dm_exec_plan_attributes(p.plan_handle) a WHERE a.attribute ="
                    + " 'dbid' AND a.value = DB_ID() AND t.text LIKE '%tidemark.Stage[_]%'"))
        .isBetween(1L, 19L);
  }

  @Test
  void aSecurityPolicyIsAProblemOnlyIfItHidesRowsFromThisLogin() {
    site.skipIfWarehouseIs(Server.Kind.BABELFISH, "It has no security policies");
    pipeline.init().start().awaitPublished().stop();
    site.warehouse.execute(
        "CREATE FUNCTION fact.Shown(@product int) RETURNS TABLE WITH SCHEMABINDING AS RETURN SELECT"
            + " 1 AS shown WHERE @product < 2000",
        "CREATE SECURITY POLICY fact.Few ADD FILTER PREDICATE fact.Shown(ProductID) ON"
            + " fact.SalesDetail");
    pipeline.cli("check").exitsWith(0);

    site.write(Sales.insert(2, 1, 2001, 1, "5"));
    pipeline.start().awaitPublished().stop();
    assertThat(pipeline.cli("resync").exitsWith(1).err())
        .contains("WAREHOUSE_ALTERED", "Row-level security");
  }

  @Test
  void aMaskIsAProblemUntilItsGrantIsRun() {
    site.skipIfWarehouseIs(Server.Kind.BABELFISH, "It has no masks");
    pipeline.init();
    site.warehouse.execute(
        "ALTER TABLE fact.SalesDetail ALTER COLUMN Revenue ADD MASKED WITH (FUNCTION ="
            + " 'default()')",
        "CREATE USER loader WITHOUT LOGIN",
        "GRANT SELECT TO loader");
    Database.Action askAsLoader =
        sql -> {
          FactDefinition fact = PipelineState.read(sql, "sales").facts().get(0).definition();
          sql.execute("EXECUTE AS USER = 'loader'");
          new Visibility(sql, FactTable.of(sql, fact)).requireWhole(WorkTables.NONE, true);
        };

    try (Database warehouse = site.openWarehouse()) {
      assertThatThrownBy(() -> warehouse.run(askAsLoader))
          .hasMessageContainingAll("masks for Revenue", "GRANT UNMASK TO [loader];");
      site.warehouse.execute("GRANT UNMASK TO [loader];");
      warehouse.run(askAsLoader);
    }
  }
}
