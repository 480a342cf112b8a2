package io.tidemark.protocol.simulation;

import static io.tidemark.protocol.simulation.FakeWarehouse.without;

import io.tidemark.model.Mark;
import io.tidemark.protocol.Compaction;
import io.tidemark.protocol.Compaction.Entry;
import io.tidemark.protocol.simulation.FakeWarehouse.Contents;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One step of compaction on the fake warehouse. It picks publishes as the SQL does. */
record LockedHistory(World world, Contents next) implements Compaction.Locked {
  @Override
  public Mark mark() {
    return next.published.mark();
  }

  @Override
  public long doneThrough() {
    return next.compactedThrough;
  }

  @Override
  public Optional<Entry> firstAfter(long auditId) {
    return entries().filter(each -> each.auditId() > auditId).findFirst();
  }

  @Override
  public Entry lastOfRun(Entry first, OffsetDateTime end) {
    Entry last =
        entries()
            .filter(each -> !each.commitTime().isAfter(end))
            .reduce((earlier, later) -> later)
            .orElseThrow();
    return between(first, last)
        .filter(each -> !each.plain())
        .findFirst()
        .map(other -> backFrom(other, first, 2).get(1))
        .orElse(last);
  }

  @Override
  public List<Entry> backFrom(Entry last, Entry first, int limit) {
    return between(first, last)
        .sorted(Comparator.comparing(Entry::auditId).reversed())
        .limit(limit)
        .toList();
  }

  private Stream<Entry> between(Entry first, Entry last) {
    return entries()
        .filter(each -> each.auditId() >= first.auditId() && each.auditId() <= last.auditId());
  }

  private Stream<Entry> entries() {
    return next.history.stream().map(PublishRow::entry);
  }

  @Override
  public void merge(Entry first, Entry kept, boolean withOwn) {
    long last = withOwn ? kept.auditId() : kept.auditId() - 1;
    Predicate<FactRow> merged = row -> row.auditId() >= first.auditId() && row.auditId() <= last;
    int others = without(next.rows, merged).size();
    next.rows = netUnder(kept.auditId(), next.rows, merged);
    removePublishes(first, kept, (withOwn ? 0 : kept.rows()) + next.rows.size() - others);
    world.count(Action.COMPACTION_MERGES);
  }

  static List<FactRow> netUnder(long auditId, List<FactRow> rows, Predicate<FactRow> merged) {
    List<FactRow> result = without(rows, merged);
    for (int fact : Definition.FACTS) {
      for (boolean setAside : List.of(false, true)) {
        FactRow.sum(rows, merged.and(row -> row.fact() == fact && row.setAside() == setAside))
            .forEach((key, sum) -> result.add(new FactRow(auditId, fact, setAside, key, sum)));
      }
    }
    return result;
  }

  @Override
  public void retire(Entry large, Entry kept) {
    removePublishes(large, kept, kept.rows() + large.rows());
    next.retired = large.auditId();
    world.count(Action.COMPACTION_RETIRES);
  }

  private void removePublishes(Entry first, Entry kept, long records) {
    world.say(() -> "compaction removes [" + first.auditId() + ", " + kept.auditId() + ")");
    if (!first.commitTime().getOffset().equals(kept.commitTime().getOffset())) {
      world.count(Action.COMPACTION_SPANS_OFFSETS);
    }
    next.history = mergedInto(kept.auditId(), first.auditId(), records, next.history);
  }

  static List<PublishRow> mergedInto(
      long kept, long first, long records, List<PublishRow> history) {
    PublishRow from =
        history.stream().filter(each -> each.auditId() == first).findAny().orElseThrow();
    return history.stream()
        .filter(each -> each.auditId() < first || each.auditId() >= kept)
        .map(each -> each.auditId() == kept ? each.mergedFrom(from, records) : each)
        .toList();
  }

  @Override
  public boolean moveSome(long rows) {
    if (next.retired == 0) {
      return false;
    }
    long kept = firstAfter(next.retired).orElseThrow().auditId();
    List<FactRow> after = new ArrayList<>();
    long moved = 0;
    for (FactRow row : next.rows) {
      after.add(row.auditId() == next.retired && moved++ < rows ? row.under(kept) : row);
    }
    next.rows = after;
    if (moved == 0) {
      next.retired = 0;
    } else {
      world.count(Action.COMPACTION_MOVES_ROWS);
    }
    return true;
  }

  @Override
  public void finish(Entry kept) {
    next.compactedThrough = kept.auditId();
  }
}
