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

  private final SharedTables shared;
  private final Contents next;
  private final long auditId;
  private long records;
  private boolean setAside;

  FactTables(Site site, Contents next) {
    this(site, next, site.world.shared.drawAuditId());
  }

  FactTables(Site site, Contents next, long auditId) {
    this.shared = site.world.shared;
    this.next = next;
    this.auditId = auditId;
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
    recordInPlace("close");
    shared.giveTurn(next, auditId);
  }

  void reopen(int fact, long from) {
    Predicate<FactRow> reopened = row -> row.fact() == fact && row.setAside() && row.key() >= from;
    Map<Long, Long> netted = FactRow.sum(next.rows, reopened);
    next.rows = without(next.rows, reopened);
    next.bounds = with(next.bounds, fact, from);
    append(fact, netted);
    recordInPlace("reopen");
    shared.giveTurn(next, auditId);
  }

  long records() {
    return records;
  }

  boolean hasSetAside() {
    return setAside;
  }

  private void recordInPlace(String kind) {
    record(kind, new PublishRow.Span(null, true));
  }

  /** Adds the publish row, at the pipeline's mark. */
  void record(String kind, PublishRow.Span span) {
    Published at = next.published;
    next.published = new Published(at.run(), at.last(), at.mark(), at.publishes(), auditId);
    HistoryOracle.recording(next, at.mark().time());
    next.history =
        plus(
            next.history,
            new PublishRow(
                auditId,
                0,
                auditId,
                0,
                kind,
                span,
                at.mark().time(),
                records,
                next.totalsAsOf(auditId)));
    forgetOldest();
  }

  /** Compaction keeps some publishes for good, which would slow a long run ever more. */
  private void forgetOldest() {
    int surplus = next.history.size() - PUBLISHES_REMEMBERED / 2;
    if (next.history.size() > PUBLISHES_REMEMBERED) {
      long oldest = Math.min(next.history.get(surplus).auditId(), next.compactedThrough);
      next.rows = LockedHistory.netUnder(oldest, next.rows, row -> row.auditId() <= oldest);
      next.history =
          LockedHistory.mergedInto(oldest, next.history.get(0).auditId(), 0, next.history);
    }
  }
}
