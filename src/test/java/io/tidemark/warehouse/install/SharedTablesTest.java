package io.tidemark.warehouse.install;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.model.ErrorCode;
import io.tidemark.model.TidemarkException;
import io.tidemark.testing.Cli;
import io.tidemark.testing.Sales;
import io.tidemark.testing.TestPipeline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The audit and high-water mark tables, when they are replaced, reset or shared. */
class SharedTablesTest {
  @RegisterExtension final TestPipeline pipeline = Sales.pipeline();

  @BeforeEach
  void setUp() {
    pipeline.source.execute(Sales.insert(1, 1, 1001, 1, "100"));
    pipeline.init();
    pipeline.warehouse.execute("ALTER TABLE dim.Audit ALTER AuditID RESTART WITH 5000");
  }

  @Test
  void auditIdsKeepRisingInAnotherTable() {
    pipeline.start().awaitPublished().stop();

    withWarehouseKey("audit-table: etl.Loads").init().start();
    assertHistoryGoesOn();
    assertThat(pipeline.warehouse.count("etl.Loads WHERE AuditID > 5000")).isOne();
  }

  @Test
  void auditIdsThatFallBackStopTheJobUntilInitMovesThemOn() {
    pipeline.start().awaitPublished();
    pipeline.warehouse.execute("TRUNCATE dim.Audit RESTART IDENTITY");
    assertThat(pipeline.cli("check").exitsWith(1).out())
        .contains("not above 5000", "`tidemark init`");
    pipeline.source.execute(Sales.insert(3, 1, 1001, 1, "7"));

    TidemarkException error = pipeline.awaitFailure();
    assertThat(error.code()).isEqualTo(ErrorCode.WAREHOUSE_ALTERED);
    assertThat(error).hasMessageContainingAll("dim.audit", "`tidemark init`");

    pipeline.init().start();
    assertHistoryGoesOn();
  }

  private void assertHistoryGoesOn() {
    pipeline.source.execute(Sales.insert(2, 1, 1001, 1, "30"));
    pipeline.assertSame(
        Sales.totals(Sales.TABLE),
        Sales.totals("fact.SalesDetail_AsOf((SELECT MarkTime FROM tidemark.Pipeline))"));
    assertThat(pipeline.warehouse.value("SELECT Revenue FROM fact.SalesDetail_AsOfAudit(5000)"))
        .isEqualTo("100");
    pipeline.cli("verify").exitsWith(0);
  }

  @Test
  void theMarkMovesToAnotherTableOnceTheJobHasStopped() {
    pipeline.start().awaitPublished();
    withWarehouseKey("hwm-table: etl.Marks");
    assertThat(pipeline.cli("init").exitsWith(1).err()).contains("WRITER_ACTIVE", "hwm-table");
    pipeline.stop();

    pipeline.init();
    assertThat(pipeline.warehouse.value("SELECT maxLSN FROM etl.Marks")).isEqualTo(pipeline.mark());
    pipeline.source.execute(Sales.insert(2, 1, 1001, 1, "30"));
    Sales.assertTotalsMatch(pipeline.start());
  }

  @Test
  void aMarkThatSomethingElseMovedIsStillNoticedInAnotherTable() {
    pipeline.start().awaitPublished().stop();
    pipeline.warehouse.execute("UPDATE util.HWM SET maxLSN = '0X7FFFFFFF000000000001'");

    assertThat(withWarehouseKey("hwm-table: etl.Marks").init().start().awaitFailure().code())
        .isEqualTo(ErrorCode.MARK_MOVED);
  }

  @Test
  void aSecondPipelineOnTheSameTableNeedsItsOwnMarks() throws IOException {
    assertThat(initAnother("").exitsWith(2).err())
        .contains("The pipeline sales keeps its mark", "hwm-table");
    pipeline.start().awaitPublished();
    assertThat(initAnother("").exitsWith(2).err())
        .contains("The pipeline sales keeps its mark", "hwm-table");
    assertThat(pipeline.warehouse.count("tidemark.Pipeline")).isOne();

    initAnother("  hwm-table: etl.Marks\n").exitsWith(0);
  }

  private Cli initAnother(String warehouseKeys) throws IOException {
    Path own = pipeline.file();
    String yaml =
        Files.readString(own)
            .replace("name: sales", "name: other")
            .replace(Sales.FACT_TABLE, "fact.Other")
            .replace("facts:", warehouseKeys + "facts:");
    return Cli.run(
        "init", "-f", Files.writeString(own.resolveSibling("other.yaml"), yaml).toString());
  }

  /** The facts follow the warehouse's keys in the file. */
  private TestPipeline withWarehouseKey(String line) {
    return pipeline.define("  " + line + "\n" + Sales.FACT);
  }
}
