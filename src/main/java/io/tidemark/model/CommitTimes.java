package io.tidemark.model;

import java.time.Duration;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The source records commit times in local time, without a zone. This gives them an offset, and
 * keeps them in the order of the log.
 */
public final class CommitTimes {
  /** Every zone's offset is a multiple of this. */
  public static final Duration QUARTER = Duration.ofMinutes(15);

  private CommitTimes() {}

  public static OffsetDateTime now(LocalDateTime local, LocalDateTime utc) {
    // The two clocks are read a moment apart, so their difference is rounded to a real offset.
    long steps =
        Math.round(Duration.between(utc, local).toSeconds() / (double) QUARTER.toSeconds());
    return utc.atOffset(ZoneOffset.UTC)
        .withOffsetSameInstant(ZoneOffset.ofTotalSeconds((int) (steps * QUARTER.toSeconds())));
  }

  /**
   * Gives a commit its offset when the server's zone is unknown. If the offset has changed since
   * the previous commit, this commit may have the old or the new one. The later of the two times is
   * chosen unless it is in the future, so that the totals as of a time never include a commit made
   * after it.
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

  /**
   * The end of the quarter of an hour that contains the time. 10:15:00 belongs to the quarter that
   * ends then, because the totals as of 10:15:00 include a commit at that moment.
   */
  public static OffsetDateTime endOfQuarter(OffsetDateTime time) {
    OffsetDateTime within = time.minusNanos(1).truncatedTo(ChronoUnit.MINUTES);
    return within.minusMinutes(within.getMinute() % QUARTER.toMinutes()).plus(QUARTER);
  }

  public static boolean inOneQuarter(OffsetDateTime one, OffsetDateTime other) {
    return endOfQuarter(one).isEqual(endOfQuarter(other));
  }
}
