package io.tidemark.compile;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.ir.Rel;
import io.tidemark.model.SqlType;
import io.tidemark.sql.Query;
import io.tidemark.sql.Refused;
import io.tidemark.sql.Syntax;
import io.tidemark.sql.Syntax.Kind;
import io.tidemark.tsql.Typing;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Lowers PIVOT to aggregates of a CASE, and UNPIVOT to a join with the numbers of its columns. */
record Pivots(Binder binder, Query.Pivot pivot, FromBinder.Rows source) {
  private static final int LONGEST_NAME = 128;

  /** The union has no inputs if the pivot has been refused. */
  Rel.Union rows() {
    return binder
        .compilation()
        .attempt(() -> Unions.of(pivot.operator().equals("PIVOT") ? pivoted() : unpivoted()))
        .orElse(new Rel.Union(List.of()));
  }

  private Rel.Project pivoted() {
    Compilation compilation = binder.compilation();
    Syntax call = pivot.value();
    if (!call.is(Kind.AGGREGATE) || !call.arg(0).is(Kind.NAME) || !pivot.column().is(Kind.NAME)) {
      throw new Refused(
          pivot.at(),
          "PIVOT takes an aggregate of a column, and a column. Write it like SUM(Qty) FOR Year.");
    }
    Expr value = source.scope().resolve(call.arg(0));
    Expr column = source.scope().resolve(pivot.column());
    List<Rel.Column> keys = othersThan(List.of(value, column));
    List<Rel.Column> aggregates = new ArrayList<>();
    for (String name : pivot.names()) {
      Expr label = compilation.typer.typed(text(name));
      Expr own =
          compilation.typer.of(
              Op.CASE,
              "",
              compilation.typer.of(Op.COMPARE, "=", column, label),
              value,
              Typing.of(Op.NULL, ""));
      aggregates.add(
          compilation.newColumn(
              name,
              Compilation.isRefused(own)
                  ? own
                  : Aggregates.of(call.text(), own).placed(call.at())));
    }
    // A PIVOT of no rows has no row, so it needs a key even if there is no other column.
    List<Rel.Column> groups =
        keys.isEmpty() ? List.of(compilation.newColumn("Group", Typing.number(1))) : keys;
    return new Rel.Project(
        new Rel.Reduce(source.rel(), groups, aggregates, pivot.at()),
        Stream.concat(keys.stream(), aggregates.stream())
            .map(
                each ->
                    compilation.newColumn(
                        each.name(),
                        Compilation.isRefused(each.value()) ? each.value() : each.ref()))
            .toList(),
        pivot.at());
  }

  private Rel.Project unpivoted() {
    Compilation compilation = binder.compilation();
    if (!pivot.value().is(Kind.NAME) || !pivot.column().is(Kind.NAME)) {
      throw new Refused(
          pivot.at(), "UNPIVOT takes the names of two new columns. Write it like Qty FOR Year.");
    }
    List<Expr> values =
        pivot.names().stream()
            .map(name -> source.scope().resolve(Syntax.of(Kind.NAME, name).placed(pivot.at())))
            .toList();
    Rel.Numbers numbers = compilation.numbers(values.size(), pivot.at());
    Expr value = ConstantRows.chosen(compilation, numbers.column().ref(), values);
    // A label is spelled as the table declares the column, and not as the query lists it.
    List<Expr> labels =
        values.stream()
            .map(
                each ->
                    source.scope().columns().stream()
                        .filter(own -> own.value().equals(each))
                        .findFirst()
                        .orElseThrow())
            .map(own -> compilation.typer.typed(text(own.name())))
            .toList();
    List<Rel.Column> columns = new ArrayList<>(othersThan(values));
    columns.add(compilation.newColumn(pivot.value().text(), value));
    columns.add(
        compilation.newColumn(
            pivot.column().text(),
            ConstantRows.chosen(compilation, numbers.column().ref(), labels)));
    return new Rel.Project(
        new Rel.Filter(
            new Rel.Join(source.rel(), numbers, pivot.at()), Conditions.isNotNull(value)),
        columns,
        pivot.at());
  }

  private List<Rel.Column> othersThan(List<Expr> used) {
    return source.scope().columns().stream()
        .filter(each -> Compilation.isRefused(each.value()) || !used.contains(each.value()))
        .map(each -> binder.compilation().newColumn(each.name(), each.value().placed(pivot.at())))
        .toList();
  }

  private Expr text(String name) {
    return Expr.of(Op.STRING, name).typed(SqlType.text(LONGEST_NAME)).placed(pivot.at());
  }
}
