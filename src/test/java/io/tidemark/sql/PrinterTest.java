package io.tidemark.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.Seeds;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PrinterTest {
  private static final List<String> GAPS =
      List.of(" ", "\t", "\r\n", "\u00A0", " /* a /* ' */ */", " -- it's\n", "\n\n");

  private final Random random = new Random(Seeds.seed());
  private final RandomTrees trees = new RandomTrees(random);

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          ((a) + (b * c)) - (d - e) => a + b * c - (d - e)
          (-a) * b + (-(a * b)) + -a * b => (-a) * b + -(a * b) + -a * b
          (a * (-1)) * b / (-2) => (a * -1) * b / -2
          Qty * -1 * Price / 2 => Qty * -(1 * Price / 2)
          not (a = 1 or (b != 2 and not c is null)) => NOT (a = 1 OR b <> 2 AND c IS NOT NULL)
          iif([Key] between 1 and 2, count(1), null) => CASE WHEN [Key] >= 1 AND [Key] <= 2 THEN COUNT(*) END
          convert(INTEGER, "a b") + datepart(yy, d) => CAST([a b] AS int) + DATEPART(year, d)
          """)
  void itWritesOnlyTheParenthesesAndBracketsThatAreNeeded(String typed, String printed) {
    assertThat(Printer.print(Parser.expression(typed))).isEqualTo(printed);
  }

  @Test
  void anyExpressionIsReadBackInAnyLayout() {
    for (int run = 0; run < 2000; run++) {
      Syntax tree = trees.expression(4);
      String text = laidOut(Printer.print(tree));

      assertThat(Parser.expression(text)).as(text).isEqualTo(tree);
    }
  }

  @Test
  void anyQueryIsReadBackInAnyLayout() {
    for (int run = 0; run < 500; run++) {
      Query tree = trees.query();
      String text = laidOut(Printer.print(tree));

      assertThat(Parser.query(text)).as(text).isEqualTo(tree);
    }
  }

  /** The parser takes the deepest text of each shape that it can, or refuses it for its size. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT | (                   | a               | )
          SELECT | ABS(                | a               | + 1 + 2 + 3)
          SELECT | ABS(                | a               | )
          SELECT | SUM(                | a               | )
          SELECT | CAST(               | a               | AS int)
          SELECT | (SELECT             | a               | FROM t)
          SELECT | SUM(a) OVER (ORDER BY | a             | )
          SELECT | CASE WHEN a = 1 THEN | a              | END
          SELECT | NOT                 | a               | ''
          SELECT | a * -               | a               | ''
          SELECT | ''                  | a               | + a
          SELECT | ''                  | a               | COLLATE c
          ''     | SELECT a FROM (     | SELECT a FROM t | ) d
          ''     | ''                  | SELECT a FROM t | JOIN t ON 1 = 1
          ''     | ''                  | SELECT a        | UNION SELECT a EXCEPT SELECT a
          SELECT a FROM | t JOIN       | t               | ON 1 = 1
          """)
  void noDepthOverflowsASmallStack(String start, String open, String middle, String close)
      throws Exception {
    FutureTask<Integer> deepest =
        new FutureTask<>(
            () -> {
              int read = 0;
              for (int depth : List.of(30, 49, 73, 98, 147, 400, 20_000)) {
                String text =
                    start + (" " + open).repeat(depth) + " " + middle + (" " + close).repeat(depth);
                try {
                  Query query = Parser.query(text);
                  assertThat(Obstacles.in(query)).allMatch(found -> found.at() < text.length());
                  assertThat(Printer.print(query)).isNotEmpty();
                  assertThat(Parser.query(text).equals(query)).isTrue();
                  read = depth;
                } catch (Refused e) {
                  assertThat(e.getMessage()).containsAnyOf("Simplify", "words and signs");
                }
              }
              return read;
            });
    new Thread(null, deepest, "small stack", 512 * 1024).start();

    assertThat(deepest.get()).isBetween(30, 147);
  }

  /** Half of the time, with other white space and comments between its tokens. */
  private String laidOut(String sql) {
    if (random.nextBoolean()) {
      return sql;
    }
    StringBuilder text = new StringBuilder();
    for (SqlToken token : SqlToken.split(sql)) {
      text.append(token.text()).append(GAPS.get(random.nextInt(GAPS.size())));
    }
    return text.toString();
  }
}
