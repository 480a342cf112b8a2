package io.tidemark.protocol;

import io.tidemark.config.Tuning;
import io.tidemark.model.Batch;
import io.tidemark.model.Increment;
import io.tidemark.model.StreamItem;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Nets, stages and publishes what one run reads, inside the source's task. It takes the place of
 * Flink's window and sink for {@code publish: when-staged} and for {@code sources}.
 *
 * <p>The run hands it slices, and {@link Worker}s take them to the warehouse. So a long publish
 * holds up neither a checkpoint nor another source. No checkpoint holds what it has staged: if the
 * run ends, the next reads that again.
 *
 * <p>Any thread may call it, and none waits here. It notifies its monitor whenever there may be new
 * {@linkplain Worker#hasWork work} or new {@linkplain #isFull room}.
 */
public final class Lane implements Slicer.Downstream {
  /** Enough for staging to go on while the next slice is read. */
  private static final long MOST_WAITING_ROWS = 50_000;

  /** Bounds the increments that gather during a long publish, however few rows they have. */
  private static final int MOST_WAITING_INCREMENTS = 1000;

  private final Tuning tuning;
  private final int workers;
  private final Map<Integer, Part> openSlice = new HashMap<>();
  private final Deque<Part> waiting = new ArrayDeque<>();

  /** The slice of each part that is open, waiting or being staged. */
  private final Queue<Long> unstagedSlices = new PriorityQueue<>();

  private final Deque<Closed> closed = new ArrayDeque<>();
  private final Collector collector = new Collector();

  /** The last slice before each barrier whose checkpoint is not known to be complete. */
  private final TreeMap<Long, Long> sliceAtBarrier = new TreeMap<>();

  private long lastSlice = -1;
  private long lastSliceToPublish;
  private long waitingRows;
  private long unpublishedRows;

  /** The rows of some of a slice's shards. One worker nets and stages them. */
  private static final class Part {
    final long slice;
    final Netting rows = new Netting();
    long weight;

    Part(long slice) {
      this.slice = slice;
    }
  }

  private record Closed(Increment increment, long slice) {}

  /** How many netted rows a step has staged, and how many fact rows it has appended. */
  public record Work(long staged, long appended) {}

  /** A sole worker does everything. Of several, the first publishes, and the others stage. */
  public Lane(Tuning tuning, int workers) {
    this.tuning = tuning;
    this.workers = workers;
    this.lastSliceToPublish = tuning.publish() == Tuning.Publish.WHEN_STAGED ? Long.MAX_VALUE : -1;
  }

  @Override
  public synchronized void collect(StreamItem item, long slice) {
    if (item instanceof Batch batch) {
      Part part =
          openSlice.computeIfAbsent(
              batch.shard() % Math.max(1, workers - 1),
              any -> {
                unstagedSlices.add(slice);
                return new Part(slice);
              });
      part.rows.add(batch);
      part.weight += batch.weight();
    } else {
      Increment increment = (Increment) item;
      closed.add(new Closed(increment, slice));
      unpublishedRows += increment.rowsRead();
    }
  }

  @Override
  public synchronized void endSlice(long slice) {
    for (Part part : openSlice.values()) {
      waiting.add(part);
      waitingRows += part.weight;
    }
    openSlice.clear();
    lastSlice = slice;
    notifyAll();
  }

  public synchronized void atBarrier(long checkpoint) {
    sliceAtBarrier.put(checkpoint, lastSlice);
  }

  public synchronized void checkpointCompleted(long checkpoint) {
    Map<Long, Long> complete = sliceAtBarrier.headMap(checkpoint, true);
    complete.values().forEach(slice -> lastSliceToPublish = Math.max(lastSliceToPublish, slice));
    complete.clear();
    if (mayPublishNext()) {
      notifyAll();
    }
  }

  /** Whether the run must wait before it emits more. */
  public synchronized boolean isFull() {
    return waitingRows > MOST_WAITING_ROWS;
  }

  /** As {@link Output#isBackedUp}. */
  public synchronized boolean isBackedUp() {
    return unpublishedRows > Slicer.INCREMENTS_PER_PUBLISH * tuning.incrementRows()
        || (closed.size() > MOST_WAITING_INCREMENTS
            && closed.element().slice() <= lastSliceToPublish);
  }

  /**
   * Whether the oldest closed increment may be published. All its rows are staged once the slice
   * that closed it and all earlier slices are.
   */
  private synchronized boolean mayPublishNext() {
    Closed next = closed.peek();
    return next != null
        && next.slice() <= lastSliceToPublish
        && (unstagedSlices.isEmpty() || next.slice() < unstagedSlices.element());
  }

  private synchronized int waitingParts() {
    return waiting.size();
  }

  private synchronized @Nullable Part takePart() {
    Part part = waiting.poll();
    if (part != null) {
      if (isFull()) {
        notifyAll();
      }
      waitingRows -= part.weight;
    }
    return part;
  }

  private synchronized void staged(Part part, Optional<Committable> report) {
    report.ifPresent(collector::add);
    unstagedSlices.remove(part.slice);
    notifyAll();
  }

  /**
   * Takes every increment that is ready, so that a slow warehouse gets fewer and larger publishes.
   */
  private synchronized Optional<Committable> takeIncrements() {
    while (mayPublishNext()) {
      Increment next = closed.remove().increment();
      collector.add(new Committable(Committable.NO_CHECKPOINT, List.of(next), List.of()));
    }
    return collector.take();
  }

  private synchronized void published(Committable committable) {
    committable.increments().forEach(increment -> unpublishedRows -= increment.rowsRead());
  }

  /** One thread's share of the work, over its own connection. If a step fails, the run must end. */
  public final class Worker {
    private final boolean stages;
    private final boolean publishes;
    private final Stager stager;
    private final Publisher publisher;

    /** Workers are numbered from 0. */
    public Worker(int number, Warehouse warehouse, Clock clock) {
      this.stages = number > 0 || workers == 1;
      this.publishes = number == 0;
      this.stager = new Stager(warehouse);
      this.publisher = new Publisher(warehouse, tuning, clock, Publisher.NOT_RESTORED);
    }

    public boolean hasWork() {
      return (stages && waitingParts() > 0) || (publishes && mayPublishNext());
    }

    /** Stages what is waiting, and then publishes what is ready. */
    public Work step() {
      long staged = 0;
      // Stage only the parts that were waiting at the start. Otherwise a fast reader could delay
      // the publish for ever.
      for (int parts = stages ? waitingParts() : 0; parts > 0; parts--) {
        staged += stageNextPart();
      }
      Committable ready = publishes ? takeIncrements().orElse(null) : null;
      if (ready == null) {
        return new Work(staged, 0);
      }
      long appended = publisher.publish(ready);
      published(ready);
      return new Work(staged, appended);
    }

    private long stageNextPart() {
      Part part = takePart();
      if (part == null) {
        return 0;
      }
      long rows = 0;
      for (StreamItem item : part.rows.netted()) {
        if (stager.add(item)) {
          rows += stager.flush();
        }
      }
      rows += stager.flush();
      staged(part, stager.report());
      return rows;
    }
  }
}
