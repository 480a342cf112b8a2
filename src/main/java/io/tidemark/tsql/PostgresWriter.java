package io.tidemark.tsql;

import io.tidemark.model.Expr;
import io.tidemark.model.Expr.Op;
import io.tidemark.model.SqlType;
import io.tidemark.model.SqlType.Family;
import java.util.List;
import java.util.function.Function;

/**
 * For PostgreSQL, as the sandbox and as a warehouse. Its decimals have no limit, so each result is
 * rounded or cut to its T-SQL type. A bit is a boolean.
 */
public final class PostgresWriter extends SqlWriter {
  public PostgresWriter(Function<Expr, String> column) {
    super(column);
  }

  /** The cast gives the result its length, or a type at all. */
  @Override
  public String write(Expr expr) {
    boolean plain = expr.is(Op.COLUMN) || expr.is(Op.STORED);
    return plain
        ? column(expr)
        : expr.type().is(Family.TEXT) ? PostgresCasts.as(sql(expr), expr.type()) : sql(expr);
  }

  /**
   * T-SQL ignores trailing spaces. Stored keys have none, and as they are they can use an index.
   */
  @Override
  String compared(Expr value) {
    return value.type().is(Family.TEXT) && !value.is(Op.STORED)
        ? "RTRIM(" + sql(value) + ")"
        : sql(value);
  }

  @Override
  String sql(Expr expr) {
    SqlType type = expr.type();
    String sql = unrounded(expr);
    boolean typed =
        expr.is(Op.COLUMN) || expr.is(Op.STORED) || expr.is(Op.CAST) || expr.is(Op.IF_PRESENT);
    // PostgreSQL sums integers to a decimal, which would then divide as one.
    return type.exactNumber() && !typed && (!type.is(Family.INTEGER) || expr.is(Op.AGGREGATE))
        ? PostgresCasts.as(sql, type)
        : sql;
  }

  private String unrounded(Expr expr) {
    SqlType type = expr.type();
    return switch (expr.op()) {
      case COLUMN ->
          type.name().matches("n?char") && type.size() > 0
              ? "RPAD(CAST(%s AS text), %s)".formatted(column(expr), type.size())
              : column(expr);
      case STRING -> "E'" + expr.text().replace("\\", "\\\\").replace("'", "''") + "'";
      case NUMBER -> number(expr);
      case CAST -> PostgresCasts.write(expr, this);
      case ARITHMETIC -> arithmetic(expr);
      case NEGATE -> type.is(Family.BIT) ? "(NOT " + sql(expr.arg(0)) + ")" : super.sql(expr);
      case CALL, LIKE -> PostgresFunctions.write(expr, this).orElseGet(() -> super.sql(expr));
      case COLLATE -> throw new Untranslated(expr, "COLLATE");
      default -> super.sql(expr);
    };
  }

  private String number(Expr literal) {
    return switch (literal.type().family()) {
      case MONEY -> literal.text().substring(1);
      case FLOAT -> PostgresCasts.as(literal.text(), literal.type());
      case OTHER ->
          "decode('%s%s', 'hex')"
              .formatted(literal.text().length() % 2 == 1 ? "0" : "", literal.text().substring(2));
      default -> super.sql(literal);
    };
  }

  private String arithmetic(Expr expr) {
    SqlType type = expr.type();
    String a = sql(expr.arg(0));
    String b = sql(expr.arg(1));
    String sign = expr.text();
    if (type.is(Family.TEXT)) {
      return "(" + a + " || " + b + ")";
    } else if (type.is(Family.BIT)) {
      return PostgresCasts.as(
          "(CAST(%s AS int) %s CAST(%s AS int))".formatted(a, sign.replace('^', '#'), b), type);
    } else if (type.is(Family.MOMENT)) {
      return PostgresCasts.as("(%s %s (%s - TIMESTAMP '1900-01-01'))".formatted(a, sign, b), type);
    } else if (sign.equals("/") && type.exactNumber() && !type.is(Family.INTEGER)) {
      // T-SQL cuts a quotient off at its scale, and rounds every other result.
      return "(div(%s * 1e%s, %s) * 1e-%s)".formatted(a, type.scale(), b, type.scale());
    }
    return "(" + String.join(" " + sign.replace('^', '#') + " ", List.of(a, b)) + ")";
  }
}
