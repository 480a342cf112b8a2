package io.tidemark.source.plan;

import io.tidemark.compile.SourceSchema;
import io.tidemark.compile.TableTotals;
import io.tidemark.ir.Expr;
import io.tidemark.ir.InputDefinition;
import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.ir.InputDefinition.UsedColumn;
import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.TableName;
import io.tidemark.model.ValueType;
import io.tidemark.source.cdc.Formula;
import io.tidemark.source.cdc.InputQuery;
import io.tidemark.source.cdc.SourceColumn;
import io.tidemark.source.cdc.SourceTable;
import io.tidemark.sql.Names;
import io.tidemark.sql.Refused;
import io.tidemark.tsql.TsqlWriter;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Writes one input's expressions as the source's SQL, and has the source type them. */
final class InputResolver {
  private final Sql sql;
  private final CatalogSchema schema;
  private final Dialect warehouse;
  private final TableTotals input;
  private final SourceTable table;
  private final List<Refused> obstacles;
  private final Map<SourceColumn, List<String>> used =
      new TreeMap<>(Comparator.comparing(SourceColumn::name));

  private record Resolved(String sql, Field field) {}

  /** Adds what it finds wrong to {@code obstacles}. If it adds any, its result must not be used. */
  InputResolver(
      Sql sql,
      CatalogSchema schema,
      Dialect warehouse,
      TableTotals input,
      List<Refused> obstacles) {
    this.sql = sql;
    this.schema = schema;
    this.warehouse = warehouse;
    this.input = input;
    this.table = schema.find(input.table());
    this.obstacles = obstacles;
  }

  InputQuery resolve(TableName fact) throws SQLException {
    List<Resolved> keys = resolve(input.keys(), "k");
    List<Resolved> measures = resolve(input.measures(), "m");
    Optional<Resolved> where =
        resolve(input.where().stream().toList(), "where").stream().findFirst();
    List<UsedColumn> columns = new ArrayList<>();
    for (SourceColumn column : used.keySet()) {
      ValueType type = CatalogSchema.valueType(sql, table, column);
      columns.add(new UsedColumn(column.name(), type, column.nullable(), column.isUnicode()));
    }
    return new InputQuery(
        fact,
        table,
        new InputDefinition(
            input.table(),
            where.map(condition -> condition.field().expression()).orElse(""),
            keys.stream().map(Resolved::field).toList(),
            measures.stream().map(Resolved::field).toList(),
            columns),
        keys.stream().map(Resolved::sql).toList(),
        measures.stream().map(Resolved::sql).toList(),
        where.map(Resolved::sql).orElse(""),
        List.copyOf(used.keySet()),
        input,
        Map.copyOf(used));
  }

  private List<Resolved> resolve(List<Expr> values, String prefix) throws SQLException {
    List<Resolved> resolved = new ArrayList<>();
    for (int i = 0; i < values.size(); i++) {
      Expr value = values.get(i);
      String tsql = new TsqlWriter(column -> Names.bracket(column.text())).write(value);
      try {
        String text =
            "(" + sql.dialect().writer(column -> read(column, value, tsql)).write(value) + ")";
        ValueType type = typeOf(text, value, prefix.equals("m"));
        // Messages show this name: that of the fact's column, or else the source's, or else the
        // SQL.
        String name =
            input.names().getOrDefault(prefix + i, value.is(Expr.Op.COLUMN) ? value.text() : tsql);
        resolved.add(new Resolved(text, new Field(name, tsql, type)));
      } catch (Refused e) {
        obstacles.add(e);
      }
    }
    return resolved;
  }

  private ValueType typeOf(String text, Expr value, boolean summed) {
    return schema
        .describe(table, text, value)
        .filter(type -> !summed || type.summable())
        .map(type -> type.summable() ? type : warehouse.storable(type))
        .orElseThrow(
            () ->
                new Refused(
                    value.at(),
                    summed
                        ? "The source gives this a type that cannot be summed exactly. Cast it, as"
                            + " in CAST(value AS decimal(19,4))."
                        : "The source gives this a type that cannot be a key. Cast it, as in"
                            + " CAST(value AS nvarchar(100))."));
  }

  /** The SQL that reads a column. It also notes which expression uses that column. */
  private String read(Expr named, Expr whole, String tsql) {
    SourceColumn column = table.column(named.text()).orElseThrow();
    try {
      if (!column.computed()) {
        use(column).addAll(whole.is(Expr.Op.COLUMN) ? List.of() : List.of(tsql));
        return sql.dialect().quote(column.name());
      }
      Formula formula = sql.unchecked(same -> Formula.of(same, table, column));
      String text = "(" + formula.text() + ")";
      formula
          .columns()
          .forEach(each -> use(each).add(tsql.replace(Names.bracket(column.name()), text)));
      return text;
    } catch (Refused e) {
      throw new Refused(named.at(), String.valueOf(e.getMessage()));
    }
  }

  private List<String> use(SourceColumn column) {
    if (column.isLegacyLargeObject()) {
      throw new Refused(
          0,
          SourceSchema.unrecorded(column.name(), column.type())
              + " "
              + SourceColumn.ALTER_WITHOUT_CDC);
    }
    return used.computeIfAbsent(column, any -> new ArrayList<>());
  }
}
