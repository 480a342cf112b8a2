package io.tidemark.protocol;

import static io.tidemark.model.ErrorCode.CAPTURE_MISSING;
import static io.tidemark.model.ErrorCode.CAPTURE_RECREATED;
import static io.tidemark.model.ErrorCode.MARK_MOVED;
import static io.tidemark.model.ErrorCode.UNEXPECTED_NULL;
import static io.tidemark.model.ErrorCode.VALUE_OVERFLOW;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.Sales;
import io.tidemark.testing.Stops;
import io.tidemark.testing.TestPipeline;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Each doubt ends the job with its own code, and a resync and a start recover from it. */
class StopOnDoubtTest {
  private static final String DISABLE =
      "CALL sys.sp_cdc_disable_table('staging', 'SalesDetailSource', 'all')";
  private static final String ENABLE =
      "CALL sys.sp_cdc_enable_table('staging', 'SalesDetailSource', NULL)";

  @RegisterExtension final TestPipeline pipeline = Sales.pipeline();

  @Test
  void aCaptureInstanceThatIsGoneOrWasCreatedAgain() {
    pipeline.source.execute(sale(1));
    Sales.assertTotalsMatch(pipeline.init().start());

    Stops.after(pipeline, CAPTURE_MISSING, () -> pipeline.source.execute(DISABLE, sale(2)));
    assertThat(pipeline.cli("resync").exitsWith(1).err()).contains("tidemark enable");
    pipeline.source.execute(ENABLE);
    Stops.after(pipeline, CAPTURE_RECREATED, pipeline::start);
    Stops.recover(pipeline);
    assertThat(Stops.corrections(pipeline)).containsExactly("2|10");

    Stops.after(
        pipeline,
        CAPTURE_MISSING,
        () -> pipeline.source.execute("CALL sys.sp_cdc_disable_db()", sale(3)));
    Sales.enableCdc(pipeline.source);
    Stops.recover(pipeline);
    assertThat(Stops.corrections(pipeline)).containsExactly("3|10");
  }

  @Test
  void aSumThatIsTooLargeAMovedMarkAndAFalseNull() {
    pipeline.warehouse.execute(
        "CREATE SCHEMA fact; CREATE TABLE fact.SalesDetail (SalesPersonID int, ProductID int,"
            + " SaleDate date, Quantity int, Revenue decimal(19,4), AuditID int)");
    pipeline.source.execute(sale(1));
    Sales.assertTotalsMatch(pipeline.init().start());

    String twoThatFitAlone =
        Sales.insert(2, 1, 2, Integer.MAX_VALUE, "1") + ";" + Sales.insert(3, 1, 2, 1, "1");
    assertThat(
            Stops.after(pipeline, VALUE_OVERFLOW, () -> pipeline.source.execute(twoThatFitAlone)))
        .contains("init --widen");
    pipeline.cli("init", "--widen").exitsWith(0);
    Stops.recover(pipeline);

    Runnable procedureRuns =
        () -> {
          pipeline.warehouse.execute("UPDATE util.HWM SET maxLSN = '0X7FFFFFFF000000000001'");
          pipeline.source.execute(sale(4));
        };
    assertThat(Stops.after(pipeline, MARK_MOVED, procedureRuns)).contains("0X7FFFFFFF000000000001");
    Stops.after(pipeline, MARK_MOVED, pipeline::start);
    Stops.recover(pipeline);

    pipeline.stop();
    pipeline.source.execute("DELETE FROM " + Sales.TABLE + " WHERE ID = 4");
    pipeline.awaitCaptured();
    // As SQL Server records a row that is older than a column with a default.
    pipeline.source.execute(
        "UPDATE cdc.staging_SalesDetailSource_CT SET ProductID = NULL WHERE __$operation = 1");
    assertThat(Stops.after(pipeline, UNEXPECTED_NULL, pipeline::start))
        .containsIgnoringCase("ProductID");
    Stops.recover(pipeline);
    assertThat(Stops.corrections(pipeline)).containsExactly("4|-10");
  }

  private static String sale(int id) {
    return Sales.insert(id, 1, id, 1, "10");
  }
}
