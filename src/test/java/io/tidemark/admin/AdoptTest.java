package io.tidemark.admin;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.Retention;
import io.tidemark.testing.Sales;
import io.tidemark.testing.TestPipeline;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The job goes on from a stored-procedure load, and leaves its rows as they are. */
class AdoptTest {
  private static final String LAST_CHANGE =
      "SELECT __$start_lsn FROM cdc.staging_SalesDetailSource_CT ORDER BY 1 DESC LIMIT 1";
  private static final String NEW_ROWS =
      "SELECT Kind, ProductID, Revenue FROM fact.SalesDetail JOIN tidemark.Publish USING (AuditID)"
          + " ORDER BY AuditID, ProductID";

  @RegisterExtension final TestPipeline pipeline = Sales.pipeline();

  private String procedureMark;

  @BeforeEach
  void theProcedureHasLoadedOneSale() {
    pipeline.source.execute(Sales.insert(1, 1, 1001, 2, "199.98"));
    pipeline.awaitCaptured();
    procedureMark = pipeline.source.value(LAST_CHANGE);
    pipeline.warehouse.execute(
        """
        CREATE SCHEMA dim; CREATE SCHEMA fact; CREATE SCHEMA util;
        CREATE TABLE dim.Audit (
          AuditID int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, CreateDate timestamp, NumRecords int);
        CREATE TABLE fact.SalesDetail (
          SalesPersonID int, ProductID int, SaleDate date, Quantity int, Revenue decimal(19,4),
          AuditID int REFERENCES dim.Audit);
        CREATE TABLE util.HWM (captureInstance varchar(255), maxLSN varchar(42), numRecords int);
        INSERT INTO dim.Audit (CreateDate, NumRecords) VALUES (now(), 1);
        INSERT INTO fact.SalesDetail VALUES (1, 1001, '2024-03-01', 2, 199.98, 1);
        INSERT INTO util.HWM VALUES ('%s', '%s', 1)\
        """
            .formatted(Sales.INSTANCE, procedureMark));
  }

  @Test
  void aFloatMeasureIsRefusedWithAdviceThatWorks() {
    pipeline.warehouse.execute("ALTER TABLE fact.SalesDetail ALTER Revenue TYPE float8");
    pipeline.define(Sales.FACT.replace("Revenue]", "Revenue: 'CAST(Revenue AS float)']"));

    assertThat(pipeline.cli("adopt").exitsWith(1).err())
        .contains("fact.SalesDetail has rows, and sums floats in Revenue", "Make each a decimal")
        .doesNotContain("`from`");

    pipeline.warehouse.execute("ALTER TABLE fact.SalesDetail ALTER Revenue TYPE decimal(19,4)");
    pipeline.define(
        Sales.FACT.replace(
            "Revenue]", "Revenue: 'CAST(CAST(Revenue AS float) AS decimal(19,4))']"));
    pipeline.cli("adopt").exitsWith(0);
  }

  @Test
  void theJobGoesOnFromTheProceduresMark() {
    assertThat(pipeline.cli("init").exitsWith(1).err()).contains("tidemark adopt");
    assertRefused("maxLSN = NULL", "is not an LSN");
    assertRefused("maxLSN = '0X7FFFFFFF000000000001'", "beyond what the source has captured");
    assertRefused("captureInstance = 'other'", "has no row for " + Sales.INSTANCE);
    pipeline.define(Sales.FACT.replace("Revenue]", "Amount: Revenue]"));
    assertThat(pipeline.cli("adopt").exitsWith(1).err()).contains("has no column Amount");
    assertThat(pipeline.warehouse.count("pg_namespace WHERE nspname = 'tidemark'")).isZero();

    pipeline.define(Sales.FACT).source.execute("UPDATE " + Sales.TABLE + " SET Revenue = 179.98");
    pipeline.warehouse.execute(
        "ALTER TABLE fact.SalesDetail ADD Region int, ADD RowID bigint GENERATED ALWAYS AS"
            + " IDENTITY");
    assertThat(pipeline.cli("adopt").exitsWith(1).err())
        .contains("Nothing was adopted", "leaves out region of", "--leave-out");
    assertThat(pipeline.cli("adopt", "--leave-out", "Region").exitsWith(0).out())
        .contains("Adopted fact.SalesDetail", "Disable the stored procedure", "leaves out region");
    assertThat(pipeline.mark()).isEqualTo(procedureMark);
    assertThat(pipeline.cli("adopt").exitsWith(0).out()).contains("no table left");
    assertJobAppends("increment|1001|-20");

    pipeline.stop();
    pipeline.warehouse.execute(
        "CREATE TABLE fact.Units AS SELECT ProductID, 1 AS Quantity, AuditID FROM fact.SalesDetail"
            + " WHERE AuditID = 1");
    pipeline.define(
        Sales.FACT
            + "  - {table: fact.Units, from: staging.SalesDetailSource, dimensions: [ProductID],"
            + " measures: [Quantity]}");
    assertThat(pipeline.cli("adopt").exitsWith(0).out()).contains("Adopted fact.Units");
    pipeline.start().assertSame("VALUES (1), (1)", "SELECT Quantity FROM fact.Units");
  }

  @Test
  void cleanupMayHavePassedTheMarkOfAQuietTable() {
    Retention.purgeAll(pipeline);
    pipeline.source.execute(Sales.insert(2, 1, 1002, 1, "5"));

    assertThat(pipeline.cli("adopt").exitsWith(0).out()).contains("moves from " + procedureMark);
    assertJobAppends("increment|1002|5");
  }

  @Test
  void theOldestCommitThatIsKeptMayBeUnread() {
    pipeline.source.execute(
        "CREATE TABLE staging.Other (ID int PRIMARY KEY)",
        "CALL sys.sp_cdc_enable_table('staging', 'Other', NULL)");
    Retention.laterCommit(pipeline);
    pipeline.source.execute(Sales.insert(2, 1, 1002, 1, "5"));
    pipeline.awaitCaptured();
    pipeline.source.execute(
        "UPDATE cdc.change_tables SET start_lsn = (%s) WHERE capture_instance = '%s'"
            .formatted(LAST_CHANGE, Sales.INSTANCE));

    pipeline.cli("adopt").exitsWith(0);
    assertJobAppends("increment|1002|5");
  }

  @Test
  void changesThatTheProcedureMissedNeedAResync() {
    pipeline.source.execute(Sales.insert(2, 1, 1002, 1, "5"));
    Retention.purgeAll(pipeline);

    assertThat(pipeline.cli("adopt").exitsWith(1).out())
        .contains("ProductID=1002", "Revenue: source 5.0000, facts 0", "tidemark resync");
    assertThat(pipeline.cli("run").exitsWith(1).err()).contains("adopted with differences");
    pipeline.cli("resync").exitsWith(0);
    assertJobAppends("resync|1002|5");
  }

  private void assertRefused(String damage, String message) {
    pipeline.warehouse.execute("UPDATE util.HWM SET " + damage);
    assertThat(pipeline.cli("adopt").exitsWith(1).err()).contains("Nothing was adopted", message);
    pipeline.warehouse.execute(
        "UPDATE util.HWM SET captureInstance = '%s', maxLSN = '%s'"
            .formatted(Sales.INSTANCE, procedureMark));
  }

  private void assertJobAppends(String row) {
    Sales.assertTotalsMatch(pipeline.start());
    assertThat(pipeline.warehouse.rows(NEW_ROWS)).isEqualTo(List.of(row));
  }
}
