package io.tidemark.protocol;

import io.tidemark.model.Capture;
import io.tidemark.model.Lsn;
import io.tidemark.model.Mark;
import io.tidemark.model.TidemarkException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One connection to the source, with the facts bound to its tables. It never retries. */
public interface Source extends SourceLog, AutoCloseable {
  /**
   * What to read of a range.
   *
   * @param through the capture instance for each table of the facts
   * @param mark where the increment starts, which places the archive's local times
   */
  record Selection(
      Set<Integer> facts, List<Capture> through, List<ArchivePart> archived, @Nullable Mark mark) {}

  /** The work sees one server throughout. After it fails, the next may reach another. */
  <T> T session(Supplier<T> work);

  /** The facts of the pipeline file. */
  Set<Integer> facts();

  List<FollowedTable> tablesOf(Set<Integer> facts);

  /** The facts that use any hidden table of these. */
  Set<Integer> sharingWith(Set<Integer> facts);

  List<FollowedTable> archivedTables();

  /** It rises whenever any of the run's connections finds that the tables have changed. */
  long bindingVersion();

  /** Binds the facts anew. Fails as {@link #checkCatalog}. */
  void rebind();

  /** Fails if the catalog has changed in a way that alters what the facts mean. */
  void checkCatalog(LowMarks marks);

  /** The same, also for changes to these facts' columns since the mark that no longer show. */
  void checkCatalogHistory(LowMarks marks, Set<Integer> facts, Lsn mark);

  /** Emits the changes in {@code (from, to]}, or what cleanup has left of them. */
  Counts readChanges(
      Selection selection, Lsn from, Lsn to, boolean summed, Duration timeout, OpenIncrement into);

  /**
   * Emits some of those changes once more, as {@linkplain StagedRows#purgesOf purges}: the deletes
   * of transactions that insert nothing. CDC records some updates as a delete and an insert.
   */
  void readPurges(Selection selection, Lsn from, Lsn to, Duration timeout, OpenIncrement into);

  /**
   * For a rebuild up to a position. Emits one row as a {@linkplain StagedRows#purgesOf purge} of
   * each edited fact whose closed keys may have had a late correction while it stood still.
   */
  void reportLateChanges(Set<Integer> facts, Lsn to, OpenIncrement into);

  /** The position that a database snapshot shows. */
  Lsn snapshotPosition(String snapshot);

  TidemarkException snapshotTooOld(String snapshot);

  /** Emits the facts' totals at a captured position, or those that a database snapshot holds. */
  void readTotals(Selection selection, Lsn position, @Nullable String snapshot, OpenIncrement into);

  /** Emits the archive's row for changes that cannot be had. */
  void archiveLoss(Archiving.Loss loss, OpenIncrement into);

  @Override
  void close();
}
