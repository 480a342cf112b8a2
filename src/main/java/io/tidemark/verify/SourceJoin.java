package io.tidemark.verify;

import static java.util.stream.Collectors.joining;

import io.tidemark.delta.JoinQuery;
import io.tidemark.ir.FactDefinition;
import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Sql;
import io.tidemark.jdbc.Values;
import io.tidemark.model.ValueType;
import io.tidemark.warehouse.dialect.WarehouseDialect;
import io.tidemark.warehouse.state.Column;
import io.tidemark.warehouse.state.HiddenTable;
import io.tidemark.warehouse.state.StagingTable;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Has the warehouse join the source's totals of a fact's inputs, in temporary tables. They stand in
 * for hidden tables that do not exist yet, or are wrong.
 */
final class SourceJoin {
  /** The most that SQL Server takes in one VALUES. */
  private static final int ROWS_PER_INSERT = 1000;

  private final FactDefinition fact;
  private final Totals result;
  private final List<Totals> inputs;

  SourceJoin(Workspace workspace, FactDefinition fact) {
    this.fact = fact;
    this.result = new Totals(workspace);
    this.inputs =
        IntStream.range(0, fact.inputs().size())
            .mapToObj(i -> fact.plan().hides(i) ? new Totals(workspace) : result)
            .toList();
  }

  /** Where the source's totals of an input go. */
  Totals input(int number) {
    return inputs.get(number);
  }

  /** The fact's totals. Call it once, when the inputs have all their rows. */
  Totals finish(Sql sql) throws SQLException {
    Map<Integer, HiddenTable> tables = new HashMap<>();
    for (int i = 0; i < inputs.size(); i++) {
      if (fact.plan().hides(i)) {
        tables.put(i, fill(sql, i));
      }
    }
    List<ValueType> keys = fact.dimensions().stream().map(Field::type).toList();
    int measures = fact.measures().size();
    sql.stream(
        JoinQuery.totals(sql.dialect(), fact.plan(), tables),
        row -> result.accept(Values.row(row, keys, measures)));
    for (HiddenTable table : tables.values()) {
      sql.execute("DROP TABLE " + table.name());
    }
    return result;
  }

  private HiddenTable fill(Sql sql, int input) throws SQLException {
    WarehouseDialect warehouse = WarehouseDialect.of(sql.dialect());
    StagingTable like = new StagingTable(input, StagingTable.Layout.of(fact).get(input));
    HiddenTable table =
        new HiddenTable(warehouse.temporary("Totals_" + input), like.keys(), like.measures());
    sql.execute(
        "CREATE TABLE %s (%s)".formatted(table.name(), table.columnDefinitions(sql.dialect())));
    input(input)
        .drain(
            part ->
                sql.unchecked(
                    same ->
                        insert(
                            same,
                            table,
                            part.stream()
                                .filter(row -> !row.isZero())
                                .map(like::values)
                                .toList())));
    warehouse.refreshStatistics(sql, table.name().toString());
    return table;
  }

  private static int insert(Sql sql, HiddenTable table, List<List<@Nullable Object>> rows)
      throws SQLException {
    List<Column> columns = table.columns();
    for (int from = 0; from < rows.size(); from += ROWS_PER_INSERT) {
      sql.execute(
          rows.subList(from, Math.min(rows.size(), from + ROWS_PER_INSERT)).stream()
              .map(
                  row ->
                      IntStream.range(0, row.size())
                          .mapToObj(i -> literal(sql.dialect(), row.get(i), columns.get(i).type()))
                          .collect(joining(", ", "(", ")")))
              .collect(joining(", ", "INSERT INTO " + table.name() + " VALUES ", "")));
    }
    return rows.size();
  }

  /** SQL Server rounds the numbers of a VALUES to one type, unless each has the column's. */
  private static String literal(Dialect dialect, @Nullable Object value, ValueType type) {
    String literal = value == null ? "NULL" : Values.literal(dialect, value, type);
    return type.summable() ? "CAST(%s AS %s)".formatted(literal, dialect.typeName(type)) : literal;
  }
}
