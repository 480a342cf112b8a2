package io.tidemark.protocol;

import io.tidemark.config.Tuning;
import io.tidemark.model.Batch;
import io.tidemark.model.Increment;
import io.tidemark.model.StreamItem;
import org.jspecify.annotations.Nullable;

/**
 * Decides when a source may begin, where its slices end, and what a checkpoint stores of it. The
 * caller keeps checkpoints out during each call, so that no barrier comes between an increment's
 * end and its watermark.
 */
public final class Slicer {
  /** Bounds one publish, which must end well within the checkpoint timeout. */
  static final long INCREMENTS_PER_PUBLISH = 50;

  /** A slice's number is the event time of its items, and the watermark that ends it. */
  public interface Downstream {
    void collect(StreamItem item, long slice);

    void endSlice(long slice);
  }

  private final Tuning tuning;
  private SourceState state;
  private long rowsInSlice;
  private volatile long unpublishedRows;
  private volatile boolean settled;

  /** Takes null for a job that starts without state. */
  public Slicer(Tuning tuning, @Nullable SourceState restored) {
    this.tuning = tuning;
    // Skip the restored slice, because its windows hold rows of an increment that is now abandoned.
    this.state = restored == null ? SourceState.INITIAL : restored.nextSlice();
    this.settled = restored == null;
  }

  /**
   * Whether a source that feeds the sink may start its run. A new run fences off the restored
   * committables, so it waits for the first completed checkpoint. Flink has published them by then,
   * because it does so while the tasks start.
   */
  public boolean mayBegin() {
    return settled;
  }

  public synchronized void checkpointCompleted() {
    unpublishedRows = 0;
    settled = true;
  }

  public SourceState state() {
    return state;
  }

  public synchronized void emit(Batch batch, Downstream out) {
    out.collect(batch, state.slice());
    unpublishedRows += batch.rows().size();
    rowsInSlice += batch.weight();
    if (rowsInSlice >= tuning.sliceRows()) {
      endSlice(out);
    }
  }

  public void close(Increment increment, Downstream out) {
    out.collect(increment, state.slice());
    state = new SourceState(increment.to().lsn(), increment.id(), state.slice());
    endSlice(out);
  }

  /**
   * As {@link Output#isBackedUp}, for a source that feeds the sink. It may be asked at any time.
   */
  public boolean isBackedUp() {
    return unpublishedRows > INCREMENTS_PER_PUBLISH * tuning.incrementRows();
  }

  private void endSlice(Downstream out) {
    out.endSlice(state.slice());
    state = state.nextSlice();
    rowsInSlice = 0;
  }
}
