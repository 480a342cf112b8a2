package io.tidemark.protocol;

import io.tidemark.model.IncrementId;
import io.tidemark.model.Row;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * One pipeline's part of the warehouse. Each call is retried after a transient fault, so it may
 * take effect twice: a commit's reply can be lost.
 */
public interface Warehouse {
  /** A transaction that holds the pipeline's lock. */
  interface Locked {
    /** As it was when the lock was taken. */
    Published published();

    /** The job that was last the writer, and the one with this id if it is another. */
    List<Writer> writers(String id);

    /**
     * Makes {@code run} the only one that may publish, and displaces every other job. Facts that
     * are not in {@code facts} are no longer live.
     */
    Start handTo(long run, Submission submission, String description, Set<Integer> facts);

    /** Fails if something else has written to the high-water mark table. */
    void requireMarksUnmoved();

    /**
     * Appends whatever is staged for the publication, less what a rebuilt fact already has, and
     * records its audit row and mark. Returns how many fact rows that made.
     */
    long append(Publication publication);

    long countStaged(Publication publication, int staging);

    /**
     * With several sources, numbers this publish in the order in which they all commit. Audit ids
     * cannot serve, because they can commit out of order. Call it last, since the other sources
     * wait from here until the commit. It also ends a rebuild's {@linkplain Warehouse#claimLoad
     * claim}.
     */
    void takeTurn(Publication publication);
  }

  /** All or nothing. */
  <T> T transaction(Function<Locked, T> work);

  Published published();

  /** As {@link Locked#writers}. */
  List<Writer> writers(String id);

  /** Returns false if the run is no longer the writer. */
  boolean beat(long run);

  void release(long run);

  /** The facts that are closed, have been, or are about to be. */
  Set<Integer> closingFacts();

  /** Oldest first. */
  List<PendingResync> pendingResyncs();

  /** Also ends the {@linkplain #claimLoad claim} of a resync that has begun. */
  void giveUp(long request, String error);

  /**
   * Claims a turn to load or resync. Returns false if {@code limit} other sources of the pipeline
   * are already rebuilding. A claim lapses with its run's lease, and does not count while the run
   * is stalled. With one source it always succeeds.
   */
  boolean claimLoad(long run, int limit);

  /** Makes rows durable where no reader looks. Returns false if the staging table is gone. */
  boolean stage(IncrementId increment, int staging, List<Row> rows);

  /** Removes its staged rows, and those of the increments that it lists as abandoned. */
  void unstage(Publication publication);

  /** The runs that have staged rows. */
  Set<Long> stagedRuns();

  /** Removes a bounded number of the run's staged rows, and returns whether more may remain. */
  boolean unstageSome(long run);
}
