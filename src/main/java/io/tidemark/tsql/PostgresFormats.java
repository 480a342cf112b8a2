package io.tidemark.tsql;

import io.tidemark.model.SqlType;
import java.util.Map;

/** A conversion to text, in CONVERT's styles, for PostgreSQL. */
record PostgresFormats(PostgresCasts cast) {
  private static final int CANONICAL = 121;

  /** The patterns by CONVERT's style. A style that is 100 less has a year of two digits. */
  private static final Map<Integer, String> DATES =
      Map.of(
          101,
          "MM/DD/YYYY",
          102,
          "YYYY.MM.DD",
          103,
          "DD/MM/YYYY",
          104,
          "DD.MM.YYYY",
          105,
          "DD-MM-YYYY",
          110,
          "MM-DD-YYYY",
          111,
          "YYYY/MM/DD",
          112,
          "YYYYMMDD");

  String sql() {
    SqlType from = cast.from();
    SqlType to = cast.to();
    String text =
        switch (from.family()) {
          case TEXT -> cast.value();
          case BIT -> "CAST(CAST(" + cast.value() + " AS int) AS text)";
          case INTEGER, DECIMAL -> whole("CAST(" + cast.value() + " AS text)");
          case MONEY -> whole(money());
          case FLOAT -> throw cast.untranslated();
          case MOMENT, OTHER ->
              Types.isTemporal(from)
                  ? moment()
                  : whole("upper(CAST(" + cast.value() + " AS text))");
        };
    return PostgresCasts.as(
        Types.isPadded(to) ? "rpad(%s, %s)".formatted(text, to.size()) : text, to);
  }

  /**
   * Rejects a text that is too long for the type. T-SQL cuts texts and dates to fit, but never a
   * number.
   */
  private String whole(String text) {
    SqlType to = cast.to();
    if (to.size() == 0) {
      return text;
    }
    boolean starred = cast.from().name().matches("(tiny|small)?int") && !Types.isUnicode(to);
    return Template.fill(
        "CASE WHEN length(@0) > %s THEN %s ELSE @0 END"
            .formatted(to.size(), starred ? "'*'" : cast.rejected("Too long for " + to, "@0", to)),
        text);
  }

  private String money() {
    return switch (cast.style().orElse(0)) {
      case 0 -> "CAST(round(" + cast.value() + ", 2) AS text)";
      case 1 -> "to_char(" + cast.value() + ", 'FM999,999,999,999,990.00')";
      case 2, 126 -> "CAST(round(" + cast.value() + ", 4) AS text)";
      default -> throw cast.untranslated();
    };
  }

  private String moment() {
    SqlType from = cast.from();
    PostgresTimes.requireNoOffset(cast.cast(), from);
    int style = cast.style().orElse(Types.isOldDatetime(from) ? 0 : CANONICAL);
    int digits = Types.isOldDatetime(from) ? 3 : from.scale();
    String date = from.name().equals("time") ? "" : "YYYY-MM-DD";
    String time = from.equals(SqlType.DATE) ? "" : "HH24:MI:SS";
    String fraction =
        digits == 0 ? "" : digits > PostgresTimes.MAX_SCALE ? ".FF6\"0\"" : ".FF" + digits;
    String pattern =
        switch (style) {
          case 23 -> date;
          case 8, 24, 108 -> time;
          case 20, 120 -> (date + " " + time).strip();
          case 21, 25, CANONICAL -> (date + " " + time + fraction).strip();
          case 126 -> (date + " " + time + fraction).strip().replace(" ", "\"T\"");
          default ->
              date.isEmpty()
                  ? ""
                  : DATES.getOrDefault(
                      style, DATES.getOrDefault(style + 100, "").replace("YYYY", "YY"));
        };
    if (pattern.isEmpty()) {
      throw cast.untranslated();
    }
    String text =
        "to_char(%s, '%s')".formatted(PostgresTimes.widened(cast.value(), from, false), pattern);
    return style == 126 ? "regexp_replace(" + text + ", '[.]0+$', '')" : text;
  }
}
