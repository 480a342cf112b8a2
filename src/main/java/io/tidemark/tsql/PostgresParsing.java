package io.tidemark.tsql;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.model.SqlType;
import io.tidemark.model.SqlType.Family;

/**
 * A conversion from text, for PostgreSQL, whose own casts accept other texts than T-SQL's. If T-SQL
 * might accept a text in a form that is not known here, even TRY_CAST fails, since NULL could be
 * the wrong result.
 */
record PostgresParsing(PostgresCasts cast) {
  private static final String UNKNOWN_FORM =
      "The sandbox does not translate a conversion of this text";
  private static final String DECIMAL = "([0-9]+[.]?[0-9]*|[.][0-9]+)";
  private static final String GUID = "^[0-9A-Fa-f]{8}(-[0-9A-Fa-f]{4}){3}-[0-9A-Fa-f]{12}$";

  /**
   * Matches a text that T-SQL might read as a date: it has a digit, and only words that dates have.
   */
  private static final String PERHAPS_A_DATE =
      "(?i)^(?=.*[0-9])([^a-z]|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*|[ap]m|ts|[dtz])*$";

  /** PostgreSQL 14 cannot try a cast, so each part is checked before the date is made. */
  private static final String MOMENT =
      """
      (SELECT CASE WHEN p IS NULL THEN CASE WHEN t ~ %s THEN %s ELSE %s END \
      WHEN y < %s OR m NOT BETWEEN 1 AND 12 OR h > 23 OR n > 59 OR s >= 60 THEN %3$s \
      WHEN EXTRACT(month FROM make_date(y, m, 1) + d - 1) <> m THEN %3$s \
      ELSE make_date(y, m, d) + make_interval(hours => h, mins => n, secs => %s(s, 6)) - z END \
      FROM (SELECT t, p, CAST(COALESCE(p[%s], '1900') AS int) AS y, CAST(COALESCE(p[%s], '1') AS int) AS m, \
      CAST(COALESCE(p[%s], '1') AS int) AS d, CAST(COALESCE(p[4], '0') AS int) AS h, \
      CAST(COALESCE(p[5], '0') AS int) AS n, CAST(COALESCE(p[6], '0') AS numeric) AS s, \
      CAST(COALESCE(p[7], '0') AS interval) AS z \
      FROM (SELECT btrim(%s) COLLATE "C" AS t) AS given, regexp_match(t, %s) AS p OFFSET 0) AS parts)\
      """;

  /** A pattern with three groups, and the numbers of the groups for year, month and day. */
  private record DateForm(String pattern, int year, int month, int day) {
    static DateForm yearFirst(String separator) {
      return new DateForm(
          "([0-9]{4})%1$s([0-9]{1,2})%1$s([0-9]{1,2})".formatted(separator), 1, 2, 3);
    }

    static DateForm yearLast(String separator, int month) {
      return new DateForm(
          "([0-9]{1,2})%1$s([0-9]{1,2})%1$s([0-9]{4})".formatted(separator), 3, month, 3 - month);
    }
  }

  String sql() {
    SqlType to = cast.to();
    if (Types.isTemporal(to)) {
      return moment();
    } else if (to.number() || to.is(Family.BIT)) {
      return cast.toNumber(number(), SqlType.decimal(0, 0));
    } else if (cast.tries()) {
      throw cast.untranslated();
    }
    return Template.fill(
        "CASE WHEN @0 ~ '%s' THEN CAST(CAST(@0 AS text) AS uuid) ELSE %s END"
            .formatted(GUID, Template.failure(UNKNOWN_FORM, "@0", to)),
        "left(" + cast.value() + ", 36) COLLATE \"C\"");
  }

  private String number() {
    SqlType to = cast.to();
    String form =
        switch (to.family()) {
          case DECIMAL -> "[-+]?" + DECIMAL;
          case FLOAT -> "([-+]?" + DECIMAL + "(e[-+]?[0-9]{1,2})?)?";
          case MONEY -> "([-+]?[$]?([0-9][0-9,]*[.]?[0-9]*|[.][0-9]+))?";
          case BIT -> "([-+]?[0-9]+)?";
          default -> "[-+]?[0-9]*";
        };
    String doubtful =
        switch (to.family()) {
          case MONEY, BIT -> "^[^a-z]*$";
          case FLOAT -> "^([^a-z]|[de])*$";
          default -> "^[^a-z]*[^ -~][^a-z]*$|^[-+] |^[-+]?[.]$";
        };
    SqlType any = SqlType.decimal(0, 0);
    return Template.fill(
        "CASE %sWHEN @0 ~ '^%s$' THEN CAST(regexp_replace(translate(@0, '$,', ''), '^[-+]?$', '0') AS numeric) WHEN @0 ~ '%s' THEN %s ELSE %s END"
            .formatted(
                to.is(Family.BIT) ? "WHEN @0 = 'true' THEN 1 WHEN @0 = 'false' THEN 0 " : "",
                form,
                doubtful,
                Template.failure(UNKNOWN_FORM, "@0", any),
                cast.rejected("Not a valid " + to, "@0", any)),
        "lower(btrim(" + cast.value() + ") COLLATE \"C\")");
  }

  private String moment() {
    SqlType to = cast.to();
    Expr text = cast.cast().arg(0);
    DateForm date = dateForm();
    String pattern =
        "^(?:%s)?(?:(?:^| +|(?<=-[0-9]{2})T(?=[0-9]{2}:[0-9]{2}:))([0-9]{1,2}):([0-9]{2})(?::([0-9]{2}(?:[.][0-9]{1,%s})?))?%s)?$"
            .formatted(
                date.pattern(),
                Types.isOldDatetime(to) ? 3 : 7,
                to.name().equals("datetimeoffset")
                    ? "(?:Z| ?([-+](?:0[0-9]|1[0-3]):[0-5][0-9]))?"
                    : "");
    if (text.is(Op.STRING) && !cast.tries()) {
      if (!text.text().strip().matches(pattern)) {
        throw new Untranslated(
            text,
            "the date '"
                + text.text()
                + "' in this form; it reads 'yyyy-mm-dd hh:mi:ss' and 'yyyymmdd'");
      } else if (date.year() == 1
          && text.text().matches("\\d{8}|\\d{4}-\\d\\d-\\d\\d")
          && Integer.parseInt(text.text().substring(0, 4)) >= PostgresTimes.firstYear(to)
          && to.name().matches("date.*")) {
        // A constant lets the planner use an index.
        String day = PostgresCasts.as(cast.value(), SqlType.DATE);
        return to.equals(SqlType.DATE)
            ? day
            : PostgresTimes.exactly(PostgresTimes.widened(day, SqlType.DATE, false), to);
      }
    } else if (cast.tries() && to.name().equals("smalldatetime")) {
      throw cast.untranslated();
    }
    return PostgresTimes.narrowed(
        MOMENT.formatted(
            Template.quoted(PERHAPS_A_DATE),
            Template.failure(UNKNOWN_FORM, "t", Types.DATETIME2),
            cast.rejected("Not a valid " + to, "t", Types.DATETIME2),
            PostgresTimes.firstYear(to),
            // The seventh decimal is dropped, so that a day's last moment stays in that day.
            to.scale() == PostgresTimes.MAX_SCALE ? "round" : "trunc",
            date.year(),
            date.month(),
            date.day(),
            cast.value(),
            Template.quoted(pattern)),
        to);
  }

  private DateForm dateForm() {
    return switch (cast.style().orElse(0)) {
      case 0 ->
          new DateForm(
              "(?=[0-9]{8}|[0-9]{4}[-/.][0-9]+[-/.])" + DateForm.yearFirst("[-/.]?").pattern(),
              1,
              2,
              3);
      case 112 -> new DateForm("([0-9]{4})([0-9]{2})([0-9]{2})", 1, 2, 3);
      case 20, 21, 23, 25, 120, 121, 126 -> DateForm.yearFirst("-");
      case 102 -> DateForm.yearFirst("[.]");
      case 111 -> DateForm.yearFirst("/");
      case 101 -> DateForm.yearLast("/", 1);
      case 110 -> DateForm.yearLast("-", 1);
      case 103 -> DateForm.yearLast("/", 2);
      case 104 -> DateForm.yearLast("[.]", 2);
      case 105 -> DateForm.yearLast("-", 2);
      default -> throw cast.untranslated();
    };
  }
}
