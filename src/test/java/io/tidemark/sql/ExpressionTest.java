package io.tidemark.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExpressionTest {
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
          Price::numeric(19,4) * Time::timestamp(3) with time zone    => Price,Time
          YEAR(Date) * 100 + Year + DATEPART(month, Month)            => Date,Year,Month
          DATEADD(week, DATEDIFF(week, 0, Day), 0)                    => Day
          DATEDIFF(day, 0, d) % 7 + DATEPART(iso_week, d)             => d
          DATENAME(year, d) + FORMAT(d, 'MMMM', 'en-US')              => d
          format('%s', Code)                                          => Code
          EXTRACT(week FROM Date) + date_part('day', Zone)            => Date,Zone
          Name COLLATE Latin1_General_BIN2 = Other COLLATE "C"        => Name,Other
          Status NOT IN (1, -2) AND NOT Value IS NOT NULL OR Flag IS TRUE => Status,Value,Flag
          CASE Status WHEN 1 THEN N'a;b' ELSE CASE WHEN x >= -1 THEN 'SELECT' END END => Status,x
          Code NOT LIKE 'a!%' ESCAPE '!' AND Qty NOT BETWEEN Low AND High => Code,Qty,Low,High
          At AT TIME ZONE 'UTC' > DATE '2024-01-01' + INTERVAL '1' DAY => At
          SUBSTRING(a FROM 1 FOR n) || TRIM(BOTH 'x' FROM b) || LEFT(c, POSITION('-' IN c)) => a,n,b,c
          a IS NOT DISTINCT FROM b AND c NOT ILIKE 'x' AND d ->> 'k' <> '' => a,b,c,d
          ISNULL([User], [Select]) /* GETDATE() /* nested */ x */ -- y => User,Select
          """)
  void findsTheColumns(String text, String columns) {
    assertThat(String.join(",", new Expression(text).names())).isEqualTo(columns);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          (SELECT MAX(x) FROM t)       => subquery
          x IN (TABLE t)               => subquery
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
          random()                     => another value later
          NEXT VALUE FOR s             => sequence
          pg_backend_pid()             => not one of the built-in
          DATEPART(dw, d)              => first day of the week
          DATETRUNC(week, d)           => iso_week
          DATENAME(month, d)           => language
          FORMAT(ISNULL(a, b), 'MMMM') => without a culture
          Qty AS Quantity              => Name: expression
          Unit Price * 2               => in brackets
          a, b                         => entry of its own
          a +                          => missing at the end
          a AND OR b                   => value is missing
          CASE WHEN a = 1 THEN 2       => END
          -- nothing                   => value is missing
          """)
  void refusesWithTheCause(String text, String cause) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Expression(text))
        .withMessageContaining(cause);
  }

  @Test
  void refusesDeepNestingBeforeTheStackRunsOut() {
    String text = "(".repeat(50_000) + "1" + ")".repeat(50_000);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Expression(text))
        .withMessageContaining("100 deep");
  }

  @Test
  void rewritesColumnsAndLeavesLiteralsAlone() {
    Expression expression =
        new Expression("CAST(Date AS date)>='Date  -- it''s' -- why\nAND[a b]-/**/-1<>0");
    assertThat(expression.sql(name -> "c_" + name.replace(' ', '_')))
        .isEqualTo("CAST(c_Date AS date)>='Date  -- it''s' AND c_a_b- -1<>0");
  }

  /** Warehouses hold this text, so it is frozen. */
  @Test
  void canonicalFormIgnoresOnlySpelling() {
    String frozen = "iif ( [code] <> n'Ab ' , cast ( [qty] as int ) , 0 )";
    assertThat(new Expression("IIF(Code<>N'Ab ',CAST(Qty AS int),0)").canonical())
        .isEqualTo(frozen);
    assertThat(
            new Expression("iif( \"CODE\" <> n'Ab ', /* x */\n cast([qty] as [INT]), 0)")
                .canonical())
        .isEqualTo(frozen);
    assertThat(new Expression("IIF(Code<>N'ab ',CAST(Qty AS int),0)").canonical())
        .isNotEqualTo(frozen);
    assertThat(new Expression("[null]").canonical())
        .isNotEqualTo(new Expression("null").canonical());
  }
}
