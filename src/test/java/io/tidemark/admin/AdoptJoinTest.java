package io.tidemark.admin;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.Orders;
import io.tidemark.testing.TestPipeline;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A join has no hidden tables when it is adopted, so its totals are joined in temporary ones. */
class AdoptJoinTest {
  @RegisterExtension final TestPipeline pipeline = Orders.pipeline();

  /** The fact's rows, as the source's own join gives them. */
  private static final String TOTALS =
      """
      SELECT format('(%s, %L, %L::date, %s, %s, 1)', ProductID, Note, CAST(OrderDate AS date), SUM(Quantity), SUM(Revenue))
      FROM sales.Lines l JOIN sales.Orders o ON o.OrderID = l.OrderID WHERE Status <> 6
      GROUP BY ProductID, Note, CAST(OrderDate AS date)
      """;

  /**
   * With more orders than one INSERT takes, lines without an order, and texts that need quoting.
   */
  @BeforeEach
  void theProcedureHasLoadedTheJoin() {
    pipeline.define(Orders.FACT.replace("SalesPersonID", "Note"));
    pipeline.source.execute("ALTER TABLE sales.Orders ADD Note varchar(20)");
    pipeline.source.execute(
        "CALL sys.sp_cdc_disable_table('sales', 'Orders', 'all')",
        "CALL sys.sp_cdc_enable_table('sales', 'Orders', NULL)",
        """
        INSERT INTO sales.Orders
        SELECT n, 1, date '2024-03-01' + n % 2, n % 7, (ARRAY['it''s', '\\?{d}%s', NULL])[n % 3 + 1]
        FROM generate_series(1, 2100) n;
        INSERT INTO sales.Lines SELECT n, NULLIF(n / 2, 5), n % 4, 1, n / 10000.0 FROM generate_series(1, 4300) n
        """);
    pipeline.awaitCaptured();
    String mark =
        pipeline.source.value("SELECT '0x' || upper(encode(sys.fn_cdc_get_max_lsn(), 'hex'))");
    pipeline.warehouse.execute(
        """
        CREATE SCHEMA dim; CREATE SCHEMA fact; CREATE SCHEMA util;
        CREATE TABLE dim.Audit (
          AuditID int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, CreateDate timestamp, NumRecords int);
        CREATE TABLE fact.OrderLines (
          ProductID int, Note varchar(20), SaleDate date, Quantity int, Revenue decimal(19,4), AuditID int);
        CREATE TABLE util.HWM (captureInstance varchar(255), maxLSN varchar(42), numRecords int);
        INSERT INTO dim.Audit (CreateDate, NumRecords) VALUES (now(), 1);
        INSERT INTO util.HWM VALUES ('sales_Orders', '%1$s', 1), ('sales_Lines', '%1$s', 1);
        INSERT INTO fact.OrderLines VALUES %2$s
        """
            .formatted(mark, String.join(", ", pipeline.source.rows(TOTALS))));
  }

  @Test
  void aJoinWithTheSourcesTotalsIsAdoptedAndGetsNoRowFromItsLoad() {
    long rows = pipeline.warehouse.count("fact.OrderLines");

    assertThat(pipeline.cli("adopt").exitsWith(0).out()).contains("Adopted fact.OrderLines");

    pipeline.start().awaitPublished();
    pipeline.cli("verify").exitsWith(0);
    assertThat(pipeline.warehouse.count("fact.OrderLines")).isEqualTo(rows);
  }

  @Test
  void aKeyThatDiffersFromTheSourcesJoinIsNamed() {
    pipeline.warehouse.execute(
        "UPDATE fact.OrderLines SET Revenue = Revenue + 0.0001 WHERE ProductID = 2 AND Note ="
            + " 'it''s' AND SaleDate = '2024-03-02'");

    assertThat(pipeline.cli("adopt").exitsWith(1).out())
        .contains("in 1 of %s keys".formatted(pipeline.source.rows(TOTALS).size()), "ProductID=2");
  }
}
