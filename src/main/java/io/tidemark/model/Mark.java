package io.tidemark.model;

import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoField;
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

  /** The commit's own time, on the source's clock. */
  public LocalDateTime localTime() {
    return isCommit() ? LocalDateTime.parse(commit.split(" ", 2)[0]) : time.toLocalDateTime();
  }

  /** Whether its time is only {@linkplain CommitTime#latest the end of a doubt}. */
  public boolean isInDoubt() {
    return time.get(ChronoField.MILLI_OF_SECOND) == 999
        && localTime().isBefore(time.toLocalDateTime());
  }

  /** Every commit up to this time lies at or before the mark. */
  public OffsetDateTime reached() {
    return isInDoubt() ? time.minus(1, ChronoUnit.MICROS) : time;
  }

  public boolean isCommit() {
    return !commit.isEmpty();
  }
}
