package io.tidemark.tsql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.model.SqlType;
import io.tidemark.model.SqlType.Family;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One call of FORMAT with a common pattern of .NET, for PostgreSQL. */
record PostgresPatterns(Expr call, PostgresWriter writer) {
  /** For each culture, the separators of a date's parts, of thousands, and of decimals. */
  private static final Map<String, String> SIGNS =
      Map.of(
          "en-us", "/,.", "en-gb", "/,.", "de-de", "..,", "es-es", "/.,", "it-it", "/.,", "nl-nl",
          "-.,", "fr-fr", "/?,");

  /** The patterns of a date that have only digits, as {@code to_char} spells them. */
  private static final Map<String, String> DIGITS =
      Map.of(
          "yyyy", "YYYY", "yy", "YY", "MM", "MM", "M", "FMMM", "dd", "DD", "d", "FMDD", "HH",
          "HH24", "H", "FMHH24", "mm", "MI", "ss", "SS");

  /**
   * The patterns for names of months and days. Only English is translated, since other cultures'
   * names vary with the version of Windows.
   */
  private static final Map<String, String> NAMES =
      Map.of("MMMM", "FMMonth", "MMM", "Mon", "dddd", "FMDay", "ddd", "Dy");

  private static final Pattern PART_OF_DATE = Pattern.compile("(\\p{L})\\1*|.");
  private static final Pattern STANDARD_NUMBER = Pattern.compile("(?i)([DFN])(\\d)");
  private static final Pattern CUSTOM_NUMBER = Pattern.compile("(#,##(?=0(?!0)))?(0+)(?:\\.(0+))?");

  String sql() {
    if (call.args().size() < 3
        || !call.arg(1).is(Op.STRING)
        || !call.arg(2).is(Op.STRING)
        || !SIGNS.containsKey(culture())) {
      throw untranslated();
    }
    return call.arg(0).type().is(Family.MOMENT) ? date() : number();
  }

  private String date() {
    SqlType type = call.arg(0).type();
    PostgresTimes.requireNoOffset(call, type);
    // One letter by itself names a whole standard pattern.
    if (pattern().length() < 2) {
      throw untranslated();
    }
    String parts =
        PART_OF_DATE
            .matcher(pattern())
            .results()
            .map(part -> partOfDate(part.group()))
            .collect(joining());
    return "to_char(%s, %s)"
        .formatted(
            PostgresTimes.widened(writer.sql(call.arg(0)), type, false), Template.quoted(parts));
  }

  /** The empty quotes keep to_char from reading two adjacent parts as another pattern. */
  private String partOfDate(String part) {
    String known = DIGITS.getOrDefault(part, culture().startsWith("en") ? NAMES.get(part) : null);
    if (known != null) {
      return known + "\"\"";
    } else if (part.matches("[-/ .,:_]")) {
      return "\"" + (part.equals("/") ? sign(0) : part) + "\"";
    }
    throw untranslated();
  }

  private String number() {
    SqlType type = call.arg(0).type();
    Matcher standard = STANDARD_NUMBER.matcher(pattern());
    Matcher custom = CUSTOM_NUMBER.matcher(pattern());
    if (type.exactNumber() && custom.matches()) {
      return digits(
          custom.group(1) != null,
          custom.group(2).length(),
          custom.group(3) == null ? 0 : custom.group(3).length());
    } else if (type.exactNumber() && standard.matches()) {
      int count = Integer.parseInt(standard.group(2));
      if (!standard.group(1).equalsIgnoreCase("D")) {
        return digits(standard.group(1).equalsIgnoreCase("N"), 1, count);
      } else if (type.is(Family.INTEGER)) {
        return digits(false, Math.max(1, count), 0);
      }
    }
    throw untranslated();
  }

  private String digits(boolean thousands, int least, int decimals) {
    // Which space France has between thousands varies with the version of Windows.
    if (thousands && sign(1).equals("?")) {
      throw untranslated();
    }
    String mask =
        (thousands ? "999,".repeat(12) + "990" : "9".repeat(Types.MAX_DIGITS) + "0".repeat(least))
            + (decimals == 0 ? "" : "." + "0".repeat(decimals));
    return "translate(to_char(round(CAST(%s AS numeric), %s), 'FM%s'), ',.', '%s')"
        .formatted(writer.sql(call.arg(0)), decimals, mask, sign(1) + sign(2));
  }

  private String sign(int index) {
    return requireNonNull(SIGNS.get(culture())).substring(index, index + 1);
  }

  private String pattern() {
    return call.arg(1).text();
  }

  private String culture() {
    return call.arg(2).text().toLowerCase(Locale.ROOT);
  }

  private Untranslated untranslated() {
    return new Untranslated(call, "FORMAT with this type, pattern or culture");
  }
}
