package io.tidemark.compile;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.model.SqlType;
import io.tidemark.model.SqlType.Family;
import io.tidemark.sql.Language;
import io.tidemark.sql.Refused;
import io.tidemark.sql.Session;
import io.tidemark.tsql.Types;
import java.util.stream.Stream;

/** Refuses a conversion between text and time whose result follows the session's language. */
record DateTexts(Session session) {
  private static final String TIME = "\\d{1,2}:\\d\\d[-+:.\\dZ ]*(?i:[AP]M)?";

  /** Dates that every language reads alike: digits alone, a time of day, or ISO 8601 with its T. */
  private static final String IN_ANY_LANGUAGE =
      "(\\d{4}|\\d{6}|\\d{8})? *(%s)?|\\d{4}-\\d\\d-\\d\\dT.*".formatted(TIME);

  /**
   * Like 2024-03-04. In some languages, datetime and smalldatetime read that as the 3rd of April.
   */
  private static final String YEAR_FIRST =
      "\\d{4}[-/.]\\d{1,2}[-/.]\\d{1,2}( +%s)?".formatted(TIME);

  /** A date whose day and month could be swapped to give another valid date. */
  private static final String SWAPPABLE =
      "\\d{4}\\D0?([1-9]|1[0-2])\\D(?!0?\\1\\b)(0?[1-9]|1[0-2])\\b.*";

  /**
   * Checks a typed node. Its arguments have been checked already, but the implicit casts that
   * typing has just put around them have not.
   */
  void require(Expr node) {
    Stream.concat(
            Stream.of(node), node.args().stream().filter(arg -> arg.text().equals(Expr.IMPLICIT)))
        .filter(each -> each.is(Op.CAST))
        .forEach(this::requireCast);
    if (node.is(Op.CALL) && node.text().matches("DATE(?!FROMPARTS).*|YEAR|MONTH|DAY|EOMONTH")) {
      node.args().stream()
          .filter(arg -> arg.type().is(Family.TEXT))
          .forEach(arg -> requireText(arg, node.calls("DATEADD")));
    }
  }

  private void requireCast(Expr cast) {
    Language language = session.language();
    if (readsTime(cast)) {
      requireText(cast.arg(0), Types.isOldDatetime(cast.type()));
    } else if (namesAMonth(cast)
        && language != null
        && !language.months().equals(Language.US_ENGLISH.months())) {
      throw new Refused(
          cast.at(),
          "This style names the month, which Tidemark has only in English. Use DATENAME(month, d),"
              + " or a style with digits.");
    }
  }

  private void requireText(Expr text, boolean toDatetime) {
    Language language = session.language();
    if (language == Language.US_ENGLISH) {
      return;
    }
    if (!text.is(Op.STRING)) {
      if (language != null) {
        throw new Refused(
            text.at(),
            "How this text is read as a date depends on the language. Use CONVERT with a style, as"
                + " in CONVERT(date, text, 103).");
      }
    } else if (!hasOneReading(text.text().strip(), toDatetime)) {
      throw new Refused(
          text.at(),
          "Which date '%s' is depends on the session's language. Write it as 'yyyymmdd'%s."
              .formatted(
                  text.text(),
                  language == null
                      ? ", or state `language: us_english` in the pipeline file"
                      : ""));
    }
  }

  /**
   * If no language is stated, 2024-03-31 passes too: another language would fail on it, and not
   * give another date.
   */
  private boolean hasOneReading(String text, boolean toDatetime) {
    if (text.matches(YEAR_FIRST)) {
      return !toDatetime || (session.language() == null && !text.matches(SWAPPABLE));
    }
    return text.matches(IN_ANY_LANGUAGE) || !text.matches("(?s).*\\d.*");
  }

  /** Whether a view would give readers of two languages different results for this node. */
  static boolean followsTheReader(Expr node) {
    return node.is(Op.CAST) && (namesAMonth(node) || (readsTime(node) && !isSpelledSafely(node)));
  }

  private static boolean isSpelledSafely(Expr cast) {
    String text = cast.arg(0).text().strip();
    return cast.arg(0).is(Op.STRING)
        && (text.matches(IN_ANY_LANGUAGE)
            || (text.matches(YEAR_FIRST) && !Types.isOldDatetime(cast.type())));
  }

  private static boolean readsTime(Expr cast) {
    return cast.args().size() == 1
        && cast.type().is(Family.MOMENT)
        && cast.arg(0).type().is(Family.TEXT);
  }

  private static boolean namesAMonth(Expr cast) {
    SqlType from = cast.arg(0).type();
    return from.is(Family.MOMENT)
        && cast.type().is(Family.TEXT)
        && (cast.args().size() == 1
            ? Types.isOldDatetime(from)
            : cast.arg(1).text().matches("0|6|7|9|13|100|106|107|109|113"));
  }
}
