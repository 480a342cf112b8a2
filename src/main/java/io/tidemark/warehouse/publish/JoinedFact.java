package io.tidemark.warehouse.publish;

import static java.util.stream.Collectors.joining;

import io.tidemark.ir.Node.Branch;
import io.tidemark.jdbc.Fragment;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.fact.Netted;
import io.tidemark.warehouse.fact.PublishSql;
import io.tidemark.warehouse.state.Column;
import io.tidemark.warehouse.state.StagingTable;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;

/**
 * Derives the rows of one branch of a fact that joins tables. Each input's totals are kept in a
 * hidden table.
 *
 * <p>A publish adds each input's changes under a new version number. The fact's change is the sum,
 * over the inputs, of what that input's changes do with the earlier inputs as they are now and the
 * later ones as they were before. For a required input that is the join of its changes alone. An
 * optional one also decides which rows are unmatched, so the rows that it can affect are joined
 * after and before, and subtracted. Last, the changes are folded into the rows they supersede.
 */
final class JoinedFact {
  /** During a publish, the version of an optional input's rows that have been superseded. */
  private static final int RETIRED = 0;

  private final PublishSql sql;
  private final StoredFact fact;
  private final Branch branch;
  private final long version;
  private final JoinQuery join;
  private final List<Integer> changed = new ArrayList<>();

  JoinedFact(PublishSql sql, StoredFact fact, Branch branch, long version) {
    this.sql = sql;
    this.fact = fact;
    this.branch = branch;
    this.version = version;
    this.join = new JoinQuery(sql.sql().dialect(), fact, branch);
  }

  /**
   * The version of the next publish's changes. Each publish has two: this even one for its changes,
   * and the odd one after it for the totals that it nets from those changes and the older rows.
   */
  static long versionAfter(long publishes) {
    return 2 * (publishes + 1);
  }

  /** Replaces the hidden tables by the staged totals, and returns a query for their join. */
  Fragment replace(Map<StagingTable, Fragment> staged) throws SQLException {
    for (int input : branch.join().inputs()) {
      sql.update(Fragment.of("DELETE FROM %s", hidden(input)));
      addStaged(input, staged);
      sql.warehouse().refreshStatistics(sql.sql(), hidden(input));
    }
    return join.whole();
  }

  /**
   * Adds the staged changes, and returns queries for what they do to the join, until {@link #fold}.
   */
  List<Fragment> addChanges(Map<StagingTable, Fragment> staged) throws SQLException {
    for (int input : branch.join().inputs()) {
      if (addStaged(input, staged)) {
        changed.add(input);
        if (!isRequired(input)) {
          retire(input);
        }
      }
    }
    List<Fragment> changes = new ArrayList<>();
    for (int input : changed) {
      if (isRequired(input)) {
        changes.add(
            join.rows(
                input,
                "",
                other ->
                    other == input
                        ? List.of(Fragment.of("i%s.Version = %s", input, version))
                        : rowsOf(other, input, true)));
      } else {
        changes.add(affected(input, true));
        changes.add(affected(input, false));
      }
    }
    return changes;
  }

  /** Leaves one row for each key that this publish has changed. */
  void fold() throws SQLException {
    for (int input : changed) {
      Fragment superseded =
          Fragment.of("%s WHERE Version IN (%s, %s)", hidden(input), RETIRED, version);
      if (isRequired(input)) {
        Fragment hashes =
            Fragment.of(
                "SELECT n.KeyHash FROM %s n JOIN %s o ON o.KeyHash = n.KeyHash AND o.Version < %s"
                    + " WHERE n.Version = %s",
                hidden(input), hidden(input), version, version);
        superseded =
            Fragment.of(
                "%s WHERE Version <= %s AND KeyHash IN (%s)", hidden(input), version, hashes);
        add(input, Fragment.of("SELECT * FROM %s", superseded), version + 1);
      }
      sql.update(Fragment.of("DELETE FROM %s", superseded));
    }
  }

  /**
   * Whether a row matches cannot be told from signed rows, so the new totals stand beside the old.
   */
  private void retire(int input) throws SQLException {
    Fragment touched =
        Fragment.of(
            "KeyHash IN (SELECT n.KeyHash FROM %s n WHERE n.Version = %s)", hidden(input), version);
    add(input, Fragment.of("SELECT * FROM %s WHERE %s", hidden(input), touched), version + 1);
    // Copied and deleted, since the job's login need not have the right to update these tables.
    Fragment old =
        Fragment.of(
            "%s WHERE Version > %s AND Version < %s AND %s",
            hidden(input), RETIRED, version, touched);
    add(input, Fragment.of("SELECT * FROM %s", old), RETIRED);
    sql.update(Fragment.of("DELETE FROM %s", old));
  }

  /**
   * The join of the rows that an optional input's changes can affect: after them, or negated
   * before.
   */
  private Fragment affected(int input, boolean after) {
    Optional<Reach> reach = Reach.from(branch.join(), input);
    int first = reach.map(Reach::end).orElse(branch.join().required().get(0));
    IntFunction<List<Fragment>> only =
        other -> {
          List<Fragment> conditions = new ArrayList<>(rowsOf(other, input, after));
          reach.filter(any -> other == first).ifPresent(way -> conditions.add(isReached(way)));
          return conditions;
        };
    return join.rows(first, after ? "" : "-", only);
  }

  /** By hash, since the row's key may have NULLs. The rows on the way are of any version. */
  private Fragment isReached(Reach reach) {
    StringBuilder from =
        new StringBuilder(hidden(reach.inputs().get(0)) + " r" + reach.inputs().get(0));
    for (int step = 1; step < reach.inputs().size(); step++) {
      int input = reach.inputs().get(step);
      from.append(" JOIN %s r%s ON ".formatted(hidden(input), input))
          .append(
              reach.equalities().get(step - 1).stream()
                  .map(
                      equality ->
                          equality.args().stream()
                              .map(key -> "r" + key.input() + "." + key.text())
                              .collect(joining(" = ")))
                  .collect(joining(" AND ")));
    }
    return Fragment.of(
        "i%s.KeyHash IN (SELECT r%s.KeyHash FROM %s WHERE r%s.Version = %s)",
        reach.end(), reach.end(), from, reach.inputs().get(0), version);
  }

  /** Picks an input's rows as they are in the term of another, or in its own before or after. */
  private List<Fragment> rowsOf(int input, int inTermOf, boolean after) {
    if (!changed.contains(input)) {
      return List.of();
    }
    if (input == inTermOf ? !after : changed.indexOf(input) > changed.indexOf(inTermOf)) {
      return List.of(Fragment.of("i%s.Version < %s", input, version));
    }
    return isRequired(input)
        ? List.of()
        : List.of(Fragment.of("i%s.Version NOT IN (%s, %s)", input, RETIRED, version));
  }

  private boolean addStaged(int input, Map<StagingTable, Fragment> staged) throws SQLException {
    Fragment rows = staged.get(fact.stagingTables().get(input));
    return rows != null && add(input, rows, version) > 0;
  }

  private long add(int input, Fragment rows, long ofVersion) throws SQLException {
    StagingTable staging = fact.stagingTables().get(input);
    return sql.update(
        Fragment.of(
            "INSERT INTO %s (%s, Version) %s",
            hidden(input),
            Column.names(staging.columns()),
            Netted.select(staging.groups(), staging.measures(), ofVersion, rows)));
  }

  private boolean isRequired(int input) {
    return branch.join().required().contains(input);
  }

  private String hidden(int input) {
    return fact.stagingTables().get(input).hiddenName().toString();
  }
}
