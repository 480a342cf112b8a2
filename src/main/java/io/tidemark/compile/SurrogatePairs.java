package io.tidemark.compile;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.model.Collation;
import io.tidemark.model.SqlType.Family;
import io.tidemark.tsql.Typing;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Finds where it matters that most collations count a character beyond U+FFFF as two. PostgreSQL
 * cannot hold half of one, so it cannot cut such a text as SQL Server does.
 */
final class SurrogatePairs {
  /** A collation that counts such a character as one. */
  static final String WHOLE = "Latin1_General_100_CI_AS_SC";

  private SurrogatePairs() {}

  /**
   * The condition that the top node goes by the positions in a text that has such a character.
   *
   * @param harmless rewrites the text so that it cannot fail
   */
  static @Nullable Expr countIn(Expr node, UnaryOperator<Expr> harmless) {
    Expr text = countedText(node);
    if (text == null || !text.contains(Op.STORED) || !text.type().splitsPairs()) {
      return null;
    }
    Expr value = harmless.apply(text);
    Expr whole =
        Expr.of(Op.COLLATE, WHOLE, value)
            .typed(value.type().collated(new Collation(WHOLE, Collation.Rank.NAMED)));
    return Typing.of(
        Op.COMPARE, "<>", Typing.of(Op.CALL, "LEN", value), Typing.of(Op.CALL, "LEN", whole));
  }

  private static @Nullable Expr countedText(Expr node) {
    if (node.calls("CHARINDEX")) {
      return node.arg(1);
    }
    boolean counts =
        switch (node.op()) {
          case CALL -> node.text().matches("LEFT|RIGHT|SUBSTRING|STUFF|REVERSE|UNICODE");
          case CAST -> node.type().is(Family.TEXT) && !Portable.isWiderText(node);
          case LIKE -> !node.arg(1).is(Op.STRING) || node.arg(1).text().matches("(?s).*[_\\[].*");
          default -> false;
        };
    return counts ? node.arg(0) : null;
  }
}
