package io.tidemark.protocol;

import io.tidemark.config.Tuning;
import io.tidemark.model.Batch;
import io.tidemark.model.Increment;
import io.tidemark.model.StreamItem;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Both phases of the commit for one run of one of several sources. The task that they share only
 * hands it what the window has netted, and a thread of its own calls {@link Worker#step}. So a long
 * publish holds up neither a checkpoint nor another source.
 *
 * <p>No checkpoint holds what it has staged: a run that ends reads that again.
 */
public final class Lane {
  /** Enough for staging to go on while the next slice is read. */
  private static final long MOST_WAITING_ROWS = 50_000;

  private final Tuning tuning;
  private final List<StreamItem> waiting = new ArrayList<>();

  /**
   * How many increments had closed at each barrier whose checkpoint is not known to be complete.
   */
  private final TreeMap<Long, Long> closedAtBarrier = new TreeMap<>();

  private long waitingRows;
  private long unpublishedRows;
  private long closed;
  private long checkpointed;

  public Lane(Tuning tuning) {
    this.tuning = tuning;
  }

  /** An increment's end must come after all of its rows. */
  public synchronized void add(StreamItem item) {
    waiting.add(item);
    if (item instanceof Batch batch) {
      waitingRows += batch.weight();
    } else {
      closed++;
      unpublishedRows += ((Increment) item).rowsRead();
    }
  }

  public synchronized void atBarrier(long checkpoint) {
    closedAtBarrier.put(checkpoint, closed);
  }

  /** Returns whether more increments are now covered by a checkpoint. */
  public synchronized boolean checkpointCompleted(long checkpoint) {
    long before = checkpointed;
    Map<Long, Long> complete = closedAtBarrier.headMap(checkpoint, true);
    complete.values().forEach(count -> checkpointed = count);
    complete.clear();
    return checkpointed > before;
  }

  /** Whether the run must wait before it emits more. The task itself never waits for a lane. */
  public synchronized boolean isFull() {
    return waitingRows > MOST_WAITING_ROWS;
  }

  /** As {@link Output#isBackedUp}. */
  public synchronized boolean isBackedUp() {
    return unpublishedRows > Slicer.INCREMENTS_PER_CHECKPOINT * tuning.incrementRows();
  }

  private synchronized List<StreamItem> takeWaiting() {
    List<StreamItem> items = List.copyOf(waiting);
    waiting.clear();
    waitingRows = 0;
    return items;
  }

  private synchronized long mayPublish() {
    return tuning.publish() == Tuning.Publish.WHEN_STAGED ? closed : checkpointed;
  }

  private synchronized void published(Committable committable) {
    committable.increments().forEach(increment -> unpublishedRows -= increment.rowsRead());
  }

  /** The side of the lane that reaches the warehouse. For one thread. */
  public final class Worker {
    private final Stager stager;
    private final Publisher publisher;
    private final Collector collector = new Collector();
    private final Deque<Committable> staged = new ArrayDeque<>();
    private long collected;

    public Worker(Warehouse warehouse, Clock clock) {
      this.stager = new Stager(warehouse);
      this.publisher = new Publisher(warehouse, tuning, clock, -1);
    }

    /** Stages what is waiting, publishes what it may, and returns how many fact rows that made. */
    public long step() {
      for (StreamItem item : takeWaiting()) {
        if (stager.add(item)) {
          stager.flush();
        }
      }
      stager.flush();
      stager.report().ifPresent(staged::add);

      long limit = mayPublish();
      while (!staged.isEmpty() && collected + staged.element().increments().size() <= limit) {
        collected += staged.element().increments().size();
        collector.add(staged.remove());
      }
      Committable ready = collector.take().orElse(null);
      if (ready == null) {
        return 0;
      }
      long appended = publisher.publish(ready);
      published(ready);
      return appended;
    }
  }
}
