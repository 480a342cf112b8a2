package io.tidemark.model;

import java.time.OffsetDateTime;

/**
 * When a commit was made. Its local time can leave that in doubt, as in the hour that the clocks
 * repeat.
 *
 * @param latest for a commit in doubt, the end of all that doubt, which may lie up to an hour
 *     ahead. A mark with that time is safe, since no later commit is then placed by a guess.
 */
public record CommitTime(OffsetDateTime earliest, OffsetDateTime latest) {

  static CommitTime exactly(OffsetDateTime time) {
    return new CommitTime(time, time);
  }

  public boolean isExact() {
    return earliest.equals(latest);
  }
}
