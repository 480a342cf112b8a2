package io.tidemark.protocol;

import io.tidemark.model.Capture;
import io.tidemark.model.Commit;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.Lsn;
import io.tidemark.model.Mark;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.TransientFault;
import java.util.List;
import java.util.Optional;

/**
 * The gap test: whether every change after a position can still be read. Cleanup raises a capture
 * instance's low mark before it deletes anything, so a test that passes after a read proves that
 * the read was whole. Take it outside any snapshot transaction, on the connection that read.
 */
public record LowMarks(Lsn from, List<InstanceRow> instances) {
  public static final String RESYNC =
      "Nothing was written. Run `tidemark resync`, then start the job.";

  public static LowMarks after(SourceLog log, Lsn from) {
    return new LowMarks(from, log.instances());
  }

  /** Also fails if the mark belongs to a history that the source no longer has. */
  public static LowMarks after(SourceLog log, Mark mark) {
    Optional<Commit> found = log.atOrBefore(mark.lsn());
    LowMarks marks = after(log, mark.lsn());
    if (marks.showRestore(log, mark, found)) {
      throw new TidemarkException(
          ErrorCode.SOURCE_RESTORED,
          "The source no longer has the commit at the mark %s (%s). It was restored from a backup, or this is another server. %s"
              .formatted(mark.lsn(), mark.time(), RESYNC));
    }
    return marks;
  }

  public static boolean isRestored(SourceLog log, Mark mark) {
    Optional<Commit> found = log.atOrBefore(mark.lsn());
    return after(log, mark.lsn()).showRestore(log, mark, found);
  }

  /**
   * Whether the source has been restored. A read-only replica may only be behind, so that is a
   * transient fault until it reaches the mark.
   */
  private boolean showRestore(SourceLog log, Mark mark, Optional<Commit> found) {
    if (!contradict(mark, found)) {
      return false;
    }
    if (log.isReadOnly()
        && (mark.lsn().isAfter(log.capturedMax()) || !log.atOrBefore(mark.lsn()).equals(found))) {
      throw new TransientFault(
          "The source is a read-only replica that is behind the mark %s. If it does not catch up, point source.url at the primary."
              .formatted(mark.lsn()));
    }
    return true;
  }

  private boolean contradict(Mark mark, Optional<Commit> found) {
    if (!mark.isCommit()) {
      return false;
    }
    if (found.isPresent() && found.get().lsn().equals(mark.lsn())) {
      return !found.get().identity().equals(mark.commit());
    }
    // The mark's commit is missing. Cleanup deletes only commits below every low mark, so if any
    // low mark is at or before it, cleanup is not the cause.
    return instances.stream()
        .anyMatch(row -> row.lowMark() != null && !row.lowMark().isAfter(from));
  }

  public Optional<Lsn> of(Capture instance) {
    return rowOf(instance).map(InstanceRow::lowMark);
  }

  public boolean pass(Capture instance) {
    return of(instance).filter(low -> !low.isAfter(from.next())).isPresent();
  }

  public boolean pass(List<Capture> all) {
    return all.stream().allMatch(this::pass);
  }

  /** For each table the best instance with every change after the position, if all have one. */
  public Optional<List<Capture>> choose(List<FollowedTable> tables) {
    List<Capture> chosen = tables.stream().flatMap(table -> best(table).stream()).toList();
    return chosen.size() == tables.size() ? Optional.of(chosen) : Optional.empty();
  }

  /** The same, for tables that were read up to the position through {@code used}. */
  public List<Capture> require(List<FollowedTable> tables, List<Capture> used) {
    return tables.stream()
        .map(table -> require(table, table.among(used).orElse(table.instances().get(0))))
        .toList();
  }

  Capture require(FollowedTable table, Capture used) {
    Optional<InstanceRow> same = rowOf(used);
    boolean recreated =
        same.isEmpty()
            && instances.stream().anyMatch(row -> row.name().equalsIgnoreCase(used.instance()));
    if (recreated || table.objectId() != used.sourceObjectId()) {
      throw new TidemarkException(
          ErrorCode.CAPTURE_RECREATED,
          "The capture instance %s or its table %s was replaced by another of that name, so changes after %s may be lost. %s"
              .formatted(used.instance(), used.table(), from, RESYNC));
    }
    return best(table)
        .orElseThrow(() -> same.map(row -> unusable(row, used)).orElseGet(() -> missing(used)));
  }

  /**
   * The best instance that has every change after the position. Both of a table's instances get
   * each change, so reading moves to a new one as soon as it reaches that one's start.
   */
  private Optional<Capture> best(FollowedTable table) {
    return table.instances().stream().filter(this::pass).findFirst();
  }

  private Optional<InstanceRow> rowOf(Capture instance) {
    return instances.stream().filter(row -> row.is(instance)).findFirst();
  }

  private TidemarkException unusable(InstanceRow row, Capture used) {
    if (pass(used)) {
      return new TidemarkException(
          ErrorCode.COLUMN_DROPPED,
          "A column of %s was dropped and added again, so %s lacks its changes after %s. %s"
              .formatted(used.table(), row.name(), from, RESYNC));
    }
    return new TidemarkException(
        ErrorCode.CHANGES_PURGED,
        "Changes to %s after %s and before %s are lost: cleanup purged them from %s unread. %s"
            .formatted(used.table(), from, row.lowMark(), row.name(), RESYNC));
  }

  private TidemarkException missing(Capture used) {
    return new TidemarkException(
        ErrorCode.CAPTURE_MISSING,
        "The capture instance %s is gone, and no other has all changes to %s after %s. See that the table has CDC on (`tidemark enable`). %s"
            .formatted(used.instance(), used.table(), from, RESYNC));
  }
}
