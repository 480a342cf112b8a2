package io.tidemark.source.cdc.changes;

import io.tidemark.jdbc.Sql;
import io.tidemark.jdbc.Values;
import io.tidemark.model.Commit;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.Lsn;
import io.tidemark.model.TidemarkException;
import io.tidemark.protocol.InstanceRange;
import io.tidemark.protocol.LowMarks;
import io.tidemark.source.cdc.Catalog;
import io.tidemark.source.cdc.CommitLog;
import io.tidemark.source.cdc.SourceTable;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The changes of one table that CDC still has, through all its capture instances. */
public record KeptChanges(
    Sql sql,
    SourceTable table,
    List<InstanceRange> parts,
    LocalDateTime since,
    Commit newest,
    boolean withAuthors) {

  /** Both ends are included. It is empty if {@code first} is after {@code last}. */
  public record Range(Lsn first, Lsn last) {}

  /** The message gives the range that is available. */
  public static final class OutOfRange extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private OutOfRange(String message) {
      super(message);
    }
  }

  /** Empty until capture has started on the table. */
  public static Optional<KeptChanges> of(Sql sql, SourceTable table) throws SQLException {
    CommitLog log = new CommitLog(sql);
    Optional<Commit> newest = log.atOrBefore(log.capturedMax());
    if (newest.isEmpty()) {
      return Optional.empty();
    }
    LowMarks marks = new Catalog(sql).lowMarksAfter(Lsn.ZERO);
    List<InstanceRange> parts =
        InstanceRange.within(
            InstanceRange.of(table.followedThrough(table.instancesForRows()), marks),
            Lsn.ZERO,
            newest.get().lsn());
    if (parts.isEmpty()) {
      return Optional.empty();
    }
    InstanceRange oldest = parts.get(0);
    // Cleanup moves a low mark only to a commit, so any other is where the instance began.
    LocalDateTime since =
        log.atOrBefore(oldest.first())
            .filter(commit -> commit.lsn().equals(oldest.first()))
            .map(Commit::localTime)
            .orElse(LocalDateTime.parse(oldest.instance().created()));
    boolean withAuthors = ChangeContext.isReadable(sql, marks.instances());
    return Optional.of(new KeptChanges(sql, table, parts, since, newest.get(), withAuthors));
  }

  /** How far capture has come, on the source's clock. */
  public LocalDateTime until() {
    return newest.localTime();
  }

  public String describe() {
    return "CDC has the changes to %s from %s (%s) to %s (%s)."
        .formatted(table.name(), oldest(), Values.text(since), newest.lsn(), Values.text(until()));
  }

  /**
   * A null bound stands for the oldest or newest change that is kept. A time in the hour that
   * repeats means its first occurrence for {@code from}, and its second for {@code to}.
   */
  public Range range(@Nullable Bound from, @Nullable Bound to) throws SQLException {
    return new Range(from == null ? oldest() : first(from), to == null ? newest.lsn() : last(to));
  }

  private Lsn first(Bound bound) throws SQLException {
    if (!(bound instanceof Bound.AtTime at)) {
      return kept(((Bound.AtLsn) bound).lsn());
    }
    if (at.time().isBefore(since)) {
      throw outOfRange(Values.text(at.time()) + " is before the oldest change that is kept.");
    }
    CommitLog log = new CommitLog(sql);
    Optional<Commit> commit = log.firstSince(startOfTick(at.time()), oldest());
    if (commit.isEmpty() && at.time().isAfter(log.now().toLocalDateTime())) {
      throw outOfRange(Values.text(at.time()) + " is in the future of the source's clock.");
    }
    return commit.map(Commit::lsn).orElse(newest.lsn().next());
  }

  /** Commit times end in 0, 3 or 7 ms, so a commit can bear a time from before it was made. */
  private static LocalDateTime startOfTick(LocalDateTime time) {
    int millis = time.get(ChronoField.MILLI_OF_SECOND);
    int digit = millis % 10;
    int tick = digit < 3 ? 0 : digit < 7 ? 3 : 7;
    return time.with(ChronoField.MILLI_OF_SECOND, millis - digit + tick);
  }

  private Lsn last(Bound bound) throws SQLException {
    if (!(bound instanceof Bound.AtTime at)) {
      return kept(((Bound.AtLsn) bound).lsn());
    }
    Lsn last = new CommitLog(sql).lastBy(at.time(), newest.lsn()).map(Commit::lsn).orElse(Lsn.ZERO);
    if (oldest().isAfter(last) && at.time().isBefore(since)) {
      throw outOfRange(Values.text(at.time()) + " is before the oldest change that is kept.");
    }
    return last;
  }

  private Lsn kept(Lsn lsn) {
    if (oldest().isAfter(lsn)) {
      throw outOfRange(lsn + " is before the oldest change that is kept.");
    }
    if (lsn.isAfter(newest.lsn())) {
      throw outOfRange(lsn + " is beyond what has been captured.");
    }
    return lsn;
  }

  private OutOfRange outOfRange(String problem) {
    return new OutOfRange(problem + " " + describe());
  }

  private Lsn oldest() {
    return parts.get(0).first();
  }

  /** Streams all changes in the range, or the net ones. Fails afterwards unless they were whole. */
  public void read(Range range, boolean net, Consumer<Change> out) throws SQLException {
    List<InstanceRange> within = InstanceRange.within(parts, range.first(), range.last());
    if (within.isEmpty()) {
      return;
    }
    ChangeQuery query = new ChangeQuery(table, within, withAuthors);
    if (net) {
      query.net(sql, out);
    } else {
      query.all(sql, out);
    }
    LowMarks after = new Catalog(sql).lowMarksAfter(Lsn.ZERO);
    if (!within.stream().allMatch(part -> part.isWhole(after))) {
      throw overtaken(ErrorCode.CHANGES_PURGED, "Cleanup purged part of the range");
    }
    if (!new Catalog(sql).areUnchanged(List.of(table), after.instances())) {
      throw overtaken(ErrorCode.COLUMN_DROPPED, table.name() + " was altered");
    }
  }

  private static TidemarkException overtaken(ErrorCode code, String event) {
    return new TidemarkException(
        code, event + " during the read, so the output may be incomplete. Run the command again.");
  }
}
