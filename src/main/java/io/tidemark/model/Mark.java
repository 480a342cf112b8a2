package io.tidemark.model;

import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;

/**
 * A source commit up to which every change has been taken.
 *
 * @param commit the commit's recorded time and transaction id. A restored source reuses LSNs, but
 *     not these.
 * @param time when it was committed, at the source's offset. It never falls as marks advance, and
 *     is {@linkplain CommitTime#latest too late} rather than too early.
 */
public record Mark(Lsn lsn, String commit, OffsetDateTime time) {
  /** For adopted tables whose last commit cleanup has removed. The first publish replaces it. */
  public static Mark betweenCommits(Lsn lsn, OffsetDateTime time) {
    return new Mark(lsn, "", time);
  }

  /** The next time that both warehouses can tell from its own. */
  public OffsetDateTime justAfter() {
    return time.plus(1, ChronoUnit.MICROS);
  }

  public boolean isCommit() {
    return !commit.isEmpty();
  }
}
