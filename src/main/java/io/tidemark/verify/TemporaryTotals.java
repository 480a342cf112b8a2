package io.tidemark.verify;

import static java.util.stream.Collectors.joining;

import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Sql;
import io.tidemark.jdbc.Values;
import io.tidemark.model.Row;
import io.tidemark.model.TableName;
import io.tidemark.model.ValueType;
import io.tidemark.spill.Totals;
import io.tidemark.warehouse.dialect.WarehouseDialect;
import io.tidemark.warehouse.state.Column;
import io.tidemark.warehouse.state.StagingTable;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Puts totals into a table of the warehouse that only one session sees. */
final class TemporaryTotals {
  /** The most that SQL Server takes in one VALUES. */
  private static final int ROWS_PER_INSERT = 1000;

  private TemporaryTotals() {}

  /** Creates and fills a table with the columns of {@code like}. The caller drops it. */
  static TableName create(Sql sql, StagingTable like, Totals totals) throws SQLException {
    WarehouseDialect warehouse = WarehouseDialect.of(sql.dialect());
    TableName table = warehouse.temporary("Totals_" + like.id());
    sql.execute(Column.create(sql.dialect(), table, like.columns()));
    totals.drain(
        part -> {
          List<Row> rows = part.stream().filter(row -> !row.isZero()).toList();
          for (int from = 0; from < rows.size(); from += ROWS_PER_INSERT) {
            String values =
                rows.subList(from, Math.min(rows.size(), from + ROWS_PER_INSERT)).stream()
                    .map(row -> values(sql.dialect(), like, row))
                    .collect(joining(", "));
            sql.unchecked(same -> same.execute("INSERT INTO " + table + " VALUES " + values));
          }
        });
    warehouse.refreshStatistics(sql, table.toString());
    return table;
  }

  private static String values(Dialect dialect, StagingTable like, Row row) {
    List<@Nullable Object> values = like.values(row);
    List<Column> columns = like.columns();
    return IntStream.range(0, values.size())
        .mapToObj(i -> literal(dialect, values.get(i), columns.get(i).type()))
        .collect(joining(", ", "(", ")"));
  }

  /** Numbers are cast, since SQL Server would round those of a VALUES list to one common type. */
  private static String literal(Dialect dialect, @Nullable Object value, ValueType type) {
    String literal = value == null ? "NULL" : Values.literal(dialect, value, type);
    return type.summable() || type.kind() == ValueType.Kind.FLOAT
        ? "CAST(%s AS %s)".formatted(literal, dialect.typeName(type))
        : literal;
  }
}
