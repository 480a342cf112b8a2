package io.tidemark.sql;

import java.util.Optional;

/** Refusals that several classes make, each with what to write instead. */
public final class Unsupported {
  static final String SUBQUERY =
      "A subquery in an expression is not supported, because its result can change while the row"
          + " does not. Join its table instead. For NOT EXISTS or NOT IN, write a LEFT JOIN and"
          + " test its key with IS NULL. If it aggregates, make it a fact of its own, and join"
          + " the two when you query them.";
  public static final String CROSS_JOIN =
      "A cross join is not supported, because a change to one row would change the result for every"
          + " row of the other table. Join the tables on their keys.";
  public static final String TOO_LARGE =
      "Written out, this expression is too large or too deep. Simplify it.";
  static final String ONE_SELECT =
      "A query is one SELECT statement, perhaps after WITH. Remove all else.";

  static final String WINDOW =
      "A window function is not supported, because one row's change can alter every other's value."
          + " Remove it, and use it when you query the fact's _Current view.";
  static final String CTE_ONCE = "Define each CTE once, in the WITH that starts the query.";
  static final String RECURSION =
      "A recursive CTE is not supported. Join the table to itself once for each level.";

  private Unsupported() {}

  static String firstRows(String keyword) {
    return keyword
        + " is not supported, because which rows come first depends on all the others. Remove it,"
        + " and use it when you query the fact's _Current view.";
  }

  static String subtotals(String keyword) {
    return "Subtotals are not supported. Remove %s, and use it when you query the fact's _Current view."
        .formatted(keyword);
  }

  static String foreign(String what, String instead) {
    return "T-SQL has no %s. Write %s.".formatted(what, instead);
  }

  /** A better reason than wrong syntax, if there is one, for a token that the parser stops at. */
  static Optional<String> token(SqlToken previous, SqlToken token, SqlToken next) {
    if (token.kind() == SqlToken.Kind.STRAY) {
      return Optional.of(SqlToken.explain(token.text().codePointAt(0)));
    }
    String word = token.upper();
    return Optional.ofNullable(
        switch (word) {
          case "LIMIT", "OFFSET", "FETCH" -> firstRows(word);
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
