package io.tidemark.compile;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.ir.Rel;
import io.tidemark.ir.Subquery;
import io.tidemark.model.SqlType;
import io.tidemark.tsql.Typing;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Makes a join of each subquery. One in an expression is first made a grand total: EXISTS counts
 * its rows, and IN counts those that match. {@link Decorrelation} then groups that total by the
 * outer values, so that one table has it for all outer rows.
 */
record Subqueries(Compilation compilation) {
  static Rel toJoins(Compilation compilation, Rel query) {
    return compilation.subqueries.isEmpty() ? query : new Subqueries(compilation).lower(query);
  }

  /**
   * Works from the outside in, since an inner subquery can use the parameters of the one around it.
   */
  private Rel lower(Rel rel) {
    compilation.countStep(0);
    if (rel instanceof Rel.Filter filter && filter.input() instanceof Rel.Apply apply) {
      // Filter first, so that the subquery cannot fail on rows that the filter leaves out.
      Map<Boolean, List<Expr>> terms =
          Conditions.conjuncts(filter.condition())
              .collect(
                  partitioningBy(
                      term ->
                          !hasOne(term)
                              && !ReadingTime.isIn(term)
                              && apply.columns().stream()
                                  .noneMatch(column -> term.nodes().anyMatch(column::isReadBy))));
      List<Expr> early = requireNonNull(terms.get(true));
      if (!early.isEmpty()) {
        return lower(
            Conditions.filtered(
                apply.mapInputs(input -> Conditions.filtered(input, early)),
                requireNonNull(terms.get(false))));
      }
    }
    if (rel instanceof Rel.Apply apply
        && apply.subquery().args().stream().noneMatch(Subqueries::hasOne)) {
      return lower(applied(apply));
    } else if (rel.expressions().stream().noneMatch(Subqueries::hasOne)) {
      return rel.mapInputs(this::lower);
    } else if (rel instanceof Rel.LeftJoin join) {
      return lower(inOn(join));
    } else if (rel instanceof Rel.Filter filter) {
      Map<Boolean, List<Expr>> terms =
          Conditions.conjuncts(filter.condition()).collect(partitioningBy(Subqueries::hasOne));
      SubqueryJoins joins =
          new SubqueryJoins(
              compilation, Conditions.filtered(filter.input(), requireNonNull(terms.get(false))));
      Expr condition = joins.inFilter(Conditions.all(requireNonNull(terms.get(true))));
      return lower(new Rel.Filter(joins.rows(), condition));
    }
    SubqueryJoins joins = new SubqueryJoins(compilation, rel.children().get(0));
    Rel without =
        rel.map(
            same -> same, rel instanceof Rel.Apply ? call -> call.mapArgs(joins::in) : joins::in);
    return lower(without.mapInputs(any -> joins.rows()));
  }

  private static boolean hasOne(Expr expr) {
    return expr.contains(Op.SUBQUERY);
  }

  /** Joins each subquery in an outer join's ON to the side whose columns it reads. */
  private Rel inOn(Rel.LeftJoin join) {
    SubqueryJoins required = new SubqueryJoins(compilation, join.required());
    SubqueryJoins optional = new SubqueryJoins(compilation, join.optional());
    Expr on =
        join.on()
            .replaced(
                node -> {
                  if (!node.is(Op.SUBQUERY)) {
                    return null;
                  } else if (!Origins.reads(join.required(), node)) {
                    return optional.in(node);
                  } else if (Origins.reads(join.optional(), node)) {
                    throw new Compilation.Fatal(
                        node.at(),
                        "This subquery takes columns from both sides of its outer join. Write the"
                            + " join as OUTER APPLY, with this condition in its WHERE.");
                  }
                  return required.in(node);
                });
    return new Rel.LeftJoin(required.rows(), optional.rows(), on, join.at());
  }

  private Rel applied(Rel.Apply apply) {
    int at = apply.subquery().at();
    Subquery subquery = compilation.subquery(apply.subquery());
    List<Rel.Column> read = Unions.columns((Rel.Union) subquery.rows());
    Selection body = Selection.of(compilation, subquery.rows(), read, at);
    Decorrelation decorrelation =
        new Decorrelation(compilation, apply.input(), subquery.given(apply.subquery()));
    if (body.isOfGrandTotal()) {
      Selection joined = decorrelation.joinTotal(apply.input(), body);
      Expr having = joined.condition();
      return apply.outer() && having != null
          ? joined.where(List.of()).map(value -> Typing.onlyIf(having, value)).project()
          : joined.project();
    }
    // The conditions will be the ON of a left join, where a subquery cannot read both sides. So
    // conditions with subqueries are applied inside the body.
    Selection keyed =
        decorrelation.keyed(
            apply.outer() && body.conditions().stream().anyMatch(Subqueries::hasOne)
                ? body.over(Conditions.filtered(body.base(), body.conditions())).where(List.of())
                : body);
    if (keyed.base() instanceof Rel.Numbers one
        && one.count() == 1
        && (!apply.outer() || keyed.conditions().isEmpty())) {
      return keyed.over(apply.input()).project();
    } else if (!apply.outer()) {
      return keyed.over(new Rel.Join(apply.input(), keyed.base(), at)).project();
    }
    Rel.Column marker = compilation.newColumn("Matched", Typing.number(1).typed(SqlType.INT));
    Rel join =
        new Rel.LeftJoin(
            apply.input(),
            new Rel.Project(keyed.base(), List.of(marker), at),
            Conditions.allOrTrue(keyed.conditions()),
            at);
    Predicate<Expr> isOwn =
        value ->
            value.args().isEmpty()
                && Origins.reads(keyed.base(), value)
                && !Origins.reads(apply.input(), value);
    return new Rel.Project(
        join,
        Rel.Column.map(
            keyed.columns(),
            value ->
                isOwn.test(value)
                    ? value
                    : Typing.onlyIf(Conditions.isNotNull(marker.ref()), value)),
        at);
  }

  /** The one column of a grand total, or NULL if its HAVING leaves no row. */
  static Expr onlyValue(Selection total) {
    Expr value = total.columns().get(0).value();
    Expr having = total.condition();
    return having == null ? value : Typing.onlyIf(having, value);
  }
}
