package io.tidemark.run;

import io.tidemark.model.Batch;
import io.tidemark.model.Increment;
import io.tidemark.model.StreamItem;
import io.tidemark.protocol.Lane;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;

/**
 * The lanes of the runs in this process, by which the task's last operator finds where an item
 * belongs. Run numbers are random, so jobs that share the process do not meet.
 */
public final class Lanes {
  private static final Map<Long, Open> BY_RUN = new ConcurrentHashMap<>();

  private Lanes() {}

  /** A lane, and the way to wake its worker. */
  public static final class Open implements AutoCloseable {
    private final long run;
    private final Lane lane;
    private final Semaphore work = new Semaphore(0);

    private Open(long run, Lane lane) {
      this.run = run;
      this.lane = lane;
    }

    public Lane lane() {
      return lane;
    }

    public void wake() {
      work.release();
    }

    void awaitWork() {
      try {
        work.acquire();
        work.drainPermits();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new CancellationException("Stopped");
      }
    }

    public boolean isClosed() {
      return !BY_RUN.containsKey(run);
    }

    @Override
    public void close() {
      BY_RUN.remove(run);
    }
  }

  static Open open(long run, Lane lane) {
    Open open = new Open(run, lane);
    BY_RUN.put(run, open);
    return open;
  }

  /** Empty for a run that has ended, whose items can never be published. */
  public static Optional<Open> of(StreamItem item) {
    return Optional.ofNullable(
        BY_RUN.get(
            (item instanceof Batch batch ? batch.increment() : ((Increment) item).id()).run()));
  }
}
