package io.tidemark.compile;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.model.SqlType;
import io.tidemark.model.SqlType.Family;
import io.tidemark.tsql.Typing;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rewrites the operations that can overflow their T-SQL type, so that a publish computes them. */
final class Overflows {
  private static final int MOST_DIGITS = 38;

  private Overflows() {}

  /**
   * Whether the top node can overflow its T-SQL type, while the warehouse stores that type in a
   * wider one.
   */
  static boolean isNarrowOperation(Expr node) {
    return grows(node) && hasRange(node.type()) && !node.type().equals(SqlType.MONEY);
  }

  private static boolean grows(Expr node) {
    return ((node.is(Op.ARITHMETIC) && node.text().matches("[-+*]"))
            || (node.is(Op.NEGATE) && node.text().equals("-"))
            || node.calls("ABS"))
        && node.contains(Op.STORED);
  }

  static boolean hasRange(SqlType type) {
    return type.is(Family.MONEY) || (type.is(Family.INTEGER) && type.size() <= SqlType.INT.size());
  }

  /** A narrow operation, computed in the wider type. */
  static Expr widened(Expr node) {
    SqlType wide = node.type().is(Family.MONEY) ? SqlType.MONEY : SqlType.BIGINT;
    Expr widened = node.mapArgs(arg -> isWide(arg, wide) ? arg : Typing.cast(arg, wide));
    return wide.is(Family.MONEY) ? widened.typed(wide) : widened;
  }

  /**
   * Whether the operand needs no cast to the wide type. A stored integer is already a bigint, and
   * so is what is computed from one.
   */
  private static boolean isWide(Expr operand, SqlType wide) {
    return wide.is(Family.MONEY)
        ? !operand.type().equals(SqlType.SMALLMONEY)
        : operand.is(Op.STORED)
            || operand.is(Op.ARITHMETIC)
            || operand.is(Op.NUMBER)
            || !operand.type().is(Family.INTEGER);
  }

  /**
   * Makes NULL of each operand that has already overflowed an int, where the top node could not
   * take so large a value. That overflow is counted by itself.
   */
  static Expr withOperandsInRange(Expr node) {
    boolean needsRange =
        switch (node.op()) {
          case ARITHMETIC -> node.text().equals("*") || !node.type().is(Family.INTEGER);
          case CAST -> !node.type().equals(SqlType.BIGINT) && !node.text().equals("TRY_CAST");
          case CALL -> !node.text().matches("COALESCE|NULLIF|ABS");
          default -> false;
        };
    return needsRange ? node.mapArgs(arg -> mayBeBeyond(arg) ? tried(arg) : arg) : node;
  }

  private static boolean mayBeBeyond(Expr value) {
    return value.type().is(Family.INTEGER)
        && hasRange(value.type())
        && !value.is(Op.CAST)
        && (isNarrowOperation(value) || value.args().stream().anyMatch(Overflows::mayBeBeyond));
  }

  private static Expr tried(Expr integer) {
    return Expr.of(Op.CAST, "TRY_CAST", integer.typed(SqlType.BIGINT)).typed(integer.type());
  }

  /**
   * The top node in decimals with room for any result, if it can overflow a type that is stored as
   * it is.
   */
  static @Nullable Expr inWiderType(Expr node) {
    SqlType type = node.type();
    if (grows(node) && type.is(Family.INTEGER) && !hasRange(type)) {
      return Typing.typed(node.mapArgs(arg -> Typing.cast(arg, SqlType.decimal(type.size(), 0))));
    } else if (!mayRoundBeyond(node)) {
      return null;
    }
    List<Expr> args = new ArrayList<>(node.args());
    args.set(0, Typing.cast(node.arg(0), SqlType.decimal(type.size() + 1, type.scale())));
    return Typing.typed(node.withArgs(args));
  }

  /** As from 9.99 to 10.00. The type of a sum or a product has a digit to spare. */
  private static boolean mayRoundBeyond(Expr node) {
    return node.calls("ROUND")
        && node.contains(Op.STORED)
        && node.type().exactNumber()
        && node.type().size() > 0
        && node.type().size() < MOST_DIGITS
        && !(node.type().is(Family.DECIMAL) && grows(node.arg(0)) && node.arg(0).is(Op.ARITHMETIC));
  }
}
