package io.tidemark.compile;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.tsql.Typing;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The conditions under which T-SQL evaluates a part of a CASE or a COALESCE. In {@code CASE WHEN n
 * <> 0 THEN x / n END} they prevent an error, which the source would meet if it were asked for
 * {@code x / n} in every row.
 */
record Guards(List<Way> ways) {
  static final Guards NONE = new Guards(List.of());

  /** A CASE or a COALESCE, and which of its arguments has the part. */
  record Way(Expr node, int index) {}

  /** Whether T-SQL evaluates this argument of the node only under some condition. */
  static boolean isGuarded(Expr node, int index) {
    return index > 0 && (node.is(Op.CASE) || node.calls("COALESCE"));
  }

  /** These guards, plus those that the node puts on one of its arguments. */
  Guards forArgument(Expr node, int index) {
    return isGuarded(node, index)
        ? new Guards(Stream.concat(ways.stream(), Stream.of(new Way(node, index))).toList())
        : this;
  }

  /**
   * Built only on demand, since each arm of a CASE repeats the conditions of all the arms before
   * it.
   */
  private List<Expr> conditions() {
    List<Expr> all = new ArrayList<>();
    for (Way way : ways) {
      Expr node = way.node();
      if (node.is(Op.CASE)) {
        for (int when = 0; when + 1 < way.index(); when += 2) {
          all.add(Typing.isNotTrue(node.arg(when)));
        }
        if (way.index() % 2 == 1) {
          Conditions.conjuncts(node.arg(way.index() - 1)).forEach(all::add);
        }
      } else {
        node.args().subList(0, way.index()).forEach(earlier -> all.add(isNull(earlier)));
      }
    }
    return all;
  }

  /** Whether they may be what keeps a divisor in the expression from being zero. */
  boolean mayProtectDivisionIn(Expr expr) {
    return !ways.isEmpty() && mayDivideByZero(expr);
  }

  /**
   * Wraps a value of one table in the guards that use only that table, so that it is NULL where
   * they do not hold.
   */
  Expr around(Expr value, int use) {
    if (!mayFail(value)) {
      return value;
    }
    List<Expr> own =
        conditions().stream()
            .filter(each -> each.inputs().equals(Set.of(use)) && !mayDivideByZero(each))
            .toList();
    if (own.isEmpty()) {
      return value;
    }
    // One flat CASE, since SQL Server nests them only ten deep.
    Expr nothing = Typing.of(Op.NULL, "");
    List<Expr> arms = new ArrayList<>();
    own.subList(0, own.size() - 1)
        .forEach(each -> Collections.addAll(arms, Typing.isNotTrue(each), nothing));
    Collections.addAll(arms, own.get(own.size() - 1), value, nothing);
    return Typing.typed(Expr.of(Op.CASE, "", arms));
  }

  private static boolean mayFail(Expr value) {
    return value.contains(Op.CALL) || value.contains(Op.CAST) || value.contains(Op.ARITHMETIC);
  }

  private static boolean mayDivideByZero(Expr expr) {
    return expr.nodes().anyMatch(Hazards::mayDivideByZero);
  }

  private static Expr isNull(Expr value) {
    return Typing.of(Op.IS_NULL, "", value);
  }
}
