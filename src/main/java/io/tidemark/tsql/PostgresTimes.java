package io.tidemark.tsql;

import io.tidemark.ir.Expr;
import io.tidemark.model.SqlType;

/** Each of T-SQL's types of date and time, to and from PostgreSQL's {@code timestamp}. */
final class PostgresTimes {
  /** PostgreSQL keeps microseconds. */
  static final int MAX_SCALE = 6;

  /** Where a datetime counts its days from, and the date of a bare time. */
  static final String DAY_ZERO = "TIMESTAMP '1900-01-01'";

  private static final String FRACTION = "EXTRACT(microseconds FROM @0) % 1000000";

  /** A datetime counts in 1/300 s. */
  private static final String TICKS = "round(" + FRACTION + " * 0.0003)";

  private PostgresTimes() {}

  /** PostgreSQL keeps the instant alone, so the date and time where it was written are lost. */
  static void requireNoOffset(Expr where, SqlType type) {
    if (type.name().equals("datetimeoffset")) {
      throw new Untranslated(
          where,
          where.text().replace(Expr.IMPLICIT, "a conversion")
              + " of a datetimeoffset, whose offset it does not keep");
    }
  }

  /**
   * Converts a value to a timestamp. A datetimeoffset gives its time in UTC.
   *
   * @param fine whether a datetime's .997 must become .996667
   */
  static String widened(String sql, SqlType from, boolean fine) {
    return switch (from.name()) {
      case "time" -> "(DATE '1900-01-01' + " + sql + ")";
      case "date" -> "CAST(" + sql + " AS timestamp)";
      case "datetimeoffset" -> "(" + sql + " AT TIME ZONE 'UTC')";
      case "datetime" -> fine ? withFraction(sql, "round(" + TICKS + " / 0.0003)") : sql;
      default -> sql;
    };
  }

  /** Rounds as the type does, and fails outside its range. */
  static String narrowed(String timestamp, SqlType to) {
    if (to.equals(SqlType.UNKNOWN)) {
      return timestamp;
    }
    String rounded = rounded(timestamp, to);
    return exactly(to.name().equals("time") ? rounded : inRange(rounded, to), to);
  }

  /** Like {@link #narrowed}, for a timestamp that needs neither rounding nor a check. */
  static String exactly(String timestamp, SqlType to) {
    return PostgresCasts.as(
        to.name().equals("datetimeoffset") ? "(" + timestamp + " AT TIME ZONE 'UTC')" : timestamp,
        to);
  }

  /** Rounds a half up, as T-SQL does. PostgreSQL's own cast rounds it down before the year 2000. */
  private static String rounded(String timestamp, SqlType to) {
    return switch (to.name()) {
      case "date" -> timestamp;
      case "datetime" -> withFraction(timestamp, "round(" + TICKS + " / 0.3) * 1000");
      case "smalldatetime" ->
          "date_trunc('minute', %s + INTERVAL '30 second')"
              .formatted(rounded(timestamp, SqlType.DATETIME));
      default ->
          to.scale() >= MAX_SCALE
              ? timestamp
              : withFraction(
                  timestamp, "round(%s, %s)".formatted(FRACTION, to.scale() - MAX_SCALE));
    };
  }

  private static String withFraction(String timestamp, String microseconds) {
    return Template.fill(
        "(date_trunc('second', @0) + " + microseconds + " * INTERVAL '1 microsecond')", timestamp);
  }

  static String inRange(String sql, SqlType type) {
    String end = type.name().equals("smalldatetime") ? "2079-06-07" : "10000-01-01";
    SqlType carried = type.equals(SqlType.DATE) ? type : Types.DATETIME2;
    return Template.fill(
        "CASE WHEN @0 >= make_date(%s, 1, 1) AND @0 < DATE '%s' THEN @0 ELSE %s END"
            .formatted(
                firstYear(type), end, Template.failure("Out of range for " + type, "@0", carried)),
        sql);
  }

  static int firstYear(SqlType type) {
    return switch (type.name()) {
      case "smalldatetime" -> 1900;
      case "datetime" -> 1753;
      default -> 1;
    };
  }
}
