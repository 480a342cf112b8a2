package io.tidemark.sql;

import java.util.Optional;

/** Refusals that several classes make, each with what to write instead. */
public final class Unsupported {
  public static final String TOO_LARGE =
      "Written out, this expression is too large or too deep. Simplify it.";
  static final String ONE_SELECT =
      "A query is one SELECT statement, perhaps after WITH. Remove all else.";

  static final String WINDOW =
      "A window is written OVER (PARTITION BY ... ORDER BY ... ROWS ...), with no name of a window"
          + " and no IGNORE NULLS. Write it in that form.";

  static final String CTE_ONCE = "Define each CTE once, in the WITH that starts the query.";
  static final String RECURSION =
      "A recursive CTE is not supported. Join the table to itself once for each level.";

  private Unsupported() {}

  static String foreign(String what, String instead) {
    return "T-SQL has no %s. Write %s.".formatted(what, instead);
  }

  /**
   * For a token that the parser stops at, a more helpful message than "wrong syntax", if there is
   * one.
   */
  static Optional<String> token(SqlToken previous, SqlToken token, SqlToken next) {
    if (token.kind() == SqlToken.Kind.STRAY) {
      return Optional.of(SqlToken.explain(token.text().codePointAt(0)));
    }
    String word = token.upper();
    return Optional.ofNullable(
        switch (word) {
          case "LIMIT" -> foreign(word, "SELECT TOP (n)");
          case "OFFSET", "FETCH" ->
              word
                  + " belongs after an order. Write ORDER BY ... OFFSET n ROWS FETCH NEXT m ROWS"
                  + " ONLY.";
          case "ON" ->
              previous.is("DISTINCT")
                  ? foreign("DISTINCT ON", "GROUP BY")
                  : "This ON has no JOIN. Write JOIN for the comma, or move the condition to"
                      + " WHERE.";
          case "OUTER" -> "OUTER JOIN needs a side. Write LEFT JOIN or RIGHT JOIN.";
          case "FOR", "TABLESAMPLE" ->
              word + " is not supported: a fact follows all present rows of its tables. Remove it.";
          case "USING", "NATURAL" -> foreign(word, "JOIN ... ON");
          case "::" -> foreign(word, "CAST(value AS type)");
          case "|" -> next.is("|") ? "|| is not supported. Write + or CONCAT." : null;
          case "ILIKE" -> foreign(word, "LOWER(text) LIKE a pattern in lower case");
          case "SIMILAR" -> foreign("SIMILAR TO", "LIKE");
          case "TRUE", "FALSE" -> foreign(word, "= 1 or = 0 to test a bit");
          case "NULLS" -> foreign("NULLS FIRST or LAST", "the query without it");
          case "FILTER" -> foreign(word, "a CASE inside the aggregate");
          default -> token.isAny(Keywords.STATEMENTS) ? ONE_SELECT : null;
        });
  }
}
