package io.tidemark.source.read;

import static io.tidemark.model.ErrorCode.CAPTURE_MISSING;
import static io.tidemark.model.ErrorCode.COLUMN_DROPPED;
import static io.tidemark.model.ErrorCode.COLUMN_RETYPED;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.Background;
import io.tidemark.testing.Gate;
import io.tidemark.testing.Retention;
import io.tidemark.testing.Sales;
import io.tidemark.testing.SalesWriter;
import io.tidemark.testing.Seeds;
import io.tidemark.testing.Stops;
import io.tidemark.testing.TestPipeline;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The source's table and its capture instances change under the job. */
class SchemaChangeTest {
  @RegisterExtension final TestPipeline pipeline = Sales.pipeline().awkward();

  @Test
  void aSecondCaptureInstanceTakesOverAndEachChangeCountsOnce() {
    pipeline.init().start().awaitPublished();
    try (Background writer = SalesWriter.random(pipeline.source, Seeds.seed())) {
      alter("ADD Discount int");
      assertThat(status()).containsIgnoringCase("does not capture: Discount");
      writer.awaitMore(5);
      enable("v2");
      awaitReading("v2");
      assertThat(status())
          .containsIgnoringCase(Sales.INSTANCE + " may be dropped")
          .doesNotContain("does not capture");
      disable(Sales.INSTANCE);
      writer.awaitMore(5);
      pipeline.awaitPublished();
      assertThat(pipeline.job().restarts()).isZero();

      // A backlog that only the old instance has.
      pipeline.stop();
      writer.awaitMore(10);
      enable("v3");
      writer.awaitMore(10);
      assertThat(status()).contains("v2 must stay");
      pipeline.start();
      awaitReading("v3");

      String commonStart = Retention.laterCommit(pipeline);
      pipeline.awaitPublished();
      for (String instance : new String[] {"v2", "v3"}) {
        pipeline.source.execute(
            "CALL sys.sp_cdc_cleanup_change_table('%s', %s)"
                .formatted(instance, Retention.binary(commonStart)));
      }
      writer.awaitMore(5);
    }
    Sales.assertTotalsMatch(pipeline);
    awaitReading("v3");

    // The old instance is dropped while it alone has a change.
    pipeline.stop();
    disable("v2");
    pipeline.source.execute(Sales.insert(1001, 1, 1001, 1, "10"));
    enable("v4");
    disable("v3");
    assertThat(Stops.after(pipeline, CAPTURE_MISSING, pipeline::start)).contains("v3 is gone");
    Stops.recover(pipeline);
    assertThat(Stops.corrections(pipeline)).containsExactly("1001|10");
  }

  @Test
  void onlyAUsedColumnThatIsDroppedOrRetypedStopsTheJob() {
    pipeline.source.execute(Sales.insertMany(1, 3, 3));
    pipeline.init().start().awaitPublished();
    alter("DROP Note");
    alter("ALTER Quantity TYPE bigint");
    pipeline.source.execute("UPDATE " + Sales.TABLE + " SET Quantity = 5000000000 WHERE ID = 1");
    Sales.assertTotalsMatch(pipeline);

    assertThat(
            Stops.after(
                pipeline, COLUMN_RETYPED, () -> alterAndSell("ALTER Revenue TYPE float", 4)))
        .contains("revenue was decimal(19,4) and is now float");
    alter("ALTER Revenue TYPE decimal(19,4)");
    pipeline.awaitCaptured();
    assertThat(Stops.after(pipeline, COLUMN_RETYPED, pipeline::start)).contains("retyped 2 times");
    Stops.recover(pipeline);

    assertThat(Stops.after(pipeline, COLUMN_DROPPED, () -> alterAndSell("DROP Revenue", 5)))
        .contains("no column Revenue in staging.SalesDetailSource");
    pipeline.define(Sales.FACT.replace(", Revenue]", "]")).init();
    Stops.resyncAndStart(pipeline);
    String quantities = "SELECT ProductID, SUM(Quantity) FROM %s GROUP BY ProductID";
    pipeline.assertSame(quantities.formatted(Sales.TABLE), quantities.formatted(Sales.FACT_TABLE));
    assertThat(
            pipeline.warehouse.value(
                "SELECT SUM(Revenue) FROM fact.SalesDetail WHERE AuditID < (SELECT"
                    + " MAX(ReplacedAuditID) FROM tidemark.FactVersion)"))
        .isEqualTo("30");
  }

  @Test
  void aResyncStartsOverIfItsCaptureInstanceIsDroppedDuringTheScan() throws SQLException {
    pipeline.source.execute(Sales.insertMany(1, 3, 3));
    try (Gate gate = new Gate(pipeline, Gate.IN_THE_READ)) {
      gate.open();
      pipeline.source.execute(Gate.at(3));
      pipeline.init().start().awaitPublished();
      enable("v2");
      awaitReading("v2");
      gate.shut();
      pipeline.cli("resync").exitsWith(0);
      gate.awaitReached();

      disable("v2");
      gate.open();

      Stops.awaitResynced(pipeline);
      Sales.assertTotalsMatch(pipeline);
      assertThat(pipeline.job().restarts()).isZero();
    }
  }

  @Test
  void factsThatNoOneInstanceServesAreRefused() {
    alter("ADD Discount int");
    pipeline.source.execute(
        "CALL sys.sp_cdc_enable_table('staging', 'SalesDetailSource', NULL, 'v2',"
            + " captured_column_list => 'ID, ProductID, Discount')");
    pipeline.define(
        Sales.FACT
            + "  - {table: fact.Discounts, from: %s, dimensions: [ProductID], measures: [Discount]}"
                .formatted(Sales.TABLE));

    assertThat(pipeline.cli("check").exitsWith(1).out()).contains("No one capture instance");
    assertThat(pipeline.cli("init").exitsWith(1).err()).contains("No one capture instance");
  }

  private void alter(String change) {
    pipeline.source.execute("ALTER TABLE " + Sales.TABLE + " " + change);
  }

  private void alterAndSell(String change, int id) {
    alter(change);
    pipeline.source.execute(
        "INSERT INTO %s (ID, ProductID, Quantity) VALUES (%s, %2$s, 1)".formatted(Sales.TABLE, id));
  }

  private void enable(String instance) {
    pipeline.source.execute(
        "CALL sys.sp_cdc_enable_table('staging', 'SalesDetailSource', NULL, '" + instance + "')");
  }

  private void disable(String instance) {
    pipeline.source.execute(
        "CALL sys.sp_cdc_disable_table('staging', 'SalesDetailSource', '" + instance + "')");
  }

  private void awaitReading(String instance) {
    pipeline.eventually(
        () ->
            assertThat(pipeline.warehouse.rows("SELECT captureInstance FROM util.HWM"))
                .containsExactly(instance));
  }

  private String status() {
    return pipeline.cli("status").out();
  }
}
