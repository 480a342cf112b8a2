package io.tidemark.testing;

import io.tidemark.config.PipelineConfig;
import io.tidemark.flink.TaskFailures;
import io.tidemark.jdbc.Database;
import io.tidemark.jdbc.Retries;
import io.tidemark.jdbc.SessionPool;
import io.tidemark.model.Batch;
import io.tidemark.model.Increment;
import io.tidemark.model.Pause;
import io.tidemark.model.RestartNeeded;
import io.tidemark.model.StreamItem;
import io.tidemark.protocol.Collector;
import io.tidemark.protocol.Lane;
import io.tidemark.protocol.Netting;
import io.tidemark.protocol.Publisher;
import io.tidemark.protocol.Slicer;
import io.tidemark.protocol.Stager;
import io.tidemark.protocol.Submission;
import io.tidemark.protocol.Warehouse;
import io.tidemark.run.SourceKeeper;
import io.tidemark.run.SourceTask;
import io.tidemark.run.SourceThreads;
import io.tidemark.run.SubmittedJob;
import io.tidemark.warehouse.publish.JdbcWarehouse;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * The harness: the product's own protocol and connections, without Flink.
 *
 * <p>It does only what Flink would. It carries items from the source to a window and on to the
 * stagers, completes a checkpoint after each slice, and starts a failed job again. It keeps no
 * state, so each start reads on from the warehouse's mark.
 */
final class SteppedJob implements Job {
  private static final Duration RESTART_DELAY = Duration.ofMillis(50);

  /** A job that publishes nothing waits for something else, such as capture or a lock. */
  private static final Duration LONGEST_STEP = Duration.ofMillis(30);

  private final PipelineConfig config;
  private final SubmittedJob job;
  private final SteppedClock clock = new SteppedClock();
  private final Semaphore publishes = new Semaphore(0);
  private final AtomicInteger restarts = new AtomicInteger();
  private final CompletableFuture<Void> result;
  private volatile Attempt attempt;
  private volatile boolean stopped;

  SteppedJob(PipelineConfig config, boolean takeOver, int parallelism) {
    this.config = config;
    this.job =
        new SubmittedJob(
            config, new Submission(UUID.randomUUID().toString(), takeOver), parallelism);
    this.attempt = new Attempt();
    this.result =
        CompletableFuture.runAsync(
            this::runAndRestart, work -> new SourceThreads(config.first()).newThread(work).start());
  }

  private void runAndRestart() {
    while (!stopped) {
      try {
        attempt.run();
      } catch (RuntimeException e) {
        if (TaskFailures.endTheJob(config.first(), e)) {
          throw e;
        }
        Pause.of(RESTART_DELAY);
        attempt = new Attempt();
        restarts.incrementAndGet();
      }
    }
  }

  /** Has the read loop take its next step now, and returns as soon as that has been published. */
  @Override
  public void step() {
    clock.step();
    try {
      if (publishes.tryAcquire(LONGEST_STEP.toMillis(), TimeUnit.MILLISECONDS)) {
        publishes.drainPermits();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("Stopped");
    }
  }

  @Override
  public boolean hasEnded() {
    return result.isDone();
  }

  @Override
  public void await() {
    join(result);
  }

  @Override
  public void failTasks() {
    int before = restarts();
    attempt.fail(new RestartNeeded("The test has failed the job."));
    while (restarts() == before && !hasEnded()) {
      step();
    }
  }

  @Override
  public int restarts() {
    return restarts.get();
  }

  @Override
  public void close() {
    stopped = true;
    attempt.task.stop();
    result.exceptionally(failure -> null).join();
  }

  private static void join(CompletableFuture<Void> work) {
    try {
      work.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  /** The job's tasks, from a start to a stop or failure. */
  private final class Attempt implements Slicer.Downstream {
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private final SessionPool pool = job.newPool(config.feeds().size());
    private final SourceTask task =
        new SourceTask(
            config.feeds().stream()
                .map(feed -> new SourceKeeper(job, feed, null, restarts() > 0, clock, pool))
                .toList(),
            pool,
            LaneCheckpoints::new);
    private final ExecutorService sinkThread =
        Executors.newSingleThreadExecutor(new SourceThreads(config.first()));
    private final Database database =
        new Database(
            config.first().warehouse(),
            config.tuning(),
            Retries.forUpTo(config.tuning().retryFor(), fault -> {}, true));
    private final Warehouse warehouse = new JdbcWarehouse(database, config.first());
    private final List<Stager> stagers =
        Stream.generate(() -> new Stager(warehouse)).limit(job.parallelism()).toList();
    private final Collector collector = new Collector();
    private final Publisher publisher = new Publisher(warehouse, config.tuning(), clock, -1);
    private Netting window = new Netting();

    void run() {
      try {
        task.run(new SourceTask.Host(this, this, "job " + job.submission().id() + " of a test"));
      } catch (ExecutionException e) {
        ended.completeExceptionally(e.getCause());
      } catch (InterruptedException e) {
        ended.completeExceptionally(e);
      }
      ended.complete(null);
      database.close();
      sinkThread.shutdownNow();
      task.close();
      join(ended);
    }

    void fail(Throwable failure) {
      ended.completeExceptionally(failure);
      task.stop();
    }

    @Override
    public void collect(StreamItem item, long slice) {
      window.add(item);
    }

    @Override
    public void endSlice(long slice) {
      List<StreamItem> netted = window.netted();
      window = new Netting();
      sinkThread.execute(
          () -> {
            try {
              stageAndPublish(netted, slice);
            } catch (RuntimeException | Error e) {
              fail(e);
            }
          });
    }

    private void stageAndPublish(List<StreamItem> netted, long checkpoint) {
      if (ended.isDone()) {
        return;
      }
      netted.forEach(item -> stagers.get(item.shard() % stagers.size()).add(item));
      for (Stager stager : stagers) {
        stager.flush();
        stager.report().ifPresent(collector::add);
      }
      collector.atBarrier(checkpoint).map(publisher::publish).ifPresent(any -> publishes.release());
      synchronized (this) {
        task.keepers().forEach(keeper -> keeper.checkpointCompleted(checkpoint));
      }
    }
  }

  /** Completes a checkpoint after each increment that goes into a lane. */
  private final class LaneCheckpoints implements SourceKeeper.Listener {
    private final SourceKeeper keeper;

    LaneCheckpoints(SourceKeeper keeper) {
      this.keeper = keeper;
    }

    @Override
    public void emitted(Batch batch) {}

    @Override
    public void closed(Increment increment) {
      if (job.usesLanes()) {
        keeper.atBarrier(increment.id().number());
        keeper.checkpointCompleted(increment.id().number());
      }
    }

    @Override
    public void worked(Lane.Work work) {
      publishes.release();
    }
  }
}
