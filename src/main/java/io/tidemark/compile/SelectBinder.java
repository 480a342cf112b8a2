package io.tidemark.compile;

import io.tidemark.compile.ValueBinder.Clause;
import io.tidemark.ir.Expr;
import io.tidemark.ir.Rel;
import io.tidemark.sql.Query;
import io.tidemark.sql.Syntax;
import io.tidemark.sql.Syntax.Kind;
import io.tidemark.tsql.Typing;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds one SELECT, clause by clause in the order in which SQL applies them. */
final class SelectBinder {
  private final Compilation compilation;
  private final Query.Select select;
  private final FromBinder.Rows from;
  private final ValueBinder values;
  private final FirstRows first;

  /** {@code ordered} is the ORDER BY that its TOP or OFFSET follows, if there is one. */
  SelectBinder(Binder binder, Query.Select select, Query.@Nullable Ordered ordered) {
    this.compilation = binder.compilation();
    this.select = select;
    this.from = new FromBinder(binder, compilation).of(select);
    this.values = binder.values(from.scope());
    this.first = new FirstRows(compilation, select.top(), ordered);
  }

  Rel.Project bind() {
    List<Rel.Column> columns = items();
    int width = columns.size();
    List<Integer> sortedBy = first.sortedBy(columns, values);
    Rel.Project all =
        isGrouped(columns)
            ? grouped(columns)
            : Windows.below(
                compilation, new Rel.Project(from.rel(), columns, select.at()), this::nameOf);
    if (select.distinct() && columns.size() > width) {
      compilation.refuse(
          columns.get(width).value().at(),
          "With DISTINCT, ORDER BY takes only columns of the result. Select this too.");
    }
    return first.of(select.distinct() ? distinct(all) : all, width, sortedBy);
  }

  private List<Rel.Column> items() {
    List<Rel.Column> items = new ArrayList<>();
    for (Query.Item item : select.items()) {
      Syntax value = item.value();
      if (!value.is(Kind.STAR)) {
        items.add(compilation.newColumn(item.name(), values.value(value, Clause.RESULT)));
      } else if (select.from().isEmpty()) {
        compilation.refuse(value.at(), "There is no table here for * to stand for. Add FROM.");
      } else {
        compilation.attempt(() -> from.scope().tablesOf(value)).orElse(List.of()).stream()
            .flatMap(table -> table.columns().stream())
            .forEach(
                each ->
                    items.add(compilation.newColumn(each.name(), each.value().placed(value.at()))));
      }
    }
    return items;
  }

  private boolean isGrouped(List<Rel.Column> columns) {
    return !select.groupBy().isEmpty()
        || select.having() != null
        || columns.stream().flatMap(each -> each.value().nodes()).anyMatch(Groups::isOverGroups)
        // A refused aggregate has left the bound columns, but still makes the SELECT a grouped one.
        || select.items().stream()
            .anyMatch(
                item -> item.value().contains(Kind.AGGREGATE) && !item.value().contains(Kind.OVER));
  }

  private Rel.Project grouped(List<Rel.Column> columns) {
    Groups groups = new Groups(compilation, values, this::nameOf, select);
    List<Rel.Column> overGroups = Rel.Column.map(columns, groups::over);
    List<Expr> having =
        Stream.ofNullable(select.having())
            .map(typed -> groups.over(values.condition(typed, Clause.GROUPS)))
            .toList();
    Rel rows = Conditions.filtered(groups.reduce(from.rel(), select.at()), having);
    Function<Expr, String> nameOf =
        ref ->
            overGroups.stream()
                .filter(each -> each.value().equals(ref))
                .map(Rel.Column::name)
                .findFirst()
                .orElseGet(() -> groups.nameOf(ref));
    return Windows.below(compilation, new Rel.Project(rows, overGroups, select.at()), nameOf);
  }

  private Rel.Project distinct(Rel.Project all) {
    List<Rel.Column> keys = new ArrayList<>();
    List<Rel.Column> columns = new ArrayList<>();
    for (Rel.Column column : all.columns()) {
      boolean constant = column.value().isConstant();
      if (!constant) {
        keys.add(column);
      }
      columns.add(compilation.newColumn(column.name(), constant ? column.value() : column.ref()));
    }
    if (keys.isEmpty()) {
      keys.add(compilation.newColumn("Group", Typing.number(1)));
    }
    return new Rel.Project(
        new Rel.Reduce(all.input(), keys, List.of(), select.at()), columns, select.at());
  }

  /** The name of the column of FROM that has this value, or an empty text. */
  private String nameOf(Expr value) {
    return from.scope().columns().stream()
        .filter(each -> each.value().equals(value))
        .map(Scope.Column::name)
        .findFirst()
        .orElse("");
  }
}
