package io.tidemark.verify;

import io.tidemark.delta.JoinQuery;
import io.tidemark.ir.FactDefinition;
import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.jdbc.Sql;
import io.tidemark.jdbc.Values;
import io.tidemark.model.ValueType;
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
    if (fact.plan().joiningBranches().isEmpty()) {
      return result;
    }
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
    StagingTable like = new StagingTable(input, StagingTable.Layout.of(fact).get(input));
    return new HiddenTable(
        TemporaryTotals.create(sql, like, input(input)), like.keys(), like.measures());
  }
}
