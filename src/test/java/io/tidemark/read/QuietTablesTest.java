package io.tidemark.read;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.model.ErrorCode;
import io.tidemark.testing.Sales;
import io.tidemark.testing.TestPipeline;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Tables that are asked about together, and scans that leave the summing to the job. */
class QuietTablesTest {
  private static final int TABLES = 5;

  @RegisterExtension final TestPipeline pipeline = Sales.pipeline();

  @Test
  void aChangeToAnyOfManyTablesIsPublishedAndAnAlteredOneIsNoticed() {
    StringBuilder file = new StringBuilder(Sales.FACT);
    for (int i = 0; i < TABLES; i++) {
      pipeline.source.execute(
          "CREATE TABLE staging.T%s (ID int PRIMARY KEY, Amount int)".formatted(i),
          "CALL sys.sp_cdc_enable_table('staging', 'T%s', NULL)".formatted(i));
      if (i > 0) {
        file.append(
            "  - {table: fact.T%1$s, from: staging.T%1$s, measures: [Amount]}\n".formatted(i));
      }
    }
    pipeline.define(file + "archive: {tables: [staging.T0]}").init().start().awaitPublished();

    for (int i = 1; i < TABLES; i++) {
      pipeline.source.execute("INSERT INTO staging.T%1$s VALUES (1, %1$s)".formatted(i));
      pipeline.assertSame("SELECT Amount FROM staging.T" + i, "SELECT Amount FROM fact.T" + i);
    }
    pipeline.source.execute("INSERT INTO staging.T0 VALUES (1, 1)");
    pipeline.assertSame("SELECT 'insert'", "SELECT Operation FROM tidemark.ChangeArchive");

    pipeline.source.execute("ALTER TABLE staging.T3 DROP Amount");
    assertThat(pipeline.awaitFailure().code()).isEqualTo(ErrorCode.COLUMN_DROPPED);
  }

  @Test
  void aLargeTableWhoseKeysHardlyRepeatStillGivesOneRowForEachKey() {
    pipeline.source.execute(Sales.insertMany(1, 210_000, 209_000), "ANALYZE " + Sales.TABLE);
    pipeline.init().start().awaitPublished();
    assertThat(pipeline.warehouse.count(Sales.FACT_TABLE)).isEqualTo(209_000);

    pipeline.warehouse.execute(
        "INSERT INTO fact.SalesDetail SELECT * FROM fact.SalesDetail WHERE ProductID = 5");
    assertThat(pipeline.cli("verify").exitsWith(1).out())
        .contains("in 1 of 209000 keys", "source 20.0000, facts 40.0000");
  }
}
