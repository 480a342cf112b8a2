package io.tidemark.warehouse.publish;

import static java.util.Objects.requireNonNull;

import io.tidemark.delta.HiddenRows;
import io.tidemark.jdbc.Fragment;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.TableName;
import io.tidemark.model.TidemarkException;
import io.tidemark.warehouse.control.PipelineRow;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.fact.FactStore;
import io.tidemark.warehouse.fact.PublishSql;
import io.tidemark.warehouse.state.HiddenTable;
import io.tidemark.warehouse.state.StagingTable;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Notices damage to a join's hidden tables, as far as an index seek can show it. {@code verify}
 * finds the rest.
 */
public final class HiddenTableGuard {
  /**
   * The empty hidden tables that are known to be rightly so. Otherwise each publish would scan the
   * fact to see that it has no totals.
   */
  private final Set<Use> rightlyEmpty = new HashSet<>();

  private final Duration scanTimeout;

  HiddenTableGuard(Duration scanTimeout) {
    this.scanTimeout = scanTimeout;
  }

  /** A fact's use of a table, which others may share. */
  private record Use(int fact, HiddenTable table) {}

  /**
   * What a table's indexes show without a scan.
   *
   * @param newest the highest version; 0 for an empty table
   * @param overdrawn whether a row of the version that was asked about has a negative count
   */
  record Glance(HiddenTable table, long newest, boolean overdrawn) {}

  /** Checks a loaded fact. It takes no lock, and works while a job publishes. */
  public static void check(Sql sql, String feed, StoredFact fact) throws SQLException {
    FactStore table = FactStore.of(sql, fact);
    List<Glance> glances = glanceAt(new PublishSql(sql, false), joined(fact), null);
    // Read after the tables, so that a publish in between cannot make their rows look foreign.
    long publishes = new PipelineRow(sql, feed).read().publishes();
    for (Glance glance : glances) {
      requirePublished(glance, fact, HiddenRows.versionAfter(publishes));
      if (glance.newest() == 0 && isIndispensable(fact, glance.table())) {
        requireNoTotals(sql, glance.table(), table);
      }
    }
  }

  /** Checks a fact's tables before a round. {@code seen} spares a second look at a shared one. */
  void beforeChanges(PublishSql sql, Target target, long version, Map<HiddenTable, Glance> seen)
      throws SQLException {
    StoredFact fact = target.fact();
    for (Glance glance : glanceAt(sql, joined(fact), null, seen)) {
      HiddenTable hidden = glance.table();
      requirePublished(glance, fact, version);
      if (glance.newest() != 0) {
        rightlyEmpty.remove(new Use(fact.id(), hidden));
      } else if (isIndispensable(fact, hidden)
          && !rightlyEmpty.contains(new Use(fact.id(), hidden))) {
        requireNoTotals(sql.sql().withTimeout(scanTimeout), hidden, target.tables());
        rightlyEmpty.add(new Use(fact.id(), hidden));
      }
    }
  }

  /** Checks the tables that a round has changed, with {@code seen} as before the round. */
  void afterChanges(PublishSql sql, StoredFact fact, Round round, Map<HiddenTable, Glance> seen)
      throws SQLException {
    List<HiddenTable> changed = joined(fact).stream().filter(round::hasChanged).toList();
    for (Glance glance : glanceAt(sql, changed, round.version(), seen)) {
      HiddenTable hidden = glance.table();
      if (glance.overdrawn()
          && fact.definition().inputs().get(inputOf(fact, hidden)).countsRows()) {
        throw altered(
            hidden, fact.table(), "lacks a row that the source has now changed or deleted");
      }
      if (glance.newest() == 0) {
        rightlyEmpty.add(new Use(fact.id(), hidden));
      } else {
        rightlyEmpty.remove(new Use(fact.id(), hidden));
      }
    }
  }

  void afterRebuild(StoredFact fact) {
    rightlyEmpty.removeIf(use -> use.fact() == fact.id());
  }

  /** Whether every branch requires this input, so that the fact is empty if the input is. */
  private static boolean isIndispensable(StoredFact fact, HiddenTable hidden) {
    int input = inputOf(fact, hidden);
    return fact.definition().plan().branches().stream()
        .allMatch(branch -> branch.join().required().contains(input));
  }

  private static int inputOf(StoredFact fact, HiddenTable hidden) {
    return fact.stagingTables().stream()
        .map(StagingTable::hidden)
        .toList()
        .indexOf(Optional.of(hidden));
  }

  /** The hidden tables of the fact's inputs. Those of its layers are left to {@code verify}. */
  private static List<HiddenTable> joined(StoredFact fact) {
    return fact.stagingTables().stream()
        .flatMap(staging -> staging.hidden().stream())
        .distinct()
        .toList();
  }

  private static List<Glance> glanceAt(
      PublishSql sql,
      List<HiddenTable> tables,
      @Nullable Long version,
      Map<HiddenTable, Glance> seen)
      throws SQLException {
    glanceAt(sql, tables.stream().filter(table -> !seen.containsKey(table)).toList(), version)
        .forEach(glance -> seen.put(glance.table(), glance));
    return tables.stream().map(table -> requireNonNull(seen.get(table))).toList();
  }

  /** Looks at all the tables in one statement. */
  private static List<Glance> glanceAt(
      PublishSql sql, List<HiddenTable> tables, @Nullable Long version) throws SQLException {
    List<Fragment> selects = new ArrayList<>();
    for (HiddenTable table : tables) {
      Fragment lowest =
          version == null
              ? Fragment.of("0")
              : Fragment.of(
                  "CASE WHEN (SELECT MIN(m0) FROM %s WHERE Version IN (%s, %s)) < 0 THEN -1 ELSE 0"
                      + " END",
                  table.name(), version, version + 1);
      selects.add(
          Fragment.of(
              "SELECT %s, (SELECT MAX(Version) FROM %s), %s",
              selects.size(), table.name(), lowest));
    }
    return tables.isEmpty()
        ? List.of()
        : sql.list(
            Fragment.join(" UNION ALL ", selects),
            row -> new Glance(tables.get(row.getInt(1)), row.getLong(2), row.getInt(3) < 0));
  }

  private static void requirePublished(Glance glance, StoredFact fact, long next) {
    if (glance.newest() >= next) {
      throw altered(glance.table(), fact.table(), "has rows that no publish has written");
    }
  }

  /**
   * Fails if the hidden table is empty and the fact is not, since a join with an empty side is
   * empty. It is one statement, so that no publish can come between the two.
   */
  private static void requireNoTotals(Sql sql, HiddenTable hidden, FactStore table)
      throws SQLException {
    String contradiction =
        "SELECT CASE WHEN NOT EXISTS (SELECT 1 FROM %s) AND EXISTS (%s) THEN 1 ELSE 0 END";
    if (sql.number(contradiction.formatted(hidden.name(), table.sourceTotals())) == 1) {
      throw altered(
          hidden, table.fact().definition().table(), "is empty, although the fact has totals");
    }
  }

  private static TidemarkException altered(HiddenTable hidden, TableName fact, String how) {
    return new TidemarkException(
        ErrorCode.WAREHOUSE_ALTERED,
        "%s, which holds one side of the join of %s, %s. Something else has changed it. Nothing was written. Run `tidemark resync`, then start the job."
            .formatted(hidden.name(), fact, how));
  }
}
