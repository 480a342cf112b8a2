package io.tidemark.status;

import io.tidemark.model.Mark;
import io.tidemark.source.cdc.SourceSample;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.temporal.Temporal;
import org.jspecify.annotations.Nullable;

/**
 * How far the facts are behind the source, and whose delay it is. Null stands for unknown.
 *
 * @param total the facts hold every commit that is at least this old
 * @param capture the change tables hold every commit that is at least this old
 * @param job how far the facts are behind the change tables
 * @param untilCleanup the least time before the cleanup job may purge unpublished changes
 */
public record Lags(
    @Nullable Duration total,
    @Nullable Duration capture,
    @Nullable Duration job,
    @Nullable Duration untilCleanup) {

  static final Lags UNKNOWN = new Lags(null, null, null, null);

  /**
   * All by the source's clock.
   *
   * @param mark as published by now, which may be later than when the sample was taken
   */
  static Lags of(SourceSample sample, Duration sampleAge, @Nullable Mark mark) {
    if (mark == null) {
      return new Lags(null, sample.captureLag(), null, null);
    }
    OffsetDateTime captured = sample.capturedThrough();
    OffsetDateTime proven = sample.max().isAfter(mark.lsn()) ? sample.firstUnpublished() : captured;
    // Once a purge or a restore has removed the mark, commits older than those that the source
    // lists may be missing. Only the mark's own time is then certain.
    OffsetDateTime through =
        sample.hasMark() && proven != null && (proven.isAfter(mark.time()) || mark.isInDoubt())
            ? proven
            : mark.time();
    // Cleanup counts the retention back from the newest entry, not from the clock.
    OffsetDateTime newest = sample.newestEntry();
    return new Lags(
        between(through, sample.now().plus(sampleAge)),
        sample.captureLag(),
        captured == null ? null : between(through, captured),
        newest == null
            ? null
            : between(
                newest.isAfter(mark.time()) ? newest : mark.time(),
                mark.time().plus(sample.jobs().retention())));
  }

  /** For when the source cannot be asked: the total grows with the clock, the rest is unknown. */
  static Lags onlyTotal(@Nullable Duration total) {
    return new Lags(total, null, null, null);
  }

  static Duration between(Temporal earlier, Temporal later) {
    Duration span = Duration.between(earlier, later);
    return span.isNegative() ? Duration.ZERO : span;
  }
}
