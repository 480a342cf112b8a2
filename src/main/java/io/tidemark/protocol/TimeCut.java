package io.tidemark.protocol;

import io.tidemark.model.Commit;
import io.tidemark.model.CommitTime;
import io.tidemark.model.CommitTimes;
import io.tidemark.model.Lsn;
import io.tidemark.model.Mark;
import io.tidemark.model.SourceClock;
import io.tidemark.model.TransientFault;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * Ends an increment at the end of its quarter of an hour of commit time. Midnight in every zone is
 * the end of a quarter, so there are totals for each midnight even when the job reads a backlog.
 *
 * @param end the increment's last commit
 * @param since a time that none of its commits precedes
 * @param inDoubt whether the time of {@code to} may be too late
 */
record TimeCut(Commit end, Mark to, OffsetDateTime since, boolean inDoubt) {
  /** {@code last} is the furthest commit that the increment may include. */
  static TimeCut of(SourceLog log, Mark from, Commit last, Lsn capturedMax) {
    SourceClock clock = log.clockSince(oldest(from, last), from);
    Mark whole = last.asMark(clock, from.time());
    if (from.time().plus(SourceClock.JITTER).isAfter(clock.now())
        && !Publication.isLong(from.time(), whole.time())
        && CommitTimes.inOneQuarter(from.time(), whole.time())) {
      // A job that keeps up needs no further look at the log.
      return new TimeCut(last, whole, from.justAfter(), false);
    }
    Commit first =
        log.after(from.lsn(), 1, last.lsn())
            .orElseThrow(
                () -> new TransientFault("Cleanup passed " + last.lsn() + " before the read"));
    OffsetDateTime since = clock.place(first.localTime(), from.time()).earliest();
    LocalDateTime endOfQuarter = CommitTimes.endOfQuarter(since).toLocalDateTime();
    Commit end =
        log.beforeLeaving(
                first.lsn(),
                last.lsn(),
                // Cut where the time steps back, as at the repeated hour or when the clock is set.
                first.localTime().minus(SourceClock.JITTER).withNano(0),
                // After such a step a commit's local time can be in the future, and so beyond the
                // quarter that it was placed in.
                first.localTime().isAfter(endOfQuarter)
                    ? first.localTime().plus(CommitTimes.QUARTER).withNano(0)
                    : endOfQuarter)
            .orElse(last);
    CommitTime time = clock.place(end.localTime(), since);
    boolean inDoubt =
        !time.isExact() && !stepsBack(log, end, time.latest().toLocalDateTime(), capturedMax);
    return new TimeCut(end, end.asMark(inDoubt ? time.latest() : time.earliest()), since, inDoubt);
  }

  /**
   * Whether local time steps back somewhere after the commit. If so, the commit was made before the
   * clocks were put back. False proves nothing, since a quiet source or an outage can hide the
   * step.
   */
  private static boolean stepsBack(SourceLog log, Commit commit, LocalDateTime until, Lsn max) {
    for (Commit at = commit; !at.localTime().isAfter(until); ) {
      LocalDateTime earliest = at.localTime().minus(SourceClock.JITTER).withNano(0);
      Optional<Commit> next =
          log.beforeLeaving(at.lsn(), max, earliest, earliest.plus(CommitTimes.QUARTER))
              .flatMap(last -> log.after(last.lsn(), 1, max));
      if (next.isEmpty() || next.get().localTime().isBefore(earliest)) {
        return next.isPresent();
      }
      at = next.get();
    }
    return false;
  }

  private static LocalDateTime oldest(Mark from, Commit last) {
    return Collections.min(List.of(from.time().toLocalDateTime(), last.localTime()));
  }
}
