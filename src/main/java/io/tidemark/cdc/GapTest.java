package io.tidemark.cdc;

import io.tidemark.cdc.Catalog.InstanceRow;
import io.tidemark.cdc.CommitLog.Commit;
import io.tidemark.jdbc.PassingFault;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.Capture;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.Lsn;
import io.tidemark.model.Mark;
import io.tidemark.model.TidemarkException;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/**
 * Whether every change after a position can still be read. Cleanup raises an instance's low mark
 * before it deletes anything, so a test that passes after a read proves that the read was whole.
 * Take it outside any snapshot transaction, on the connection that did the reading.
 */
public final class GapTest {
  public static final String RESYNC =
      "Nothing was written. Run `tidemark resync`, then start the job.";

  private final Lsn from;
  private final List<InstanceRow> instances;

  private GapTest(Lsn from, List<InstanceRow> instances) {
    this.from = from;
    this.instances = instances;
  }

  public static GapTest after(Sql sql, Lsn from) throws SQLException {
    return new GapTest(from, new Catalog(sql).enabledInstances());
  }

  /** Also fails if the mark belongs to a history that the source no longer has. */
  public static GapTest after(Sql sql, Mark mark) throws SQLException {
    Optional<Commit> found = new CommitLog(sql).atOrBefore(mark.lsn());
    GapTest test = after(sql, mark.lsn());
    if (test.isRestored(sql, mark, found)) {
      throw new TidemarkException(
          ErrorCode.SOURCE_RESTORED,
          ("The source no longer has the commit at the mark %s (%s). It was restored from a backup,"
                  + " or this is another server. %s")
              .formatted(mark.lsn(), mark.time(), RESYNC));
    }
    return test;
  }

  public static boolean isRestored(Sql sql, Mark mark) throws SQLException {
    Optional<Commit> found = new CommitLog(sql).atOrBefore(mark.lsn());
    return after(sql, mark.lsn()).isRestored(sql, mark, found);
  }

  /** A replica that has not reached the mark is waited for. Once it has, it can be judged. */
  private boolean isRestored(Sql sql, Mark mark, Optional<Commit> found) throws SQLException {
    if (!contradicts(mark, found)) {
      return false;
    }
    CommitLog log = new CommitLog(sql);
    if (SourceDialect.of(sql.dialect()).isReadOnly(sql)
        && (mark.lsn().isAfter(log.capturedMax()) || !log.atOrBefore(mark.lsn()).equals(found))) {
      throw new PassingFault(
          ("The source is a read-only replica that is behind the mark %s. If it does not catch"
                  + " up, point source.url at the primary.")
              .formatted(mark.lsn()));
    }
    return true;
  }

  private boolean contradicts(Mark mark, Optional<Commit> found) {
    if (found.isEmpty() || !mark.isCommit()) {
      return false;
    }
    if (found.get().lsn().equals(mark.lsn())) {
      return !found.get().identity().equals(mark.commit());
    }
    // Cleanup deletes commits in any order, but only those below every low mark.
    return instances.stream()
        .anyMatch(row -> row.lowMark() != null && !row.lowMark().isAfter(from));
  }

  public List<InstanceRow> instances() {
    return instances;
  }

  public Optional<Lsn> lowMark(CaptureInstance instance) {
    return instances.stream()
        .filter(row -> row.is(instance.identity()))
        .findFirst()
        .map(InstanceRow::lowMark);
  }

  public boolean passes(CaptureInstance instance) {
    return lowMark(instance).filter(low -> !low.isAfter(from.next())).isPresent();
  }

  /**
   * The best instance that has the columns and every change. Both of a table's instances get each
   * change, so reading moves to a new one as soon as the position has reached its start.
   */
  public Optional<CaptureInstance> newestWhole(SourceTable table, Collection<SourceColumn> needed) {
    return table.instancesWith(needed).stream().filter(this::passes).findFirst();
  }

  /** As {@link #newestWhole}, for a table that was read up to the position through {@code used}. */
  public CaptureInstance require(SourceTable table, Collection<SourceColumn> needed, Capture used) {
    Optional<InstanceRow> same = instances.stream().filter(row -> row.is(used)).findFirst();
    boolean recreated =
        same.isEmpty()
            && instances.stream().anyMatch(row -> row.name().equalsIgnoreCase(used.instance()));
    if (recreated || table.objectId() != used.sourceObjectId()) {
      throw new TidemarkException(
          ErrorCode.CAPTURE_RECREATED,
          "The capture instance %s or its table %s was replaced by another of that name, so changes after %s may be lost. %s"
              .formatted(used.instance(), used.table(), from, RESYNC));
    }
    return newestWhole(table, needed)
        .orElseThrow(() -> same.map(row -> unusable(row, used)).orElseGet(() -> missing(used)));
  }

  private TidemarkException unusable(InstanceRow row, Capture used) {
    if (row.lowMark() != null && !row.lowMark().isAfter(from.next())) {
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
        ("The capture instance %s is gone, and no other has all changes to %s after %s. See that"
                + " the table has CDC on (`tidemark enable`). %s")
            .formatted(used.instance(), used.table(), from, RESYNC));
  }
}
