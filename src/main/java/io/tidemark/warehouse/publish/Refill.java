package io.tidemark.warehouse.publish;

import io.tidemark.delta.HiddenRows;
import io.tidemark.delta.JoinQuery;
import io.tidemark.delta.LayerQuery;
import io.tidemark.ir.Layer;
import io.tidemark.ir.Node;
import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Fragment;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.fact.PublishSql;
import io.tidemark.warehouse.state.HiddenTable;
import io.tidemark.warehouse.state.StagingTable;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes hidden tables equal to the source's totals during a rebuild. It writes only the difference,
 * and refills a table that several facts share only once.
 */
final class Refill {
  private final PublishSql sql;
  private final HiddenState state;
  private final Map<StagingTable, Fragment> staged;
  private final long version;
  private final Set<HiddenTable> done = new HashSet<>();
  private final boolean netted;

  /** {@code netted} says whether the staged rows are one for each key. */
  Refill(
      PublishSql sql,
      HiddenState state,
      Map<StagingTable, Fragment> staged,
      boolean netted,
      long version) {
    this.sql = sql;
    this.state = state;
    this.staged = staged;
    this.netted = netted;
    this.version = version;
  }

  /** Refills a fact's tables, and returns queries for its totals. */
  List<Fragment> totalsOf(StoredFact fact) throws SQLException {
    for (StagingTable staging : fact.stagingTables()) {
      HiddenTable table = staging.hidden().orElse(null);
      if (table != null) {
        refill(table, staged.get(staging), netted);
      }
    }
    Node plan = fact.definition().plan();
    Dialect dialect = sql.sql().dialect();
    for (Layer layer : plan.layers()) {
      for (Map.Entry<HiddenTable, Fragment> each :
          new LayerQuery(dialect, layer, fact.hiddenTables()).contents().entrySet()) {
        refill(each.getKey(), each.getValue(), /* onePerKey= */ false);
      }
    }
    state.guard().afterRebuild(fact);
    return Stream.concat(
            Round.unjoined(fact, staged).stream(),
            plan.joiningBranches().stream()
                .map(branch -> new JoinQuery(dialect, plan, branch, fact.hiddenTables()).whole()))
        .toList();
  }

  private void refill(HiddenTable table, @Nullable Fragment contents, boolean onePerKey)
      throws SQLException {
    if (done.add(table) && write(table, contents, onePerKey) > 0) {
      sql.warehouse().refreshStatistics(sql.sql(), table.name().toString());
    }
  }

  private long write(HiddenTable table, @Nullable Fragment contents, boolean onePerKey)
      throws SQLException {
    HiddenRows rows = new HiddenRows(sql.warehouse(), table, version);
    if (contents == null) {
      return sql.update(rows.clear());
    }
    if (!sql.exists(Fragment.of("SELECT Version FROM %s", table.name()))) {
      return sql.update(onePerKey ? rows.addNetted(contents) : rows.add(contents));
    }
    long foreign = sql.update(rows.dropForeign());
    long differing = sql.update(rows.add(HiddenRows.differences(table, contents)));
    if (differing > 0) {
      sql.warehouse().preferIndexes(sql.sql(), true);
      state.write(sql, table, rows.fold(/* optional= */ false));
      sql.warehouse().preferIndexes(sql.sql(), false);
    }
    return foreign + differing;
  }
}
