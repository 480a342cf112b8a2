package io.tidemark.compile;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.model.SqlType;
import io.tidemark.tsql.Typing;

/**
 * Sums floats in fixed point. A sum of floats depends on their order, so a delete would not take
 * out exactly what its insert added.
 */
final class FloatSums {
  static final SqlType FIXED_POINT = SqlType.decimal(38, 20);

  static final String RANGE = "from 1e-20 to below 1e17";

  private static final Expr TOO_LARGE = Typing.of(Op.NUMBER, "1e17");
  private static final Expr LEAST = Typing.of(Op.NUMBER, "1e-20");

  private FloatSums() {}

  /** NULL for a value that is too large. */
  static Expr inFixedPoint(Expr value) {
    return Typing.cast(
        Typing.onlyIf(Typing.of(Op.COMPARE, "<", size(value), TOO_LARGE), asFloat(value)),
        FIXED_POINT);
  }

  static Expr doesNotFit(Expr value) {
    return Typing.of(
        Op.OR,
        "",
        Typing.of(Op.COMPARE, ">=", size(value), TOO_LARGE),
        Conditions.all(
            Typing.of(Op.COMPARE, ">", size(value), Typing.number(0)),
            Typing.of(Op.COMPARE, "<", size(value), LEAST)));
  }

  private static Expr size(Expr value) {
    return Typing.of(Op.CALL, "ABS", asFloat(value));
  }

  private static Expr asFloat(Expr value) {
    return value.type().equals(SqlType.FLOAT) ? value : Typing.cast(value, SqlType.FLOAT);
  }
}
