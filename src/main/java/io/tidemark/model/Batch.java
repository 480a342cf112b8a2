package io.tidemark.model;

/**
 * Rows of one increment for one staging table, whose keys all fall in one shard.
 *
 * @param rowsRead how many rows the source emitted for these, before netting
 */
public record Batch(IncrementId increment, int staging, int shard, PackedRows rows, long rowsRead)
    implements StreamItem {
  private static final int BYTES_PER_ROW = 128;

  /**
   * The number of rows, with long rows counted as several, so that a limit on weight also limits
   * memory.
   */
  public long weight() {
    return Math.max(rows.size(), rows.sizeInBytes() / BYTES_PER_ROW);
  }
}
