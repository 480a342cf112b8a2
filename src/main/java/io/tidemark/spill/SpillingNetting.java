package io.tidemark.spill;

import io.tidemark.model.Batch;
import io.tidemark.model.Row;
import io.tidemark.model.StreamItem;
import io.tidemark.protocol.Netting;
import io.tidemark.protocol.WholeNetting;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;

/** Nets in memory up to a bound, and beyond it through a file for each shard of each input. */
public final class SpillingNetting implements WholeNetting {
  /** Small, since several sources may load at once. */
  private static final long BYTES_FOR_A_SHARD = 32L << 20;

  /** When netting in memory has not reduced the rows, it is skipped for this many slices. */
  private static final int SLICES_BETWEEN_TRIALS = 7;

  private final Workspace workspace = new Workspace(BYTES_FOR_A_SHARD);
  private final long rowsInMemory;
  private final Consumer<WholeNetting> onClose;
  private final Map<Part, RowFile> files = new LinkedHashMap<>();
  private Netting held = new Netting();
  private long weight;
  private int slicesToPassOver;

  private record Part(int staging, int shard) {}

  /**
   * {@code onClose} tells the owner to drop its reference, which would otherwise keep the rows in
   * memory.
   */
  public SpillingNetting(long rowsInMemory, Consumer<WholeNetting> onClose) {
    this.onClose = onClose;
    this.rowsInMemory = rowsInMemory;
  }

  @Override
  public void add(Batch batch) {
    held.add(batch);
    weight += batch.weight();
    if (weight < rowsInMemory) {
      return;
    }
    if (slicesToPassOver > 0) {
      slicesToPassOver--;
    } else {
      long before = weight;
      held = Netting.of(held.netted());
      weight = batches(held.contents()).mapToLong(Batch::weight).sum();
      slicesToPassOver = weight < before ? 0 : SLICES_BETWEEN_TRIALS;
    }
    if (2 * weight >= rowsInMemory) {
      spill();
    }
  }

  private void spill() {
    batches(held.contents())
        .forEach(
            batch ->
                files
                    .computeIfAbsent(
                        new Part(batch.staging(), batch.shard()), any -> workspace.newFile())
                    .add(batch.rows()));
    held = new Netting();
    weight = 0;
  }

  @Override
  public void drain(ObjIntConsumer<Collection<Row>> out) {
    if (files.isEmpty()) {
      batches(held.netted())
          .forEach(
              batch -> {
                List<Row> rows = new ArrayList<>();
                batch.rows().forEach(rows::add);
                out.accept(rows, batch.staging());
              });
      return;
    }
    spill();
    files.forEach(
        (part, file) -> {
          Totals totals = new Totals(workspace);
          file.forEach(totals);
          file.delete();
          totals.drain(
              rows ->
                  out.accept(rows.stream().filter(row -> !row.isZero()).toList(), part.staging()));
        });
  }

  private static Stream<Batch> batches(List<StreamItem> items) {
    return items.stream().map(Batch.class::cast);
  }

  /** Any thread may call it. */
  @Override
  public void close() {
    workspace.close();
    onClose.accept(this);
  }
}
