package io.tidemark.compile;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Rel;
import io.tidemark.tsql.Types;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The columns that a step reads, which the level below it must compute. */
final class StepColumns {
  private final Compilation compilation;
  private final Map<Expr, Rel.Column> columns = new LinkedHashMap<>();

  StepColumns(Compilation compilation) {
    this.compilation = compilation;
  }

  /** Finds or adds the column that has this value. */
  Expr of(Expr value, String name) {
    columns.computeIfAbsent(value, same -> compilation.newColumn(name, value));
    return Expr.stored(Expr.NO_INPUT, "k" + values().indexOf(value), Types.ofColumn(value.type()))
        .placed(value.at());
  }

  List<Expr> values() {
    return List.copyOf(columns.keySet());
  }

  List<Rel.Column> columns() {
    return List.copyOf(columns.values());
  }
}
