package io.tidemark.protocol;

import io.tidemark.model.Batch;
import io.tidemark.model.Increment;
import io.tidemark.model.IncrementId;
import io.tidemark.model.Key;
import io.tidemark.model.PackedRows;
import io.tidemark.model.Row;
import io.tidemark.model.StreamItem;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * One window's contents: a sum per key, kept apart by increment and staging table, and the
 * increments that closed.
 *
 * <p>Rows stay packed, and are folded into the sums some thousands at a time. A hash table that
 * lived as long as the window would cost more in garbage collection and checkpoints than in sums.
 */
public final class Netting {
  private static final int ROWS_WORTH_FOLDING = 4096;

  private final Map<Destination, Sums> sums = new HashMap<>();
  private final List<Increment> closed = new ArrayList<>();

  private record Destination(IncrementId increment, int staging, int shard) {}

  private static final class Sums {
    final List<Batch> batches = new ArrayList<>();
    long rows;
    long rowsAfterFold;

    /**
     * False once a fold has removed no row. The rows are then probably netted already, as a
     * rebuild's are, so folding stops until the end.
     */
    boolean shrinks = true;

    void add(Batch batch) {
      batches.add(batch);
      rows += batch.rows().size();
      // Waiting for the rows to double keeps the work in proportion when keys do not repeat.
      if (shrinks && rows >= 2 * rowsAfterFold + ROWS_WORTH_FOLDING) {
        Batch folded = folded();
        shrinks = folded.rows().size() < rows;
        batches.clear();
        batches.add(folded);
        rows = folded.rows().size();
        rowsAfterFold = rows;
      }
    }

    Batch folded() {
      Map<Key, Row> byKey = new HashMap<>(Math.toIntExact(2 * rows));
      long rowsRead = 0;
      for (Batch batch : batches) {
        batch.rows().forEach(row -> byKey.merge(row.key(), row, Row::plus));
        rowsRead += batch.rowsRead();
      }
      byKey.values().removeIf(Row::isZero);
      Batch any = batches.get(0);
      return new Batch(
          any.increment(), any.staging(), any.shard(), PackedRows.of(byKey.values()), rowsRead);
    }
  }

  public static Netting of(List<StreamItem> items) {
    Netting netting = new Netting();
    items.forEach(netting::add);
    return netting;
  }

  public void add(StreamItem item) {
    if (item instanceof Batch batch) {
      sums.computeIfAbsent(
              new Destination(batch.increment(), batch.staging(), batch.shard()), any -> new Sums())
          .add(batch);
    } else {
      closed.add((Increment) item);
    }
  }

  /**
   * Its items without further netting. This must not change anything, since a checkpoint calls it
   * from another thread.
   */
  public List<StreamItem> contents() {
    return withClosed(sums.values().stream().flatMap(own -> own.batches.stream()));
  }

  /** One row for each key, less those that cancel out, and then the closed increments. */
  public List<StreamItem> netted() {
    return withClosed(sums.values().stream().map(Sums::folded));
  }

  private List<StreamItem> withClosed(Stream<Batch> batches) {
    return Stream.<StreamItem>concat(batches, closed.stream()).toList();
  }
}
