package io.tidemark.protocol;

import io.tidemark.model.Batch;
import io.tidemark.model.Increment;
import io.tidemark.model.IncrementId;
import io.tidemark.model.Row;
import io.tidemark.model.StagedRows;
import io.tidemark.model.StreamItem;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Phase one, in parallel: stages netted rows, and reports their counts. */
public final class Stager {
  private static final int BUFFER_ROWS = 20_000;

  private final Warehouse warehouse;
  private final Map<Long, Boolean> wasWriter = new HashMap<>();
  private final Map<Destination, List<Batch>> buffers = new LinkedHashMap<>();
  private final List<StagedRows> staged = new ArrayList<>();
  private final List<Increment> closed = new ArrayList<>();
  private long buffered;

  private record Destination(IncrementId increment, int staging) {}

  public Stager(Warehouse warehouse) {
    this.warehouse = warehouse;
  }

  /** Returns whether it is time to {@link #flush}. */
  public boolean add(StreamItem item) {
    if (item instanceof Batch batch) {
      buffers
          .computeIfAbsent(
              new Destination(batch.increment(), batch.staging()), any -> new ArrayList<>())
          .add(batch);
      buffered += batch.weight();
    } else {
      closed.add((Increment) item);
    }
    return buffered >= BUFFER_ROWS;
  }

  /** Whether {@link #flush} has anything to do. */
  public boolean hasRows() {
    return !buffers.isEmpty();
  }

  /** Returns how many rows it staged. */
  public long flush() {
    long sent = 0;
    for (List<Batch> batches : buffers.values()) {
      StagedRows count =
          batches.stream().map(StagedRows::of).reduce(StagedRows::plus).orElseThrow();
      List<Row> rows = new ArrayList<>();
      batches.forEach(batch -> batch.rows().forEach(rows::add));
      if (rows.isEmpty()
          || (mayPublish(count.increment().run())
              && warehouse.stage(count.increment(), count.staging(), rows))) {
        staged.add(count);
        sent += rows.size();
      }
    }
    buffers.clear();
    buffered = 0;
    return sent;
  }

  /**
   * Whether the run is the writer. Restored windows hold rows of a replaced run. Those are not
   * staged, since they may have the columns of an older definition.
   */
  private boolean mayPublish(long run) {
    return wasWriter.computeIfAbsent(run, any -> warehouse.published().run() == run);
  }

  /** What has been flushed and closed since the last barrier, if anything. */
  public Optional<Committable> report() {
    if (closed.isEmpty() && staged.isEmpty()) {
      return Optional.empty();
    }
    Committable report =
        new Committable(Committable.NO_CHECKPOINT, List.copyOf(closed), List.copyOf(staged));
    closed.clear();
    staged.clear();
    return Optional.of(report);
  }
}
