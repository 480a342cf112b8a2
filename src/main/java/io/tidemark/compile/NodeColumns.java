package io.tidemark.compile;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.ir.JoinBlock;
import io.tidemark.ir.Rel;
import io.tidemark.tsql.Typing;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The columns of one node while they are being found, with the joins that fill them. */
final class NodeColumns {
  private final Compilation compilation;
  private final FactColumns dimensions;
  private final FactColumns measures;
  private final List<JoinBlock> joins = new ArrayList<>();

  NodeColumns(Compilation compilation) {
    this.compilation = compilation;
    Set<String> takenNames = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    takenNames.add("AuditID");
    dimensions = new FactColumns("k", takenNames, compilation.warehouse);
    measures = new FactColumns("m", takenNames, compilation.warehouse);
  }

  FactColumns dimensions() {
    return dimensions;
  }

  FactColumns measures() {
    return measures;
  }

  List<JoinBlock> joins() {
    return joins;
  }

  /** Adds the branches whose rows a SELECT groups, or shows. */
  Branches add(Selection select) {
    return add(select, false);
  }

  /**
   * Like {@link #add(Selection)}, but makes a layer of each union, so that there is just one
   * branch.
   */
  Branches addAsOne(Selection select) {
    return add(select, true);
  }

  private Branches add(Selection select, boolean inOne) {
    Rel rows =
        select.base() instanceof Rel.Reduce reduce ? reduce.input() : select.project().input();
    Branches branches = new Branches(Flattener.flatten(compilation, rows, inOne, select.at()));
    joins.addAll(branches.joins());
    return branches;
  }

  /** The branches of one SELECT. */
  final class Branches {
    private final List<Rel.Project> all;
    private final int first = joins.size();
    private final Map<Expr, List<Expr>> values = new HashMap<>();

    private Branches(List<Rel.Project> all) {
      this.all = all;
    }

    NodeColumns node() {
      return NodeColumns.this;
    }

    /** The number of the first of these branches within the node. */
    int first() {
      return first;
    }

    List<JoinBlock> joins() {
      return all.stream().map(branch -> ((Rel.Joins) branch.input()).block()).toList();
    }

    /** The expression as each branch computes it. */
    List<Expr> valuesOf(Expr expr) {
      return values.computeIfAbsent(
          expr,
          same ->
              all.stream()
                  .map(branch -> compilation.typer.inlined(expr, branch.columns()))
                  .toList());
    }

    /** Adds the measure that counts their rows, and returns it. */
    Expr countRows() {
      return measures.withOwn(
          Collections.nCopies(all.size(), Typing.number(1)), first, "SourceRows");
    }

    /**
     * The condition that picks this SELECT's totals out of those of a UNION ALL. It is null for the
     * number 0, which means that there is no union.
     */
    @Nullable Expr rowsOf(int select) {
      Expr number = Typing.number(select);
      return select == 0
          ? null
          : Typing.of(
              Op.COMPARE,
              "=",
              dimensions.withOwn(Collections.nCopies(all.size(), number), first, "Branch"),
              number);
    }
  }
}
