package io.tidemark.run;

import io.tidemark.config.FeedConfig;
import io.tidemark.jdbc.Database;
import io.tidemark.jdbc.SessionPool;
import io.tidemark.model.Batch;
import io.tidemark.model.Increment;
import io.tidemark.model.Lsn;
import io.tidemark.protocol.Clock;
import io.tidemark.protocol.Lane;
import io.tidemark.protocol.Output;
import io.tidemark.protocol.Restarts;
import io.tidemark.protocol.Slicer;
import io.tidemark.protocol.SourceState;
import io.tidemark.status.RunStatus;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Starts one run after another for a source, for as long as its task lives and {@link Restarts}
 * allows.
 */
public final class SourceKeeper {
  /** Hears what the source's runs do, on their threads. */
  public interface Listener {
    /** This and {@link #closed} are called under the task's lock. */
    void emitted(Batch batch);

    void closed(Increment increment);

    void worked(Lane.Work work);
  }

  private final SubmittedJob job;
  private final FeedConfig config;
  private final Clock clock;
  private final @Nullable SessionPool pool;
  private final Slicer slicer;
  private final Restarts restarts;
  private final CountDownLatch mayBegin;
  private final CountDownLatch stopped = new CountDownLatch(1);
  private volatile PipelineRun run;
  private volatile @Nullable Lane lane;

  /**
   * Keeps the source of {@code config}, which is one of the job's.
   *
   * @param restored null for a job that starts without state
   * @param hasRunBefore whether the job had earlier tasks
   * @param pool the warehouse connections that its task's sources share, if any
   */
  public SourceKeeper(
      SubmittedJob job,
      FeedConfig config,
      @Nullable SourceState restored,
      boolean hasRunBefore,
      Clock clock,
      @Nullable SessionPool pool) {
    this.pool = pool;
    this.job = job;
    this.config = config;
    this.clock = clock;
    this.slicer = new Slicer(config.tuning(), restored);
    this.restarts =
        new Restarts(
            job.submission(), config.tuning(), clock, job.pipeline().hasSources(), hasRunBefore);
    this.mayBegin = new CountDownLatch(job.usesLanes() || slicer.mayBegin() ? 0 : 1);
    this.run = new PipelineRun(config, restarts.ofNextRun(), new RunStatus(), clock, pool);
  }

  public FeedConfig config() {
    return config;
  }

  /** The status of the present run. */
  public RunStatus status() {
    return run.status();
  }

  /** Whether an error has stopped the source, which then waits for a person. */
  public boolean isStopped() {
    // It is still stopped while the checks before a start are repeated.
    return restarts.needsPerson() && status().monitor().isEmpty();
  }

  /** Returns after {@link #stop}, and throws a failure that is the whole job's. */
  void keep(SourceTask.Host host, Listener listener) throws InterruptedException {
    mayBegin.await();
    Lsn readBefore = slicer.state().mark();
    while (stopped.getCount() > 0) {
      try {
        runOnce(host, listener, readBefore);
      } catch (RuntimeException e) {
        if (stopped.getCount() > 0) {
          awaitNextRun(e);
        }
      }
      readBefore = Lsn.ZERO;
    }
  }

  private void runOnce(SourceTask.Host host, Listener listener, Lsn readBefore)
      throws InterruptedException {
    boolean reached = restarts.hasReachedDatabases();
    if (!job.usesLanes()) {
      run.run(new Emitter(host, host.stream(), listener), host.description(), readBefore, reached);
      return;
    }
    Lane own = new Lane(config.tuning(), job.workersPerLane());
    lane = own;
    try (LaneThreads threads = new LaneThreads(own, new Emitter(host, own, listener))) {
      for (int i = 0; i < job.workersPerLane(); i++) {
        int number = i;
        run.alongside(
            warehouse -> threads.work(own.new Worker(number, warehouse, clock), listener::worked));
      }
      run.run(threads, host.description(), readBefore, reached);
    } finally {
      lane = null;
    }
  }

  private void awaitNextRun(RuntimeException failure) throws InterruptedException {
    try (Database warehouse = run.impatientWarehouse(config.tuning().queryTimeout())) {
      Restarts.Wait wait =
          restarts.after(failure, new FailedRun(job.pipeline(), config, run, warehouse));
      run = new PipelineRun(config, restarts.ofNextRun(), status().ofNextRun(), clock, pool);
      boolean over = false;
      while (!over) {
        over =
            stopped.await(wait.pause().toMillis(), TimeUnit.MILLISECONDS)
                || wait.isOver().getAsBoolean();
      }
    }
  }

  /** Returns what the checkpoint stores. Call it under the task's lock. */
  public SourceState atBarrier(long checkpoint) {
    Lane open = lane;
    if (open != null) {
      open.atBarrier(checkpoint);
    }
    return slicer.state();
  }

  /** Call it under the task's lock. */
  public void checkpointCompleted(long checkpoint) {
    Lane open = lane;
    if (open != null) {
      open.checkpointCompleted(checkpoint);
    }
    slicer.checkpointCompleted();
    mayBegin.countDown();
  }

  /** Does not block. */
  void stop() {
    stopped.countDown();
    mayBegin.countDown();
    run.stop();
  }

  /** As {@link PipelineRun#release}. */
  void release() {
    run.release();
  }

  /** Holds the task's lock, and so keeps checkpoints out, only to emit. */
  private final class Emitter implements Output {
    private final Object lock;
    private final Slicer.Downstream out;
    private final Listener listener;

    Emitter(SourceTask.Host host, Slicer.Downstream out, Listener listener) {
      this.lock = host.lock();
      this.out = out;
      this.listener = listener;
    }

    @Override
    public void emit(Batch batch) {
      synchronized (lock) {
        requireRunning();
        slicer.emit(batch, out);
        listener.emitted(batch);
      }
    }

    @Override
    public void close(Increment increment) {
      synchronized (lock) {
        requireRunning();
        slicer.close(increment, out);
        listener.closed(increment);
      }
    }

    private void requireRunning() {
      if (stopped.getCount() == 0) {
        throw new CancellationException("The source has stopped");
      }
    }

    @Override
    public boolean isBackedUp() {
      return slicer.isBackedUp();
    }
  }
}
