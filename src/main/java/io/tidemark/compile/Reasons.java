package io.tidemark.compile;

/**
 * The messages with which a fact's views fail. Each follows the fact's name, and none quotes a
 * row's value.
 */
final class Reasons {
  private Reasons() {}

  static String ofRows(String expression) {
    return "has rows for which %s fails, as by a zero divisor or an overflow. Correct them in the source."
        .formatted(expression);
  }

  static String ofDoubt(String where) {
    return "has texts in %s that PostgreSQL cannot be sure to compare as SQL Server does. Respell them, or add COLLATE Latin1_General_100_BIN2."
        .formatted(where);
  }

  static String ofPairs(String where) {
    return "has texts in %s with a character such as an emoji, which SQL Server cuts in two and PostgreSQL cannot. Add COLLATE %s, under which it is one."
        .formatted(where, SurrogatePairs.WHOLE);
  }

  static String ofDivision(String column) {
    return "divides by zero in %s. Write NULLIF(divisor, 0).".formatted(column);
  }

  static String ofOverflow(String column) {
    return "has an arithmetic overflow in %s. Cast to a wider type, as in SUM(CAST(x AS bigint))."
        .formatted(column);
  }

  static String ofFloat(String column) {
    return "sums a float in %s whose size is not %s. Correct it in the source, or scale it in the query."
        .formatted(column, FloatSums.RANGE);
  }
}
