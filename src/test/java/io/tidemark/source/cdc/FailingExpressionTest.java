package io.tidemark.source.cdc;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.model.ErrorCode;
import io.tidemark.testing.LogLines;
import io.tidemark.testing.Sales;
import io.tidemark.testing.Stops;
import io.tidemark.testing.TestPipeline;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An expression that the source cannot evaluate for one row. */
class FailingExpressionTest {
  @RegisterExtension final LogLines log = new LogLines();
  @RegisterExtension final TestPipeline pipeline = Sales.pipeline();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          CAST(Revenue / Quantity AS decimal(19,4)) | Quantity = 0       | DATABASE_ERROR | division by zero
          CAST(Note AS decimal(19,4))               | Note = ''          | DATABASE_ERROR | cannot be converted
          Quantity * Quantity                       | Quantity = 1000000 | VALUE_OVERFLOW | out of range
          """)
  void aChangeThatIsCorrectedAtOnceIsNamedAndAResyncGetsPastIt(
      String expression, String mistake, ErrorCode code, String said) {
    pipeline.source.execute(Sales.insertMany(1, 20, 3));
    define(expression).start().awaitPublished().stop();
    String all = "UPDATE %s SET Revenue = Revenue + 1".formatted(Sales.TABLE);
    pipeline.source.execute(all, update(mistake), update("Quantity = 2, Note = '3'"), all);
    pipeline.awaitCaptured();
    String lsn =
        pipeline.source.value(
            "SELECT __$start_lsn FROM cdc.%s_CT WHERE __$operation IN (2, 4) AND %s"
                .formatted(Sales.INSTANCE, mistake));

    assertThat(Stops.after(pipeline, code, pipeline::start))
        .contains("fact.Unit: ", "`Unit: ", "at " + lsn, said)
        .doesNotContain("id=13", "--widen");
    assertThat(pipeline.cli("check", "--rows").exitsWith(1).out()).contains("at " + lsn, "id=13");

    Stops.resyncAndStart(pipeline);
    pipeline.assertSame(
        "SELECT SUM(%s) FROM %s".formatted(expression, Sales.TABLE),
        "SELECT Unit FROM fact.Unit_Current");
  }

  @Test
  void aLoadLeadsToTheRowAndSucceedsOnceItIsCorrected() {
    pipeline.source.execute(Sales.insertMany(1, 20, 3), update("Quantity = 0"));

    assertThat(define("100 / Quantity").start().awaitFailure().detail())
        .contains("fact.Unit: ", "`Unit: 100 / quantity`", "check --rows", "Correct the row");
    assertThat(pipeline.cli("check", "--rows").exitsWith(1).out()).contains("id=13, quantity=0");

    pipeline.source.execute(update("Quantity = 2"));
    pipeline.awaitCaptured();
    pipeline
        .start()
        .assertSame(
            "SELECT SUM(100 / Quantity) FROM " + Sales.TABLE, "SELECT Unit FROM fact.Unit_Current");
  }

  @Test
  void aValueOrAReasonCannotForgeALineOrDriveTheTerminal() {
    pipeline.source.execute(Sales.insertMany(1, 20, 3));
    define("CAST(Note AS decimal(19,4))").start().awaitPublished();

    pipeline.source.execute(update("Note = E'\\033[2k\\nforged'"));
    pipeline.awaitFailure();
    pipeline.cli("resync", "--reason", "\033[2k\nforged").exitsWith(0);

    String escaped = "\\u001B[2k\\u000Aforged";
    String status = pipeline.cli("status").out();
    assertThat(status.lines().filter(line -> line.contains("forged")))
        .singleElement()
        .asString()
        .contains(escaped);
    assertThat(log.all()).noneMatch(line -> line.contains("forged"));
    assertThat(pipeline.cli("check", "--rows").exitsWith(1).out())
        .contains(escaped)
        .doesNotContain("\033", "\nforged");
  }

  private TestPipeline define(String expression) {
    return pipeline
        .define(
            Sales.FACT
                + "  - {table: fact.Unit, from: %s, measures: [{Unit: \"%s\"}]}\n"
                    .formatted(Sales.TABLE, expression))
        .init();
  }

  private static String update(String assignments) {
    return "UPDATE " + Sales.TABLE + " SET " + assignments + " WHERE ID = 13";
  }
}
