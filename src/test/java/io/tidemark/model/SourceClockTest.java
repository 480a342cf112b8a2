package io.tidemark.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneRules;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SourceClockTest {
  private static final ZoneRules BERLIN = ZoneId.of("Europe/Berlin").getRules();

  private static Optional<ZoneOffset> named(Instant moment) {
    return Optional.of(BERLIN.getOffset(moment));
  }

  @Test
  void aClockThatWasSetBackBeforeAChangeOfOffsetGivesNoTimeAtTheNewOffset() {
    OffsetDateTime previous = OffsetDateTime.parse("2024-10-27T00:27:00+02:00");
    LocalDateTime local = LocalDateTime.parse("2024-10-26T23:39:00");
    OffsetDateTime now = OffsetDateTime.parse("2024-10-27T12:00:00+01:00");

    assertThat(
            SourceClock.since(local, previous, now, SourceClockTest::named).guess(local, previous))
        .hasToString(previous.toString());
  }

  @ParameterizedTest
  @CsvSource({
    "2024-03-30T20:00:00Z, true", "2024-10-26T20:00:00Z, true",
    "2024-03-30T20:00:00Z, false", "2024-10-26T20:00:00Z, false"
  })
  void aBacklogAcrossAChangeOfTheClocksGetsItsTrueTimes(Instant start, boolean namesItsZone) {
    OffsetDateTime now = inBerlin(start.plus(Duration.ofDays(2)));
    OffsetDateTime previous = inBerlin(start);
    for (int minutes = 5; minutes < 600; minutes += 5) {
      OffsetDateTime commit = inBerlin(start.plus(Duration.ofMinutes(minutes)));
      previous =
          SourceClock.since(
                  previous.toLocalDateTime(),
                  previous,
                  now,
                  namesItsZone ? SourceClockTest::named : at -> Optional.empty())
              .guess(commit.toLocalDateTime(), previous);
      assertThat(previous.toString()).isEqualTo(commit.toString());
    }
  }

  @Test
  void theZonesNameAlsoPlacesACommitWithoutAMarkOrFromSeasonsAgo() {
    OffsetDateTime now = OffsetDateTime.parse("2025-01-10T12:00+01:00");
    OffsetDateTime summer = OffsetDateTime.parse("2024-07-01T12:00+02:00");
    OffsetDateTime winter = OffsetDateTime.parse("2024-01-01T12:00+01:00");

    for (OffsetDateTime previous : Arrays.asList(null, winter)) {
      assertThat(
              SourceClock.since(winter.toLocalDateTime(), previous, now, SourceClockTest::named)
                  .guess(summer.toLocalDateTime(), previous))
          .hasToString(summer.toString());
    }
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # case                        | commit | previous    | now         | earliest    | latest
          before the second pass        | 02:30  | 00:10+02:00 | 02:20+01:00 | 02:30+02:00 | 02:30+02:00
          after a step back             | 02:30  | 02:50+02:00 | 09:00+01:00 | 02:30+01:00 | 02:30+01:00
          in either pass                | 02:30  | 02:20+02:00 | 09:00+01:00 | 02:30+02:00 | 02:59:59.999+01:00
          after a change of the zone    | 05:00  | 04:00+09:00 | 09:00+01:00 | 05:00+09:00 | 16:59:59.999+01:00
          """)
  void aCommitThatCouldHaveTwoTimesIsInDoubtUntilNoneCould(
      String name, String commit, String previous, String now, String earliest, String latest) {
    Function<String, OffsetDateTime> moment = time -> OffsetDateTime.parse("2024-10-27T" + time);
    LocalDateTime local = LocalDateTime.parse("2024-10-27T" + commit);

    assertThat(
            SourceClock.since(
                    local, moment.apply(previous), moment.apply(now), at -> Optional.empty())
                .place(local, moment.apply(previous)))
        .as(name)
        .isEqualTo(new CommitTime(moment.apply(earliest), moment.apply(latest)));
  }

  /** New York's clocks go back an hour after Havana's, and both have the same offsets. */
  @Test
  void aCommitIsInDoubtOnlyWhileZonesWithTheServersOffsetsDisagree() {
    OffsetDateTime previous = OffsetDateTime.parse("2024-11-02T20:00-04:00");
    SourceClock clock =
        SourceClock.since(
            previous.toLocalDateTime(),
            previous,
            OffsetDateTime.parse("2024-11-04T09:00-05:00"),
            at -> Optional.empty());

    assertThat(
            Stream.of("02T23:00", "03T00:30", "03T01:30", "03T02:30")
                .map(time -> clock.place(LocalDateTime.parse("2024-11-" + time), previous))
                .map(time -> time.latest().toString()))
        .containsExactly(
            "2024-11-02T23:00-04:00",
            "2024-11-03T01:59:59.999-05:00",
            "2024-11-03T01:59:59.999-05:00",
            "2024-11-03T02:30-05:00");
  }

  @Test
  void aMarkInDoubtHasNotReachedItsOwnTime() {
    Commit commit = new Commit(Lsn.ZERO, LocalDateTime.parse("2024-10-27T02:10"), "1");
    OffsetDateTime now = OffsetDateTime.parse("2024-10-27T02:11+01:00");

    Mark mark =
        commit.asMark(
            SourceClock.since(commit.localTime(), null, now, SourceClockTest::named), null);

    assertThat(mark.isInDoubt()).isTrue();
    assertThat(mark.reached()).isBefore(mark.time());
    assertThat(commit.asMark(now).reached()).isEqualTo(now);
  }

  private static OffsetDateTime inBerlin(Instant time) {
    return time.atOffset(BERLIN.getOffset(time));
  }
}
