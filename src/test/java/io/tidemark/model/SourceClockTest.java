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
            SourceClock.since(local, previous, now, SourceClockTest::named)
                .resolve(local, previous))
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
              .resolve(commit.toLocalDateTime(), previous);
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
                  .resolve(summer.toLocalDateTime(), previous))
          .hasToString(summer.toString());
    }
  }

  private static OffsetDateTime inBerlin(Instant time) {
    return time.atOffset(BERLIN.getOffset(time));
  }
}
