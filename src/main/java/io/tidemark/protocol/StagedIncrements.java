package io.tidemark.protocol;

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
  /** Bounds the reports that wait during a long publish. {@link Slicer} bounds their rows. */
  private static final int MOST_SLICES = 1000;

  private final Collector collector = new Collector();
  private final TreeMap<Long, List<Committable>> bySlice = new TreeMap<>();
  private long slicesWaiting;

  public synchronized void add(long slice, Committable report) {
    bySlice.computeIfAbsent(slice, any -> new ArrayList<>()).add(report);
  }

  /** Every task has reported this slice. */
  public synchronized void reached(long slice) {
    Map<Long, List<Committable>> whole = bySlice.headMap(slice, true);
    whole.values().forEach(reports -> reports.forEach(collector::add));
    slicesWaiting += whole.size();
    whole.clear();
  }

  /** Whether to accept no more until the next {@link #take}. */
  public synchronized boolean isBackedUp() {
    return slicesWaiting > MOST_SLICES;
  }

  /** All that is ready, so that a slow warehouse gets fewer and larger publishes. */
  public synchronized Optional<Committable> take() {
    slicesWaiting = 0;

    return collector.take();
  }
}
