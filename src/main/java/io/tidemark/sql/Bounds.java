package io.tidemark.sql;

import io.tidemark.sql.Place.Placed;

/** The limits that bound the time and the stack of the parser, and of all that walks its trees. */
final class Bounds {
  static final int MAX_TOKENS = 100_000;

  /** The deepest nesting of parentheses, CASE, NOT, signs and joins. */
  static final int MAX_NESTING = 100;

  /** The greatest depth of an expression's tree, and of the tree of joins and queries above it. */
  static final int MAX_DEPTH = 150;

  /**
   * The most nodes in one expression. Short forms repeat an operand, so nesting them multiplies the
   * size.
   */
  static final int MAX_NODES = 20_000;

  /** The most nodes in all expressions together. */
  static final int MAX_TOTAL_NODES = 1_000_000;

  /** A long string counts as several nodes, since it too can be repeated. */
  private static final int CHARACTERS_PER_NODE = 500;

  static final String TOO_LONG =
      "The SQL has more than " + MAX_TOKENS + " words and signs. Split it into several facts.";
  static final String TOO_NESTED =
      "Parentheses, CASE and signs nest more than " + MAX_NESTING + " deep. Simplify the SQL.";

  private long total;

  /** Throws {@link Refused} if the tree, with those that it has checked before, is too large. */
  void check(Placed tree) {
    check(tree, 1);
  }

  private void check(Placed part, int depth) {
    if (part instanceof Syntax) {
      if (!fits(part, 1, 1, Math.min(total + MAX_NODES, MAX_TOTAL_NODES))) {
        throw new Refused(part.at(), Unsupported.TOO_LARGE);
      }
    } else if (depth > MAX_DEPTH) {
      throw new Refused(part.at(), "The query has too many joins or levels. Simplify it.");
    } else {
      Query.children(part).forEach(child -> check(child, depth + 1));
    }
  }

  private boolean fits(Placed part, int depth, long copies, long mostTotal) {
    total +=
        copies * (part instanceof Syntax node ? 1 + node.text().length() / CHARACTERS_PER_NODE : 1);
    boolean fits = total <= mostTotal && depth <= MAX_DEPTH;
    long copiesOfNext = copies * copiesOfFirstArgument(part);
    for (Placed child : Query.children(part)) {
      fits = fits && fits(child, depth + 1, copiesOfNext, mostTotal);
      copiesOfNext = copies;
    }
    return fits;
  }

  /** The compiler may write IN as comparisons, and NULLIF as CASE. */
  private static int copiesOfFirstArgument(Placed part) {
    if (part instanceof Syntax node && node.is(Syntax.Kind.IN)) {
      return node.args().size() - 1;
    }
    return part instanceof Syntax node && node.text().equals("NULLIF") ? 2 : 1;
  }
}
