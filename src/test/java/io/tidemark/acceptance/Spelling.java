package io.tidemark.acceptance;

import java.util.regex.Pattern;

/** One text for a query and its oracle, with marks where T-SQL and PostgreSQL differ. */
final class Spelling {
  private static final Pattern DIFFERENCE = Pattern.compile("(?s)«(.*?)¦(.*?)»");

  private Spelling() {}

  static String either(String tsql, String postgres) {
    return "«" + tsql + "¦" + postgres + "»";
  }

  /** The oracle has the value in place of the template's {@code ?}. */
  static String inOracle(String template, String value) {
    int at = template.indexOf('?');
    return either("", template.substring(0, at)) + value + either("", template.substring(at + 1));
  }

  /** For T-SQL that Babelfish reads otherwise than SQL Server. It gets the oracle's form. */
  static String onlyAsDocumented(String tsql, String postgres) {
    return either(isOnBabelfish() ? postgres : tsql, postgres);
  }

  /** SQL Server cuts each quotient off at its type by itself. Babelfish must be told to. */
  static String cutOff(String quotient, int digits, int scale) {
    String end = ", %2$s, 1) AS decimal(%1$s,%2$s))".formatted(digits, scale);
    return either(isOnBabelfish() ? "CAST(ROUND(" : "", "trunc(")
        + quotient
        + either(isOnBabelfish() ? end : "", ", " + scale + ")");
  }

  static boolean isOnBabelfish() {
    return Servers.chosen().source().kind() == Server.Kind.BABELFISH;
  }

  static String tsql(String marked) {
    return DIFFERENCE.matcher(marked).replaceAll("$1");
  }

  static String oracle(String marked) {
    return DIFFERENCE.matcher(marked).replaceAll("$2");
  }
}
