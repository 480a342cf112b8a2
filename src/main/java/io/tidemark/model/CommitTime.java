package io.tidemark.model;

import java.time.OffsetDateTime;

/**
 * The earliest and latest moments at which a commit can have been made. They differ if its local
 * time is ambiguous, or <i>in doubt</i>, as in the hour that repeats when the clocks go back.
 *
 * @param latest for a commit in doubt, the end of the whole ambiguous period, which may be up to an
 *     hour in the future. A mark can safely take this time, because the times of later commits then
 *     do not depend on a guess.
 */
public record CommitTime(OffsetDateTime earliest, OffsetDateTime latest) {

  static CommitTime exactly(OffsetDateTime time) {
    return new CommitTime(time, time);
  }

  public boolean isExact() {
    return earliest.equals(latest);
  }
}
