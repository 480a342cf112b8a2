package io.tidemark.verify;

import io.tidemark.delta.HiddenRows;
import io.tidemark.delta.LayerQuery;
import io.tidemark.delta.Netted;
import io.tidemark.ir.Layer;
import io.tidemark.jdbc.Fragment;
import io.tidemark.jdbc.Sql;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.state.HiddenTable;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Compares each table of a fact's layers with what the tables beneath it give. */
final class LayerComparison {
  private LayerComparison() {}

  /** One statement compares each table, so no publish can come between it and its inputs. */
  static List<HiddenOutcome> of(Sql sql, StoredFact fact) throws SQLException {
    List<HiddenOutcome> all = new ArrayList<>();
    for (Layer layer : fact.definition().plan().layers()) {
      for (Map.Entry<HiddenTable, Fragment> each :
          new LayerQuery(sql.dialect(), layer, fact.hiddenTables()).contents().entrySet()) {
        HiddenTable table = each.getKey();
        Fragment differences =
            Netted.select(
                table.groups(),
                table.measures(),
                null,
                HiddenRows.differences(table, each.getValue()));
        long differing = count(sql, "(" + differences.text() + ") d");
        long compared = Math.max(differing, count(sql, table.name().toString()));
        all.add(
            new HiddenOutcome(
                table.name().toString(), null, new Difference.Counts(compared, differing), 0));
      }
    }
    return all;
  }

  private static long count(Sql sql, String rows) throws SQLException {
    return sql.number("SELECT %s FROM %s".formatted(sql.dialect().countRows(), rows));
  }
}
