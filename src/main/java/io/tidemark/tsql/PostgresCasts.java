package io.tidemark.tsql;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.model.SqlType;
import io.tidemark.model.SqlType.Family;
import io.tidemark.sql.Refused;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;

/** One CAST or CONVERT of T-SQL, for PostgreSQL. */
record PostgresCasts(Expr cast, String value) {
  private static final Map<String, String> RANGES =
      Map.of(
          "tinyint", "0 AND 255",
          "smallint", "-32768 AND 32767",
          "int", "-2147483648 AND 2147483647",
          "bigint", "-9223372036854775808 AND 9223372036854775807",
          "smallmoney", "-214748.3648 AND 214748.3647",
          "money", "-922337203685477.5808 AND 922337203685477.5807");

  SqlType from() {
    return cast.arg(0).type();
  }

  SqlType to() {
    return cast.type();
  }

  boolean tries() {
    return cast.text().equals("TRY_CAST");
  }

  OptionalInt style() {
    if (cast.args().size() == 1) {
      return OptionalInt.empty();
    } else if (!cast.arg(1).is(Op.NUMBER) || !cast.arg(1).text().matches("\\d{1,3}")) {
      throw new Untranslated(cast, "CONVERT with a style that is not a plain number");
    }
    return OptionalInt.of(Integer.parseInt(cast.arg(1).text()));
  }

  Untranslated untranslated() {
    OptionalInt style = style();
    return new Untranslated(
        cast,
        "%s from %s to %s%s"
            .formatted(
                tries() ? "TRY_CONVERT" : "CONVERT",
                from(),
                to(),
                style.isPresent() ? " with style " + style.getAsInt() : ""));
  }

  String sql() {
    SqlType from = from();
    SqlType to = to();
    // The style is checked even where it is ignored, since a NULL style would make the result NULL.
    boolean styled = style().isPresent();
    if (from.equals(SqlType.NULL) || (from.equals(to) && !to.is(Family.TEXT))) {
      return as(value, to);
    } else if (from.binary()
        && to.equals(new SqlType("varchar", 0, 0, to.collation()))
        && style().equals(OptionalInt.of(2))) {
      return "upper(encode(" + value + ", 'hex'))";
    } else if (from.binary() || to.binary()) {
      throw untranslated();
    } else if (from.valueType().isEmpty() && !from.number()) {
      // T-SQL has no such type, so PostgreSQL's own cast must be meant.
      if (styled || tries()) {
        throw untranslated();
      }
      return as(value, to);
    } else if (to.is(Family.TEXT)) {
      return new PostgresFormats(this).sql();
    } else if (from.is(Family.TEXT)) {
      return new PostgresParsing(this).sql();
    } else if (Types.isTemporal(from)) {
      return Types.isTemporal(to) ? betweenTimes() : daysOfDatetime();
    } else if (!from.number() && !from.is(Family.BIT)) {
      throw impossible();
    }
    String number = from.is(Family.BIT) ? as(value, SqlType.INT) : value;
    return Types.isTemporal(to) ? datetimeOfDays(number) : toNumber(number, from);
  }

  String toNumber(String number, SqlType from) {
    SqlType to = to();
    if (to.is(Family.BIT)) {
      return "(" + number + " <> 0)";
    } else if (!to.number()) {
      throw impossible();
    } else if (to.is(Family.FLOAT) && tries() && to.name().equals("real")) {
      throw untranslated();
    } else if (to.is(Family.FLOAT) || to.size() == 0) {
      return as(number, to);
    }
    String exact = from.is(Family.FLOAT) ? digitsOf(number) : number;
    // T-SQL truncates a decimal or a float to an integer, and rounds only money.
    String cut =
        to.is(Family.INTEGER) && (from.is(Family.DECIMAL) || from.is(Family.FLOAT))
            ? "trunc(" + exact + ")"
            : exact;
    // PostgreSQL's types for tinyint and money are wider, so their range needs a check. A publish
    // gets none: it must not fail on pairs of rows that never existed together.
    boolean widerHere = to.name().matches("tinyint|.*money") && !cast.contains(Op.STORED);
    if (!tries() && !widerHere) {
      return as(cut, to);
    }
    String rounded = "round(CAST(@0 AS numeric), " + to.scale() + ")";
    String fits =
        to.is(Family.DECIMAL)
            ? "abs(%s) < 1e%s".formatted(rounded, to.size() - to.scale())
            : rounded + " BETWEEN " + RANGES.get(to.name());
    return as(
        Template.fill(
            "CASE WHEN %s THEN @0 ELSE %s END"
                .formatted(fits, rejected("Out of range for " + to, "@0", to)),
            cut),
        to);
  }

  /** The SQL for a value that T-SQL cannot convert: NULL under TRY_CAST, and otherwise an error. */
  String rejected(String reason, String cause, SqlType type) {
    return tries() ? "NULL" : Template.failure(reason, cause, type);
  }

  private String betweenTimes() {
    SqlType from = from();
    SqlType to = to();
    if (Set.of("date time", "time date").contains(from.name() + " " + to.name())) {
      throw impossible();
    } else if (!to.name().equals("datetimeoffset")) {
      PostgresTimes.requireNoOffset(cast, from);
    }
    boolean coarse = Types.isOldDatetime(to);
    if (coarse && tries()) {
      throw untranslated();
    } else if (to.equals(SqlType.DATE)) {
      return as(value, to);
    }
    String timestamp = PostgresTimes.widened(value, from, !coarse);
    if (coarse && from.equals(SqlType.DATE)) {
      return as(cast.contains(Op.STORED) ? timestamp : PostgresTimes.inRange(timestamp, to), to);
    }
    boolean unchanged = !coarse && from.scale() <= to.scale() && !from.equals(SqlType.DATETIME);
    return unchanged ? PostgresTimes.exactly(timestamp, to) : PostgresTimes.narrowed(timestamp, to);
  }

  private String daysOfDatetime() {
    if (!Types.isOldDatetime(from())) {
      throw impossible();
    }
    String days =
        "(EXTRACT(epoch FROM %s - %s) / 86400)"
            .formatted(PostgresTimes.widened(value, from(), true), PostgresTimes.DAY_ZERO);
    return toNumber(
        to().is(Family.INTEGER) ? "floor(" + days + " + 0.5)" : days, SqlType.decimal(0, 0));
  }

  private String datetimeOfDays(String days) {
    if (!Types.isOldDatetime(to())) {
      throw impossible();
    } else if (tries()
        || (from().is(Family.FLOAT) && !cast.arg(0).text().matches("FLOOR|CEILING"))) {
      // Microsoft's documentation does not say how a float's fraction is rounded to 1/300 s.
      throw untranslated();
    }
    String timestamp = "(%s + %s * INTERVAL '1 day')".formatted(PostgresTimes.DAY_ZERO, days);
    return from().scale() == 0
        ? as(PostgresTimes.inRange(timestamp, to()), to())
        : PostgresTimes.narrowed(timestamp, to());
  }

  private Refused impossible() {
    return new Refused(
        cast.at(),
        "T-SQL does not convert %s to %s. Convert it to text first, or for dates use DATEADD or DATEDIFF."
            .formatted(from(), to()));
  }

  /** A float as a decimal. T-SQL takes 17 digits, and PostgreSQL's own cast only 15. */
  static String digitsOf(String real) {
    return "CAST(to_char(CAST(%s AS float), '9.9999999999999999EEEE') AS numeric)".formatted(real);
  }

  /** PostgreSQL's own cast, to its nearest type. */
  static String as(String sql, SqlType type) {
    int scale = Math.min(PostgresTimes.MAX_SCALE, type.scale());
    String name =
        switch (type.name()) {
          case "bit" -> "boolean";
          case "tinyint" -> "smallint";
          case "money", "smallmoney" -> SqlType.decimal(type.size(), type.scale()).toString();
          case "char", "varchar", "nchar", "nvarchar" ->
              type.size() == 0 ? "text" : "varchar(" + type.size() + ")";
          case "time" -> "time(" + scale + ")";
          case "smalldatetime", "datetime", "datetime2" -> "timestamp(" + scale + ")";
          case "datetimeoffset" -> "timestamptz(" + scale + ")";
          case "uniqueidentifier" -> "uuid";
          case "binary", "varbinary" -> "bytea";
          default -> type.toString();
        };
    return "CAST(" + sql + " AS " + name + ")";
  }
}
