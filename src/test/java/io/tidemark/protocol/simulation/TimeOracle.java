package io.tidemark.protocol.simulation;

import io.tidemark.model.Mark;
import io.tidemark.protocol.Publication;
import io.tidemark.protocol.simulation.FakeWarehouse.Contents;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Checks {@code _AsOf} against the source's tables at the true time, which no server records. It
 * may fail, except at the end of a quarter of an hour that the log leaves in no doubt. Within a
 * publish of a few seconds it may give the totals before that publish.
 */
final class TimeOracle {
  private static final Duration FEW_SECONDS = Duration.ofSeconds(5);
  private static final long QUARTER_MILLIS = Duration.ofMinutes(15).toMillis();

  private final Site site;

  /** After each commit of that time, in their order. */
  private final NavigableMap<Instant, Deque<List<Sale>>> tables = new TreeMap<>();

  private boolean hasTrueTimes = true;

  TimeOracle(Site site) {
    this.site = site;
  }

  void committed(Instant time, List<Sale> after) {
    tables.computeIfAbsent(time, any -> new ArrayDeque<>(1)).add(after);
    if (tables.size() > 5_000) {
      tables.pollFirstEntry();
    }
  }

  /** After the clock was set or the log turned back, a time no longer names one state. */
  void loseTrueTimes() {
    hasTrueTimes = false;
  }

  /** As the view: the last publish by then, if there is one. Empty if it fails. */
  static Optional<Map<Integer, Map<Long, Long>>> asOf(Contents warehouse, Instant time) {
    Mark mark = warehouse.published.mark();
    if (mark == null || time.isAfter(mark.time().toInstant())) {
      return Optional.empty();
    }
    for (PublishRow next : warehouse.history) {
      Instant end = next.time().toInstant();
      if (end.isAfter(time) || (end.equals(time) && next.span().afterItsTime())) {
        return next.span().hides(time)
            ? Optional.empty()
            : Optional.of(warehouse.totalsAsOf(next.fromAuditId() - 1));
      }
    }
    return Optional.of(warehouse.totalsAsOf(Long.MAX_VALUE));
  }

  /**
   * Asks for every time that a publish has brought within reach, and at which anything happened.
   */
  void published(Contents after, @Nullable Mark from, Publication publication, Instant trueEnd) {
    Mark to = publication.last().to();
    if (publication.last().isRebuild() && from == null && !site.source.namesItsZone) {
      // Without the zone's name, a first commit can only be given the present offset.
      hasTrueTimes &= to.time().toInstant().equals(trueEnd);
    }
    if (!hasTrueTimes) {
      return;
    }
    if (!to.time().toInstant().equals(trueEnd)) {
      if (!isRepeated(trueEnd) || !to.time().toInstant().equals(FakeClock.END_OF_REPEATED_HOUR)) {
        throw new Violation("Wrong time: %s was committed at %s".formatted(to, trueEnd));
      }
      // If the last mark's commit was made in the same tick, that tick has its totals.
      if (from != null
          && from.time().toInstant().isBefore(trueEnd)
          && asOf(after, trueEnd).isPresent()) {
        throw new Violation("Totals as of %s, although %s is in doubt".formatted(trueEnd, to));
      }
      site.world.count(Action.TIME_IN_DOUBT);
    }
    if (from == null
        || publication.last().isRebuild()
        || from.time().toInstant().isAfter(trueEnd)) {
      return;
    }
    for (Instant commit : tables.subMap(from.time().toInstant(), false, trueEnd, true).keySet()) {
      Instant quarter =
          Instant.ofEpochMilli(commit.toEpochMilli() / QUARTER_MILLIS * QUARTER_MILLIS);
      for (Instant time :
          List.of(commit, commit.minusMillis(1), quarter, quarter.plusMillis(QUARTER_MILLIS))) {
        if (time.isAfter(from.time().toInstant()) && time.isBefore(trueEnd)) {
          require(after, time);
        }
      }
    }
  }

  private static boolean isRepeated(Instant time) {
    return FakeClock.isRepeated(LocalDateTime.ofInstant(time, FakeClock.ZONE));
  }

  private static boolean isInDoubt(Contents warehouse) {
    return warehouse.published.mark().time().toInstant().equals(FakeClock.END_OF_REPEATED_HOUR);
  }

  private void require(Contents warehouse, Instant time) {
    boolean endsQuarter = time.toEpochMilli() % QUARTER_MILLIS == 0;
    Map<Integer, Map<Long, Long>> found = asOf(warehouse, time).orElse(null);
    if (found == null) {
      if (endsQuarter && !(isRepeated(time) && isInDoubt(warehouse))) {
        throw new Violation("No totals as of " + time + ", which is midnight somewhere");
      }
      site.world.count(Action.TIME_REFUSED);
      return;
    }
    site.world.count(endsQuarter ? Action.QUARTER_ANSWERED : Action.TIME_ANSWERED);
    Instant earliest = endsQuarter ? time : time.minus(FEW_SECONDS);
    List<List<Sale>> states = new ArrayList<>();
    Optional.ofNullable(tables.floorEntry(earliest))
        .ifPresent(then -> states.add(then.getValue().getLast()));
    tables.subMap(earliest, false, time, true).values().forEach(states::addAll);
    for (int fact : warehouse.live) {
      long bound = warehouse.closedBelow(fact);
      Map<Long, Long> open = new TreeMap<>(found.get(fact)).tailMap(bound);
      if (states.stream()
          .noneMatch(
              state -> Oracle.expected(warehouse, fact, state).tailMap(bound).equals(open))) {
        throw new Violation("Wrong past: fact %s has %s as of %s".formatted(fact, open, time));
      }
    }
  }

  /** An answer stays or turns into a refusal, and the source's midnights keep theirs. */
  void compacted(Contents before, Contents after) {
    if (!hasTrueTimes || before.history.equals(after.history)) {
      return;
    }
    for (PublishRow publish : before.history) {
      Instant end = publish.time().toInstant();
      Instant midnight =
          publish.time().toLocalDate().plusDays(1).atStartOfDay(FakeClock.ZONE).toInstant();
      for (Instant time : List.of(end, midnight)) {
        Optional<Map<Integer, Map<Long, Long>>> was = asOf(before, time);
        Optional<Map<Integer, Map<Long, Long>>> now = asOf(after, time);
        if (!now.equals(was) && (now.isPresent() || time.equals(midnight))) {
          throw new Violation(
              "Compaction has moved the past: %s gave %s, and now %s".formatted(time, was, now));
        }
      }
    }
  }
}
