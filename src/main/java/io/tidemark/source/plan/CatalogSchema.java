package io.tidemark.source.plan;

import io.tidemark.compile.SourceSchema;
import io.tidemark.ir.Expr;
import io.tidemark.jdbc.Faults;
import io.tidemark.jdbc.Sql;
import io.tidemark.jdbc.Values;
import io.tidemark.model.Collation;
import io.tidemark.model.SqlType;
import io.tidemark.model.TableName;
import io.tidemark.model.ValueType;
import io.tidemark.source.cdc.CommitLog;
import io.tidemark.source.cdc.SourceColumn;
import io.tidemark.source.cdc.SourceDialect;
import io.tidemark.source.cdc.SourceTable;
import io.tidemark.sql.Query;
import io.tidemark.sql.Query.Table;
import io.tidemark.sql.Refused;
import io.tidemark.sql.TypeNames;
import io.tidemark.warehouse.state.Column;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The source's catalog, as the compiler sees it. */
final class CatalogSchema implements SourceSchema {
  private final Sql sql;
  private final Function<TableName, SourceTable> lookup;

  private @Nullable String collationName;

  /** {@code lookup} throws {@link Refused} for a table that the source lacks. */
  CatalogSchema(Sql sql, Function<TableName, SourceTable> lookup) {
    this.sql = sql;
    this.lookup = lookup;
  }

  SourceTable find(TableName name) {
    return lookup.apply(name);
  }

  Optional<SourceTable> findIfThere(TableName name) {
    try {
      return Optional.of(find(name));
    } catch (Refused e) {
      return Optional.empty();
    }
  }

  @Override
  public Query.Table requireOwn(Query.Table named) {
    if (!named.database().isEmpty() && !isOwnDatabase(named.database())) {
      throw new Refused(
          named.at(),
          "The source's URL names another database than %s. Write schema.table, or correct the URL."
              .formatted(named.database()));
    }
    return named;
  }

  @Override
  public Optional<String> timeZone() {
    return sql.unchecked(same -> SourceDialect.of(sql.dialect()).timeZone(same));
  }

  @Override
  public boolean mayBeIn(String zone) {
    OffsetDateTime now = now();
    Optional<ZoneOffset> offset =
        ZoneId.getAvailableZoneIds().contains(zone)
            ? Optional.of(ZoneId.of(zone).getRules().getOffset(now.toInstant()))
            : sql.unchecked(same -> SourceDialect.of(sql.dialect()).offsetOf(same, zone));
    return offset.map(now.getOffset()::equals).orElse(true);
  }

  @Override
  public boolean viewHas(TableName view, List<String> columns) {
    return sql.unchecked(
        same ->
            SourceDialect.of(sql.dialect()).columnsOfView(same, view).stream()
                .map(name -> name.toLowerCase(Locale.ROOT))
                .toList()
                .equals(columns.stream().map(name -> name.toLowerCase(Locale.ROOT)).toList()));
  }

  /** As if these tables had only these columns. */
  CatalogSchema narrowedTo(Map<TableName, List<String>> columns) {
    return new CatalogSchema(
        sql,
        name -> {
          SourceTable table = find(name);
          List<String> kept = columns.get(name);
          return kept == null
              ? table
              : new SourceTable(
                  table.objectId(),
                  table.name(),
                  table.columns().stream().filter(each -> kept.contains(each.name())).toList());
        });
  }

  OffsetDateTime now() {
    return sql.unchecked(same -> new CommitLog(same).now());
  }

  @Override
  public Table table(Query.Table named) {
    try {
      return table(named.tableName());
    } catch (Refused e) {
      throw new Refused(named.at(), String.valueOf(e.getMessage()));
    }
  }

  boolean isOwnDatabase(String name) {
    return name.equalsIgnoreCase(sql.unchecked(same -> same.connection().getCatalog()));
  }

  Table table(TableName name) {
    SourceTable table = find(name);
    return new Table(
        name,
        table.columns().stream()
            .map(column -> new Column(column.name(), typeOf(table, column), column.nullable()))
            .toList());
  }

  @Override
  public @Nullable Collation defaultCollation() {
    if (collationName == null) {
      collationName = sql.unchecked(same -> SourceDialect.of(sql.dialect()).defaultCollation(same));
    }
    return Collation.of(collationName, Collation.Rank.DATABASE);
  }

  SqlType typeOf(SourceTable table, SourceColumn column) {
    String name = column.type();
    if (name.matches("n?(var)?char|(var)?binary")) {
      return new SqlType(
          name,
          column.isMax() ? 0 : column.maxLength() / (column.isUnicode() ? 2 : 1),
          0,
          Collation.of(column.collation(), Collation.Rank.COLUMN));
    }
    boolean decimal = name.matches("decimal|numeric");
    // The catalog shows a decimal without a limit, which only PostgreSQL has, as decimal(38,18).
    return decimal && column.precision() == 38 && column.scale() == 18 && !column.masked()
        ? SqlType.of(sql.unchecked(same -> valueType(same, table, column)))
        : TypeNames.of(
                name,
                decimal
                    ? List.of(column.precision(), column.scale())
                    : name.matches("float|real") ? List.of() : List.of(column.scale()))
            .orElse(SqlType.named(name));
  }

  /** The column's exact type. A float or a binary has none, and counts as unbounded text. */
  static ValueType valueType(Sql sql, SourceTable table, SourceColumn column) throws SQLException {
    return sql.describe(
        "SELECT %s FROM %s WHERE 1 = 0"
            .formatted(sql.dialect().quote(column.name()), sql.dialect().quote(table.name())),
        result -> Values.exactTypeOf(result.getMetaData(), 1).orElse(ValueType.text(0)));
  }

  @Override
  public Optional<ValueType> typeOf(Table table, Expr value) {
    // A computed column has its formula's type, so the formula is not needed here.
    String text = sql.dialect().writer(column -> sql.dialect().quote(column.text())).write(value);
    return describe(find(table.name()), text, value);
  }

  /** The type of an expression's SQL. Throws {@link Refused} if the source cannot evaluate it. */
  Optional<ValueType> describe(SourceTable table, String text, Expr of) {
    String value = of.type().equals(SqlType.CONDITION) ? "CASE WHEN " + text + " THEN 1 END" : text;
    String query =
        "SELECT %s AS v FROM %s WHERE 1 = 0".formatted(value, sql.dialect().quote(table.name()));
    return sql.unchecked(
        same -> {
          try {
            return same.describe(query, result -> Values.typeOf(result.getMetaData(), 1));
          } catch (SQLException e) {
            if (Faults.isTransient(e)) {
              throw e;
            }
            throw new Refused(
                of.at(),
                "The source cannot evaluate this on %s: %s"
                    .formatted(
                        table.typedName(),
                        String.valueOf(e.getMessage()).lines().findFirst().orElse("")));
          }
        });
  }
}
