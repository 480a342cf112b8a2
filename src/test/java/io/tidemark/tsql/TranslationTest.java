package io.tidemark.tsql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.model.SqlType;
import io.tidemark.sql.Obstacles;
import io.tidemark.sql.Parser;
import io.tidemark.sql.Refused;
import io.tidemark.sql.Session;
import io.tidemark.sql.Syntax;
import io.tidemark.sql.TypeNames;
import io.tidemark.testing.Db;
import io.tidemark.testing.TestPipeline;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** On the sandbox an expression has T-SQL's value, or fails aloud. */
class TranslationTest {
  private static TestPipeline pipeline;
  private static Runnable release;

  @BeforeAll
  static void createTheRow() {
    pipeline = TestPipeline.create();
    release = Db.keepConnections();
    pipeline.source.execute(
        "CREATE SCHEMA dbo",
        "CREATE TABLE dbo.Samples (%s)"
            .formatted(
                Example.COLUMNS.replace(" bit", " boolean").replace("datetime2", "timestamp")),
        "INSERT INTO dbo.Samples VALUES (%s)".formatted(Example.ROW));
    // No value may depend on the session's zone.
    pipeline.source.value("SELECT set_config('timezone', 'Asia/Tokyo', false)");
  }

  @AfterAll
  static void drop() {
    release.run();
    pipeline.close();
  }

  @ParameterizedTest
  @MethodSource("io.tidemark.tsql.Example#all")
  void givesTheValueOfTsql(Example example) {
    String sql = translated(example.expression());
    if (example.fails()) {
      assertFailsOnItsData(sql);
    } else {
      assertThat(Example.plain(valueOf(sql))).as(example.expression()).isEqualTo(example.value());
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "TRY_CAST('Jan 5 2024' AS date)",
        "TRY_CAST('- 5' AS int)",
        "CAST('01/02/' + '2024' AS date)",
        "IIF(Name LIKE '[H]' + '%', 1, 0)"
      })
  void aValueThatOnlySqlServerCanReadFailsAndIsNotNull(String expression) {
    assertThatThrownBy(() -> valueOf(translated(expression)))
        .hasMessageContaining(" does not translate");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          FORMAT(D, 'gg', 'en-US')              | FORMAT
          PATINDEX('%o%', Name)                 | PATINDEX
          TRANSLATE(Name, 'lo', 'x')            | TRANSLATE
          DEGREES(I)                            | DEGREES
          T AT TIME ZONE 'UTC'                  | AT TIME ZONE
          DATEADD(ns, 100, T)                   | DATEADD with nanosecond
          YEAR(CAST(T AS datetimeoffset))       | YEAR of a datetimeoffset
          CONVERT(varchar, D, 107)              | style 107
          CONVERT(date, Name, 3)                | style 3
          CONVERT(varchar, D, I)                | style that is not a plain number
          CAST(CAST(T AS datetime) AS varchar)  | from datetime to varchar(30)
          CAST(F AS varchar)                    | from float to varchar(30)
          CAST(I AS varbinary(4))               | from int to varbinary(4)
          IIF(D > '01/02/2024', 1, 0)           | '01/02/2024'
          IIF(Name LIKE '[a', 1, 0)             | LIKE with brackets
          """)
  void whatIsLeftOutIsNamed(String expression, String name) {
    assertThatThrownBy(() -> translated(expression))
        .isInstanceOf(Untranslated.class)
        .hasMessageContaining(name);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "YEAR()",
        "YEAR(D, D)",
        "DATEADD(day, 1)",
        "DATEDIFF(day, D, D, D)",
        "DATEPART(day, D, D)",
        "EOMONTH()",
        "DATEFROMPARTS(1, 2)",
        "LEN()",
        "LEFT(Name)",
        "SUBSTRING(Name, 1)",
        "STUFF(Name, 1, 1)",
        "CHARINDEX('a')",
        "CONCAT(Name)",
        "CONCAT_WS('-', Name)",
        "ROUND(Price)",
        "POWER(I)",
        "PI(1)",
        "ISNULL(I)",
        "NULLIF(I, 1, 2)",
        "CHOOSE(I)",
        "GREATEST()",
        "COALESCE(I)",
        "DATEADD(hour, 1, D)",
        "DATEPART(year, Clock)",
        "DATEDIFF(iso_week, D, T)",
        "CAST(I AS date)",
        "CAST(D AS int)",
        "CAST(D AS time)",
        "-Flag",
        "IIF(Name LIKE 'a' ESCAPE '', 1, 0)"
      })
  void whatTsqlRejectsIsRefused(String expression) {
    assertThatThrownBy(() -> translated(expression)).isExactlyInstanceOf(Refused.class);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CHARINDEX(N'e', N'é' COLLATE Latin1_General_CI_AI)",
        "REPLACE(N'é' COLLATE Latin1_General_CI_AI, N'e', N'x')",
        "TRIM('h' FROM Name COLLATE Latin1_General_CI_AS)",
        "LTRIM(Name COLLATE Latin1_General_CI_AS, Name)"
      })
  void aSearchThatWouldMissWhatItsCollationMatchesIsRefused(String expression) {
    assertThatThrownBy(() -> translated(expression))
        .isInstanceOf(Untranslated.class)
        .hasMessageContaining("under a collation that ignores");
  }

  /** What refusals say to write instead. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "DATEPART(iso_week, D) + DATEDIFF(day, 0, D) % 7 + DATEPART(year, D)",
        "CHOOSE(MONTH(D), 'Jan', 'Feb', 'Mar')",
        "CONVERT(char(7), D, 23) + CONVERT(char(10), D, 23)",
        "COALESCE(TRY_CONVERT(date, '2024-01-31', 23), CONVERT(date, '2024-01-31', 23))",
        "DATEADD(day, 1, DATETRUNC(month, CAST('2024-01-31' AS date)))",
        "DATEFROMPARTS(2024, 1, LEN(TRIM(Name)) % 2 + CHARINDEX('a', 'a'))",
        "RIGHT(REPLICATE('0', 5) + Name, 5) + LEFT(Name + SPACE(5), 5) + NCHAR(65)",
        "CONCAT(STUFF(Name, 1, 1, 'x'), SUBSTRING(Name, 1, 1))",
        "ATN2(1, 1) + CEILING(1.5) + LOG(2) + POWER(2, 2) + ROUND(1.5, 0, 1)",
        "IIF(LOWER(Name) LIKE 'a%' AND Flag = 1, 1, 0)"
      })
  void adviceLeadsToNoOtherRefusal(String expression) {
    assertThat(Obstacles.inEntry(Parser.expression(expression), Session.UNSTATED)).isEmpty();
    assertThat(valueOf(translated(expression))).isNotEqualTo("NULL").isNotEmpty();
  }

  @Test
  void nestingDoesNotMultiplyTheSql() {
    String sql = translated("DATEADD(ms, 10, ".repeat(20) + "CAST(D AS datetime)" + ")".repeat(20));

    assertThat(sql).hasSizeLessThan(50_000);
    assertThat(valueOf(sql)).isEqualTo("2024-01-31 00:00:00.2");
  }

  /** Class 22 is SQL's for errors in data, so a mistake in the translation's syntax is none. */
  private static void assertFailsOnItsData(String sql) {
    assertThatThrownBy(() -> valueOf(sql))
        .cause()
        .isInstanceOfSatisfying(
            SQLException.class,
            e -> assertThat(e.getSQLState()).as(e.getMessage()).startsWith("22"));
  }

  private static String valueOf(String sql) {
    return pipeline.source.value("SELECT " + sql + " FROM dbo.Samples");
  }

  private static String translated(String expression) {
    return new PostgresWriter(Expr::text).write(typed(Parser.expression(expression)));
  }

  private static Expr typed(Syntax parsed) {
    return parsed.is(Syntax.Kind.NAME)
        ? Expr.of(Op.COLUMN, parsed.text()).typed(typeOf(parsed.text()))
        : Typing.typed(
            Expr.of(
                    Op.valueOf(parsed.kind().name()),
                    parsed.text(),
                    parsed.args().stream().map(TranslationTest::typed).toList())
                .typed(parsed.type()));
  }

  private static SqlType typeOf(String column) {
    Matcher declared =
        Pattern.compile("\\b" + column + " (\\w+)(?:\\(([\\d,]+)\\))?").matcher(Example.COLUMNS);
    assertThat(declared.find()).as(column).isTrue();
    List<Integer> sizes =
        Stream.ofNullable(declared.group(2))
            .flatMap(Pattern.compile(",")::splitAsStream)
            .map(Integer::valueOf)
            .toList();
    return TypeNames.of(declared.group(1), sizes).orElseThrow();
  }
}
