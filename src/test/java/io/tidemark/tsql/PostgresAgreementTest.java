package io.tidemark.tsql;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.ir.Expr;
import io.tidemark.model.SqlType;
import io.tidemark.sql.Parser;
import io.tidemark.sql.Syntax;
import io.tidemark.testing.TestPipeline;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The server is the judge: an expression agrees if it has one value as typed and as translated. */
class PostgresAgreementTest {
  private static final String ROWS =
      "(VALUES (10, 5, 1.75::numeric(9,2), 'a '::varchar(9)), (7, 3, -2.5, 'a'), (-9, 6, 0.05,"
          + " 'b')) r (i, j, d, s)";

  @RegisterExtension final TestPipeline pipeline = TestPipeline.create();

  @Test
  void itHoldsForPlainArithmeticAndNeverWhereTheValuesDiffer() {
    for (String alike :
        List.of(
            "i * d",
            "-i / j",
            "i * -1 * j",
            "i % j - d",
            "-(i * d)",
            "-(i - j)",
            "-i * j / 4",
            "i + j & 6 | 1",
            "NULLIF(d, 0) * 2",
            "ROUND(d, 1)",
            "NULLIF(i, 7)",
            "CAST(d AS decimal(9,1))",
            "CASE WHEN i > j THEN d END")) {
      assertThat(List.of(holds(alike), differs(alike))).as(alike).containsExactly(true, false);
    }
    for (String other :
        List.of(
            "CAST(d AS int)",
            "i * -1 * j / 2",
            "i / -j * 3",
            "i | 1 + 2",
            "~i * j",
            "i * +j / 2",
            "i / +j * 3",
            "i ^ 2",
            "CAST(d AS decimal)",
            "CAST(i / NULLIF(j, 0.0) AS decimal(9,2))",
            "CAST(ROUND(i, -1) / 4 AS decimal(9,2))",
            "d / 7",
            "CASE WHEN s = 'a' THEN 1 END")) {
      assertThat(List.of(holds(other), differs(other))).as(other).containsExactly(false, true);
    }
  }

  private static boolean holds(String text) {
    return PostgresAgreement.holdsFor(text, typed(Parser.expression(text)));
  }

  private boolean differs(String text) {
    String translated = new PostgresWriter(Expr::text).write(typed(Parser.expression(text)));
    return pipeline.source.count(
            "%s WHERE (%s) IS DISTINCT FROM (%s)".formatted(ROWS, text, translated))
        > 0;
  }

  private static Expr typed(Syntax node) {
    if (node.is(Syntax.Kind.NAME)) {
      Map<String, SqlType> types =
          Map.of("d", SqlType.decimal(9, 2), "s", new SqlType("varchar", 9, 0));
      return Expr.of(Expr.Op.COLUMN, node.text())
          .typed(types.getOrDefault(node.text(), SqlType.INT));
    }
    List<Expr> args = node.args().stream().map(PostgresAgreementTest::typed).toList();
    return Typing.typed(
        Expr.of(Expr.Op.valueOf(node.kind().name()), node.text(), args).typed(node.type()));
  }
}
