package io.tidemark.protocol.simulation;

import static io.tidemark.protocol.simulation.FakeWarehouse.plus;
import static io.tidemark.protocol.simulation.FakeWarehouse.with;
import static io.tidemark.protocol.simulation.FakeWarehouse.without;

import io.tidemark.protocol.Published;
import io.tidemark.protocol.simulation.FakeWarehouse.Contents;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Writes the rows of one audit id, in a transaction on the fake warehouse. */
final class FactTables {
  /** Far more than a short run has. */
  private static final int PUBLISHES_REMEMBERED = 60;

  private final Contents next;
  private final long auditId;
  private long records;
  private boolean setAside;

  FactTables(World world, Contents next) {
    this.next = next;
    // Other pipelines take ids in between.
    this.auditId = next.published.lastAuditId() + 1 + world.random.nextInt(2);
  }

  void append(int fact, Map<Long, Long> netted) {
    List<FactRow> rows = new ArrayList<>(next.rows);
    netted.forEach(
        (key, amount) -> {
          boolean closed = key < next.closedBelow(fact);
          rows.add(new FactRow(auditId, fact, closed, key, amount));
          setAside |= closed;
        });
    next.rows = rows;
    records += netted.size();
  }

  void rebuild(int fact, Map<Long, Long> sourceTotals) {
    Map<Long, Long> corrections = new TreeMap<>(sourceTotals);
    FactRow.sum(next.rows, row -> row.fact() == fact)
        .forEach((key, amount) -> FactRow.add(corrections, key, -amount));
    append(fact, corrections);
  }

  void close(int fact, long below) {
    next.bounds = with(next.bounds, fact, below);
    record("close");
  }

  void reopen(int fact, long from) {
    Predicate<FactRow> reopened = row -> row.fact() == fact && row.setAside() && row.key() >= from;
    Map<Long, Long> netted = FactRow.sum(next.rows, reopened);
    next.rows = without(next.rows, reopened);
    next.bounds = with(next.bounds, fact, from);
    append(fact, netted);
    record("reopen");
  }

  long records() {
    return records;
  }

  boolean hasSetAside() {
    return setAside;
  }

  /** Adds the publish row, at the pipeline's mark. */
  void record(String kind) {
    Published at = next.published;
    next.published = new Published(at.run(), at.last(), at.mark(), at.publishes(), auditId);
    HistoryOracle.recording(next, at.mark().time());
    next.history =
        plus(
            next.history,
            new PublishRow(auditId, kind, at.mark().time(), records, next.totalsAsOf(auditId)));
    forgetOldest();
  }

  /** Compaction keeps some publishes for good, which would slow a long run ever more. */
  private void forgetOldest() {
    int surplus = next.history.size() - PUBLISHES_REMEMBERED / 2;
    if (next.history.size() > PUBLISHES_REMEMBERED) {
      long oldest = Math.min(next.history.get(surplus).auditId(), next.compactedThrough);
      next.rows = LockedHistory.netUnder(oldest, next.rows, row -> row.auditId() <= oldest);
      next.history = without(next.history, publish -> publish.auditId() < oldest);
    }
  }
}
