package io.tidemark.compile;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Rel;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A SELECT in a flat form: columns and conditions directly over a base operator. The projections
 * and filters that stood above the base have been inlined into them.
 */
record Selection(Rel base, List<Rel.Column> columns, List<Expr> conditions, int at) {
  static Selection of(Compilation compilation, Rel rows, List<Rel.Column> columns, int at) {
    Selection all = new Selection(rows, columns, List.of(), at);
    while (true) {
      if (all.base instanceof Rel.Filter filter) {
        all =
            new Selection(
                filter.input(),
                all.columns,
                Stream.concat(Stream.of(filter.condition()), all.conditions.stream()).toList(),
                at);
      } else if (all.base instanceof Rel.Project project) {
        all =
            all.map(expr -> compilation.typer.inlined(expr, project.columns()))
                .over(project.input());
      } else if (all.base instanceof Rel.Union union && union.inputs().size() == 1) {
        all = all.over(Unions.typed(compilation, union).get(0));
      } else {
        return all;
      }
    }
  }

  static Selection of(Compilation compilation, Rel.Project select) {
    return of(compilation, select.input(), select.columns(), select.at());
  }

  Selection over(Rel other) {
    return new Selection(other, columns, conditions, at);
  }

  Selection map(UnaryOperator<Expr> change) {
    return new Selection(
        base, Rel.Column.map(columns, change), conditions.stream().map(change).toList(), at);
  }

  Selection where(List<Expr> others) {
    return new Selection(base, columns, others, at);
  }

  Stream<Expr> expressions() {
    return Stream.concat(columns.stream().map(Rel.Column::value), conditions.stream());
  }

  @Nullable Expr condition() {
    return conditions.isEmpty() ? null : Conditions.all(conditions);
  }

  /** Whether its base has just one row, whatever the tables have. */
  boolean isOfGrandTotal() {
    return base instanceof Rel.Reduce reduce && reduce.keys().isEmpty();
  }

  /**
   * Hides the base behind a projection, so that a GROUP BY there becomes a layer and the node only
   * sees its rows.
   */
  Selection asRows() {
    return over(new Rel.Project(base, List.of(), at));
  }

  Rel.Project project() {
    return new Rel.Project(Conditions.filtered(base, conditions), columns, at);
  }

  /** The condition of a SELECT that aggregates, {@linkplain #writtenOut written out}. */
  @Nullable Expr having() {
    Expr condition = condition();
    return condition == null ? null : writtenOut(condition);
  }

  /**
   * Replaces each reference to a key or an aggregate with its definition. The base must be a {@link
   * Rel.Reduce}.
   */
  Expr writtenOut(Expr overTotals) {
    return overTotals.is(Expr.Op.REF)
        ? reduce().columns().stream()
            .filter(column -> column.isReadBy(overTotals))
            .findFirst()
            .orElseThrow()
            .value()
            .placed(overTotals.at())
        : overTotals.mapArgs(this::writtenOut);
  }

  /** The base of a SELECT that aggregates. */
  Rel.Reduce reduce() {
    return (Rel.Reduce) base;
  }
}
