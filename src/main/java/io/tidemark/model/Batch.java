package io.tidemark.model;

/**
 * Rows of one increment for one staging table, whose keys all fall in one shard.
 *
 * @param rowsRead how many rows the source emitted for these, before netting
 */
public record Batch(IncrementId increment, int staging, int shard, PackedRows rows, long rowsRead)
    implements StreamItem {
  private static final int BYTES_PER_ROW = 128;

  /** Its rows, or more if they are long, so that a limit on rows also limits memory. */
  public long weight() {
    return Math.max(rows.size(), rows.sizeInBytes() / BYTES_PER_ROW);
  }
}
