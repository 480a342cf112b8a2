package io.tidemark.protocol;

import io.tidemark.model.Commit;
import io.tidemark.model.CommitTimes;
import io.tidemark.model.Mark;
import io.tidemark.model.SourceClock;
import io.tidemark.model.TransientFault;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.Collections;
import java.util.List;

/**
 * Ends an increment where its quarter of an hour of commit time ends. Every zone's midnight is the
 * end of one, so each has totals, even in a backlog.
 *
 * @param end the increment's last commit
 * @param since none of its commits is older
 */
record TimeCut(Commit end, Mark to, OffsetDateTime since) {
  /** Takes the last commit that the increment may have. */
  static TimeCut of(SourceLog log, Mark from, Commit last) {
    SourceClock clock = log.clockSince(oldest(from, last), from);
    Mark whole = last.asMark(clock, from.time());
    if (from.time().plus(SourceClock.JITTER).isAfter(clock.now())
        && !Publication.isLong(from.time(), whole.time())
        && CommitTimes.inOneQuarter(from.time(), whole.time())) {
      // A job that keeps up needs no further look at the log.
      return new TimeCut(last, whole, from.justAfter());
    }
    Commit first =
        log.after(from.lsn(), 1, last.lsn())
            .orElseThrow(
                () -> new TransientFault("Cleanup passed " + last.lsn() + " before the read"));
    OffsetDateTime since = clock.resolve(first.localTime(), from.time());
    LocalDateTime endOfQuarter = CommitTimes.endOfQuarter(since).toLocalDateTime();
    Commit end =
        log.beforeLeaving(
                first.lsn(),
                last.lsn(),
                // A step back is the repeated hour, or a clock that was set.
                first.localTime().minus(SourceClock.JITTER).withNano(0),
                // After such a step, commits can bear a time that has not come yet.
                first.localTime().isAfter(endOfQuarter)
                    ? first.localTime().plus(CommitTimes.QUARTER).withNano(0)
                    : endOfQuarter)
            .orElse(last);
    return new TimeCut(end, end.asMark(clock, since), since);
  }

  private static LocalDateTime oldest(Mark from, Commit last) {
    return Collections.min(List.of(from.time().toLocalDateTime(), last.localTime()));
  }
}
