package io.tidemark.protocol;

import io.tidemark.model.Hour;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * When the job compares one source with the facts. It goes by what the warehouse has stored, and by
 * the warehouse's clock, so a restart brings no scan forward.
 *
 * @param place this source's position in the file, counted from 0
 */
public record VerifySchedule(Duration every, @Nullable Hour at, int place, int sources) {
  private static final Duration DAY = Duration.ofDays(1);
  private static final Duration AFTER_PASSING_FAULT = Duration.ofMinutes(10);

  /**
   * What has happened so far.
   *
   * @param verifiedAt when the last whole comparison, or the first load, began
   * @param drifted whether that comparison found keys that differ
   * @param resyncedAt when the last resync was published
   * @param started when the wait for the first comparison began
   */
  public record History(
      @Nullable Instant verifiedAt,
      boolean drifted,
      @Nullable VerifyTry lastTry,
      @Nullable Instant resyncedAt,
      Instant started) {}

  /**
   * When the next scan may begin, unless one is under way. A resync after drift or a failure is
   * followed by one at once, so that the alert ends with the repair.
   */
  public Instant next(History history) {
    VerifyTry tried = history.lastTry();
    Instant trouble =
        tried != null ? tried.time() : history.drifted() ? history.verifiedAt() : null;
    Instant resynced = history.resyncedAt();
    if (trouble != null && resynced != null && resynced.isAfter(trouble)) {
      return resynced;
    } else if (tried == null) {
      return regular(history);
    } else if (tried.needsPerson(0)) {
      return at == null ? tried.time().plus(DAY) : hourNearest(tried.time().plus(DAY), at);
    }
    return tried.time().plus(Collections.min(List.of(every, AFTER_PASSING_FAULT)));
  }

  /** Whether a comparison has been due for over a day, whatever kept it from being made. */
  public boolean isOverdue(History history, Instant now) {
    return now.isAfter(regular(history).plus(DAY));
  }

  private Instant regular(History history) {
    Instant last = history.verifiedAt();
    if (last == null) {
      return at == null ? history.started() : at.firstAfter(history.started());
    } else if (at != null) {
      return hourNearest(last.plus(every), at);
    }
    return sources == 1 ? last.plus(every) : towardOwnSlot(last);
  }

  /**
   * Each source has its own slot in the period, so that they do not all scan at once. A source
   * moves towards its slot by verifying early, by half a period at most. So it is never late, and
   * never scans twice in quick succession.
   */
  private Instant towardOwnSlot(Instant last) {
    long period = every.toMillis();
    long pastSlot = Math.floorMod(last.toEpochMilli() - period / sources * place, period);
    return Instant.ofEpochMilli(last.toEpochMilli() + period - Math.min(pastSlot, period / 2));
  }

  private static Instant hourNearest(Instant time, Hour hour) {
    return hour.firstAfter(time.minus(DAY.dividedBy(2)));
  }
}
