package io.tidemark.tsql;

import static java.util.stream.Collectors.joining;

import io.tidemark.model.SqlType;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** PostgreSQL expressions with the places {@code @0} to {@code @9} for others. */
final class Template {
  private static final Pattern PLACE = Pattern.compile("@(\\d)");

  /**
   * A longer value is computed once in a subquery, since its copies would multiply with each level
   * of nesting.
   */
  private static final int MAX_COPIED = 150;

  private Template() {}

  /**
   * Fills the places. Pass a user's text only as a value: in the template, an @1 in it would be
   * replaced.
   */
  static String fill(String template, String... values) {
    boolean copiesMuch =
        IntStream.range(0, values.length)
            .anyMatch(
                i ->
                    values[i].length() > MAX_COPIED
                        && template.indexOf("@" + i) != template.lastIndexOf("@" + i));
    if (!copiesMuch) {
      return PLACE
          .matcher(template)
          .replaceAll(place -> Matcher.quoteReplacement(values[Integer.parseInt(place.group(1))]));
    }
    return IntStream.range(0, values.length)
        .mapToObj(i -> values[i] + " AS v" + i)
        .collect(
            joining(
                ", ",
                "(SELECT " + PLACE.matcher(template).replaceAll("v$1") + " FROM (SELECT ",
                " OFFSET 0) AS once)"));
  }

  static String quoted(String text) {
    return "E'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
  }

  /**
   * SQL of the given type that raises an error when it is evaluated. It gives NULL if {@code cause}
   * is NULL.
   */
  static String failure(String reason, String cause, SqlType type) {
    // Plain SQL raises an error only by a cast that cannot succeed.
    return PostgresCasts.as(
        "CAST(CAST(%s || CAST(%s AS text) AS int) AS text)".formatted(quoted(reason + ": "), cause),
        type);
  }
}
