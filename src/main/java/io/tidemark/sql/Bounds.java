package io.tidemark.sql;

import io.tidemark.sql.Place.Placed;

/** The limits that bound the time and the stack of the parser, and of all that walks its trees. */
final class Bounds {
  static final int MAX_TOKENS = 10_000;

  /** Of parentheses, CASE, NOT, signs and joins inside one another. */
  static final int MAX_NESTING = 100;

  /** Of an expression's tree, and of the tree of joins and queries above it. */
  static final int MAX_DEPTH = 150;

  /** Of one expression. Short forms repeat an operand, so nesting them multiplies the size. */
  static final int MAX_NODES = 20_000;

  /** A long string counts as several nodes, since it too can be repeated. */
  private static final int CHARACTERS_PER_NODE = 500;

  static final String TOO_LONG =
      "The SQL has more than " + MAX_TOKENS + " words and signs. Split it into several facts.";
  static final String TOO_NESTED =
      "Parentheses, CASE and signs nest more than " + MAX_NESTING + " deep. Simplify the SQL.";

  private final Syntax expression;
  private long nodes;

  private Bounds(Syntax expression) {
    this.expression = expression;
  }

  static void check(Placed tree) {
    check(tree, 1);
  }

  private static void check(Placed part, int depth) {
    if (part instanceof Syntax expression) {
      new Bounds(expression).count(expression, 1, 1);
    } else if (depth > MAX_DEPTH) {
      throw new Refused(part.at(), "The query has too many joins or levels. Simplify it.");
    } else {
      part.children().forEach(child -> check(child, depth + 1));
    }
  }

  private void count(Placed part, int depth, long copies) {
    nodes +=
        copies * (part instanceof Syntax node ? 1 + node.text().length() / CHARACTERS_PER_NODE : 1);
    if (nodes > MAX_NODES || depth > MAX_DEPTH) {
      throw new Refused(expression.at(), Unsupported.TOO_LARGE);
    }
    long copiesOfNext = copies * copiesOfFirstArgument(part);
    for (Placed child : part.children()) {
      count(child, depth + 1, copiesOfNext);
      copiesOfNext = copies;
    }
  }

  /** The compiler may write IN as comparisons, and NULLIF as CASE. */
  private static int copiesOfFirstArgument(Placed part) {
    if (part instanceof Syntax node && node.is(Syntax.Kind.IN)) {
      return node.args().size() - 1;
    }
    return part instanceof Syntax node && node.text().equals("NULLIF") ? 2 : 1;
  }
}
