package io.tidemark.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.tidemark.sql.Syntax.Kind;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The expressions of a {@code from} fact. */
class EntryTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          OrderQty * UnitPrice * (1 - Discount)                       => OrderQty,UnitPrice,Discount
          1.5e3 + 0x1F - $2.50 * .5 + PI()                            => ``
          [Unit Price] * "Qty" + [a]]b] + Größe                       => Unit Price,Qty,a]b,Größe
          CAST(Date AS date)                                          => Date
          TRY_CAST(Value AS [decimal](19, 4)) + CAST(x AS double precision) => Value,x
          CONVERT(varchar(max), Text, 112)                            => Text
          YEAR(Date) * 100 + Year + DATEPART(month, Month)            => Date,Year,Month
          DATEADD(week, DATEDIFF(week, 0, Day), 0)                    => Day
          DATEDIFF(day, 0, d) % 7 + DATEPART(iso_week, d)             => d
          DATENAME(year, d) + FORMAT(d, 'MMMM', 'en-US')              => d
          Name COLLATE Latin1_General_BIN2 = Other COLLATE Latin1_General_CI_AS => Name,Other
          Status NOT IN (1, -2) AND NOT Value IS NOT NULL OR Flag = 1 => Status,Value,Flag
          CASE Status WHEN 1 THEN N'a;b' ELSE CASE WHEN x >= -1 THEN 'SELECT' END END => Status,x
          Code NOT LIKE 'a!%' ESCAPE '!' AND Qty NOT BETWEEN Low AND High => Code,Qty,Low,High
          At AT TIME ZONE 'UTC' > '2024-01-01' => At
          SUBSTRING(a, 1, n) + TRIM(BOTH 'x' FROM b) + LEFT(c, CHARINDEX('-', c)) => a,n,b,c
          a IS NOT DISTINCT FROM b AND c NOT LIKE 'x' AND JSON_VALUE(d, '$.k') <> '' => a,b,c,d
          ISNULL([User], [Select]) /* GETDATE() /* nested */ x */ -- y => User,Select
          Order * Top + Left - Set + Key + LocalTime                  => Order,Top,Left,Set,Key,LocalTime
          """)
  void findsTheColumns(String text, String columns) {
    assertThat(
            entry(text)
                .nodes()
                .filter(node -> node.is(Kind.NAME))
                .map(Syntax::text)
                .distinct()
                .collect(joining(",")))
        .isEqualTo(columns);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          (SELECT MAX(x) FROM t)       => subquery
          x IN (SELECT y FROM t)        => subquery
          1; DROP TABLE t              => one expression
          (a + b                       => ( is never closed
          a) + (b                      => closes nothing
          a = 'b                       => ' is never closed
          [a + b                       => [ is never closed
          a /* b                       => comment is never closed
          a = ‘b’                      => straight quotes
          a = ?                        => variable
          @@SPID                       => variable
          $1x                          => operator is missing
          {fn NOW()}                   => JDBC escapes
          SUM(Quantity)                => many rows
          COUNT(*)                     => many rows
          ABS(x) OVER (ORDER BY y)     => many rows
          h.OrderDate                  => under its `join` entry
          [h].[Order Date] + 1         => under its `join` entry
          dbo.Margin(x)                => user-defined
          [abs](x)                     => not one of the built-in
          RUOND(x, 2)                  => Did you mean ROUND?
          DATEDIFF(day, d, getdate())  => another value later
          d < CURRENT_DATE             => another value later
          USER                         => [USER]
          NEWID()                      => another value later
          RAND()                       => another value later
          NEXT VALUE FOR s             => sequence
          pg_backend_pid()             => not one of the built-in
          DATEPART(dw, d)              => as in `language: us_english`
          DATETRUNC(week, d)           => depends on the session's language
          DATENAME(month, d)           => language
          FORMAT(ISNULL(a, b), 'MMMM') => without a culture
          Qty AS Quantity              => Name: expression
          Unit Price * 2               => in brackets
          a, b                         => entry of its own
          a +                          => missing at the end
          a AND OR b                   => value is missing
          CASE WHEN a = 1 THEN 2       => END
          -- nothing                   => value is missing
          Price::numeric(19,4)         => Write CAST
          date_trunc('month', d)       => Write DATETRUNC(month, d)
          Flag = FALSE                 => Write 1 or 0
          a << 2                       => power of two
          (a, b)                       => one value
          """)
  void refusesWithTheCause(String text, String cause) {
    assertThatIllegalArgumentException().isThrownBy(() -> entry(text)).withMessageContaining(cause);
  }

  @Test
  void refusesDeepNestingBeforeTheStackRunsOut() {
    String text = "(".repeat(50_000) + "1" + ")".repeat(50_000);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> entry(text))
        .withMessageContaining("100 deep");
  }

  @Test
  void printingDropsCommentsAndLeavesLiteralsAlone() {
    assertThat(
            Printer.print(entry("CAST(Date AS date)>='Date  -- it''s' -- why\nAND[a b]-/**/-1<>0")))
        .isEqualTo("CAST(Date AS date) >= 'Date  -- it''s' AND [a b] - -1 <> 0");
  }

  /** Warehouses hold this text. */
  @Test
  void theStoredFormIsReadAndOnlySpellingIsIgnored() {
    Syntax stored = entry("iif ( [code] <> n'Ab ' , cast ( [qty] as int ) , 0 )");

    assertThat(entry("IIF(code<>N'Ab ',CAST(qty AS int),0)")).isEqualTo(stored);
    assertThat(entry("iif( \"code\" <> n'Ab ', /* x */\n cast([qty] as [INT]), 0)"))
        .isEqualTo(stored);
    assertThat(entry("IIF(code<>N'ab ',CAST(qty AS int),0)")).isNotEqualTo(stored);
    assertThat(entry("[null]")).isNotEqualTo(entry("null"));
  }

  /** Throws the first obstacle. */
  private static Syntax entry(String text) {
    Syntax expression = Parser.expression(text);
    List<Refused> obstacles = Obstacles.inEntry(expression, Session.UNSTATED);
    if (!obstacles.isEmpty()) {
      throw obstacles.get(0);
    }
    return expression;
  }
}
