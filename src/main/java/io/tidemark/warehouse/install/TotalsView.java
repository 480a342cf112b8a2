package io.tidemark.warehouse.install;

import static java.util.stream.Collectors.joining;

import io.tidemark.jdbc.Dialect;
import io.tidemark.model.Expr;
import io.tidemark.model.FactPlan;
import io.tidemark.model.InputDefinition.Field;
import io.tidemark.model.ValueType;
import io.tidemark.tsql.SqlWriter;
import io.tidemark.warehouse.dialect.WarehouseDialect;
import io.tidemark.warehouse.publish.FactTable;
import java.util.List;
import java.util.StringJoiner;

/**
 * The query behind a fact's views.
 *
 * @param names of its columns, as the warehouse has them
 */
record TotalsView(FactTable fact, List<String> names) {
  static TotalsView of(FactTable fact, Script script) {
    FactPlan.View view = fact.definition().plan().view();
    return new TotalsView(
        fact,
        view == null
            ? fact.definition().fields().stream()
                .map(field -> fact.shape().nameOf(field.name()))
                .toList()
            : view.columns().stream().map(column -> script.nameFor(column.name())).toList());
  }

  /** Over the fact's rows that meet a condition on {@code f}. */
  String query(String condition) {
    String totals = " FROM (" + fact.totals(condition) + ") t";
    FactPlan.View view = fact.definition().plan().view();
    if (view != null) {
      return view.selects().stream()
          .map(select -> select(select, view.columns(), totals))
          .collect(joining(" UNION ALL "));
    }
    int keys = fact.definition().dimensions().size();
    StringJoiner list = new StringJoiner(", ");
    for (int i = 0; i < names.size(); i++) {
      list.add(named(i < keys ? "k" + i : "m" + (i - keys), fact.definition().fields().get(i), i));
    }
    return "SELECT " + list + totals;
  }

  private String select(FactPlan.Select select, List<Field> columns, String totals) {
    StringJoiner list = new StringJoiner(", ");
    for (int i = 0; i < columns.size(); i++) {
      list.add(named(typed(select.values().get(i), columns.get(i).type()), columns.get(i), i));
    }
    return "SELECT "
        + list
        + totals
        + (select.where() == null ? "" : " WHERE " + sql(select.where()))
        + (select.groupBy().isEmpty()
            ? ""
            : select.groupBy().stream().map(this::sql).collect(joining(", ", " GROUP BY ", "")))
        + (select.having() == null ? "" : " HAVING " + sql(select.having()));
  }

  /** The plan alone decides a column's type, so {@code init} can tell when one changes. */
  private String typed(Expr value, ValueType type) {
    boolean text = type.kind() == ValueType.Kind.TEXT;
    return text && value.is(Expr.Op.STORED)
        ? sql(value)
        : "CAST(%s AS %s)"
            .formatted(sql(value), dialect().typeName(text ? ValueType.text(0) : type));
  }

  private String named(String value, Field column, int index) {
    String collation =
        column.type().kind() == ValueType.Kind.TEXT
            ? WarehouseDialect.of(dialect()).defaultCollation()
            : "";
    return value + collation + " AS " + dialect().quote(names.get(index));
  }

  private String sql(Expr expr) {
    return dialect().writer(SqlWriter::stored).write(expr);
  }

  private Dialect dialect() {
    return fact.shape().dialect();
  }
}
