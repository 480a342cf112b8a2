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
   * @param mark where the increment starts. Its time helps to give the archive's commit times their
   *     offsets.
   */
  record Selection(
      Set<Integer> facts, List<Capture> through, List<ArchivePart> archived, @Nullable Mark mark) {}

  /**
   * Runs the work on one connection, and so on one server. After a failure the next session may
   * reach another server.
   */
  <T> T session(Supplier<T> work);

  /** The facts of the pipeline file. */
  Set<Integer> facts();

  List<FollowedTable> tablesOf(Set<Integer> facts);

  /** The facts that use any hidden table of these. */
  Set<Integer> sharingWith(Set<Integer> facts);

  List<FollowedTable> archivedTables();

  /** It rises whenever any of the run's connections finds that the tables have changed. */
  long bindingVersion();

  /** Reads the catalog again and binds the facts to it. Fails as {@link #checkCatalog} does. */
  void rebind();

  /** Fails if the catalog has changed in a way that alters what the facts mean. */
  void checkCatalog(LowMarks marks);

  /**
   * The same, and also checks CDC's DDL history since the mark. That finds changes to these facts'
   * columns which the catalog no longer shows, such as a type that was changed and changed back.
   */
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
   * Tells a rebuild's publish which edited facts may have had a late correction to their closed
   * keys, between the edit and {@code to}. The signal is one row, staged as a {@linkplain
   * StagedRows#purgesOf purge} of that fact.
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
