package io.tidemark.acceptance;

import java.util.regex.Pattern;

/** One text for a query and its oracle, with marks where T-SQL and PostgreSQL differ. */
final class Spelling {
  private static final Pattern DIFFERENCE = Pattern.compile("«(.*?)¦(.*?)»");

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
    return either(
        Servers.chosen().source().kind() == Server.Kind.BABELFISH ? postgres : tsql, postgres);
  }

  static String tsql(String marked) {
    return DIFFERENCE.matcher(marked).replaceAll("$1");
  }

  static String oracle(String marked) {
    return DIFFERENCE.matcher(marked).replaceAll("$2");
  }
}
