package io.tidemark.compile;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.ir.Node;
import io.tidemark.ir.Rel;
import io.tidemark.model.SqlType;
import io.tidemark.tsql.Typing;
import java.util.List;

/**
 * Stores a SELECT that does not aggregate. The fact counts the rows for each combination of its
 * columns, and the views repeat each row that often.
 */
record PlainRows(Compilation compilation, Selection select, NodeColumns.Branches branches) {
  /** Whether the value is simple enough for the views to show it without storing it. */
  static boolean isLiteral(Expr value) {
    return value.isConstant()
        && (value.args().isEmpty() || (value.is(Op.CAST) && value.arg(0).is(Op.NULL)));
  }

  /** As {@link Aggregation#split}. */
  Node.Part split(int number, ViewPart view) {
    List<Expr> values =
        select.columns().stream()
            .map(
                column ->
                    isLiteral(column.value())
                        ? view.of(column.value(), column.name(), null)
                        : compilation.orRefused(() -> stored(column)))
            .toList();
    // Grouped without a collation, so that 'a' and 'A' stay two rows.
    List<Expr> groupBy =
        values.stream()
            .filter(value -> value.is(Op.STORED))
            .map(key -> key.typed(key.type().collated(null)))
            .distinct()
            .toList();
    Expr copies = Expr.of(Op.AGGREGATE, "SUM", branches.countRows()).typed(SqlType.BIGINT);
    return new Node.Part(values, branches.rowsOf(number), groupBy, null, view.failures(), copies);
  }

  private Expr stored(Rel.Column column) {
    List<Expr> values = branches.valuesOf(column.value());
    if (values.contains(Compilation.REFUSED)) {
      return Compilation.REFUSED;
    }
    return branches.node().dimensions().with(storable(values), branches.first(), column.name());
  }

  static List<Expr> storable(List<Expr> values) {
    return values.stream()
        .map(
            value ->
                value.is(Op.NULL) ? Typing.nullOf(SqlType.INT) : Pushdown.requireStorable(value))
        .toList();
  }
}
