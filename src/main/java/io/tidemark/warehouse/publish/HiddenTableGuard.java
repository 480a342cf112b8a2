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
 * Notices the damage to a join's hidden tables that costs only an index seek to see. {@code verify}
 * finds the rest.
 */
public final class HiddenTableGuard {
  /** An empty hidden table is right if the fact has no totals. These need not scan it again. */
  private final Set<Use> rightlyEmpty = new HashSet<>();

  private final Duration scanTimeout;

  HiddenTableGuard(Duration scanTimeout) {
    this.scanTimeout = scanTimeout;
  }

  /** A fact's use of a table, which others may share. */
  private record Use(int fact, HiddenTable table) {}

  /**
   * What a table's indexes show at once.
   *
   * @param newest version; 0 for an empty table
   * @param overdrawn whether a row of the version that was asked about has a negative count
   */
  record Glance(HiddenTable table, long newest, boolean overdrawn) {}

  /** Takes no lock, and is right while a job publishes. The fact must be loaded. */
  public static void check(Sql sql, String feed, StoredFact fact) throws SQLException {
    FactStore table = FactStore.of(sql, fact);
    List<Glance> glances = glanceAt(new PublishSql(sql, false), joined(fact), null);
    // Read second, so that it covers every version that was seen.
    long publishes = new PipelineRow(sql, feed).read().publishes();
    for (Glance glance : glances) {
      requirePublished(glance, fact, HiddenRows.versionAfter(publishes));
      if (glance.newest() == 0 && isIndispensable(fact, glance.table())) {
        requireNoTotals(sql, glance.table(), table);
      }
    }
  }

  /** Looks only at the tables that {@code seen} lacks, and adds them to it. */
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

  /** The same for the tables that a round has changed. */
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

  /** Whether the fact has no rows without rows of this input. */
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

  /** The tables of its inputs. What layers make of those is left to {@code verify}. */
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

  /** In one statement. */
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

  /** A join with an empty side is empty. One statement sees both tables at one publish. */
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
