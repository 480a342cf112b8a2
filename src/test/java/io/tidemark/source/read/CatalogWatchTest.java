package io.tidemark.source.read;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.model.ErrorCode;
import io.tidemark.model.TidemarkException;
import io.tidemark.testing.Sales;
import io.tidemark.testing.Stops;
import io.tidemark.testing.TestPipeline;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is true of the source's catalog at the start is watched while the job runs. */
class CatalogWatchTest {
  private static final String FACT =
      "facts: [{table: fact.Sale, from: s.Sale, dimensions: [{Label: \"%s\"}], measures: [Amt]}]";

  @RegisterExtension final TestPipeline pipeline = Sales.pipeline();

  @ParameterizedTest
  @ValueSource(strings = {"Revenue", "ID"})
  void aMaskThatIsAddedStopsTheJobAndNothingIsLost(String column) {
    pipeline.init().start().awaitPublished();

    pipeline.source.execute(mask(column, true), Sales.insert(1, 1, 1, 1, "10"));

    TidemarkException error = pipeline.awaitFailure();
    assertThat(error.code()).isEqualTo(ErrorCode.CHECK_FAILED);
    assertThat(error.detail()).containsIgnoringCase("masks for the values of " + column);
    assertThat(pipeline.warehouse.count(Sales.FACT_TABLE)).isZero();
    assertThat(pipeline.cli("verify").exitsWith(1).err()).contains("masks");
    pipeline.source.execute(mask(column, false), mask("Note", true));
    Sales.assertTotalsMatch(pipeline.start());
  }

  @Test
  void anyMaskStopsAnArchive() {
    pipeline.define("archive: {tables: [" + Sales.TABLE + "]}").init().start().awaitPublished();

    pipeline.source.execute(mask("Note", true), Sales.insert(1, 1, 1, 1, "10"));

    assertThat(pipeline.awaitFailure()).hasMessageContaining("masks for the values of note");
    assertThat(pipeline.warehouse.count("tidemark.ChangeArchive")).isZero();
  }

  /** Each retype keeps the kind and scale of the column and of the expression. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
              varchar(5) COLLATE "C" | varchar(5) COLLATE "en-x-icu" | CASE WHEN Code < 'B' THEN 1 ELSE 0 END
              char(5)                | char(9)                       | LEN(CONCAT(Code, '.'))
              varchar(5)             | char(5)                       | LEN(CONCAT(Code, '.'))
          varchar(2)             | varchar(9)                    | LEN(ISNULL(Code, 'none'))
          decimal(18,6)          | decimal(38,6)                 | CAST(Code * Amt AS decimal(28,8))
          """)
  void aRetypeThatChangesAnExpressionStopsTheJobNowAndAtTheNextStart(
      String before, String after, String expression) {
    load(before, expression);

    pipeline.source.execute(
        "ALTER TABLE s.Sale ALTER Code TYPE " + after, "UPDATE s.Sale SET Amt = 7");

    assertRetyped(pipeline.awaitFailure(), "was declared anew");
    pipeline.awaitCaptured();
    assertRetyped(pipeline.start().awaitFailure(), "while no job was watching");
    assertThat(pipeline.warehouse.rows("SELECT Amt FROM fact.Sale")).containsExactly("10");
    Stops.resyncAndStart(pipeline);
    assertSame(expression);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          varchar(5) | varchar(9) | LEN(CONCAT(Code, '.'))
          char(5)    | char(9)    | Code
          """)
  void aWideningThatChangesNoValueDoesNot(String before, String after, String expression) {
    load(before, expression);

    pipeline.source.execute(
        "ALTER TABLE s.Sale ALTER Code TYPE " + after, "UPDATE s.Sale SET Amt = 7");

    pipeline.awaitPublished();
    assertThat(pipeline.warehouse.value("SELECT Amt FROM fact.Sale_Current")).isEqualTo("7");
    pipeline.cli("verify").exitsWith(0);
  }

  @Test
  void norDoesANewColumnWithACollation() {
    load("varchar(5)", "Code");

    pipeline.source.execute(
        "ALTER TABLE s.Sale ADD Memo varchar(9) COLLATE \"C\" /* beside Code */",
        "UPDATE s.Sale SET Amt = 7");

    assertSame("Code");
  }

  /**
   * SQL Server need not flag a statement that changes only the collation, so the test unflags it.
   */
  @ParameterizedTest
  @CsvSource({"Code, false", "CASE WHEN Code < 'B' THEN 1 ELSE 0 END, true"})
  void aCollationThatIsResetWhileNoJobRunsStopsAFactThatDependsOnIt(
      String expression, boolean stops) {
    load("varchar(5) COLLATE \"en-x-icu\"", expression);
    pipeline.stop();
    pipeline.source.execute(
        "ALTER TABLE s.Sale ALTER COLUMN Code TYPE varchar(5)", "UPDATE s.Sale SET Amt = 7");
    pipeline.awaitCaptured();
    pipeline.source.execute("UPDATE cdc.ddl_history SET required_column_update = 0");

    pipeline.start();

    if (stops) {
      assertRetyped(pipeline.awaitFailure(), "while no job was watching");
      Stops.resyncAndStart(pipeline);
    }
    assertSame(expression);
  }

  private void load(String type, String expression) {
    pipeline.source.execute(
        "CREATE SCHEMA s; CREATE TABLE s.Sale (ID int PRIMARY KEY, Code " + type + ", Amt int)",
        "INSERT INTO s.Sale VALUES (1, '%s', 10)".formatted(type.startsWith("decimal") ? "1" : "a"),
        "CREATE FUNCTION isnull(a text, b text) RETURNS text LANGUAGE sql AS 'SELECT COALESCE(a,"
            + " b)'",
        "CREATE FUNCTION len(a text) RETURNS int LANGUAGE sql AS 'SELECT length(rtrim(a))'",
        "CALL sys.sp_cdc_enable_table('s', 'Sale', NULL)");
    pipeline.define(FACT.formatted(expression)).init().start().awaitPublished();
  }

  private void assertSame(String expression) {
    pipeline.assertSame(
        "SELECT " + expression + ", SUM(Amt) FROM s.Sale GROUP BY 1",
        "SELECT * FROM fact.Sale_Current");
  }

  private static void assertRetyped(TidemarkException error, String words) {
    assertThat(error.code()).isEqualTo(ErrorCode.COLUMN_RETYPED);
    assertThat(error.detail()).contains("column code of s.sale", words, "`tidemark resync`");
  }

  private static String mask(String column, boolean on) {
    return "CALL sys.sp_mask_column('staging', 'SalesDetailSource', '%s', %s)"
        .formatted(column, on);
  }
}
