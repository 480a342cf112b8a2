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
import java.util.Collections;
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
 * @param histories the possible histories of the server's offset, each a map from the moment of a
 *     change to the new offset. There are several if the zone has to be guessed, and none if the
 *     offset has not changed or nothing is known.
 */
public record SourceClock(OffsetDateTime now, Set<NavigableMap<Instant, ZoneOffset>> histories) {

  /** No zone changes its offset and changes it back within this time. */
  private static final Duration SHORTEST_SEASON = Duration.ofDays(20);

  /** How far a commit's time may lie before that of an earlier commit in the log. */
  public static final Duration JITTER = Duration.ofMinutes(1);

  /**
   * A longer gap between two entries of the log suggests that an hour has passed unseen. An idle
   * server writes an entry every five minutes.
   */
  private static final Duration LONGEST_SILENCE = Duration.ofMinutes(30);

  /**
   * Finds the offsets that are needed to {@link #place} every commit from a given one on.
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
    if (previous != null
        && previous.getOffset().equals(now.getOffset())
        && previous.plus(SHORTEST_SEASON).isAfter(now)) {
      return new SourceClock(now, Set.of());
    }
    Instant end = now.toInstant().truncatedTo(ChronoUnit.SECONDS);
    if (!named.apply(end).equals(Optional.of(now.getOffset()))) {
      return new SourceClock(now, previous == null ? Set.of() : ofAllZones(previous, now));
    }
    Function<Instant, ZoneOffset> zone = at -> named.apply(at).orElse(now.getOffset());
    Instant start = oldest.toInstant(ZoneOffset.MAX).truncatedTo(ChronoUnit.SECONDS);
    NavigableMap<Instant, ZoneOffset> offsets = always(zone.apply(start));
    addChanges(offsets, zone, start, end, now.getOffset());
    return new SourceClock(now, Set.of(offsets));
  }

  private static NavigableMap<Instant, ZoneOffset> always(ZoneOffset offset) {
    return new TreeMap<>(Map.of(Instant.MIN, offset));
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

  /** The histories of the zones that had both offsets at those two moments. */
  private static Set<NavigableMap<Instant, ZoneOffset>> ofAllZones(
      OffsetDateTime previous, OffsetDateTime now) {
    Set<NavigableMap<Instant, ZoneOffset>> histories = new HashSet<>();
    for (String name : ZoneId.getAvailableZoneIds()) {
      ZoneRules rules = ZoneId.of(name).getRules();
      if (Stream.of(previous, now)
          .allMatch(time -> rules.getOffset(time.toInstant()).equals(time.getOffset()))) {
        NavigableMap<Instant, ZoneOffset> history = always(previous.getOffset());
        for (ZoneOffsetTransition change = rules.nextTransition(previous.toInstant());
            change != null && !change.getInstant().isAfter(now.toInstant());
            change = rules.nextTransition(change.getInstant())) {
          history.put(change.getInstant(), change.getOffsetAfter());
        }
        histories.add(history);
      }
    }
    if (histories.isEmpty()) {
      // The server was given another zone, at any moment in between.
      NavigableMap<Instant, ZoneOffset> justNow = always(previous.getOffset());
      justNow.put(now.toInstant(), now.getOffset());
      return Set.of(always(now.getOffset()), justNow);
    }
    return histories;
  }

  /** When a commit was made, judged by its local time and by the time of an earlier commit. */
  public CommitTime place(LocalDateTime local, @Nullable OffsetDateTime previous) {
    List<OffsetDateTime> readings = readings(local);
    if (readings.isEmpty()) {
      return CommitTime.exactly(CommitTimes.resolve(local, now, previous));
    }
    OffsetDateTime last = readings.get(readings.size() - 1);
    OffsetDateTime first =
        readings.stream().filter(each -> mayFollow(previous, each)).findFirst().orElse(last);
    OffsetDateTime earliest = CommitTimes.notBefore(previous, first);
    return first.equals(last)
        ? CommitTime.exactly(earliest)
        : new CommitTime(earliest, endOfDoubt(last, Duration.between(first, last)));
  }

  /**
   * The likeliest time of a commit, for a record that can hold only one time. Of two possible times
   * it takes the earlier if that follows closely on the previous commit, and otherwise the later.
   */
  public OffsetDateTime guess(LocalDateTime local, @Nullable OffsetDateTime previous) {
    CommitTime time = place(local, previous);
    if (time.isExact()
        || (previous != null && time.earliest().isBefore(previous.plus(LONGEST_SILENCE)))) {
      return time.earliest();
    }
    return Collections.max(readings(local), OffsetDateTime.timeLineOrder());
  }

  private List<OffsetDateTime> readings(LocalDateTime local) {
    return histories.stream()
        .flatMap(
            offsets ->
                offsets.values().stream()
                    .map(local::atOffset)
                    .filter(
                        time ->
                            offsets
                                .floorEntry(time.toInstant())
                                .getValue()
                                .equals(time.getOffset())))
        .distinct()
        .filter(time -> CommitTimes.isPast(time, now))
        .sorted(OffsetDateTime.timeLineOrder())
        .toList();
  }

  private static boolean mayFollow(@Nullable OffsetDateTime previous, OffsetDateTime time) {
    return previous == null || !time.isBefore(previous.minus(JITTER));
  }

  /**
   * The end of the ambiguous period: the last millisecond of the hour that is repeated after the
   * clocks go back.
   */
  private OffsetDateTime endOfDoubt(OffsetDateTime reading, Duration step) {
    Map.Entry<Instant, ZoneOffset> change =
        histories.stream()
            .map(offsets -> offsets.floorEntry(reading.plus(SHORTEST_SEASON).toInstant()))
            .max(Map.Entry.comparingByKey())
            .orElseThrow();
    Instant end = change.getKey().plus(step).minusMillis(1);
    return Collections.max(List.of(end, reading.toInstant())).atOffset(change.getValue());
  }
}
