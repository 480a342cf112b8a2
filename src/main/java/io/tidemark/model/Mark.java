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
 * @param time when it was committed, at the source's offset. It never decreases from one mark to
 *     the next. If the local time is ambiguous, it is {@linkplain CommitTime#latest too late}
 *     rather than too early.
 */
public record Mark(Lsn lsn, String commit, OffsetDateTime time) {
  /**
   * A mark that names no commit, for adopted tables whose last commit CDC's cleanup has removed.
   * The first publish replaces it.
   */
  public static Mark betweenCommits(Lsn lsn, OffsetDateTime time) {
    return new Mark(lsn, "", time);
  }

  /** One microsecond after its time, the smallest step that both kinds of warehouse can store. */
  public OffsetDateTime justAfter() {
    return time.plus(1, ChronoUnit.MICROS);
  }

  /** The commit's own time, on the source's clock. */
  public LocalDateTime localTime() {
    return isCommit() ? LocalDateTime.parse(commit.split(" ", 2)[0]) : time.toLocalDateTime();
  }

  /**
   * Whether the commit's local time was ambiguous, so that {@code time} is {@linkplain
   * CommitTime#latest the end of the ambiguous period}. Such a time ends in .999 and is later than
   * the commit's own.
   */
  public boolean isInDoubt() {
    return time.get(ChronoField.MILLI_OF_SECOND) == 999
        && localTime().isBefore(time.toLocalDateTime());
  }

  /** The latest time for which every commit is known to lie at or before the mark. */
  public OffsetDateTime reached() {
    return isInDoubt() ? time.minus(1, ChronoUnit.MICROS) : time;
  }

  public boolean isCommit() {
    return !commit.isEmpty();
  }
}
