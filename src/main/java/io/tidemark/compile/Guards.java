package io.tidemark.compile;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.tsql.Typing;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * The conditions under which T-SQL evaluates a part of CASE or COALESCE at all. They often spare it
 * an error, and the source would meet that error if it evaluated the part for every row.
 */
record Guards(List<Expr> conditions) {
  static final Guards NONE = new Guards(List.of());

  /** These, and those that the node puts on one of its arguments. */
  Guards forArgument(Expr node, int index) {
    List<Expr> all = new ArrayList<>(conditions);
    if (node.is(Op.CASE)) {
      for (int when = 0; when + 1 < index; when += 2) {
        all.add(isNull(onlyIf(node.arg(when), Typing.number(1))));
      }
      if (index % 2 == 1) {
        Conditions.conjuncts(node.arg(index - 1)).forEach(all::add);
      }
    } else if (node.calls("COALESCE")) {
      node.args().subList(0, index).forEach(earlier -> all.add(isNull(earlier)));
    }
    return new Guards(all);
  }

  /** Whether they may be what keeps a divisor in the expression from being zero. */
  boolean mayProtectDivisionIn(Expr expr) {
    return !conditions.isEmpty() && mayDivideByZero(expr);
  }

  /** The value of one table, or NULL in the rows that this table's own conditions spare. */
  Expr around(Expr value, int use) {
    if (!mayFail(value)) {
      return value;
    }
    Expr guarded = value;
    for (int i = conditions.size() - 1; i >= 0; i--) {
      Expr condition = conditions.get(i);
      if (condition.inputs().equals(Set.of(use)) && !mayDivideByZero(condition)) {
        guarded = onlyIf(condition, guarded);
      }
    }
    return guarded;
  }

  private static boolean mayFail(Expr value) {
    return value.contains(Op.CALL) || value.contains(Op.CAST) || value.contains(Op.ARITHMETIC);
  }

  private static boolean mayDivideByZero(Expr expr) {
    return expr.nodes().anyMatch(Portable::mayDivideByZero);
  }

  private static Expr onlyIf(Expr condition, Expr value) {
    return Typing.of(Op.CASE, "", condition, value, Typing.of(Op.NULL, ""));
  }

  private static Expr isNull(Expr value) {
    return Typing.of(Op.IS_NULL, "", value);
  }
}
