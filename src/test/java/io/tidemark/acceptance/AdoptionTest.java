package io.tidemark.acceptance;

import static io.tidemark.acceptance.Server.Kind.BABELFISH;
import static io.tidemark.acceptance.Server.Kind.SANDBOX;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.Sales;
import io.tidemark.testing.TestPipeline;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Tables with the older, narrower types that a stored-procedure load gives them. */
@Tag("server")
class AdoptionTest {
  @RegisterExtension final Site site = new Site();

  private TestPipeline pipeline;

  @BeforeEach
  void loadAsAProcedureWouldAndAdopt() {
    pipeline = site.pipeline;
    site.captureSales();
    site.write(Sales.insert(1, 1, 1001, 2, "199.98"));
    pipeline.awaitCaptured();
    String mark = site.source.value("SELECT __$start_lsn FROM cdc." + Sales.INSTANCE + "_CT");
    site.writeWarehouse(
        "CREATE SCHEMA dim",
        "CREATE SCHEMA fact",
        "CREATE SCHEMA util",
        "CREATE TABLE dim.Audit (AuditID int IDENTITY NOT NULL, CreateDate datetime, NumRecords"
            + " int, PRIMARY KEY (AuditID))",
        "CREATE TABLE util.HWM (captureInstance varchar(128), maxLSN varchar(42), numRecords int)",
        "CREATE TABLE fact.SalesDetail (SalesPersonID int, ProductID int, SaleDate date,"
            + " Quantity int, Revenue money, AuditID int REFERENCES dim.Audit (AuditID))",
        "INSERT INTO dim.Audit (CreateDate, NumRecords) VALUES ('2024-03-01T12:00:00', 1)",
        "INSERT INTO fact.SalesDetail VALUES (1, 1001, '2024-03-01', 2, 199.98, 1)",
        "INSERT INTO util.HWM VALUES ('%s', '%s', 1)".formatted(Sales.INSTANCE, mark));
    site.write("UPDATE " + Sales.TABLE + " SET Revenue = 179.98");

    pipeline.cli("adopt").exitsWith(0);
  }

  @Test
  void theJobGoesOnFromAProceduresMarkInItsTables() {
    Sales.assertTotalsMatch(pipeline.start());

    assertThat(site.warehouseRows("SELECT Revenue FROM fact.SalesDetail ORDER BY AuditID"))
        .containsExactly("199.98", "-20");
    site.assertNoDrift();

    pipeline.stop();
    pipeline.cli("init", "--widen").exitsWith(0);
    site.write(Sales.insert(2, 1, 1001, Integer.MAX_VALUE, "1"));
    site.write(Sales.insert(3, 1, 1001, Integer.MAX_VALUE, "1"));
    pipeline.start().awaitPublished();
    assertThat(site.warehouseRows("SELECT Quantity FROM fact.SalesDetail_Current"))
        .containsExactly("4294967296");
  }

  @Test
  void aTableOfTotalsStartsFromTheProceduresRows() {
    pipeline.define(Sales.FACT + "    current: table\n").init();
    assertThat(pipeline.cli("init", "--print").exitsWith(0).out()).contains("needs no change");

    pipeline.start().awaitPublished();

    assertThat(site.warehouseRows("SELECT Quantity, Revenue FROM fact.SalesDetail_Totals"))
        .containsExactly("2|179.98");
  }

  @Test
  void anIndexThatKeepsAColumnFromWideningIsNamed() {
    site.skipIfWarehouseIs(SANDBOX, "PostgreSQL rebuilds the index");
    site.writeWarehouse("CREATE INDEX by_quantity ON fact.SalesDetail (Quantity)");

    assertThat(pipeline.cli("init", "--widen").exitsWith(1).err())
        .contains("index by_quantity", "Nothing was changed");
  }

  @Test
  void aSchemaBoundViewThatKeepsAColumnFromWideningIsNamed() {
    site.skipIfWarehouseIs(SANDBOX, "PostgreSQL has no SCHEMABINDING");
    site.skipIfWarehouseIs(BABELFISH, "Babelfish has no sys.sql_expression_dependencies");
    site.writeWarehouse(
        "CREATE VIEW fact.Sold WITH SCHEMABINDING AS SELECT Quantity FROM fact.SalesDetail");

    assertThat(pipeline.cli("init", "--widen").exitsWith(1).err())
        .contains("fact.Sold", "Nothing was changed");
  }
}
