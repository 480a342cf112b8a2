package io.tidemark.warehouse.state;

import static java.util.stream.Collectors.joining;

import io.tidemark.jdbc.Dialect;
import io.tidemark.model.TableName;
import io.tidemark.model.ValueType;
import java.util.List;
import java.util.stream.IntStream;

/** A column of signed rows: {@code k0..} for keys and {@code m0..} for measures. */
public record Column(String name, ValueType type) {
  public static List<Column> numbered(String prefix, List<ValueType> types) {
    return IntStream.range(0, types.size())
        .mapToObj(i -> new Column(prefix + i, types.get(i)))
        .toList();
  }

  public static String names(List<Column> columns) {
    return columns.stream().map(Column::name).collect(joining(", "));
  }

  /** The statement that makes a table of these. */
  public static String create(Dialect dialect, TableName table, List<Column> columns) {
    return "CREATE TABLE %s (%s)".formatted(table, definitions(dialect, columns));
  }

  /** The columns as CREATE TABLE lists them. */
  public static String definitions(Dialect dialect, List<Column> columns) {
    return columns.stream()
        .map(column -> column.name() + " " + column.typeIn(dialect) + " NULL")
        .collect(joining(", "));
  }

  public String collation(Dialect dialect) {
    return type.kind() == ValueType.Kind.TEXT ? dialect.exactCollation() : "";
  }

  public String typeIn(Dialect dialect) {
    return dialect.typeName(type) + collation(dialect);
  }
}
