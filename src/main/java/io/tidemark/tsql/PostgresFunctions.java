package io.tidemark.tsql;

import static java.util.stream.Collectors.joining;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.model.SqlType;
import java.util.Set;
import java.util.stream.IntStream;

/** Chooses the translation of each function for PostgreSQL. */
final class PostgresFunctions {
  /** T-SQL has none of these, so they can mean nothing else. */
  private static final Set<String> POSTGRES_ONLY =
      Set.of(
          """
          NUM_NULLS NUM_NONNULLS ATAN2 CBRT CEIL DIV GCD LCM LN MOD POW SCALE TRIM_SCALE TRUNC
          WIDTH_BUCKET GET_BYTE BIT_LENGTH BTRIM CHAR_LENGTH CHARACTER_LENGTH CHR INITCAP LENGTH LPAD
          OCTET_LENGTH OVERLAY POSITION REPEAT RPAD SPLIT_PART STARTS_WITH STRPOS SUBSTR TO_HEX
          TO_NUMBER DATE_BIN DATE_PART DATE_TRUNC ISFINITE MAKE_DATE MAKE_INTERVAL MAKE_TIME
          MAKE_TIMESTAMP TIMEZONE TO_CHAR TO_DATE TO_TIMESTAMP DECODE ENCODE MD5 SHA224 SHA256 SHA384
          SHA512 JSON_ARRAY_LENGTH JSON_EXTRACT_PATH_TEXT JSON_TYPEOF JSONB_ARRAY_LENGTH
          JSONB_EXTRACT_PATH_TEXT JSONB_TYPEOF
          """
              .strip()
              .split("\\s+"));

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
      case "COALESCE", "GREATEST", "LEAST" -> asWritten(call, writer);
      case "ISNULL" -> inItsType("COALESCE(" + writer.list(call.args(), ", ") + ")", call);
      case "NULLIF" -> nullIf(call, writer);
      case "CHOOSE" ->
          IntStream.range(1, call.args().size())
              .mapToObj(i -> " WHEN " + i + " THEN " + writer.sql(call.arg(i)))
              .collect(joining("", "CASE " + writer.as(call.arg(0), SqlType.INT), " END"));
      default -> {
        if (!POSTGRES_ONLY.contains(call.text())) {
          throw new Untranslated(call, call.text());
        }
        yield asWritten(call, writer);
      }
    };
  }

  private static String asWritten(Expr call, PostgresWriter writer) {
    return call.text() + "(" + writer.list(call.args(), ", ") + ")";
  }

  /** PostgreSQL would take the wider type of the two arguments. */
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
