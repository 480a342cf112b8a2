package io.tidemark.protocol.simulation;

import static io.tidemark.protocol.simulation.FakeWarehouse.with;

import io.tidemark.model.Commit;
import io.tidemark.model.Increment;
import io.tidemark.model.IncrementId;
import io.tidemark.model.Mark;
import io.tidemark.model.StagedRows;
import io.tidemark.protocol.Publication;
import io.tidemark.protocol.simulation.FakeWarehouse.Contents;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/**
 * Checks the guarantees. It sums the source's tables as they were at each commit, and knows nothing
 * of changes, increments or netting.
 */
final class Oracle {
  /** Far more commits than lie between the oldest backup and now. */
  private static final int REMEMBERED = 100_000;

  private record Moment(long serial, List<Sale> tables, Instant time) {}

  private final Map<String, Moment> commits = new LinkedHashMap<>();
  private final Map<IncrementId, List<Sale>> scans = new LinkedHashMap<>();
  private Contents checked = new Contents();

  void committed(Commit commit, long serial, List<Sale> tables, Instant time) {
    remember(commits, commit.identity(), new Moment(serial, tables, time));
  }

  void scanned(IncrementId increment, List<Sale> tables) {
    remember(scans, increment, tables);
  }

  private static <K, V> void remember(Map<K, V> memory, K key, V value) {
    memory.put(key, value);
    if (memory.size() > REMEMBERED) {
      memory.remove(memory.keySet().iterator().next());
    }
  }

  void publishing(Contents next, Increment increment) {
    for (int fact : increment.rebuiltFacts()) {
      next.lastScans = with(next.lastScans, fact, scans.get(increment.id()));
    }
  }

  /** Notes what the keys that are about to close must hold from now on. */
  void closing(Contents next, int fact, long below, long lastWriteAtCall) {
    Mark mark = next.published.mark();
    if (mark == null || momentOf(mark).serial() < lastWriteAtCall) {
      throw new Violation("Closed too soon: " + mark + " lacks a commit from before the call");
    }
    long bound = next.closedBelow(fact);
    NavigableMap<Long, Long> closed = new TreeMap<>(closedTotals(next, fact));
    closed.putAll(expected(next, fact, momentOf(mark).tables()).subMap(bound, below));
    next.totalsAtClose = with(next.totalsAtClose, fact, closed);
  }

  /** Exact, whole and once: each live fact equals the source at the commit that the mark names. */
  void check(Contents warehouse) {
    Contents before = checked;
    checked = warehouse;
    Mark mark = warehouse.published.mark();
    if (mark == null || warehouse.readsLike(before)) {
      return;
    }
    List<Sale> tables = momentOf(mark).tables();
    for (int fact : warehouse.live) {
      requireExact(warehouse, fact, expected(warehouse, fact, tables), "at " + mark.lsn().high());
    }
    Definition.FACTS.forEach(fact -> requireClosedTotals(warehouse, fact));
    if (!warehouse.rows.equals(before.rows)) {
      HistoryOracle.requireTotalsAsPublished(warehouse);
    }
  }

  Instant trueTimeOf(Mark mark) {
    return momentOf(mark).time();
  }

  /**
   * A closed fact would take a purge for a late correction, unless the reader has told them apart.
   */
  static void requirePurgesToldApart(
      Contents warehouse, Publication publication, int fact, Set<IncrementId> read) {
    int staging = warehouse.definitions.get(fact).staging();
    for (StagedRows rows : publication.staged()) {
      if (warehouse.closedBelow(fact) > 0
          && rows.staging() == staging
          && !read.contains(rows.increment())) {
        throw new Violation(
            "Fact %s is closed, and %s was read without its purges"
                .formatted(fact, rows.increment()));
      }
    }
  }

  private Moment momentOf(Mark mark) {
    Moment moment = commits.get(mark.commit());
    if (moment == null) {
      throw new Violation("The mark " + mark + " is no commit of the source");
    }
    return moment;
  }

  /** With no allowance for sales that CDC did not see go. */
  static void requireTotals(Contents warehouse, List<Sale> tables, String when) {
    for (int fact : warehouse.live) {
      requireExact(warehouse, fact, sum(warehouse, fact, tables, 0), when);
    }
  }

  /** As {@code verify}: whether a purge that CDC did not see calls for a resync. */
  static boolean hasMissedAPurge(Contents warehouse, int fact, List<Sale> tables) {
    return !expected(warehouse, fact, tables).equals(sum(warehouse, fact, tables, 0));
  }

  /** Sales that were switched out leave a fact only when a scan finds them gone. */
  static NavigableMap<Long, Long> expected(Contents warehouse, int fact, List<Sale> tables) {
    NavigableMap<Long, Long> totals = sum(warehouse, fact, tables, 0);
    sum(warehouse, fact, tables, FakeSource.SWITCHED_OUT)
        .forEach((key, amount) -> FactRow.add(totals, key, amount));
    sum(warehouse, fact, warehouse.lastScans.getOrDefault(fact, List.of()), FakeSource.SWITCHED_OUT)
        .forEach((key, amount) -> FactRow.add(totals, key, -amount));
    return totals;
  }

  private static NavigableMap<Long, Long> sum(
      Contents warehouse, int fact, List<Sale> tables, int tableOffset) {
    Definition definition = warehouse.definitions.get(fact);
    NavigableMap<Long, Long> totals = new TreeMap<>();
    for (Sale sale : tables) {
      if (sale.table() == definition.table() + tableOffset) {
        totals.merge(definition.keyOf(sale), definition.measureOf(sale), Long::sum);
      }
    }
    return totals;
  }

  /** What is set aside counts only for a key that is closed. */
  private static void requireExact(
      Contents warehouse, int fact, Map<Long, Long> expected, String when) {
    long bound = warehouse.closedBelow(fact);
    Map<Long, Long> found =
        FactRow.sum(
            warehouse.rows, row -> row.fact() == fact && (!row.setAside() || row.key() < bound));
    if (!found.equals(expected)) {
      throw new Violation(
          "Not exact: fact %s has %s, and the source %s has %s"
              .formatted(fact, found, when, expected));
    }
  }

  private static void requireClosedTotals(Contents warehouse, int fact) {
    long bound = warehouse.closedBelow(fact);
    Map<Long, Long> found =
        FactRow.sum(
            warehouse.rows, row -> row.fact() == fact && !row.setAside() && row.key() < bound);
    if (!found.equals(closedTotals(warehouse, fact))) {
      throw new Violation(
          "Closed totals differ: fact %s has %s, and the source at the close had %s"
              .formatted(fact, found, closedTotals(warehouse, fact)));
    }
  }

  private static Map<Long, Long> closedTotals(Contents warehouse, int fact) {
    return warehouse
        .totalsAtClose
        .getOrDefault(fact, new TreeMap<>())
        .headMap(warehouse.closedBelow(fact));
  }
}
