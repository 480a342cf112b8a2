package io.tidemark.tsql;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.model.SqlType;
import io.tidemark.model.SqlType.Family;

/** One call of a function of dates and times, for PostgreSQL. */
record PostgresDates(Expr call, PostgresWriter writer) {
  String sql() {
    return switch (call.text()) {
      case "YEAR", "MONTH", "DAY" -> part(call.text(), local(0));
      case "DATEPART" -> part(datepart(), local(1));
      case "DATENAME" -> "CAST(" + part(datepart(), local(1)) + " AS text)";
      case "DATEADD" -> added();
      case "DATETRUNC" -> truncated();
      case "DATEFROMPARTS" ->
          PostgresTimes.inRange(
              "make_date(%s, %s, %s)".formatted(integer(0), integer(1), integer(2)), SqlType.DATE);
      case "EOMONTH" ->
          PostgresTimes.inRange(
              "CAST(date_trunc('month', %s) + (%s + 1) * INTERVAL '1 month' - INTERVAL '1 day' AS date)"
                  .formatted(local(0), call.args().size() == 2 ? integer(1) : "0"),
              SqlType.DATE);
      default ->
          PostgresCasts.as("(" + boundariesUpTo(2) + " - " + boundariesUpTo(1) + ")", call.type());
    };
  }

  private String datepart() {
    return call.arg(0).text();
  }

  private String part(String name, String moment) {
    String template =
        switch (name) {
          case "dayofyear" -> "EXTRACT(doy FROM @0)";
          case "iso_week" -> "EXTRACT(week FROM @0)";
          case "second" -> "floor(EXTRACT(second FROM @0))";
          // The milliseconds of a datetime are rounded from its 1/300 s. Those of a datetime2 are
          // truncated.
          case "millisecond" ->
              (call.arg(1).type().equals(SqlType.DATETIME) ? "round" : "floor")
                  + "(EXTRACT(milliseconds FROM @0)) % 1000";
          case "microsecond" -> "EXTRACT(microseconds FROM @0) % 1000000";
          case "week", "weekday", "nanosecond", "tzoffset" -> throw untranslated();
          default -> "EXTRACT(" + name + " FROM @0)";
        };
    return PostgresCasts.as(Template.fill(template, moment), SqlType.INT);
  }

  private String added() {
    String step =
        switch (datepart()) {
          case "quarter" -> "3 month";
          case "dayofyear", "weekday" -> "1 day";
          case "nanosecond" -> throw untranslated();
          default -> "1 " + datepart();
        };
    SqlType type = call.type();
    if (datepart().matches("year|quarter|month")) {
      PostgresTimes.requireNoOffset(call, type);
    }
    String start =
        timestamp(type.equals(SqlType.UNKNOWN) ? call.arg(2) : Typing.converted(call.arg(2), type));
    return PostgresTimes.narrowed(
        "(%s + %s * INTERVAL '%s')".formatted(start, integer(1), step), type);
  }

  private String truncated() {
    String unit =
        switch (datepart()) {
          case "dayofyear" -> "day";
          case "iso_week" -> "week";
          case "week", "weekday" -> throw untranslated();
          default -> datepart();
        };
    return PostgresTimes.narrowed("date_trunc('%s', %s)".formatted(unit, local(1)), call.type());
  }

  /** DATEDIFF counts the boundaries between two moments, and not the time that has passed. */
  private String boundariesUpTo(int index) {
    String template =
        switch (datepart()) {
          case "year" -> "EXTRACT(year FROM @0)";
          case "quarter" -> "(EXTRACT(year FROM @0) * 4 + EXTRACT(quarter FROM @0))";
          case "month" -> "(EXTRACT(year FROM @0) * 12 + EXTRACT(month FROM @0))";
          // DATEDIFF's weeks start on Sunday, whatever the session says.
          case "week" -> "floor((CAST(@0 AS date) - DATE '1899-12-31') / 7.0)";
          case "day", "dayofyear", "weekday" -> "(CAST(@0 AS date) - DATE '1900-01-01')";
          case "hour" -> "(EXTRACT(epoch FROM date_trunc('hour', @0)) / 3600)";
          case "minute" -> "(EXTRACT(epoch FROM date_trunc('minute', @0)) / 60)";
          case "second" -> "floor(EXTRACT(epoch FROM @0))";
          case "millisecond" -> "floor(EXTRACT(epoch FROM @0) * 1000)";
          case "microsecond" -> "(EXTRACT(epoch FROM @0) * 1000000)";
          default -> throw untranslated();
        };
    return Template.fill(template, timestamp(call.arg(index)));
  }

  private String local(int index) {
    PostgresTimes.requireNoOffset(call, call.arg(index).type());
    return timestamp(call.arg(index));
  }

  /** The value as a timestamp. A number is read as a count of days, as for a datetime. */
  private String timestamp(Expr value) {
    SqlType type = value.type();
    if (type.number() || type.is(Family.BIT)) {
      return timestamp(Typing.converted(value, SqlType.DATETIME));
    }
    if (!Types.isTemporal(type)) {
      return writer.as(value, Types.DATETIME2);
    }
    boolean fine = call.arg(0).is(Op.DATEPART) && datepart().matches(".+second");
    return PostgresTimes.widened(writer.sql(value), type, fine);
  }

  private String integer(int index) {
    return writer.integer(call.arg(index));
  }

  private Untranslated untranslated() {
    return new Untranslated(call, call.text() + " with " + datepart());
  }
}
