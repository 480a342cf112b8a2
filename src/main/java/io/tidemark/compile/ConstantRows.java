package io.tidemark.compile;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.ir.Rel;
import io.tidemark.sql.Query;
import io.tidemark.tsql.Typing;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Lowers VALUES to a table of row numbers, and a CASE for each column that picks that row's value.
 */
record ConstantRows(Binder binder) {
  Rel.Union of(Query.Values values) {
    Compilation compilation = binder.compilation();
    int width = values.rows().get(0).size();
    if (values.rows().stream().anyMatch(row -> row.size() != width)) {
      compilation.refuse(
          values.at(),
          "The rows of this VALUES have different numbers of columns. Give them the same.");
      return new Rel.Union(List.of());
    }
    Rel.Numbers numbers = compilation.numbers(values.rows().size(), values.at());
    ValueBinder cells = binder.values(Scope.EMPTY);
    List<Rel.Column> columns = new ArrayList<>();
    while (columns.size() < width) {
      List<Expr> choices =
          values.rows().stream()
              .map(row -> cells.value(row.get(columns.size()), ValueBinder.Clause.ROWS))
              .toList();
      columns.add(compilation.newColumn("", chosen(compilation, numbers.column().ref(), choices)));
    }
    return Unions.of(new Rel.Project(numbers, columns, values.at()));
  }

  /** A CASE that gives the first choice for the number 1, the second for 2, and so on. */
  static Expr chosen(Compilation compilation, Expr number, List<Expr> choices) {
    if (choices.size() == 1) {
      return choices.get(0);
    }
    List<Expr> arms = new ArrayList<>();
    for (int i = 1; i < choices.size(); i++) {
      Collections.addAll(
          arms, Typing.of(Op.COMPARE, "=", number, Typing.number(i)), choices.get(i - 1));
    }
    arms.add(choices.get(choices.size() - 1));
    return compilation.typer.typed(Expr.of(Op.CASE, "", arms).placed(choices.get(0).at()));
  }
}
