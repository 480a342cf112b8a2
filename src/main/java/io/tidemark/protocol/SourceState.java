package io.tidemark.protocol;

import io.tidemark.model.IncrementId;
import io.tidemark.model.Lsn;

/**
 * What the source keeps in Flink's state. No position inside an increment is ever stored.
 *
 * @param mark the mark of the last closed increment: read, but perhaps not yet published
 * @param slice the open slice's number, which is the event time
 */
public record SourceState(Lsn mark, IncrementId last, long slice) {
  public static final SourceState INITIAL = new SourceState(Lsn.ZERO, new IncrementId(0, 0), 0);

  SourceState nextSlice() {
    return new SourceState(mark, last, slice + 1);
  }
}
