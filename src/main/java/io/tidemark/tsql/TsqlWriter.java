package io.tidemark.tsql;

import static java.util.stream.Collectors.joining;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.model.SqlType;
import io.tidemark.model.SqlType.Family;
import java.util.function.Function;

/**
 * For SQL Server, which computes by its own rules. Over source columns this is the user's
 * expression. Stored columns have wider types than the source's, and so are cast back.
 */
public final class TsqlWriter extends SqlWriter {
  public TsqlWriter(Function<Expr, String> column) {
    super(column);
  }

  @Override
  public String write(Expr expr) {
    return compared(expr);
  }

  @Override
  String compared(Expr value) {
    return value.is(Op.STORED) ? column(value) : sql(value);
  }

  @Override
  String sql(Expr expr) {
    SqlType type = expr.type();
    return switch (expr.op()) {
      case STRING -> (type.name().startsWith("n") ? "N" : "") + super.sql(expr);
      case STORED ->
          type.exactNumber() && !type.is(Family.INTEGER)
              ? cast(super.sql(expr), type)
              : super.sql(expr);
      case AGGREGATE -> type.exactNumber() ? cast(super.sql(expr), type) : super.sql(expr);
      case CAST -> conversion(expr);
      case ARITHMETIC ->
          type.is(Family.DECIMAL) && expr.contains(Op.STORED)
              ? decimalArithmetic(expr)
              : super.sql(expr);
      case CALL ->
          expr.calls("AT TIME ZONE")
              ? "(" + list(expr.args(), " AT TIME ZONE ") + ")"
              : expr.calls("TRIM") ? "TRIM(" + list(expr.args(), " FROM ") + ")" : super.sql(expr);
      default -> super.sql(expr);
    };
  }

  private String conversion(Expr cast) {
    if (cast.text().equals(Expr.IMPLICIT)) {
      return sql(cast.arg(0));
    }
    return cast.args().size() == 1
        ? "%s(%s AS %s)".formatted(cast.text(), sql(cast.arg(0)), cast.type())
        : "%s(%s, %s)"
            .formatted(
                cast.text().replace("CAST", "CONVERT"), cast.type(), list(cast.args(), ", "));
  }

  /** States the scale, so that a fact does not depend on a warehouse's own rules for it. */
  private String decimalArithmetic(Expr expr) {
    String result =
        expr.args().stream().map(this::withItsDigits).collect(joining(" " + expr.text() + " "));
    SqlType type = expr.type();
    return cast(
        expr.text().equals("/") ? "ROUND(%s, %s, 1)".formatted(result, type.scale()) : result,
        type);
  }

  /** Every stored integer is a bigint, whose 19 digits would change the scale of the result. */
  private String withItsDigits(Expr operand) {
    return operand.type().is(Family.INTEGER)
        ? cast(sql(operand), SqlType.decimal(operand.type().size(), 0))
        : sql(operand);
  }

  private static String cast(String sql, SqlType type) {
    return "CAST(" + sql + " AS " + type + ")";
  }
}
