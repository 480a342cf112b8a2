package io.tidemark.tsql;

import static java.util.stream.Collectors.joining;

import io.tidemark.ir.Expr;
import io.tidemark.model.SqlType;
import io.tidemark.model.SqlType.Family;
import java.util.stream.IntStream;

/** One call of a function of numbers, for PostgreSQL. */
record PostgresNumbers(Expr call, PostgresWriter writer) {
  String sql() {
    if (call.type().equals(SqlType.UNKNOWN)) {
      throw new Untranslated(call, call.text() + " of the type " + call.arg(0).type());
    }
    return switch (call.text()) {
      case "ABS" -> "abs(" + writer.as(call.arg(0), call.type()) + ")";
      case "SIGN", "FLOOR", "CEILING" ->
          typed(call.text() + "(" + (call.type().is(Family.FLOAT) ? real(0) : exact()) + ")");
      case "ROUND" -> typed(round());
      case "POWER" -> power();
      case "SQUARE" -> "power(" + real(0) + ", 2)";
      case "LOG" ->
          call.args().size() == 1
              ? "ln(" + real(0) + ")"
              : "(ln(%s) / ln(%s))".formatted(real(0), real(1));
      default ->
          IntStream.range(0, call.args().size())
              .mapToObj(this::real)
              .collect(joining(", ", call.text().replace("ATN2", "ATAN2") + "(", ")"));
    };
  }

  private String round() {
    String value = exact();
    String places = writer.as(call.arg(1), SqlType.INT);
    if (call.args().size() == 2) {
      return "round(%s, CAST(%s AS int))".formatted(value, places);
    }
    return Template.fill(
        "CASE WHEN @2 <> 0 THEN trunc(@0, CAST(@1 AS int)) ELSE round(@0, CAST(@1 AS int)) END",
        value,
        places,
        writer.as(call.arg(2), SqlType.INT));
  }

  /** T-SQL computes it as a float, and converts that to the type of the base. */
  private String power() {
    String power = "power(%s, %s)".formatted(real(0), real(1));
    return call.type().is(Family.FLOAT)
        ? power
        : typed(
            call.type().is(Family.INTEGER)
                ? "trunc(" + power + ")"
                : PostgresCasts.digitsOf(power));
  }

  /** PostgreSQL has some functions only for decimals, and would take an integer for a float. */
  private String exact() {
    return call.type().is(Family.FLOAT)
        ? PostgresCasts.digitsOf(real(0))
        : "CAST(" + writer.sql(call.arg(0)) + " AS numeric)";
  }

  private String real(int index) {
    return writer.as(call.arg(index), SqlType.FLOAT);
  }

  private String typed(String sql) {
    return PostgresCasts.as(sql, call.type());
  }
}
