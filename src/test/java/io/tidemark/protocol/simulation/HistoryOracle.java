package io.tidemark.protocol.simulation;

import io.tidemark.protocol.simulation.FakeWarehouse.Contents;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Checks what compaction leaves. It judges each publish by the next, and knows of no steps. */
final class HistoryOracle {
  private HistoryOracle() {}

  static void requireTotalsAsPublished(Contents warehouse) {
    Deque<FactRow> rows =
        warehouse.rows.stream()
            .filter(row -> !row.setAside())
            .sorted(Comparator.comparingLong(FactRow::auditId))
            .collect(Collectors.toCollection(ArrayDeque::new));
    Map<Integer, Map<Long, Long>> found = new TreeMap<>();
    Definition.FACTS.forEach(fact -> found.put(fact, new TreeMap<>()));
    // One source's audit ids rise, so each publish only adds to the sums of the one before.
    for (PublishRow publish : warehouse.history) {
      while (!rows.isEmpty() && rows.element().auditId() <= publish.auditId()) {
        FactRow row = rows.remove();
        FactRow.add(found.get(row.fact()), row.key(), row.amount());
      }
      if (!found.equals(publish.totalsThen())) {
        throw new Violation(
            "History has moved: %s gave %s, and now gives %s"
                .formatted(publish, publish.totalsThen(), found));
      }
    }
  }

  static void requireRightlyRemoved(Contents before, Contents after, Instant bound) {
    Set<Long> left = auditIds(after);
    List<PublishRow> history = before.history;
    for (int i = 0; i < history.size(); i++) {
      PublishRow publish = history.get(i);
      if (!left.contains(publish.auditId())
          && (isKeptForGood(history, i) || endsOfDay(history, publish).allMatch(bound::isBefore))) {
        throw new Violation("Compacted too much: " + publish + " is gone from " + history);
      }
    }
  }

  static void requireCompacted(Contents warehouse, Instant bound) {
    List<PublishRow> history = warehouse.history;
    for (int i = 0; i < history.size(); i++) {
      if (!isKeptForGood(history, i) && !precedesTheExtraHour(warehouse, i)) {
        Instant end =
            endsOfDay(history, history.get(i)).max(Comparator.naturalOrder()).orElseThrow();
        if (!end.isAfter(bound) && end.isBefore(warehouse.published.mark().time().toInstant())) {
          throw new Violation("Not compacted: " + history.get(i) + " is left in " + history);
        }
      }
    }
  }

  static void requireNoRowLeftBehind(Contents warehouse) {
    Set<Long> left = auditIds(warehouse);
    for (FactRow row : warehouse.rows) {
      if (!left.contains(row.auditId())) {
        throw new Violation("Not compacted: " + row + " has an audit id that is removed");
      }
    }
  }

  private static boolean isKeptForGood(List<PublishRow> history, int index) {
    if (index == history.size() - 1) {
      return true;
    }
    PublishRow publish = history.get(index);
    PublishRow next = history.get(index + 1);
    return !publish.isPlain() || !next.isPlain() || !dayOf(publish).equals(dayOf(next));
  }

  /** When the clocks go back, compaction treats the day's 25th hour as a day of its own. */
  private static boolean precedesTheExtraHour(Contents warehouse, int index) {
    PublishRow publish = warehouse.history.get(index);
    OffsetDateTime next = warehouse.history.get(index + 1).time();
    return warehouse.longDays.contains(dayOf(publish))
        && next.getHour() == 23
        && publish.time().isBefore(next.truncatedTo(ChronoUnit.HOURS));
  }

  /** Notes a day on which the offset falls, since compaction may remove the evidence. */
  static void recording(Contents next, OffsetDateTime time) {
    if (!next.history.isEmpty()) {
      PublishRow last = next.history.get(next.history.size() - 1);
      if (last.time().getOffset().getTotalSeconds() > time.getOffset().getTotalSeconds()) {
        next.longDays = FakeWarehouse.plus(next.longDays, dayOf(last));
      }
    }
  }

  /** A day on which the clocks change has an end at either offset. */
  private static Stream<Instant> endsOfDay(List<PublishRow> history, PublishRow publish) {
    LocalDate day = dayOf(publish);
    return history.stream()
        .filter(each -> dayOf(each).equals(day))
        .map(each -> day.plusDays(1).atStartOfDay().toInstant(each.time().getOffset()));
  }

  private static LocalDate dayOf(PublishRow publish) {
    return publish.time().minusNanos(1).toLocalDate();
  }

  private static Set<Long> auditIds(Contents warehouse) {
    return warehouse.history.stream().map(PublishRow::auditId).collect(Collectors.toSet());
  }
}
