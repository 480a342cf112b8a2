package io.tidemark.warehouse.publish;

import io.tidemark.jdbc.Fragment;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.TableName;
import io.tidemark.model.TidemarkException;
import io.tidemark.warehouse.control.PipelineRow;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.fact.FactStore;
import io.tidemark.warehouse.fact.PublishSql;
import io.tidemark.warehouse.state.StagingTable;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;

/**
 * Notices the damage to a join's hidden tables that costs only an index seek to see. {@code verify}
 * finds the rest.
 */
public final class HiddenTableGuard {
  /** An empty hidden table is right if the fact has no totals. These need not scan it again. */
  private final Set<StagingTable> rightlyEmpty = new HashSet<>();

  private final Duration scanTimeout;

  HiddenTableGuard(Duration scanTimeout) {
    this.scanTimeout = scanTimeout;
  }

  /** Takes no lock, and is right while a job publishes. The fact must be loaded. */
  public static void check(Sql sql, String feed, StoredFact fact) throws SQLException {
    FactStore table = FactStore.of(sql, fact);
    for (StagingTable staging : fact.hiddenTables()) {
      long newest = newestVersion(sql, staging);
      // Read second, so that it covers every version that was seen.
      long publishes = new PipelineRow(sql, feed).read().publishes();
      requirePublished(staging, fact, newest, JoinedFact.versionAfter(publishes));
      if (newest == 0 && isIndispensable(fact, staging)) {
        requireNoTotals(sql, staging, table);
      }
    }
  }

  void beforeChanges(Sql sql, StoredFact fact, FactStore table, long version) throws SQLException {
    for (StagingTable staging : fact.hiddenTables()) {
      long newest = newestVersion(sql, staging);
      requirePublished(staging, fact, newest, version);
      if (newest != 0) {
        rightlyEmpty.remove(staging);
      } else if (isIndispensable(fact, staging) && !rightlyEmpty.contains(staging)) {
        requireNoTotals(sql.withTimeout(scanTimeout), staging, table);
        rightlyEmpty.add(staging);
      }
    }
  }

  void afterChanges(PublishSql sql, StoredFact fact, Set<StagingTable> changed, long version)
      throws SQLException {
    for (StagingTable staging : fact.hiddenTables()) {
      if (changed.contains(staging)) {
        // The lines of a `join` fact have no count.
        boolean counted =
            fact.definition().query() != null || !staging.equals(fact.stagingTables().get(0));
        if (counted && lowestCount(sql, staging, version) < 0) {
          throw altered(
              staging, fact.table(), "lacks a row that the source has now changed or deleted");
        }
        if (newestVersion(sql.sql(), staging) == 0) {
          rightlyEmpty.add(staging);
        } else {
          rightlyEmpty.remove(staging);
        }
      }
    }
  }

  void afterRebuild(StoredFact fact) {
    fact.stagingTables().forEach(rightlyEmpty::remove);
  }

  /** Whether the fact has no rows without rows of this input. */
  private static boolean isIndispensable(StoredFact fact, StagingTable staging) {
    int input = fact.stagingTables().indexOf(staging);
    return fact.definition().plan().branches().stream()
        .allMatch(branch -> branch.join().required().contains(input));
  }

  /** 0 for an empty table. */
  private static long newestVersion(Sql sql, StagingTable staging) throws SQLException {
    return sql.number("SELECT MAX(Version) FROM " + staging.hiddenName());
  }

  /** Among the rows that this publish has changed. */
  private static long lowestCount(PublishSql sql, StagingTable staging, long version)
      throws SQLException {
    return sql.number(
        Fragment.of(
            "SELECT MIN(m0) FROM %s WHERE Version IN (%s, %s)",
            staging.hiddenName(), version, version + 1));
  }

  private static void requirePublished(
      StagingTable table, StoredFact fact, long newest, long next) {
    if (newest >= next) {
      throw altered(table, fact.table(), "has rows that no publish has written");
    }
  }

  /** A join with an empty side is empty. One statement sees both tables at one publish. */
  private static void requireNoTotals(Sql sql, StagingTable staging, FactStore table)
      throws SQLException {
    String contradiction =
        "SELECT CASE WHEN NOT EXISTS (SELECT 1 FROM %s) AND EXISTS (%s) THEN 1 ELSE 0 END";
    if (sql.number(contradiction.formatted(staging.hiddenName(), table.sourceTotals())) == 1) {
      throw altered(
          staging, table.fact().definition().table(), "is empty, although the fact has totals");
    }
  }

  private static TidemarkException altered(StagingTable staging, TableName fact, String how) {
    return new TidemarkException(
        ErrorCode.WAREHOUSE_ALTERED,
        "%s, which holds one side of the join of %s, %s. Something else has changed it. Nothing was written. Run `tidemark resync`, then start the job."
            .formatted(staging.hiddenName(), fact, how));
  }
}
