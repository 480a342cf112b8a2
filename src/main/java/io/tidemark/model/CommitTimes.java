package io.tidemark.model;

import java.time.Duration;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the source's local commit times, which name no zone, into moments that follow the log. */
public final class CommitTimes {
  /** Every zone's offset is a multiple of this. */
  public static final Duration QUARTER = Duration.ofMinutes(15);

  private CommitTimes() {}

  public static OffsetDateTime now(LocalDateTime local, LocalDateTime utc) {
    // The two clocks are read a moment apart.
    long steps =
        Math.round(Duration.between(utc, local).toSeconds() / (double) QUARTER.toSeconds());
    return utc.atOffset(ZoneOffset.UTC)
        .withOffsetSameInstant(ZoneOffset.ofTotalSeconds((int) (steps * QUARTER.toSeconds())));
  }

  /**
   * For want of the server's zone. If its offset has changed since the previous commit, this one
   * may have either. The later reading that is not in the future wins, so that totals as of a time
   * never hold a commit made after it.
   */
  public static OffsetDateTime resolve(
      LocalDateTime local, OffsetDateTime now, @Nullable OffsetDateTime previous) {
    OffsetDateTime atCurrentOffset = local.atOffset(now.getOffset());
    OffsetDateTime atPreviousOffset =
        previous == null ? atCurrentOffset : local.atOffset(previous.getOffset());
    OffsetDateTime time =
        Stream.of(atCurrentOffset, atPreviousOffset)
            .filter(candidate -> isPast(candidate, now))
            .max(OffsetDateTime.timeLineOrder())
            .orElse(now);
    return notBefore(previous, time);
  }

  /** Commit times are rounded, so one can lie a tick after the clock. */
  static boolean isPast(OffsetDateTime commit, OffsetDateTime now) {
    return !commit.isAfter(now.plusSeconds(1));
  }

  static OffsetDateTime notBefore(@Nullable OffsetDateTime previous, OffsetDateTime time) {
    return previous != null && previous.isAfter(time)
        ? previous.withOffsetSameInstant(time.getOffset())
        : time;
  }

  /** A quarter of an hour includes its end, as the totals as of a time include that time. */
  public static OffsetDateTime endOfQuarter(OffsetDateTime time) {
    OffsetDateTime within = time.minusNanos(1).truncatedTo(ChronoUnit.MINUTES);
    return within.minusMinutes(within.getMinute() % QUARTER.toMinutes()).plus(QUARTER);
  }

  public static boolean inOneQuarter(OffsetDateTime one, OffsetDateTime other) {
    return endOfQuarter(one).isEqual(endOfQuarter(other));
  }
}
