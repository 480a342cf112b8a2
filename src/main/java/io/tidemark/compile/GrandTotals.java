package io.tidemark.compile;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.ir.Rel;
import io.tidemark.ir.Subquery;
import io.tidemark.model.SqlType;
import io.tidemark.tsql.Types;
import io.tidemark.tsql.Typing;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Moves subqueries that are grand totals from the outermost SELECT into the views. As a join, each
 * change of such a total would rewrite every row that uses it. So the total becomes one more row of
 * the fact, and a window hands its value to the other rows when the fact is read.
 */
record GrandTotals(Compilation compilation) {
  static Rel onReading(Compilation compilation, Rel query) {
    Rel.Union union = (Rel.Union) query;
    return union.inputs().size() == 1 && !compilation.subqueries.isEmpty()
        ? Unions.of(new GrandTotals(compilation).rewritten(union.inputs().get(0)))
        : query;
  }

  private Rel.Project rewritten(Rel.Project select) {
    Selection all = Selection.of(compilation, select);
    // Only a condition over groups or windows moves. One over plain rows stays a join, because it
    // keeps rows out of the fact.
    List<Expr> above =
        all.base() instanceof Rel.Reduce || all.base() instanceof Rel.Window
            ? all.conditions().stream().flatMap(Conditions::conjuncts).toList()
            : List.of();
    Selection top = all.where(above.stream().filter(each -> each.contains(Op.SUBQUERY)).toList());
    List<Expr> subqueries =
        top.expressions()
            .flatMap(Expr::nodes)
            .filter(node -> node.is(Op.SUBQUERY))
            .distinct()
            .toList();
    if (all.base() instanceof Rel.Window window) {
      if (!subqueries.isEmpty()) {
        return select;
      }
      Rel below = rewritten(new Rel.Project(window.input(), window.columns(), window.at()));
      List<Rel.Column> passed = window.columns().stream().map(Rel.Column::passedOn).toList();
      return all.over(
              new Rel.Window(below, passed, window.partition(), window.calls(), window.at()))
          .project();
    }
    if (subqueries.isEmpty()
        || !subqueries.stream().allMatch(this::isGrandTotal)
        || ReadingTime.isIn(all.project())) {
      return select;
    }
    Rel rows =
        Conditions.filtered(
            all.base(),
            above.isEmpty()
                ? all.conditions()
                : above.stream().filter(each -> !each.contains(Op.SUBQUERY)).toList());
    return withWindow(top.over(rows), subqueries);
  }

  private boolean isGrandTotal(Expr use) {
    if (!use.args().isEmpty() || compilation.subquery(use).kind() != Subquery.Kind.VALUE) {
      return false;
    }
    Selection body = bodyOf(use);
    return body.isOfGrandTotal()
        && body.expressions().noneMatch(each -> each.contains(Op.SUBQUERY))
        && ((Rel.Reduce) body.base())
            .aggregates().stream()
                .map(each -> each.value().type())
                .allMatch(type -> type.number() || Types.isTemporal(type));
  }

  private Selection bodyOf(Expr use) {
    Subquery subquery = compilation.subquery(use);
    return Selection.of(compilation, subquery.rows(), subquery.columns(), use.at());
  }

  /**
   * The largest parts of the expression that need no subquery, and so can be stored with each row.
   */
  private static Stream<Expr> ownParts(Expr expr) {
    boolean whole =
        expr.is(Op.REF)
            || expr.is(Op.COLUMN)
            || (Pushdown.isStorable(expr)
                && !expr.type().equals(SqlType.CONDITION)
                && !expr.isConstant()
                && !expr.contains(Op.SUBQUERY)
                && !Hazards.mayFail(expr));
    return whole ? Stream.of(expr) : expr.args().stream().flatMap(GrandTotals::ownParts);
  }

  private Rel.Project withWindow(Selection top, List<Expr> subqueries) {
    Rel.Column shown = compilation.newColumn("IsShown", Typing.number(1).typed(SqlType.INT));
    Map<Expr, Rel.Column> own = new LinkedHashMap<>();
    for (Expr leaf : top.expressions().flatMap(GrandTotals::ownParts).toList()) {
      String name =
          top.columns().stream()
              .filter(each -> each.value().equals(leaf))
              .map(Rel.Column::name)
              .findFirst()
              .orElse("Value");
      own.computeIfAbsent(leaf, same -> compilation.newColumn(name, leaf));
    }
    Map<Rel, List<Rel.Column>> members = new LinkedHashMap<>();
    members.put(top.base(), Stream.concat(own.values().stream(), Stream.of(shown)).toList());
    List<Rel.Column> calls = new ArrayList<>();
    Map<Expr, Expr> results = new HashMap<>();
    for (Expr use : subqueries) {
      Selection body = bodyOf(use);
      List<Rel.Column> totals = new ArrayList<>();
      List<Rel.Column> handed = new ArrayList<>();
      for (Rel.Column aggregate : ((Rel.Reduce) body.base()).aggregates()) {
        Rel.Column total = compilation.newColumn("GrandTotal", aggregate.ref());
        Rel.Column call =
            compilation.newColumn(
                "GrandTotal",
                WindowCalls.over(
                    WindowCalls.aggregate("MAX", total.ref(), use.at()), List.of(), ""));
        totals.add(total);
        calls.add(call);
        // With several sources, one whose tables are empty has no row for the total.
        handed.add(aggregate.with(Aggregates.orEmpty(call.with(aggregate.value()))));
      }
      members.put(body.base(), totals);
      results.put(
          use, Subqueries.onlyValue(body.map(expr -> compilation.typer.inlined(expr, handed))));
    }
    List<Rel.Column> all = members.values().stream().flatMap(List::stream).toList();
    List<Rel.Project> inputs = new ArrayList<>();
    members.forEach(
        (rows, its) ->
            inputs.add(
                new Rel.Project(
                    rows,
                    all.stream()
                        .map(each -> its.contains(each) ? each : each.with(Typing.of(Op.NULL, "")))
                        .toList(),
                    top.at())));
    Rel window =
        new Rel.Window(
            new Rel.Union(inputs),
            all.stream().map(Rel.Column::passedOn).toList(),
            List.of(),
            calls,
            top.at());
    return top.map(
            expr ->
                expr.replaced(
                    node -> own.containsKey(node) ? own.get(node).ref() : results.get(node)))
        .over(new Rel.Filter(window, Conditions.isNotNull(shown.ref())))
        .project();
  }
}
