package io.tidemark.protocol.simulation;

import io.tidemark.protocol.simulation.FakeWarehouse.Contents;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What all sources share in the warehouse: its clock, backups, audit ids, turns and views. */
final class SharedTables {
  private final World world;
  private List<Contents> backup;
  private List<AuditOracle.Answer> answersAtBackup;
  private long lastAuditId;
  private long lastTurn;
  private long clockShift;

  SharedTables(World world) {
    this.world = world;
    backUp();
    world.add(new World.Actor(() -> world.random.nextInt(12) == 0, this::backUp));
  }

  long drawAuditId() {
    return ++lastAuditId;
  }

  /** To the publish with that id, if the transaction has recorded one. */
  void giveTurn(Contents next, long auditId) {
    int last = next.history.size() - 1;
    if (last >= 0 && next.history.get(last).auditId() == auditId) {
      next.history =
          FakeWarehouse.plus(
              next.history.subList(0, last), next.history.get(last).inTurn(++lastTurn));
    }
  }

  /** As {@code PastTotals.asOfTurn}: the totals of each source and fact, or empty for a refusal. */
  Optional<List<Map<Integer, Map<Long, Long>>>> asOfAudit(long auditId) {
    long turn = turnOf(auditId);
    if (turn == 0) {
      return Optional.empty();
    }
    List<Map<Integer, Map<Long, Long>>> totals = new ArrayList<>();
    for (Site site : world.sites) {
      PublishRow next = firstAfter(turn, site.warehouse.contents());
      if (next != null && next.fromTurn() <= turn) {
        return Optional.empty();
      }
      totals.add(site.warehouse.totalsBelow(next == null ? Long.MAX_VALUE : next.fromAuditId()));
    }
    return Optional.of(totals);
  }

  private long turnOf(long auditId) {
    for (Site site : world.sites) {
      for (PublishRow publish : site.warehouse.contents().history) {
        if (publish.auditId() == auditId) {
          return publish.turn();
        }
      }
    }
    return 0;
  }

  private static PublishRow firstAfter(long turn, Contents chain) {
    for (PublishRow publish : chain.history) {
      if (publish.turn() > turn) {
        return publish;
      }
    }
    return null;
  }

  private void backUp() {
    backup = world.sites.stream().map(site -> site.warehouse.contents()).toList();
    answersAtBackup = world.audits.answers;
  }

  void restore() {
    for (int i = 0; i < backup.size(); i++) {
      world.sites.get(i).warehouse.restore(backup.get(i));
      world.sites.get(i).struck.add(Fault.WAREHOUSE_RESTORED);
    }
    world.audits.answers = answersAtBackup;
    world.loads.restored();
  }

  void stepClock() {
    clockShift += world.random.nextLong(-10_000, 10_000);
  }

  long clock() {
    return world.millis() + clockShift;
  }
}
