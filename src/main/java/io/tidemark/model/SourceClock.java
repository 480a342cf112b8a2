package io.tidemark.model;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The source's clock, with the offsets that it has had.
 *
 * @param offsets each from the moment at which it began; empty if they are unknown or of no use
 */
public record SourceClock(OffsetDateTime now, NavigableMap<Instant, ZoneOffset> offsets) {
  /** No zone changes its offset and changes it back within this time. */
  private static final Duration SHORTEST_SEASON = Duration.ofDays(20);

  /** Commit times are not quite in the order of the log. */
  public static final Duration JITTER = Duration.ofMinutes(1);

  /** Well over the five minutes between an idle server's entries, and well under an hour. */
  private static final Duration LONGEST_SILENCE = Duration.ofMinutes(30);

  /**
   * Looks up what it takes to place the commits since one.
   *
   * @param oldest that commit's local time
   * @param previous the time of a commit before it, if one is known
   * @param named the offset of the source's zone at a moment, if the source names its zone
   */
  public static SourceClock since(
      LocalDateTime oldest,
      @Nullable OffsetDateTime previous,
      OffsetDateTime now,
      Function<Instant, Optional<ZoneOffset>> named) {
    NavigableMap<Instant, ZoneOffset> offsets = new TreeMap<>();
    if (previous != null
        && previous.getOffset().equals(now.getOffset())
        && previous.plus(SHORTEST_SEASON).isAfter(now)) {
      return new SourceClock(now, offsets);
    }
    Instant end = now.toInstant().truncatedTo(ChronoUnit.SECONDS);
    if (named.apply(end).equals(Optional.of(now.getOffset()))) {
      Function<Instant, ZoneOffset> zone = at -> named.apply(at).orElse(now.getOffset());
      Instant start = oldest.toInstant(ZoneOffset.MAX).truncatedTo(ChronoUnit.SECONDS);
      offsets.put(Instant.MIN, zone.apply(start));
      addChanges(offsets, zone, start, end, now.getOffset());
    } else if (previous != null) {
      offsets.putAll(agreedByAllZones(previous, now));
    }
    return new SourceClock(now, offsets);
  }

  /** Halves the span until it has found the second of each change. */
  private static void addChanges(
      NavigableMap<Instant, ZoneOffset> offsets,
      Function<Instant, ZoneOffset> zone,
      Instant start,
      Instant end,
      ZoneOffset atEnd) {
    long seconds = Duration.between(start, end).toSeconds();
    if (offsets.lastEntry().getValue().equals(atEnd) && seconds < SHORTEST_SEASON.toSeconds()) {
      return;
    }
    if (seconds <= 1) {
      offsets.put(end, atEnd);
      return;
    }
    Instant middle = start.plusSeconds(seconds / 2);
    addChanges(offsets, zone, start, middle, zone.apply(middle));
    addChanges(offsets, zone, middle, end, atEnd);
  }

  /** Zones that had both offsets at those two moments have mostly changed at the same time. */
  private static Map<Instant, ZoneOffset> agreedByAllZones(
      OffsetDateTime previous, OffsetDateTime now) {
    Set<Map<Instant, ZoneOffset>> histories = new HashSet<>();
    for (String name : ZoneId.getAvailableZoneIds()) {
      ZoneRules rules = ZoneId.of(name).getRules();
      if (Stream.of(previous, now)
          .allMatch(time -> rules.getOffset(time.toInstant()).equals(time.getOffset()))) {
        Map<Instant, ZoneOffset> history = new TreeMap<>(Map.of(Instant.MIN, previous.getOffset()));
        for (ZoneOffsetTransition change = rules.nextTransition(previous.toInstant());
            change != null && !change.getInstant().isAfter(now.toInstant());
            change = rules.nextTransition(change.getInstant())) {
          history.put(change.getInstant(), change.getOffsetAfter());
        }
        histories.add(history);
      }
    }
    return histories.size() == 1 ? histories.iterator().next() : Map.of();
  }

  /**
   * The moment of a commit, which is never before the previous one. In the hour that the clocks
   * repeat, it is the reading that follows closely on that commit, or else the later.
   */
  public OffsetDateTime resolve(LocalDateTime local, @Nullable OffsetDateTime previous) {
    List<OffsetDateTime> readings =
        offsets.values().stream()
            .distinct()
            .map(local::atOffset)
            .filter(
                time -> offsets.floorEntry(time.toInstant()).getValue().equals(time.getOffset()))
            .filter(time -> CommitTimes.isPast(time, now))
            .sorted(OffsetDateTime.timeLineOrder())
            .toList();
    if (readings.isEmpty()) {
      return CommitTimes.resolve(local, now, previous);
    }
    OffsetDateTime time =
        readings.stream()
            .filter(
                each ->
                    previous != null
                        && !each.isBefore(previous.minus(JITTER))
                        && each.isBefore(previous.plus(LONGEST_SILENCE)))
            .findFirst()
            .orElse(readings.get(readings.size() - 1));
    return CommitTimes.notBefore(previous, time);
  }
}
