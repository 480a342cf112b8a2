package io.tidemark.source.cdc;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.model.ErrorCode;
import io.tidemark.model.TidemarkException;
import io.tidemark.testing.Leftovers;
import io.tidemark.testing.TestPipeline;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A load finds changed rows by their key, so it must not rely on one that CDC does not record. */
class RecordedKeyTest {
  private static final String FACT = "facts: [{table: fact.Sale, from: s.Sale, measures: [Amt]}]";

  @RegisterExtension final TestPipeline pipeline = TestPipeline.create().define(FACT);

  @Test
  void aComputedPartThatRepeatsAnotherPartIsLeftOut() {
    capture("Bucket int GENERATED ALWAYS AS (ID % 4) STORED, PRIMARY KEY (ID, Bucket)");

    loadWhileCaptureIsBehind("UPDATE s.Sale SET Amt = 130 WHERE ID = 1");

    pipeline.assertSame("SELECT SUM(Amt) FROM s.Sale", "SELECT Amt FROM fact.Sale_Current");
    assertThat(pipeline.warehouse.value("SELECT Amt FROM fact.Sale_Current")).isEqualTo("180");
    assertThat(pipeline.cli("changes", "s.Sale", "--net", "--json").exitsWith(0).out().lines())
        .singleElement()
        .asString()
        .contains("\"key\":{\"id\":1}");
    pipeline.cli("verify").exitsWith(0);
  }

  @Test
  void aComputedPartThatTellsRowsApartIsNamed() {
    capture("Bucket int GENERATED ALWAYS AS (Shop % 4) STORED, PRIMARY KEY (ID, Bucket)");
    assertThat(pipeline.cli("check").out()).contains("CDC records NULL for bucket");

    loadWhileCaptureIsBehind("UPDATE s.Sale SET Amt = 130 WHERE ID = 1");

    assertRefused("NULL for bucket");
    assertThat(pipeline.cli("changes", "s.Sale", "--net").exitsWith(1).err())
        .contains("NULL for bucket");
  }

  @Test
  void aNullThatCdcRecordedInAKeyIsNamed() {
    capture("PRIMARY KEY (ID, Shop)");
    pipeline.source.execute(
        """
        CREATE FUNCTION forget_shop() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN NEW.Shop = NULL; RETURN NEW; END $$;
        CREATE TRIGGER forget BEFORE INSERT ON cdc.s_Sale_CT FOR EACH ROW EXECUTE FUNCTION forget_shop()\
        """);

    loadWhileCaptureIsBehind("UPDATE s.Sale SET Amt = 130 WHERE ID = 1");

    assertRefused("NULL for shop");
  }

  @Test
  void aColumnThatTheIndexOnlyIncludesIsNoPartOfTheKey() {
    capture("PRIMARY KEY (ID)");
    pipeline.source.execute(
        "INSERT INTO cdc.index_columns SELECT object_id, column_name, 0, column_id FROM"
            + " cdc.captured_columns WHERE column_name = 'amt'",
        "UPDATE s.Sale SET Amt = 130 WHERE ID = 1",
        "UPDATE s.Sale SET Amt = 140 WHERE ID = 1");
    pipeline.awaitCaptured();

    assertThat(pipeline.cli("changes", "s.Sale", "--net", "--json").exitsWith(0).out().lines())
        .singleElement()
        .asString()
        .contains("\"key\":{\"id\":1}", "\"amt\":100", "\"amt\":140");
  }

  private void capture(String key) {
    pipeline.source.execute(
        "CREATE SCHEMA s; CREATE TABLE s.Sale (ID int, Shop int NOT NULL, Amt int, " + key + ")",
        "INSERT INTO s.Sale (ID, Shop, Amt) VALUES (1, 1, 100), (2, 1, 50)",
        "CALL sys.sp_cdc_enable_db()",
        "CALL sys.sp_cdc_enable_table('s', 'Sale', NULL)");
    pipeline.init().awaitCaptured();
  }

  private void loadWhileCaptureIsBehind(String change) {
    pipeline.source.execute("CALL sys.sp_cdc_stop_job()", change);
    pipeline.start();
    pipeline.eventually(() -> assertThat(Leftovers.waitingScans(pipeline)).isPositive());
    pipeline.source.execute("CALL sys.sp_cdc_start_job()");
  }

  private void assertRefused(String words) {
    TidemarkException error = pipeline.awaitFailure();
    assertThat(error.code()).isEqualTo(ErrorCode.NO_ROW_KEY);
    assertThat(error).hasMessageContaining(words);
    assertThat(pipeline.warehouse.count("fact.Sale")).isZero();
  }
}
