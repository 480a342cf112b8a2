package io.tidemark.source.read;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.model.ErrorCode;
import io.tidemark.testing.Sales;
import io.tidemark.testing.Stops;
import io.tidemark.testing.TestPipeline;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The pipeline file's name for a table comes to mean another table. */
class ReplacedTableTest {
  private static final String COPY =
      "CREATE TABLE staging.Copy (LIKE %1$s INCLUDING ALL); INSERT INTO staging.Copy SELECT * FROM %1$s"
          .formatted(Sales.TABLE);
  private static final String RENAME_AWAY = "ALTER TABLE " + Sales.TABLE + " RENAME TO Old";
  private static final String TAKE_NAME = "ALTER TABLE staging.Copy RENAME TO SalesDetailSource";

  @RegisterExtension final TestPipeline pipeline = Sales.pipeline();

  @BeforeEach
  void start() {
    pipeline.source.execute(Sales.insert(1, 1, 1, 1, "100"));
    Sales.assertTotalsMatch(pipeline.init().start());
  }

  @Test
  void aSwapByRenamingStopsTheJobAndEnableAndResyncMendIt() {
    String message =
        Stops.after(
            pipeline,
            ErrorCode.CAPTURE_RECREATED,
            () ->
                pipeline.source.execute(
                    COPY, RENAME_AWAY + ";" + TAKE_NAME, Sales.insert(2, 1, 2, 1, "40")));

    assertThat(message).contains("renamed to staging.old", "`tidemark enable --apply`");
    assertThat(pipeline.cli("status").out()).contains("CAPTURE_RECREATED");
    pipeline.cli("enable", "--apply").exitsWith(0);
    Stops.recover(pipeline);
    assertThat(Stops.corrections(pipeline)).containsExactly("2|40");
    pipeline.source.execute(Sales.insert(3, 1, 3, 1, "5"), "DELETE FROM staging.Old");
    Sales.assertTotalsMatch(pipeline);
  }

  @Test
  void aRenamedTableIsFollowedUntilACapturedOneTakesItsName() {
    pipeline.source.execute(
        COPY,
        "CALL sys.sp_cdc_enable_table('staging', 'Copy', NULL)",
        RENAME_AWAY,
        "UPDATE staging.Old SET Revenue = 70");
    pipeline.assertSame(Sales.totals("staging.Old"), Sales.totals(Sales.FACT_TABLE));
    pipeline.cli("verify").exitsWith(0);

    Stops.after(pipeline, ErrorCode.CAPTURE_RECREATED, () -> pipeline.source.execute(TAKE_NAME));

    Stops.recover(pipeline);
    assertThat(Stops.corrections(pipeline)).containsExactly("1|30");
  }

  @Test
  void twoTablesOfOnePipelineThatTradeNamesAreNoticedAtTheNextStart() {
    pipeline.stop();
    pipeline.source.execute(
        COPY,
        "CALL sys.sp_cdc_enable_table('staging', 'Copy', NULL)",
        "UPDATE staging.Copy SET Revenue = 7");
    pipeline
        .define(Sales.FACT + "  - {table: fact.Copy, from: staging.Copy, measures: [Revenue]}\n")
        .init()
        .start();
    pipeline.assertSame(
        "SELECT SUM(Revenue) FROM staging.Copy", "SELECT Revenue FROM fact.Copy_Current");
    pipeline.stop();

    pipeline.source.execute(RENAME_AWAY, TAKE_NAME, "ALTER TABLE staging.Old RENAME TO Copy");

    Stops.after(pipeline, ErrorCode.CAPTURE_RECREATED, pipeline::start);
    Stops.resyncAndStart(pipeline);
    pipeline.assertSame(Sales.totals(Sales.TABLE), Sales.totals(Sales.FACT_TABLE));
  }

  @Test
  void anInstanceWhoseTableIsNoLongerTrackedIsAProblem() {
    String message =
        Stops.after(
            pipeline,
            ErrorCode.CAPTURE_MISSING,
            () -> pipeline.source.execute("DELETE FROM cdc_capture.instances"));

    assertThat(message).contains("is not tracked by CDC", "sp_cdc_disable_table");
    assertThat(pipeline.cli("check").exitsWith(1).out()).contains("is not tracked by CDC");
  }
}
