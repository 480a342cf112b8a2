package io.tidemark.warehouse.dialect;

import static io.tidemark.model.TidemarkException.notInitialized;

import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Sql;
import io.tidemark.jdbc.Values;
import io.tidemark.model.TableName;
import io.tidemark.model.ValueType;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A table that the user named, as the warehouse has it. It may be older than Tidemark, so names are
 * found in any letter case and types are not assumed.
 *
 * @param codePages the collation of each column that holds only the characters of one code page
 */
public record TableShape(
    Dialect dialect, TableName name, List<Column> columns, Map<String, String> codePages) {
  /** For a table that Tidemark creates, which has no column that is limited to a code page. */
  public TableShape(Dialect dialect, TableName name, List<Column> columns) {
    this(dialect, name, columns, Map.of());
  }

  /** Its type is null if it can be neither key nor measure. */
  public record Column(String name, @Nullable ValueType type, boolean nullable) {}

  /** A spelling of the name that the server knows. It does not read the table. */
  public static Optional<TableName> locate(Sql sql, TableName typed) throws SQLException {
    return WarehouseDialect.of(sql.dialect()).tablesLike(sql, typed).stream()
        .filter(typed::matches)
        .max(Comparator.comparing(typed::equals));
  }

  public static Optional<TableShape> find(Sql sql, TableName typed) throws SQLException {
    Optional<TableName> found = locate(sql, typed);

    if (found.isEmpty()) {
      return Optional.empty();
    }
    String quoted = sql.dialect().quote(found.get());
    List<Column> columns = new ArrayList<>();
    boolean mayHaveCodePages =
        sql.describe(
            "SELECT * FROM " + quoted + " WHERE 1 = 0",
            result -> {
              columns.addAll(columns(result.getMetaData()));
              return hasNarrowText(result.getMetaData());
            });
    return Optional.of(
        new TableShape(
            sql.dialect(),
            found.get(),
            columns,
            mayHaveCodePages
                ? WarehouseDialect.of(sql.dialect()).codePages(sql, quoted)
                : Map.of()));
  }

  private static boolean hasNarrowText(ResultSetMetaData result) throws SQLException {
    for (int i = 1; i <= result.getColumnCount(); i++) {
      if (Set.of("char", "varchar").contains(result.getColumnTypeName(i))) {
        return true;
      }
    }
    return false;
  }

  public static TableShape of(Sql sql, TableName typed) throws SQLException {
    return find(sql, typed).orElseThrow(() -> notInitialized("the table " + typed));
  }

  private static List<Column> columns(ResultSetMetaData result) throws SQLException {
    List<Column> columns = new ArrayList<>();
    for (int i = 1; i <= result.getColumnCount(); i++) {
      columns.add(
          new Column(
              result.getColumnName(i),
              Values.typeOf(result, i).orElse(null),
              result.isNullable(i) != ResultSetMetaData.columnNoNulls));
    }
    return columns;
  }

  public Optional<Column> find(String column) {
    return columns.stream().filter(each -> each.name().equalsIgnoreCase(column)).findFirst();
  }

  public String nameOf(String column) {
    return find(column)
        .orElseThrow(() -> notInitialized("the column " + column + " of " + name))
        .name();
  }

  public boolean hasRows(Sql sql) throws SQLException {
    return sql.number("SELECT CASE WHEN EXISTS (SELECT 1 FROM " + quoted() + ") THEN 1 ELSE 0 END")
        == 1;
  }

  /**
   * A name for an index of this table. It includes a hash of the table's name, since on PostgreSQL
   * it must be unique in the whole schema.
   */
  public String indexName(String prefix) {
    return prefix + Integer.toHexString(name.name().toLowerCase(Locale.ROOT).hashCode());
  }

  public String quoted() {
    return dialect.quote(name);
  }

  public String quoted(String column) {
    return dialect.quote(nameOf(column));
  }
}
