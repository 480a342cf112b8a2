package io.tidemark.protocol.simulation;

import io.tidemark.protocol.simulation.FakeWarehouse.Contents;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Checks that {@code _AsOfAudit} gives, for each id, what a reader of the shared facts saw when it
 * committed. It must be called after every commit, and knows nothing of turns.
 */
final class AuditOracle {
  /**
   * What an id must give.
   *
   * @param newest each source's last publish at the time. Compaction may refuse the id once it has
   *     removed one of these.
   */
  record Answer(long auditId, List<Map<Integer, Map<Long, Long>>> totals, List<Long> newest) {}

  /** Replace it, and never change it: a restore takes it back with the warehouse. */
  List<Answer> answers = List.of();

  private final World world;
  private List<Contents> checked = List.of();

  AuditOracle(World world) {
    this.world = world;
  }

  void check() {
    if (isUnchanged()) {
      return;
    }
    checked = world.sites.stream().map(site -> site.warehouse.contents()).toList();
    Set<Long> published = new HashSet<>();
    List<Long> newest = new ArrayList<>();
    for (Contents chain : checked) {
      chain.history.forEach(publish -> published.add(publish.auditId()));
      if (!chain.history.isEmpty()) {
        newest.add(chain.history.get(chain.history.size() - 1).auditId());
      }
    }
    List<Answer> next = new ArrayList<>(answers);
    List<Long> known = answers.isEmpty() ? List.of() : answers.get(answers.size() - 1).newest();
    for (long auditId : FakeWarehouse.without(newest, known::contains)) {
      if (known.stream().anyMatch(earlier -> earlier > auditId)) {
        world.count(Action.AUDIT_ID_COMMITS_LATE);
      }
      next.add(
          new Answer(
              auditId,
              checked.stream().map(chain -> chain.totalsAsOf(Long.MAX_VALUE)).toList(),
              newest));
    }
    answers = next.stream().flatMap(answer -> ifStillGiven(answer, published).stream()).toList();
  }

  private boolean isUnchanged() {
    for (int i = 0; i < checked.size(); i++) {
      Contents now = world.sites.get(i).warehouse.contents();
      if (!now.rows.equals(checked.get(i).rows) || !now.history.equals(checked.get(i).history)) {
        return false;
      }
    }
    return !checked.isEmpty();
  }

  /** It keeps the equal maps that it finds, since a map is quickly compared with itself. */
  private Optional<Answer> ifStillGiven(Answer answer, Set<Long> published) {
    Optional<List<Map<Integer, Map<Long, Long>>>> found = world.shared.asOfAudit(answer.auditId());
    if (found.isPresent()
        ? !found.get().equals(answer.totals())
        : published.containsAll(answer.newest())) {
      throw new Violation(
          "Not repeatable: audit id %s had %s, and now gives %s"
              .formatted(
                  answer.auditId(),
                  answer.totals(),
                  found.map(Object::toString).orElse("a refusal that no compaction explains")));
    }
    if (found.isEmpty()) {
      world.count(
          published.contains(answer.auditId())
              ? Action.AUDIT_ID_REFUSED_FOR_ANOTHER_SOURCE
              : Action.AUDIT_ID_REMOVED);
    }
    return found.map(totals -> new Answer(answer.auditId(), totals, answer.newest()));
  }
}
