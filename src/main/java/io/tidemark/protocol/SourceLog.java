package io.tidemark.protocol;

import io.tidemark.model.Commit;
import io.tidemark.model.Lsn;
import io.tidemark.model.Mark;
import io.tidemark.model.SourceClock;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The source's record of captured commits, and of what cleanup has left of them. */
public interface SourceLog {
  /** How far capture has come, or {@link Lsn#ZERO} before its first scan. */
  Lsn capturedMax();

  Optional<Commit> atOrBefore(Lsn lsn);

  /** The commit that lies {@code count} commits after {@code from}, if one does by {@code max}. */
  Optional<Commit> after(Lsn from, int count, Lsn max);

  /** The last commit up to {@code max} that was made by a local time. */
  Optional<Commit> lastBy(LocalDateTime time, Lsn max);

  /**
   * Finds the first commit in {@code (from, to]} whose local time is not between {@code earliest}
   * and {@code latest}, and returns the commit before it.
   */
  Optional<Commit> beforeLeaving(Lsn from, Lsn to, LocalDateTime earliest, LocalDateTime latest);

  /** How many commits lie in {@code (from, max]}, counted no further than {@code limit}. */
  int count(Lsn from, Lsn max, int limit);

  /** The server's clock, at the offset of its local time. */
  OffsetDateTime now();

  /** The server's offset at a moment. Empty if the server does not name its zone. */
  Optional<ZoneOffset> offsetAt(Instant moment);

  /**
   * A clock that can place every commit after the mark whose local time is {@code oldest} or later.
   */
  default SourceClock clockSince(LocalDateTime oldest, @Nullable Mark mark) {
    return SourceClock.since(oldest, mark == null ? null : mark.time(), now(), this::offsetAt);
  }

  /** The mark of a commit that need not be the next after {@code previous}. */
  default Mark markOf(Commit commit, @Nullable Mark previous) {
    return commit.asMark(
        clockSince(commit.localTime(), previous), previous == null ? null : previous.time());
  }

  /** Every capture instance of the database. */
  List<InstanceRow> instances();

  boolean isReadOnly();
}
