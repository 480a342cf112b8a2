package io.tidemark.warehouse.publish;

import io.tidemark.delta.HiddenRows;
import io.tidemark.delta.JoinDelta;
import io.tidemark.delta.JoinQuery;
import io.tidemark.ir.Node.Branch;
import io.tidemark.jdbc.Fragment;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.fact.PublishSql;
import io.tidemark.warehouse.state.StagingTable;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Runs one publish's statements for a branch of a fact that joins tables. */
final class JoinedFact {
  private final PublishSql sql;
  private final StoredFact fact;
  private final long version;
  private final JoinQuery join;
  private List<Fragment> fold = List.of();

  private JoinedFact(PublishSql sql, StoredFact fact, Branch branch, long version) {
    this.sql = sql;
    this.fact = fact;
    this.version = version;
    this.join =
        new JoinQuery(sql.sql().dialect(), fact.definition().plan(), branch, fact.hiddenTables());
  }

  static List<JoinedFact> of(PublishSql sql, StoredFact fact, long version) {
    return fact.definition().plan().joiningBranches().stream()
        .map(branch -> new JoinedFact(sql, fact, branch, version))
        .toList();
  }

  /**
   * The staged rows of the inputs that are joined to nothing, which have the fact's own columns.
   */
  static List<Fragment> unjoined(StoredFact fact, Map<StagingTable, Fragment> staged) {
    return fact.stagingTables().stream()
        .filter(staging -> staging.hidden().isEmpty() && staged.containsKey(staging))
        .map(staged::get)
        .collect(Collectors.toCollection(ArrayList::new));
  }

  /** Replaces the hidden tables by the staged totals, and returns a query for their join. */
  Fragment replace(Map<StagingTable, Fragment> staged) throws SQLException {
    for (int input : join.branch().join().inputs()) {
      sql.update(new HiddenRows(join.table(input), version).clear());
      addStaged(input, staged);
      sql.warehouse().refreshStatistics(sql.sql(), join.table(input).name().toString());
    }
    return join.whole();
  }

  /**
   * Adds the staged changes, and returns queries for what they do to the join, until {@link #fold}.
   */
  List<Fragment> addChanges(Map<StagingTable, Fragment> staged) throws SQLException {
    List<Integer> changed = new ArrayList<>();
    for (int input : join.branch().join().inputs()) {
      if (addStaged(input, staged)) {
        changed.add(input);
      }
    }
    JoinDelta delta = new JoinDelta(join, version, changed);
    run(delta.prepare());
    fold = delta.fold();
    return delta.changes();
  }

  void fold() throws SQLException {
    run(fold);
  }

  private boolean addStaged(int input, Map<StagingTable, Fragment> staged) throws SQLException {
    Fragment rows = staged.get(fact.stagingTables().get(input));
    return rows != null && sql.update(new HiddenRows(join.table(input), version).add(rows)) > 0;
  }

  private void run(List<Fragment> statements) throws SQLException {
    for (Fragment statement : statements) {
      sql.update(statement);
    }
  }
}
