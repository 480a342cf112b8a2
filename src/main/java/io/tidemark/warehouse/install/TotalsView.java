package io.tidemark.warehouse.install;

import static java.util.stream.Collectors.joining;

import io.tidemark.config.Sources;
import io.tidemark.ir.Expr;
import io.tidemark.ir.FactDefinition;
import io.tidemark.ir.FactSettings;
import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.ir.Node;
import io.tidemark.jdbc.Dialect;
import io.tidemark.model.ValueType;
import io.tidemark.tsql.SqlWriter;
import io.tidemark.warehouse.dialect.WarehouseDialect;
import io.tidemark.warehouse.fact.FactTable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The query behind a fact's views.
 *
 * @param table of the totals, if the fact has one
 * @param names of the columns that the definition asks for, as the warehouse has them
 * @param order the same, as the views have them
 */
record TotalsView(
    FactTable fact,
    FactSettings settings,
    @Nullable FactTable table,
    List<String> names,
    List<String> order) {

  static List<String> namesOf(FactTable fact, Script script, boolean bySource) {
    FactDefinition definition = fact.definition();
    return Stream.concat(
            definition.shownColumns().stream()
                .map(Field::name)
                .map(
                    name ->
                        definition.query() == null
                            ? fact.shape().nameOf(name)
                            : script.nameFor(name)),
            bySource ? Stream.of(fact.shape().nameOf(Sources.COLUMN)) : Stream.empty())
        .toList();
  }

  /** The table that {@link #current} reads. */
  FactTable read() {
    return table == null ? fact : table;
  }

  String current() {
    return table == null ? query("1 = 1") : over(table.storedTotals(settings, plainTexts(table)));
  }

  /** Over the fact's rows that meet a condition on {@code f}. */
  String query(String condition) {
    return over(fact.totals(condition, settings, plainTexts(fact)));
  }

  /** The dimensions that the views show as they are stored: {@code p0..} for {@code k0..}. */
  private Map<String, String> plainTexts(FactTable from) {
    Map<String, String> texts = new LinkedHashMap<>();
    List<Field> dimensions = from.definition().dimensions();
    for (int i = 0; i < dimensions.size(); i++) {
      if (settings.plainText() && from.isText(dimensions.get(i))) {
        String column = from.shape().quoted(dimensions.get(i).name());
        texts.put("p" + i, WarehouseDialect.of(dialect()).plainText(column));
      }
    }
    return texts;
  }

  private String over(String totals) {
    String from = " FROM (" + totals + ") t";
    Node.Finish view = fact.definition().plan().view();
    if (view != null) {
      return view.selects().stream()
          .map(select -> select(select, from))
          .collect(joining(" UNION ALL "));
    }
    int keys = fact.definition().dimensions().size();
    return "SELECT " + list(i -> i < keys ? shown("k" + i) : "m" + (i - keys)) + from;
  }

  private String select(Node.Part select, String from) {
    String groups =
        Stream.concat(
                select.groupBy().stream().map(this::sql).flatMap(key -> Stream.of(key, shown(key))),
                settings.bySource() ? Stream.of(FactTable.SOURCE) : Stream.empty())
            .distinct()
            .collect(joining(", "));
    return "SELECT "
        + list(i -> value(select.values().get(i), fact.definition().queryColumns().get(i).type()))
        + from
        + (select.where() == null ? "" : " WHERE " + sql(select.where()))
        + (groups.isEmpty() ? "" : " GROUP BY " + groups)
        + (select.having() == null ? "" : " HAVING " + sql(select.having()));
  }

  /** The plan alone decides a column's type, so {@code init} can tell when one changes. */
  private String value(Expr value, ValueType type) {
    boolean text = type.kind() == ValueType.Kind.TEXT;
    if (text && value.is(Expr.Op.STORED)) {
      return shown(sql(value));
    }
    return "CAST(%s AS %s)"
        .formatted(onceFilled(value), dialect().typeName(text ? ValueType.text(0) : type));
  }

  /** NULL while any part of the group lacks a late measure that the value is computed from. */
  private String onceFilled(Expr value) {
    Node plan = fact.definition().plan();
    String filled =
        value
            .nodes()
            .filter(node -> node.is(Expr.Op.STORED) && settings.isLate(plan.stored(node).name()))
            .map(node -> "MAX(CASE WHEN %s IS NULL THEN 1 ELSE 0 END) = 1".formatted(sql(node)))
            .distinct()
            .collect(joining(" OR "));
    return filled.isEmpty()
        ? sql(value)
        : "CASE WHEN %s THEN NULL ELSE %s END".formatted(filled, sql(value));
  }

  /** A key's column as it is stored, if the totals have that too. */
  private String shown(String key) {
    String plain = key.replaceFirst("^k", "p");
    return plainTexts(fact).containsKey(plain) ? plain : key;
  }

  private String list(IntFunction<String> value) {
    StringJoiner list = new StringJoiner(", ");
    for (String name : order) {
      int index = names.indexOf(name);
      if (index == fact.definition().shownColumns().size()) {
        list.add(FactTable.SOURCE + " AS " + dialect().quote(name));
        continue;
      }
      boolean text =
          fact.definition().shownColumns().get(index).type().kind() == ValueType.Kind.TEXT;
      String collation = text ? WarehouseDialect.of(dialect()).defaultCollation() : "";
      list.add(value.apply(index) + collation + " AS " + dialect().quote(name));
    }
    return list.toString();
  }

  private String sql(Expr expr) {
    return dialect().writer(SqlWriter::stored).write(expr);
  }

  private Dialect dialect() {
    return fact.shape().dialect();
  }
}
