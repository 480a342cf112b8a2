package io.tidemark.delta;

import static java.util.stream.Collectors.joining;

import io.tidemark.ir.Expr;
import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.ir.Node;
import io.tidemark.jdbc.Dialect;
import io.tidemark.model.SqlType.Family;
import io.tidemark.model.TableName;
import io.tidemark.model.ValueType;
import io.tidemark.tsql.SqlWriter;
import io.tidemark.warehouse.dialect.ViewDialect;
import io.tidemark.warehouse.dialect.WarehouseDialect;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The query that a node's views run over its totals.
 *
 * <p><b>Rule.</b> What cannot be added up, such as an average, a minimum or HAVING, is computed on
 * reading, from the sums and counts. A node without a finish shows its own columns.
 *
 * <p><b>State.</b> None.
 *
 * <p><b>Cost.</b> Nothing in a publish. A reader pays for one pass over the totals.
 *
 * @param fact the name in a failure's message. If it is null, a group that would fail is left out.
 * @param isLate whether older rows lack the measure of this name
 * @param plainKeys the columns {@code p0..} of the totals, which are shown in place of {@code k0..}
 * @param source the totals' column that names a row's source, if they have one
 * @param names the names of the shown columns, and last that of the source's column
 * @param order the same names, in the order in which the query selects them
 */
public record FinishQuery(
    Dialect dialect,
    Node node,
    @Nullable TableName fact,
    Predicate<String> isLate,
    Set<String> plainKeys,
    @Nullable String source,
    List<String> names,
    List<String> order) {
  /** With the time of the statement as the clock. */
  public String over(String totals) {
    return over(totals, WarehouseDialect.of(dialect).statementTime());
  }

  /** {@code now} is the SQL of the moment that stands for the clock. */
  public String over(String totals, String now) {
    StepQuery steps = new StepQuery(dialect, fact, source, now);
    if (node.hasKey()) {
      List<Expr> values = node.parts().get(0).values();
      return "SELECT %s FROM (%s) t"
          .formatted(list(i -> value(values.get(i), columns().get(i).type())), totals);
    }
    Node.Finish finish = node.finish();
    String rows =
        finish == null || finish.onlyGroups()
            ? groups(steps, " FROM (" + totals + ") t")
            : "SELECT %s FROM (%s) t".formatted(list(this::finished), steps.rows(finish, totals));
    return finish == null || finish.refusals().isEmpty()
        ? rows
        : unlessRefused(rows, steps.reason(finish.refusals()), totals);
  }

  private String groups(StepQuery steps, String from) {
    if (node.parts().isEmpty()) {
      int keys = node.dimensions().size();
      return "SELECT " + list(i -> i < keys ? shown("k" + i) : "m" + (i - keys)) + from;
    }
    return node.parts().stream()
        .map(
            select ->
                "SELECT "
                    + list(i -> value(select.values().get(i), columns().get(i).type()))
                    + from
                    + steps.grouping(
                        select,
                        key ->
                            key.type().folds()
                                ? steps.groups(key)
                                : Stream.of(sql(key), shown(sql(key)))))
        .collect(joining(" UNION ALL "));
  }

  /** A column of the last step, in its own type. */
  private String finished(int column) {
    ValueType type = columns().get(column).type();
    boolean text = type.kind() == ValueType.Kind.TEXT;
    String value =
        "CAST(k%s AS %s)".formatted(column, dialect.typeName(text ? ValueType.text(0) : type));
    return text ? WarehouseDialect.of(dialect).plainText(value) : value;
  }

  /**
   * Makes every row fail while a layer has failures. Those are counted in a row without keys, which
   * a reader's filter would otherwise skip.
   */
  private String unlessRefused(String rows, String reason, String totals) {
    List<ValueType> types =
        order.stream()
            .map(names::indexOf)
            .map(i -> i < columns().size() ? columns().get(i).type() : ValueType.text(0))
            .toList();
    String noKey =
        IntStream.range(0, node.dimensions().size())
            .mapToObj(i -> " AND k" + i + " IS NULL")
            .collect(joining());
    return ViewDialect.of(dialect)
        .viewUnlessRefused(
            "SELECT * FROM (" + rows + ") r",
            types,
            "(SELECT %s FROM (%s) t WHERE 1 = 1%s)".formatted(reason, totals, noKey));
  }

  /**
   * The SQL of a shown column. Its type comes from the plan alone, so that {@code init} can tell
   * when a type changes.
   */
  private String value(Expr value, ValueType type) {
    boolean text = type.kind() == ValueType.Kind.TEXT;
    if (type.kind() == ValueType.Kind.BINARY) {
      return dialect.binaryOf(sql(value));
    } else if (value.is(Expr.Op.STORED) && (text || node.finish() == null)) {
      return shown(sql(value));
    } else if (!text) {
      return node.finish() == null
          ? onceFilled(value)
          : "CAST(%s AS %s)".formatted(onceFilled(value), dialect.typeName(type));
    }
    String sql = "CAST(%s AS %s)".formatted(onceFilled(value), dialect.typeName(ValueType.text(0)));
    boolean picked =
        value.nodes().anyMatch(part -> part.is(Expr.Op.AGGREGATE) && part.type().is(Family.TEXT));
    return picked && !plainKeys.isEmpty() ? WarehouseDialect.of(dialect).plainText(sql) : sql;
  }

  /** The value, or NULL if some of the group's rows lack a late measure that it needs. */
  private String onceFilled(Expr value) {

    String filled =
        value
            .nodes()
            .filter(part -> part.is(Expr.Op.STORED) && isLate.test(node.stored(part).name()))
            .map(part -> "MAX(CASE WHEN %s IS NULL THEN 1 ELSE 0 END) = 1".formatted(sql(part)))
            .distinct()
            .collect(joining(" OR "));
    return filled.isEmpty()
        ? sql(value)
        : "CASE WHEN %s THEN NULL ELSE %s END".formatted(filled, sql(value));
  }

  /** The key's plain column if the totals have one, and otherwise the key. */
  private String shown(String key) {
    String plain = key.replaceFirst("^k", "p");
    return plainKeys.contains(plain) ? plain : key;
  }

  private String list(IntFunction<String> value) {
    StringJoiner list = new StringJoiner(", ");
    for (String name : order) {
      int index = names.indexOf(name);
      if (index == columns().size()) {
        list.add(source + " AS " + dialect.quote(name));
        continue;
      }
      boolean text = columns().get(index).type().kind() == ValueType.Kind.TEXT;
      String collation = text ? WarehouseDialect.of(dialect).defaultCollation() : "";
      list.add(value.apply(index) + collation + " AS " + dialect.quote(name));
    }
    return list.toString();
  }

  private List<Field> columns() {
    return node.shownColumns();
  }

  private String sql(Expr expr) {
    return dialect.writer(SqlWriter::stored).write(expr);
  }
}
