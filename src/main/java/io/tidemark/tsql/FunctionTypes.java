package io.tidemark.tsql;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.model.SqlType;
import io.tidemark.model.SqlType.Family;
import io.tidemark.sql.Refused;

/**
 * The argument counts and result types of T-SQL's functions. For a function that is not listed, the
 * source decides.
 */
final class FunctionTypes {
  private static final int MAX_ARGUMENTS = 254;
  private static final SqlType NAME_OF_PART = SqlType.text(30);

  private FunctionTypes() {}

  static Expr typed(Expr call) {
    if (!call.args().isEmpty() && call.arg(0).is(Op.DATEPART)) {
      requireDatepart(call);
    }
    return call.typed(typeOf(call));
  }

  static void requireCount(Expr call) {
    switch (call.text()) {
      case "PI" -> requireCount(call, 0, 0);
      case "YEAR",
          "MONTH",
          "DAY",
          "LEN",
          "UPPER",
          "LOWER",
          "REVERSE",
          "SPACE",
          "ASCII",
          "CHAR",
          "UNICODE",
          "NCHAR",
          "ABS",
          "SIGN",
          "FLOOR",
          "CEILING",
          "SQRT",
          "SQUARE",
          "EXP",
          "LOG10",
          "SIN",
          "COS",
          "TAN",
          "COT",
          "ASIN",
          "ACOS",
          "ATAN" ->
          requireCount(call, 1, 1);
      case "EOMONTH", "LTRIM", "RTRIM", "TRIM", "LOG" -> requireCount(call, 1, 2);
      case "DATEPART",
          "DATENAME",
          "DATETRUNC",
          "LEFT",
          "RIGHT",
          "REPLICATE",
          "POWER",
          "ATN2",
          "ISNULL",
          "NULLIF" ->
          requireCount(call, 2, 2);
      case "CHARINDEX", "ROUND", "FORMAT" -> requireCount(call, 2, 3);
      case "DATEADD", "DATEDIFF", "DATEDIFF_BIG", "DATEFROMPARTS", "SUBSTRING", "REPLACE" ->
          requireCount(call, 3, 3);
      case "STUFF" -> requireCount(call, 4, 4);
      case "GREATEST", "LEAST" -> requireCount(call, 1, MAX_ARGUMENTS);
      case "CONCAT", "CHOOSE" -> requireCount(call, 2, MAX_ARGUMENTS);
      case "CONCAT_WS" -> requireCount(call, 3, MAX_ARGUMENTS);
      case "COALESCE" -> requireCount(call, 2, Expr.MAX_NODES);
      default -> {}
    }
  }

  private static void requireCount(Expr call, int least, int most) {
    if (call.args().size() < least || call.args().size() > most) {
      throw new Refused(
          call.at(),
          "%s has the wrong number of arguments. Give it %s."
              .formatted(call.text(), least == most ? least : least + " to " + most));
    }
  }

  private static void requireDatepart(Expr call) {
    String part = call.arg(0).text();
    boolean counts = call.text().matches("DATEADD|DATEDIFF(_BIG)?");
    if ((counts && part.matches("iso_week|tzoffset"))
        || (call.calls("DATETRUNC") && part.matches("tzoffset|nanosecond"))) {
      throw new Refused(
          call.at(), "%s does not take %s. Write another datepart.".formatted(call.text(), part));
    }
    SqlType type = call.arg(call.args().size() - 1).type();
    boolean ofTime = part.matches("hour|minute|.*second");
    boolean lacking =
        switch (type.name()) {
          case "date" -> ofTime;
          case "time" -> !ofTime;
          case "datetime", "smalldatetime" ->
              part.matches("(micro|nano)second") && call.text().matches("DATEADD|DATETRUNC");
          default -> false;
        };
    if (lacking && call.text().matches("DATE(ADD|PART|NAME|TRUNC)")) {
      throw new Refused(
          call.at(),
          "A %s has no %s for %s. Cast it to datetime2 first.".formatted(type, part, call.text()));
    }
  }

  private static SqlType typeOf(Expr call) {
    return switch (call.text()) {
      case "YEAR", "MONTH", "DAY", "DATEPART", "DATEDIFF", "ASCII", "UNICODE" -> SqlType.INT;
      case "DATEDIFF_BIG" -> SqlType.BIGINT;
      case "DATENAME" -> NAME_OF_PART;
      case "FORMAT" -> SqlType.text(4000);
      case "DATEFROMPARTS", "EOMONTH" -> SqlType.DATE;
      case "DATEADD" -> momentOr(call.arg(2).type(), SqlType.DATETIME);
      case "DATETRUNC" -> momentOr(call.arg(1).type(), Types.DATETIME2);
      case "LEN" -> position(call.arg(0));
      case "CHARINDEX" -> position(call.arg(1));
      case "CHAR" -> new SqlType("char", 1, 0);
      case "NCHAR" -> new SqlType("nchar", 1, 0);
      case "UPPER",
          "LOWER",
          "REVERSE",
          "LTRIM",
          "RTRIM",
          "TRIM",
          "LEFT",
          "RIGHT",
          "SUBSTRING",
          "REPLACE",
          "REPLICATE",
          "STUFF",
          "SPACE",
          "CONCAT",
          "CONCAT_WS" ->
          TextLengths.typeOf(call);
      case "ABS", "SIGN", "ROUND", "FLOOR", "CEILING", "POWER" -> number(call);
      case "SQRT",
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
          SqlType.FLOAT;
      default -> call.type();
    };
  }

  private static SqlType momentOr(SqlType type, SqlType otherwise) {
    return Types.isTemporal(type) || type.equals(SqlType.UNKNOWN) ? type : otherwise;
  }

  private static SqlType position(Expr text) {
    return text.type().is(Family.TEXT) && text.type().size() == 0 ? SqlType.BIGINT : SqlType.INT;
  }

  private static SqlType number(Expr call) {
    SqlType type = Types.ofColumn(call.arg(0).type());
    return switch (type.family()) {
      case INTEGER -> type.size() < SqlType.INT.size() ? SqlType.INT : type;
      case MONEY -> SqlType.MONEY;
      case DECIMAL ->
          type.size() == 0
              ? type
              : SqlType.decimal(
                  call.calls("POWER") ? Types.MAX_DIGITS : type.size(),
                  call.text().matches("FLOOR|CEILING") ? 0 : type.scale());
      case FLOAT, BIT, TEXT -> SqlType.FLOAT;
      case MOMENT, OTHER -> SqlType.UNKNOWN;
    };
  }
}
