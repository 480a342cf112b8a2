package io.tidemark.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.tidemark.config.Endpoint;
import io.tidemark.config.Tuning;
import io.tidemark.model.TidemarkException;
import io.tidemark.testing.LogLines;
import io.tidemark.testing.TestPipeline;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** No row's value reaches the log, {@code tidemark.Failure} or a stack trace, as Flink shows it. */
class ValuesInErrorsTest {
  private static final String KEY = "ada@example.org";
  private static final String VALUE = "4111-secret";

  @RegisterExtension final LogLines log = new LogLines();
  @RegisterExtension final TestPipeline pipeline = TestPipeline.create();

  @Test
  void aFailedCastNamesFactColumnAndLsnAndCommandsThatShowTheRow() {
    pipeline.source.execute(
        "CREATE SCHEMA s; CREATE TABLE s.\"Card's\" (Email varchar(50) PRIMARY KEY, Card"
            + " varchar(20))",
        "CALL sys.sp_cdc_enable_db()",
        "CALL sys.sp_cdc_enable_table('s', 'Card''s', NULL, 'cards')");
    pipeline
        .define(
            "facts: [{table: fact.Cards, from: s.Card's, measures: [{Total: CAST(Card AS int)}]}]")
        .init()
        .start()
        .awaitPublished();

    pipeline.source.execute("INSERT INTO s.\"Card's\" VALUES ('%s', '%s')".formatted(KEY, VALUE));

    TidemarkException error = pipeline.awaitFailure();
    String lsn = pipeline.source.value("SELECT __$start_lsn FROM cdc.cards_CT");
    for (String told :
        List.of(
            trace(error),
            String.join("\n", log.all()),
            pipeline.warehouse.value("SELECT Message FROM tidemark.Failure"))) {
      assertThat(told)
          .contains("fact.Cards", "`Total: ", "(card AS", "at " + lsn, "`tidemark check --rows`")
          .contains("`tidemark changes 's.[Card'\\''s]' --from %s --to %1$s`".formatted(lsn))
          .doesNotContain(KEY, VALUE);
    }
    assertThat(pipeline.cli("changes", "s.[Card's]", "--from", lsn, "--to", lsn).exitsWith(0).out())
        .contains(KEY, VALUE);
    assertThat(pipeline.cli("check", "--rows").exitsWith(1).out()).contains(KEY, VALUE);
    assertThat(pipeline.cli("check").out()).doesNotContain(KEY, VALUE);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT CAST(v AS date) FROM t                   | SQLSTATE 22007
          SELECT CAST(v AS uuid) FROM t                   | cannot be converted
          SELECT CAST(n AS int) FROM t                    | out of range
          INSERT INTO t SELECT * FROM t                   | t_pkey
          INSERT INTO t SELECT v, NULL FROM t             | not-null
          DELETE FROM t                                   | the trigger or routine tell() raised
          """)
  void postgresErrorsLoseTheirValues(String statement, String kept) {
    pipeline.warehouse.execute(
        "CREATE TABLE t (v text PRIMARY KEY, n text NOT NULL)",
        "INSERT INTO t VALUES ('%s', '41110000000000')".formatted(VALUE),
        "CREATE FUNCTION tell() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'Keep %', OLD.v;"
            + " END $$",
        "CREATE TRIGGER tell BEFORE DELETE ON t FOR EACH ROW EXECUTE FUNCTION tell()");

    assertThat(traceOf(pipeline.config().warehouse(), statement))
        .contains(kept)
        .doesNotContain("4111");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
           245 | The text '4111-secret' is no int.                                  | error 245
           220 | Too much for tinyint, value = 4111.                                | out of range
          2628 | Too long. Truncated value: '4111'.                                 | too long
          2627 | Violation of 'PK_T' in 'dbo.T'. The duplicate key value is (4111). | 'PK_T' in 'dbo.T'.
          """)
  void sqlServersErrorsLoseTheirValues(int number, String text, String kept) {
    try (TdsServer server = new TdsServer()) {
      server.on("SELECT answer", TdsServer.error(number, 16, text));

      assertThat(traceOf(server.endpoint("warehouse", ""), "SELECT answer"))
          .contains(kept)
          .doesNotContain("4111");
    }
  }

  private static String traceOf(Endpoint endpoint, String statement) {
    try (Database database = new Database(endpoint, Tuning.DEFAULTS)) {
      return trace(catchThrowable(() -> database.run(sql -> sql.execute(statement))));
    }
  }

  private static String trace(Throwable error) {
    StringWriter trace = new StringWriter();
    error.printStackTrace(new PrintWriter(trace));
    return trace.toString();
  }
}
