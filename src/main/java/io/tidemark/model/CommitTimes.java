package io.tidemark.model;

import java.time.Duration;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the source's local commit times, which name no zone, into moments that follow the log. */
public final class CommitTimes {
  private static final int SECONDS_PER_ZONE_STEP = 15 * 60;

  private CommitTimes() {}

  public static OffsetDateTime now(LocalDateTime local, LocalDateTime utc) {
    // The two clocks are read a moment apart.
    long steps =
        Math.round(Duration.between(utc, local).toSeconds() / (double) SECONDS_PER_ZONE_STEP);
    return utc.atOffset(ZoneOffset.UTC)
        .withOffsetSameInstant(ZoneOffset.ofTotalSeconds((int) steps * SECONDS_PER_ZONE_STEP));
  }

  /**
   * If the server's offset has changed since the previous commit, this one may have either. The
   * later reading that is not in the future wins, so that totals as of a time never hold a commit
   * made after it.
   */
  public static OffsetDateTime resolve(
      LocalDateTime local, OffsetDateTime now, @Nullable OffsetDateTime previous) {
    OffsetDateTime atCurrentOffset = local.atOffset(now.getOffset());
    OffsetDateTime atPreviousOffset =
        previous == null ? atCurrentOffset : local.atOffset(previous.getOffset());
    // Commit times are rounded, so one can lie a tick after the clock.
    OffsetDateTime latest = now.plusSeconds(1);
    OffsetDateTime time =
        Stream.of(atCurrentOffset, atPreviousOffset)
            .filter(candidate -> !candidate.isAfter(latest))
            .max(OffsetDateTime.timeLineOrder())
            .orElse(now);
    return previous != null && previous.isAfter(time)
        ? previous.withOffsetSameInstant(time.getOffset())
        : time;
  }
}
