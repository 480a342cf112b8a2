package io.tidemark.compile;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.ir.Rel;
import io.tidemark.ir.Subquery;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Drops the columns that nothing reads, and with them their subqueries, aggregates and windows. */
final class Pruning {
  private final Compilation compilation;
  private final Map<String, List<Expr>> definitions = new HashMap<>();
  private final Set<String> read = new HashSet<>();
  private final Set<Integer> subqueries = new TreeSet<>();
  private final Deque<Expr> pending = new ArrayDeque<>();

  private Pruning(Compilation compilation) {
    this.compilation = compilation;
  }

  static Rel of(Compilation compilation, Rel query) {
    Pruning pruning = new Pruning(compilation);
    pruning.visit(
        query,
        ((Rel.Union) query)
            .inputs().stream().limit(1).flatMap(first -> first.columns().stream()).toList());
    while (!pruning.pending.isEmpty()) {
      pruning.pending.remove().nodes().forEach(pruning::follow);
    }
    for (int number : pruning.subqueries) {
      Subquery subquery = compilation.subqueries.get(number);
      compilation.subqueries.set(number, subquery.withRows(pruning.pruned(subquery.rows())));
    }
    return pruning.pruned(query);
  }

  private void visit(Rel query, List<Rel.Column> result) {
    result.forEach(column -> pending.add(column.ref()));
    for (Rel rel : query.operators()) {
      if (rel instanceof Rel.Project project) {
        define(project.columns());
      } else if (rel instanceof Rel.Reduce reduce) {
        define(reduce.aggregates());
        reduce.keys().forEach(key -> pending.add(key.value()));
      } else if (rel instanceof Rel.Window window) {
        define(window.columns());
        define(
            window.calls().stream()
                .map(call -> call.with(window.partitioned(call.value())))
                .toList());
      } else {
        pending.addAll(rel.expressions());
      }
    }
  }

  private void define(List<Rel.Column> columns) {
    for (Rel.Column column : columns) {
      String id = column.ref().text();
      // A column of an APPLY can be read before this visit defines it. Its value is then needed at
      // once.
      (read.contains(id) ? pending : definitions.computeIfAbsent(id, any -> new ArrayList<>()))
          .add(column.value());
    }
  }

  private void follow(Expr node) {
    if (node.is(Op.REF) && read.add(node.text())) {
      pending.addAll(definitions.getOrDefault(node.text(), List.of()));
    } else if (node.is(Op.SUBQUERY) && subqueries.add(Integer.valueOf(node.text()))) {
      Subquery subquery = compilation.subquery(node);
      visit(
          subquery.rows(), subquery.kind() == Subquery.Kind.ROWS ? List.of() : subquery.columns());
    }
  }

  private Rel pruned(Rel whole) {
    Rel rel = whole.mapInputs(this::pruned);
    if (rel instanceof Rel.Project project) {
      return new Rel.Project(project.input(), kept(project.columns()), project.at());
    } else if (rel instanceof Rel.Reduce reduce) {
      return new Rel.Reduce(reduce.input(), reduce.keys(), kept(reduce.aggregates()), reduce.at());
    } else if (rel instanceof Rel.Window window) {
      return kept(window.calls()).isEmpty()
          ? Unions.of(new Rel.Project(window.input(), kept(window.columns()), window.at()))
          : new Rel.Window(
              window.input(),
              kept(window.columns()),
              window.partition(),
              kept(window.calls()),
              window.at());
    }
    return rel;
  }

  private List<Rel.Column> kept(List<Rel.Column> columns) {
    return columns.stream().filter(column -> read.contains(column.ref().text())).toList();
  }
}
