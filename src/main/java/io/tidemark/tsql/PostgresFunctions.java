package io.tidemark.tsql;

import static java.util.stream.Collectors.joining;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.model.SqlType;
import java.util.stream.IntStream;

/** Chooses the translation of each function for PostgreSQL. */
final class PostgresFunctions {
  private PostgresFunctions() {}

  static String write(Expr call, PostgresWriter writer) {
    return switch (call.text()) {
      case "YEAR",
          "MONTH",
          "DAY",
          "DATEPART",
          "DATENAME",
          "DATEADD",
          "DATEDIFF",
          "DATEDIFF_BIG",
          "DATETRUNC",
          "DATEFROMPARTS",
          "EOMONTH" ->
          new PostgresDates(call, writer).sql();
      case "LEN",
          "LEFT",
          "RIGHT",
          "SUBSTRING",
          "LTRIM",
          "RTRIM",
          "TRIM",
          "UPPER",
          "LOWER",
          "REPLACE",
          "REPLICATE",
          "REVERSE",
          "CHARINDEX",
          "STUFF",
          "CONCAT",
          "CONCAT_WS",
          "SPACE",
          "ASCII",
          "CHAR",
          "UNICODE",
          "NCHAR" ->
          new PostgresText(call, writer).sql();
      case "ABS",
          "SIGN",
          "ROUND",
          "FLOOR",
          "CEILING",
          "POWER",
          "SQRT",
          "SQUARE",
          "EXP",
          "LOG",
          "LOG10",
          "PI",
          "SIN",
          "COS",
          "TAN",
          "COT",
          "ASIN",
          "ACOS",
          "ATAN",
          "ATN2" ->
          new PostgresNumbers(call, writer).sql();
      case "FORMAT" -> new PostgresPatterns(call, writer).sql();
      case "COALESCE", "GREATEST", "LEAST" -> asWritten(call, writer);
      case "ISNULL" -> inItsType("COALESCE(" + writer.list(call.args(), ", ") + ")", call);
      case "NULLIF" -> nullIf(call, writer);
      case "CHOOSE" ->
          IntStream.range(1, call.args().size())
              .mapToObj(i -> " WHEN " + i + " THEN " + writer.sql(call.arg(i)))
              .collect(joining("", "CASE " + writer.as(call.arg(0), SqlType.INT), " END"));
      default -> throw new Untranslated(call, call.text());
    };
  }

  private static String asWritten(Expr call, PostgresWriter writer) {
    return call.text() + "(" + writer.list(call.args(), ", ") + ")";
  }

  /**
   * Casts the result to its T-SQL type, since PostgreSQL would take the wider type of the two
   * arguments.
   */
  private static String inItsType(String sql, Expr call) {
    return call.type().number() && !call.contains(Op.STORED)
        ? PostgresCasts.as(sql, call.type())
        : sql;
  }

  private static String nullIf(Expr call, PostgresWriter writer) {
    return call.args().stream().allMatch(arg -> arg.type().exactNumber())
        ? inItsType(asWritten(call, writer), call)
        : "CASE WHEN %s THEN NULL ELSE %s END"
            .formatted(
                writer.sql(Typing.of(Op.COMPARE, "=", call.arg(0), call.arg(1))),
                writer.sql(call.arg(0)));
  }
}
