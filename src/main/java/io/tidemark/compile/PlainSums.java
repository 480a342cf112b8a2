package io.tidemark.compile;

import static io.tidemark.compile.Compilation.REFUSED;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.ir.Node;
import io.tidemark.model.SqlType.Family;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Recognizes a SELECT whose result is just the fact's netted rows, so that it needs neither a count
 * of rows nor a finish. Every {@code from} fact has this form: first its keys, then {@code
 * COALESCE(SUM(x), 0)} for each measure, and a HAVING that some {@code SUM(x) <> 0}.
 */
record PlainSums(
    Compilation compilation, Selection select, NodeColumns.Branches branches, ViewPart view) {
  /**
   * If the SELECT has that form, adds its columns as they are, and returns the SELECT to use as the
   * node's {@link Node#regrouping}. Otherwise it adds nothing.
   */
  Optional<Node.Part> split() {
    List<Expr> items =
        select.columns().stream().map(item -> select.writtenOut(item.value())).toList();
    List<Expr> keys = items.stream().takeWhile(item -> !item.contains(Op.AGGREGATE)).toList();
    List<Expr> sums =
        items.stream()
            .skip(keys.size())
            .map(item -> StoredAggregates.sumBesideZero(item, Op.CALL, "COALESCE"))
            .toList();
    GroupKeys groups = new GroupKeys(select.reduce().keys(), branches, view);
    boolean plain =
        !sums.contains(REFUSED)
            && keepsOnlyNonZero(sums)
            && sums.stream().noneMatch(sum -> sum.type().is(Family.FLOAT))
            && keys.stream().allMatch(key -> groups.isKey(key) || !groups.hasSpellings(key))
            && select.reduce().keys().stream().allMatch(key -> keys.contains(key.value()))
            && select.columns().stream().noneMatch(item -> item.name().equalsIgnoreCase("AuditID"));
    return plain ? Optional.of(add(keys, sums, groups)) : Optional.empty();
  }

  private boolean keepsOnlyNonZero(List<Expr> sums) {
    Expr having = select.having();
    if (having == null) {
      return false;
    }
    List<Expr> tests = having.is(Op.OR) ? having.args() : List.of(having);
    return tests.stream()
        .map(test -> StoredAggregates.sumBesideZero(test, Op.COMPARE, "<>"))
        .toList()
        .equals(sums);
  }

  private Node.Part add(List<Expr> keys, List<Expr> sums, GroupKeys groups) {
    List<Expr> shown = new ArrayList<>();
    for (int i = 0; i < keys.size(); i++) {
      Expr key = keys.get(i);
      String name = select.columns().get(i).name();
      List<Expr> values = attempt(() -> GroupKeys.storable(branches.valuesOf(key)));
      if (!values.contains(REFUSED)) {
        Expr column = branches.node().dimensions().addAsNamed(values, branches.first(), name);
        shown.add(compilation.orRefused(() -> groups.grouped(column, values, name)));
      }
    }
    List<Expr> notZero = new ArrayList<>();
    for (int i = 0; i < sums.size(); i++) {
      Expr sum = sums.get(i);
      String name = select.columns().get(keys.size() + i).name();
      List<Expr> values =
          attempt(() -> StoredAggregates.summable(sum, branches.valuesOf(sum.arg(0))));
      if (!values.contains(REFUSED)) {
        Expr column = branches.node().measures().addAsNamed(values, branches.first(), name);
        Expr total = Expr.of(Op.AGGREGATE, "SUM", column);
        shown.add(total);
        notZero.add(ViewPart.isNotZero(total));
      }
    }
    return new Node.Part(
        shown, null, groups.groupBy(), Conditions.any(notZero.stream()), view.failures(), null);
  }

  private List<Expr> attempt(Supplier<List<Expr>> values) {
    return compilation.attempt(values).orElse(List.of(REFUSED));
  }
}
