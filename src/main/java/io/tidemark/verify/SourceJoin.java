package io.tidemark.verify;

import io.tidemark.delta.JoinQuery;
import io.tidemark.delta.LayerQuery;
import io.tidemark.delta.Netted;
import io.tidemark.ir.FactDefinition;
import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.ir.Layer;
import io.tidemark.jdbc.Fragment;
import io.tidemark.jdbc.Sql;
import io.tidemark.jdbc.Values;
import io.tidemark.model.ValueType;
import io.tidemark.spill.Totals;
import io.tidemark.spill.Workspace;
import io.tidemark.warehouse.dialect.WarehouseDialect;
import io.tidemark.warehouse.state.Column;
import io.tidemark.warehouse.state.HiddenTable;
import io.tidemark.warehouse.state.StagingTable;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Has the warehouse join the source's totals of a fact's inputs, in temporary tables. They stand in
 * for hidden tables that do not exist yet, or are wrong.
 */
final class SourceJoin {
  private final FactDefinition fact;
  private final Totals result;
  private final List<Totals> inputs;

  /** Work that needs the temporary tables, which are dropped afterwards. */
  interface Use<T> {
    T of(Totals ofFact, Map<Integer, HiddenTable> tables) throws SQLException;
  }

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

  /** Call it once, when the inputs have all their rows. */
  <T> T finish(Sql sql, Use<T> use) throws SQLException {
    Map<Integer, HiddenTable> tables = new HashMap<>();
    List<StagingTable.Layout> layouts = StagingTable.Layout.of(fact);
    for (int i = 0; i < inputs.size(); i++) {
      if (fact.plan().hides(i)) {
        StagingTable like = new StagingTable(i, layouts.get(i));
        tables.put(i, like.layout().named(TemporaryTotals.create(sql, like, input(i))));
      }
    }
    fillLayers(sql, tables);
    if (fact.joins()) {
      List<ValueType> keys = fact.dimensions().stream().map(Field::type).toList();
      int measures = fact.measures().size();
      sql.stream(
          JoinQuery.totals(sql.dialect(), fact.plan(), tables),
          row -> result.accept(Values.row(row, keys, measures)));
    }
    T outcome = use.of(result, tables);
    for (HiddenTable table : tables.values()) {
      sql.execute("DROP TABLE " + table.name());
    }
    return outcome;
  }

  private void fillLayers(Sql sql, Map<Integer, HiddenTable> tables) throws SQLException {
    WarehouseDialect warehouse = WarehouseDialect.of(sql.dialect());
    StagingTable.Layout.ofLayers(fact.plan())
        .forEach(
            (number, layout) ->
                tables.put(number, layout.named(warehouse.temporary("Layer_" + number))));
    for (Layer layer : fact.plan().layers()) {
      for (Map.Entry<HiddenTable, Fragment> each :
          new LayerQuery(sql.dialect(), layer, tables).contents().entrySet()) {
        HiddenTable table = each.getKey();
        sql.execute(Column.create(sql.dialect(), table.name(), table.columns()));
        sql.execute(
            "INSERT INTO %s %s"
                .formatted(
                    table.name(),
                    Netted.select(table.groups(), table.measures(), null, each.getValue()).text()));
        warehouse.refreshStatistics(sql, table.name().toString());
      }
    }
  }
}
