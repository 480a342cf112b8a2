package io.tidemark.tsql;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** SQL Server nests CASE only ten deep, and the SQL around a user's expression adds two levels. */
final class NestedCases {
  private static final int SAFE_DEPTH = 8;

  private NestedCases() {}

  /**
   * If the CASE is nested too deep, merges the inner CASEs into its arms. Its value stays the same.
   */
  static Expr flattened(Expr choice) {
    if (depth(choice) <= SAFE_DEPTH) {
      return choice;
    }
    List<Expr> arms = new ArrayList<>();
    Expr rest = choice;
    while (rest.is(Op.CASE)) {
      int last = rest.args().size() - 1;
      if (last == 2 && depth(rest.arg(1)) > depth(rest.arg(2))) {
        Collections.addAll(arms, Typing.isNotTrue(rest.arg(0)), rest.arg(2));
        rest = unconverted(rest.arg(1));
      } else {
        arms.addAll(rest.args().subList(0, last));
        rest = unconverted(rest.arg(last));
      }
    }
    arms.add(rest);
    return choice.withArgs(arms);
  }

  /**
   * Drops an implicit cast between exact numbers, since the merged CASE makes the same conversion.
   */
  private static Expr unconverted(Expr value) {
    boolean harmless = value.castsImplicitly() && value.type().exactNumber();
    return harmless && value.arg(0).type().exactNumber() ? value.arg(0) : value;
  }

  private static int depth(Expr expr) {
    return (expr.is(Op.CASE) ? 1 : 0)
        + expr.args().stream().mapToInt(NestedCases::depth).max().orElse(0);
  }
}
