package io.tidemark.warehouse.publish;

import io.tidemark.delta.HiddenRows;
import io.tidemark.delta.JoinDelta;
import io.tidemark.delta.JoinQuery;
import io.tidemark.delta.LayerQuery;
import io.tidemark.ir.JoinBlock;
import io.tidemark.ir.Layer;
import io.tidemark.ir.Node;
import io.tidemark.jdbc.Fragment;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.fact.PublishSql;
import io.tidemark.warehouse.state.HiddenTable;
import io.tidemark.warehouse.state.StagingTable;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Takes staged changes through the hidden tables, under one version number.
 *
 * <p>It first adds the changes to the inputs' tables, as signed rows beside the old ones. Each
 * layer that reads a changed table then adds its own changes to its tables, and last the fact's
 * joins give the fact's changes. {@link #fold} nets the new rows with the old. A table that several
 * facts share gets its changes only once.
 */
final class Round {
  private final PublishSql sql;
  private final HiddenState state;
  private final long version;

  /**
   * The changes that have yet to be added to each table. The first join that reads it adds them.
   */
  private final Map<HiddenTable, Fragment> waiting = new HashMap<>();

  /** How many rows each changed table has been given. */
  private final Map<HiddenTable, Long> added = new HashMap<>();

  /** The layers that have been followed, by their tables of totals. Facts may share a layer. */
  private final Set<HiddenTable> layersDone = new HashSet<>();

  private final Map<HiddenTable, List<Fragment>> folds = new LinkedHashMap<>();
  private final Map<StagingTable, Fragment> staged;
  private final Set<HiddenTable> netted = new HashSet<>();
  private boolean seeks;

  /** {@code isNetted} says whether a table's staged rows are one for each key. */
  Round(
      PublishSql sql,
      HiddenState state,
      Map<StagingTable, Fragment> staged,
      Predicate<StagingTable> isNetted,
      long version) {
    staged.keySet().stream().filter(isNetted).forEach(each -> each.hidden().ifPresent(netted::add));
    this.sql = sql;
    this.state = state;
    this.staged = staged;
    this.version = version;
    staged.forEach((staging, rows) -> staging.hidden().ifPresent(own -> waiting.put(own, rows)));
  }

  long version() {
    return version;
  }

  /**
   * The staged rows of the inputs that are joined to nothing, which have the fact's own columns.
   */
  static List<Fragment> unjoined(StoredFact fact, Map<StagingTable, Fragment> staged) {
    return fact.stagingTables().stream()
        .filter(staging -> staging.hidden().isEmpty() && staged.containsKey(staging))
        .map(staged::get)
        .toList();
  }

  /**
   * Follows the changes through the fact's layers and joins, and gives {@code use} a query for the
   * fact's own signed rows. Empty if no change reaches the fact.
   */
  <T> Optional<T> changesOf(StoredFact fact, Terms.Use<T> use) throws SQLException {
    Node plan = fact.definition().plan();
    for (Layer layer : plan.layers()) {
      LayerQuery query = new LayerQuery(sql.sql().dialect(), layer, fact.hiddenTables());
      if (layersDone.add(query.totals())) {
        follow(fact, query);
      }
    }
    List<Fragment> terms = new ArrayList<>(unjoined(fact, staged));
    terms.addAll(termsOf(fact, plan));
    return terms.isEmpty() ? Optional.empty() : Optional.of(new Terms(sql, plan, terms).use(use));
  }

  /**
   * Adds a layer's changes to its totals. What that changes in its outputs is left {@link #waiting}
   * for their reader.
   */
  private void follow(StoredFact fact, LayerQuery query) throws SQLException {
    Layer layer = query.layer();
    List<Fragment> terms = termsOf(fact, layer.node());
    if (!terms.isEmpty()
        && new Terms(sql, layer.node(), terms)
            .use(rows -> add(query.totals(), query.asTotals(rows), /* optional= */ false))) {
      for (Layer.Output output : layer.outputs()) {
        waiting.put(query.table(output.input()), query.changes(output, version));
      }
    }
  }

  private List<Fragment> termsOf(StoredFact fact, Node node) throws SQLException {
    List<Fragment> terms = new ArrayList<>();
    boolean scans = false;
    for (Node.Branch branch : node.joiningBranches()) {
      JoinQuery join = new JoinQuery(sql.sql().dialect(), node, branch, fact.hiddenTables());
      List<Integer> changed = addTo(join);
      JoinDelta delta = new JoinDelta(join, version, changed);
      if (!changed.isEmpty() && state.recomputing().suits(sql, fact.table(), join, added)) {
        scans = true;
        terms.addAll(delta.byDifference());
      } else {
        terms.addAll(delta.changes());
      }
    }
    if (!terms.isEmpty()) {
      preferIndexes(!scans);
    }
    return terms;
  }

  /** Gives the join's tables their changes, and returns the inputs that have some. */
  private List<Integer> addTo(JoinQuery join) throws SQLException {
    JoinBlock block = join.branch().join();
    List<Integer> changed = new ArrayList<>();
    for (int input : block.inputs()) {
      HiddenTable table = join.table(input);
      Fragment rows = waiting.remove(table);
      if (rows != null) {
        preferIndexes(true);
        add(table, rows, !block.required().contains(input));
      }
      if (added.containsKey(table)) {
        changed.add(input);
      }
    }
    return changed;
  }

  /**
   * Adds the changes to a fact's hidden tables, and joins nothing. The fact must have no layers.
   */
  void addTo(StoredFact fact) throws SQLException {
    Node plan = fact.definition().plan();
    for (Node.Branch branch : plan.joiningBranches()) {
      addTo(new JoinQuery(sql.sql().dialect(), plan, branch, fact.hiddenTables()));
    }
  }

  private boolean add(HiddenTable table, Fragment changes, boolean optional) throws SQLException {
    HiddenRows rows = new HiddenRows(sql.warehouse(), table, version);
    long count = sql.update(netted.contains(table) ? rows.addNetted(changes) : rows.add(changes));
    if (count > 0) {
      added.put(table, count);
      state.write(sql, table, rows.prepare(optional));
      folds.put(table, rows.fold(optional));
    }
    return count > 0;
  }

  /** Ends the round, and leaves each changed table with one row for each key. */
  void fold() throws SQLException {
    for (Map.Entry<HiddenTable, List<Fragment>> each : folds.entrySet()) {
      preferIndexes(true);
      state.write(sql, each.getKey(), each.getValue());
    }
    preferIndexes(false);
  }

  boolean hasChanged(HiddenTable table) {
    return added.containsKey(table);
  }

  private void preferIndexes(boolean prefer) throws SQLException {
    if (prefer != seeks) {
      sql.warehouse().preferIndexes(sql.sql(), prefer);
      seeks = prefer;
    }
  }
}
