package io.tidemark.model;

/**
 * How many rows of an increment are durable in one staging table.
 *
 * @param rowsRead how many of the source's rows were netted into them
 * @param shards a bit for each shard that they came from
 * @param onePerKey whether no shard gave rows twice, so that they need no second netting
 */
public record StagedRows(
    IncrementId increment, int staging, long rows, long rowsRead, long shards, boolean onePerKey) {
  /**
   * The staging id for purges. For a closed fact, deletes that count as a purge are staged a second
   * time, in the same table but under this id, so that the publish can tell them from late
   * corrections.
   */
  public static int purgesOf(int staging) {
    return -staging;
  }

  /** The count of a batch that a window has netted. */
  public static StagedRows of(Batch batch) {
    return new StagedRows(
        batch.increment(),
        batch.staging(),
        batch.rows().size(),
        batch.rowsRead(),
        1L << batch.shard(),
        true);
  }

  public StagedRows plus(StagedRows more) {
    return new StagedRows(
        increment,
        staging,
        rows + more.rows,
        rowsRead + more.rowsRead,
        shards | more.shards,
        onePerKey && more.onePerKey && (shards & more.shards) == 0);
  }
}
