package io.tidemark.protocol;

import io.tidemark.config.Tuning;
import io.tidemark.model.StagedRows;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * For {@code publish: when-staged}: hands increments out as soon as every staging task has reported
 * their rows, where a {@link Collector} alone waits for a barrier. Two threads may use it.
 *
 * <p>Each task reports at the end of every slice, so the least of their watermarks says which
 * reports are whole.
 */
public final class StagedIncrements {
  /** They bound what waits while a publish is under way. */
  private static final int MOST_SLICES = 1000;

  private static final int MOST_INCREMENTS_OF_ROWS = 5;

  private final long mostRows;
  private final Collector collector = new Collector();
  private final TreeMap<Long, List<Committable>> bySlice = new TreeMap<>();
  private long slicesWaiting;
  private long rowsWaiting;

  public StagedIncrements(Tuning tuning) {
    this.mostRows = (long) MOST_INCREMENTS_OF_ROWS * tuning.incrementRows();
  }

  public synchronized void add(long slice, Committable report) {
    bySlice.computeIfAbsent(slice, any -> new ArrayList<>()).add(report);
  }

  /** Every task has reported this slice. */
  public synchronized void reached(long slice) {
    Map<Long, List<Committable>> whole = bySlice.headMap(slice, true);
    for (List<Committable> reports : whole.values()) {
      slicesWaiting++;
      for (Committable report : reports) {
        collector.add(report);
        rowsWaiting += report.staged().stream().mapToLong(StagedRows::rows).sum();
      }
    }
    whole.clear();
  }

  /** Whether to accept no more until the next {@link #take}. */
  public synchronized boolean isBackedUp() {
    return slicesWaiting > MOST_SLICES || rowsWaiting > mostRows;
  }

  /** All that is ready, so that a slow warehouse gets fewer and larger publishes. */
  public synchronized Optional<Committable> take() {
    slicesWaiting = 0;
    rowsWaiting = 0;
    return collector.atBarrier(0);
  }
}
