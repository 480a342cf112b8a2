package io.tidemark.protocol;

import io.tidemark.model.Batch;
import io.tidemark.model.IncrementId;
import io.tidemark.model.PackedRows;
import io.tidemark.model.Row;
import io.tidemark.model.StreamItem;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An increment whose rows are being emitted, perhaps by several threads. */
public final class OpenIncrement {
  /** A batch is sent at this size: some hundreds of usual rows, or fewer with long keys. */
  private static final int BATCH_BYTES = 16 * 1024;

  /**
   * So many packers may use full-sized batches at once, at up to two megabytes each. More packers
   * get smaller batches.
   */
  private static final int FULL_PACKERS = 8;

  private final IncrementId id;
  private final Consumer<Batch> output;
  private long rowsRead;

  OpenIncrement(IncrementId id, Consumer<Batch> output) {
    this.id = id;
    this.output = output;
  }

  public IncrementId id() {
    return id;
  }

  synchronized long rowsRead() {
    return rowsRead;
  }

  private synchronized void count(int rows) {
    rowsRead += rows;
  }

  public Packer packer(int staging) {
    return packer(staging, 1);
  }

  /**
   * A packer that is one of {@code together} filled at the same time. They share one bound on
   * memory.
   */
  public Packer packer(int staging, int together) {
    return new Packer(staging, Math.min(BATCH_BYTES, FULL_PACKERS * BATCH_BYTES / together));
  }

  /** Packs one thread's rows for one staging table into a batch per shard. */
  public final class Packer implements Consumer<Row> {
    private final int staging;
    private final int batchBytes;
    private final PackedRows.@Nullable Builder[] shards = new PackedRows.Builder[StreamItem.SHARDS];

    private Packer(int staging, int batchBytes) {
      this.batchBytes = batchBytes;
      this.staging = staging;
    }

    @Override
    public void accept(Row row) {
      int shard = row.key().shard();
      PackedRows.Builder rows = shards[shard];
      if (rows == null) {
        rows = new PackedRows.Builder();
        shards[shard] = rows;
      }
      rows.add(row);
      if (rows.sizeInBytes() >= batchBytes) {
        send(shard, rows.build());
      }
    }

    public void flush() {
      for (int shard = 0; shard < StreamItem.SHARDS; shard++) {
        PackedRows.Builder rows = shards[shard];
        if (rows != null) {
          send(shard, rows.build());
        }
      }
    }

    private void send(int shard, PackedRows rows) {
      // Drop the builder, so that no shard keeps a large buffer after one very long row.
      shards[shard] = null;
      output.accept(new Batch(id, staging, shard, rows, rows.size()));
      count(rows.size());
    }
  }
}
