package io.tidemark.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.model.Hour;
import io.tidemark.protocol.VerifySchedule.History;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VerifyScheduleTest {
  private static final Duration DAY = Duration.ofDays(1);
  private static final Instant NOON = Instant.parse("2025-03-10T12:00:00Z");
  private static final Instant RESTART = NOON.plusSeconds(300);
  private static final VerifySchedule DAILY = new VerifySchedule(DAY, null, 0, 1);

  @Test
  void itIsDueAtTheStartIfItHasNeverRunAndThenADayAfterTheLast() {
    assertThat(DAILY.next(verified(null))).isEqualTo(RESTART);
    assertThat(DAILY.next(verified(NOON))).isEqualTo("2025-03-11T12:00:00Z");
    assertThat(DAILY.next(verified(NOON.minus(Duration.ofDays(3))))).isBefore(RESTART);
  }

  /** Berlin's clocks skip 02:30 on 30 March, and show it twice on 26 October. */
  @ParameterizedTest
  @CsvSource({
    "1, 2025-03-10T01:30:04Z, 2025-03-11T01:30:00Z",
    "1, 2025-03-10T01:20:00Z, 2025-03-11T01:30:00Z",
    "1, 2025-03-10T12:00:00Z, 2025-03-11T01:30:00Z",
    "7, 2025-03-10T01:30:04Z, 2025-03-17T01:30:00Z",
    "1, 2025-03-29T01:30:04Z, 2025-03-30T01:30:00Z",
    "1, 2025-03-30T01:30:04Z, 2025-03-31T00:30:00Z",
    "1, 2025-10-25T00:30:04Z, 2025-10-26T00:30:00Z",
    "1, 2025-10-26T00:30:04Z, 2025-10-27T01:30:00Z"
  })
  void aNamedHourComesOnceADayInItsZone(int days, Instant last, Instant next) {
    assertThat(inBerlin(days).next(verified(last))).isEqualTo(next);
  }

  @Test
  void theVeryFirstScanWaitsForANamedHour() {
    assertThat(inBerlin(7).next(verified(null))).isEqualTo("2025-03-11T01:30:00Z");
  }

  @Test
  void sourcesThatWereLoadedTogetherSpreadOverTheDayAndNoneIsLate() {
    List<Instant> settled = new ArrayList<>();
    for (int place = 0; place < 4; place++) {
      Instant last = NOON;
      Instant next = last;
      while (next.isBefore(Instant.parse("2025-03-13T00:00:00Z"))) {
        next = new VerifySchedule(DAY, null, place, 4).next(verified(last));
        assertThat(Duration.between(last, next)).isBetween(DAY.dividedBy(2), DAY);
        last = next.plusSeconds(4);
      }
      settled.add(next);
    }
    assertThat(settled)
        .map(Instant::toString)
        .containsExactly(
            "2025-03-13T00:00:00Z",
            "2025-03-13T06:00:00Z",
            "2025-03-13T12:00:00Z",
            "2025-03-13T18:00:00Z");
  }

  @Test
  void aFailureThatWouldRecurWaitsForTheNextDayWhateverThePeriod() {
    History failed = tried(VerifyTry.after(null, 7, NOON).failed(NOON, "No key", true));

    for (Duration every : List.of(Duration.ofSeconds(1), DAY, Duration.ofDays(7))) {
      assertThat(new VerifySchedule(every, null, 0, 1).next(failed)).isEqualTo(NOON.plus(DAY));
    }
    assertThat(inBerlin(1).next(failed)).isEqualTo("2025-03-11T01:30:00Z");
    assertThat(failed.lastTry().needsPerson(7)).isTrue();
    assertThat(VerifyTry.after(failed.lastTry(), 7, NOON.plus(DAY)).needsPerson(7))
        .as("during the next try")
        .isTrue();
  }

  @ParameterizedTest
  @CsvSource({"true", "false"})
  void passingFaultsAndCrashesGetThreeTriesAndThenOneADay(boolean crashes) {
    List<Long> minutes = new ArrayList<>();
    List<Boolean> needsPerson = new ArrayList<>();
    VerifyTry last = null;
    Instant now = NOON;
    for (int run = 1; run <= 5; run++) {
      last = VerifyTry.after(last, run, now);
      last = crashes ? last : last.failed(now, "Connection reset", false);
      Instant next = DAILY.next(tried(last));
      minutes.add(Duration.between(now, next).toMinutes());
      needsPerson.add(last.needsPerson(run + 1));
      now = next;
    }
    assertThat(minutes).containsExactly(10L, 10L, 1440L, 1440L, 1440L);
    assertThat(needsPerson).containsExactly(false, false, true, true, true);
  }

  @Test
  void aResyncIsFollowedByOneScanOnlyAfterDriftOrAFailure() {
    Instant later = NOON.plusSeconds(60);
    Instant earlier = NOON.minusSeconds(60);
    VerifyTry failed = VerifyTry.after(null, 7, NOON).failed(NOON, "No key", true);

    assertThat(DAILY.next(new History(NOON, true, null, later, RESTART))).isEqualTo(later);
    assertThat(DAILY.next(new History(null, false, failed, later, RESTART))).isEqualTo(later);
    assertThat(
            List.of(
                new History(NOON, false, null, later, RESTART),
                new History(NOON, true, null, earlier, RESTART),
                new History(NOON.minus(DAY), true, failed, earlier, RESTART)))
        .map(DAILY::next)
        .containsOnly(NOON.plus(DAY));
  }

  @Test
  void itIsOverdueADayAfterItWasDueEvenWhileTriesGoOn() {
    Instant limit = NOON.plus(Duration.ofDays(2));
    History trying = new History(NOON, false, VerifyTry.after(null, 7, limit), null, limit);

    assertThat(DAILY.isOverdue(trying, limit)).isFalse();
    assertThat(DAILY.isOverdue(trying, limit.plusSeconds(1))).isTrue();
    assertThat(DAILY.isOverdue(verified(null), RESTART.plus(DAY))).isFalse();
    assertThat(DAILY.isOverdue(verified(null), limit)).isTrue();
  }

  private static VerifySchedule inBerlin(int days) {
    return new VerifySchedule(
        Duration.ofDays(days), new Hour(LocalTime.of(2, 30), ZoneId.of("Europe/Berlin")), 0, 1);
  }

  private static History verified(Instant last) {
    return new History(last, false, null, null, RESTART);
  }

  private static History tried(VerifyTry last) {
    return new History(NOON.minus(DAY), false, last, null, RESTART);
  }
}
