package io.tidemark.compile;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.ir.JoinBlock;
import io.tidemark.ir.Rel;
import io.tidemark.model.SqlType;
import io.tidemark.tsql.Typing;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Brings a join's conditions into the form in which the most can be pushed down or use an index.
 */
final class Conditions {
  private Conditions() {}

  /**
   * Splits the conditions at AND, and makes an outer join an inner one if a condition drops its
   * unmatched rows. The publish relies on this, since it leaves an optional part with equalities
   * that name only the part's required inputs.
   */
  static JoinBlock simplified(JoinBlock join) {
    List<Expr> conditions =
        join.conditions().stream().flatMap(Conditions::factors).distinct().toList();
    for (int i = 0; i < join.optional().size(); i++) {
      JoinBlock part = join.optional().get(i);
      if (conditions.stream()
          .anyMatch(
              condition ->
                  part.inputs().stream().anyMatch(input -> Nulls.failsWithout(condition, input)))) {
        List<JoinBlock> others = new ArrayList<>(join.optional());
        others.remove(i);
        others.addAll(i, part.optional());
        return simplified(
            new JoinBlock(join.required(), others, conditions)
                .inner(new JoinBlock(part.required(), List.of(), part.conditions())));
      }
    }
    return new JoinBlock(
        join.required(), join.optional().stream().map(Conditions::simplified).toList(), conditions);
  }

  static Stream<Expr> conjuncts(Expr condition) {
    return condition.is(Op.AND)
        ? condition.args().stream().flatMap(Conditions::conjuncts)
        : Stream.of(condition);
  }

  /**
   * Splits at AND, and also turns {@code (a AND b) OR (a AND c)} into {@code a} and {@code b OR c}.
   */
  static Stream<Expr> factors(Expr condition) {
    return conjuncts(condition)
        .flatMap(part -> part.is(Op.OR) ? factorsOfOr(part) : Stream.of(part));
  }

  private static Stream<Expr> factorsOfOr(Expr or) {
    List<List<Expr>> arms =
        or.args().stream().map(arm -> factors(arm).map(Conditions::ordered).toList()).toList();
    List<Expr> common =
        arms.get(0).stream()
            .filter(part -> arms.stream().allMatch(arm -> arm.contains(part)))
            .toList();
    if (common.isEmpty()) {
      return Stream.of(or);
    }
    List<List<Expr>> rests =
        arms.stream()
            .map(arm -> arm.stream().filter(part -> !common.contains(part)).toList())
            .toList();
    return rests.contains(List.of())
        ? common.stream()
        : Stream.concat(
            common.stream(), Stream.of(or.withArgs(rests.stream().map(Conditions::all).toList())));
  }

  /**
   * Orders an equality's sides, so that {@code a.x = b.x} and {@code b.x = a.x} are recognized as
   * one.
   */
  private static Expr ordered(Expr condition) {
    boolean swap =
        condition.is(Op.COMPARE)
            && condition.text().equals("=")
            && firstInput(condition.arg(0)) > firstInput(condition.arg(1));
    return swap ? condition.withArgs(List.of(condition.arg(1), condition.arg(0))) : condition;
  }

  private static int firstInput(Expr value) {
    return value.inputs().stream().findFirst().orElse(Integer.MAX_VALUE);
  }

  static Rel filtered(Rel rows, List<Expr> conditions) {
    return conditions.isEmpty() ? rows : new Rel.Filter(rows, all(conditions));
  }

  /** Like {@link #all(List)}, but gives {@code 1 = 1} for an empty list. */
  static Expr allOrTrue(List<Expr> conditions) {
    return conditions.isEmpty()
        ? Typing.of(Op.COMPARE, "=", Typing.number(1), Typing.number(1))
        : all(conditions);
  }

  /**
   * The AND of the conditions. Refused ones are left out, so that the others are still checked for
   * obstacles.
   */
  static Expr all(List<Expr> conditions) {
    List<Expr> sound = conditions.stream().filter(each -> !Compilation.isRefused(each)).toList();
    return sound.size() > 1
        ? Expr.of(Op.AND, "", sound).typed(SqlType.CONDITION)
        : sound.stream().findFirst().orElse(Compilation.REFUSED);
  }

  static Expr all(Expr... conditions) {
    return all(List.of(conditions));
  }

  /** The OR of those that are not null, or null if there are none. */
  static @Nullable Expr any(Stream<? extends @Nullable Expr> conditions) {
    List<Expr> all = new ArrayList<>();
    conditions.forEach(each -> Optional.ofNullable(each).ifPresent(all::add));
    return all.isEmpty()
        ? null
        : all.size() == 1 ? all.get(0) : Expr.of(Op.OR, "", all).typed(SqlType.CONDITION);
  }

  static Expr isNotNull(Expr value) {
    return Typing.of(Op.NOT, "", Typing.of(Op.IS_NULL, "", value));
  }
}
