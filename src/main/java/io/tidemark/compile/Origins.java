package io.tidemark.compile;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.ir.Rel;
import java.util.List;

/** Where in a tree of operators a column comes from. */
final class Origins {
  private Origins() {}

  /** Whether the expression reads a column of these rows. */
  static boolean reads(Rel rows, Expr expr) {
    List<Expr> leaves = expr.nodes().filter(node -> node.is(Op.COLUMN) || node.is(Op.REF)).toList();
    return rows.operators().stream()
        .anyMatch(rel -> leaves.stream().anyMatch(leaf -> gives(rel, leaf)));
  }

  private static boolean gives(Rel rel, Expr leaf) {
    if (rel instanceof Rel.Get get) {
      return leaf.is(Op.COLUMN) && leaf.input() == get.use();
    }
    return columnsOf(rel).stream().anyMatch(column -> column.isReadBy(leaf));
  }

  /** The columns that the operator itself computes. */
  static List<Rel.Column> columnsOf(Rel rel) {
    if (rel instanceof Rel.Project project) {
      return project.columns();
    } else if (rel instanceof Rel.Reduce reduce) {
      return reduce.columns();
    } else if (rel instanceof Rel.Window window) {
      return window.all();
    } else if (rel instanceof Rel.Apply apply) {
      return apply.columns();
    }
    return rel instanceof Rel.Numbers numbers ? List.of(numbers.column()) : List.of();
  }

  /** Whether no outer join or union can leave out this use of a table. A false "no" is safe. */
  static boolean alwaysHave(Rel rows, int use) {
    if (rows instanceof Rel.Get get) {
      return get.use() == use;
    } else if (rows instanceof Rel.LeftJoin join) {
      return alwaysHave(join.required(), use);
    }
    return !(rows instanceof Rel.Union)
        && rows.children().stream().anyMatch(input -> alwaysHave(input, use));
  }

  /** Whether the value is NULL in none of the rows. A false "no" is safe. */
  static boolean isNeverNull(Compilation compilation, Rel rows, Expr value) {
    return Nulls.isNever(
        value,
        column -> !compilation.column(column).nullable() && alwaysHave(rows, column.input()));
  }
}
