package io.tidemark.testing;

import io.tidemark.config.FeedConfig;
import io.tidemark.config.PipelineConfig;
import io.tidemark.jdbc.Database;
import io.tidemark.jdbc.Retries;
import io.tidemark.model.Batch;
import io.tidemark.model.Increment;
import io.tidemark.model.Pause;
import io.tidemark.model.RestartNeeded;
import io.tidemark.model.StreamItem;
import io.tidemark.model.TidemarkException;
import io.tidemark.protocol.Collector;
import io.tidemark.protocol.Netting;
import io.tidemark.protocol.Output;
import io.tidemark.protocol.Publisher;
import io.tidemark.protocol.Slicer;
import io.tidemark.protocol.Stager;
import io.tidemark.protocol.Submission;
import io.tidemark.protocol.Warehouse;
import io.tidemark.run.FatalErrors;
import io.tidemark.run.Lanes;
import io.tidemark.run.PipelineRun;
import io.tidemark.run.SourceKeeper;
import io.tidemark.run.SourceThreads;
import io.tidemark.status.RunStatus;
import io.tidemark.warehouse.publish.JdbcWarehouse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The harness: the product's own protocol and connections, without Flink.
 *
 * <p>It does only what Flink would. It carries items from the source to a window and on to the
 * stagers, completes a checkpoint after each slice, and starts a failed job again. It keeps no
 * state, so each start reads on from the warehouse's mark.
 */
final class SteppedJob implements Job {
  private static final Logger LOG = LoggerFactory.getLogger(SteppedJob.class);
  private static final Duration RESTART_DELAY = Duration.ofMillis(50);

  /** A job that publishes nothing waits for something else, such as capture or a lock. */
  private static final Duration LONGEST_STEP = Duration.ofMillis(30);

  private final PipelineConfig config;
  private final Submission submission;
  private final int parallelism;
  private final SteppedClock clock = new SteppedClock();
  private final Semaphore publishes = new Semaphore(0);
  private final AtomicInteger restarts = new AtomicInteger();
  private final CompletableFuture<Void> result;
  private volatile Attempt attempt;
  private volatile boolean stopped;

  SteppedJob(PipelineConfig config, boolean takeOver, int parallelism) {
    this.config = config;
    this.submission = new Submission(UUID.randomUUID().toString(), takeOver);
    this.parallelism = parallelism;
    this.attempt = new Attempt();
    this.result =
        CompletableFuture.runAsync(
            this::runAndRestart, work -> new SourceThreads(config.first()).newThread(work).start());
  }

  private void runAndRestart() {
    while (!stopped) {
      try {
        attempt.run();
      } catch (TidemarkException e) {
        LOG.error("The job ends. {}", e.getMessage());
        FatalErrors.record(config.first(), e);
        throw e;
      } catch (RuntimeException e) {
        if (FatalErrors.ofJvm(e).isPresent()) {
          throw new IllegalStateException("The job failed: " + FatalErrors.ofJvm(e).get(), e);
        }
        FatalErrors.logRestart(LOG, "job", e);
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
    attempt.ended.completeExceptionally(new RestartNeeded("The test has failed the job."));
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
    attempt.ended.complete(null);
    result.exceptionally(failure -> null).join();
  }

  private static void join(CompletableFuture<Void> work) {
    try {
      work.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  private interface Work {
    void run() throws InterruptedException;
  }

  /** The job's tasks, from a start to a stop or failure. */
  private final class Attempt implements Output, SourceKeeper.Outlet, Slicer.Downstream {
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private final Slicer slicer = new Slicer(config.tuning(), null);
    private final ExecutorService sinkThread =
        Executors.newSingleThreadExecutor(new SourceThreads(config.first()));
    private final List<CompletableFuture<Void>> sources = new ArrayList<>();
    private final List<Runnable> stops = new ArrayList<>();
    private final Database database =
        new Database(
            config.first().warehouse(),
            config.tuning(),
            Retries.forUpTo(config.tuning().retryFor(), fault -> {}, true));
    private final Warehouse warehouse = new JdbcWarehouse(database, config.first());
    private final List<Stager> stagers =
        Stream.generate(() -> new Stager(warehouse)).limit(parallelism).toList();
    private final Collector collector = new Collector();
    private final Publisher publisher = new Publisher(warehouse, config.tuning(), clock, -1);
    private Netting window = new Netting();

    void run() {
      String description = "job " + submission.id() + " of a test";
      boolean hasRunBefore = restarts() > 0;
      for (FeedConfig feed : config.feeds()) {
        if (!config.hasSources()) {
          PipelineRun run = new PipelineRun(feed, submission, new RunStatus(), clock);
          start(
              feed, () -> run.run(this, description, null, hasRunBefore), run::stop, run::release);
        } else {
          SourceKeeper keeper = new SourceKeeper(config, feed, submission, clock);
          start(
              feed,
              () -> keeper.keep(this, description, null, hasRunBefore),
              keeper::stop,
              keeper::release);
        }
      }
      try {
        join(ended);
      } finally {
        database.close();
        sinkThread.shutdownNow();
        stops.forEach(Runnable::run);
        sources.forEach(CompletableFuture::join);
      }
    }

    private void start(FeedConfig feed, Work work, Runnable stop, Runnable release) {
      stops.add(stop);
      sources.add(
          CompletableFuture.runAsync(
              () -> {
                endOnFailure(work);
                release.run();
              },
              task -> new SourceThreads(feed).newThread(task).start()));
    }

    private void endOnFailure(Work work) {
      try {
        work.run();
      } catch (InterruptedException | RuntimeException | Error e) {
        ended.completeExceptionally(e);
      }
    }

    @Override
    public synchronized void emit(Batch batch) {
      slicer.emit(batch, this);
    }

    @Override
    public synchronized void close(Increment increment) {
      slicer.close(increment, this);
    }

    @Override
    public boolean isBackedUp() {
      return slicer.isBackedUp();
    }

    @Override
    public void published(long factRows) {
      publishes.release();
    }

    @Override
    public void collect(StreamItem item, long slice) {
      if (ended.isDone()) {
        throw new CancellationException("The source has stopped");
      }
      window.add(item);
    }

    @Override
    public void endSlice(long slice) {
      List<StreamItem> netted = window.netted();
      window = new Netting();
      if (!config.hasSources()) {
        sinkThread.execute(() -> endOnFailure(() -> stageAndPublish(netted, slice)));
        return;
      }
      netted.forEach(item -> Lanes.of(item).ifPresent(open -> open.lane().add(item)));
      netted.stream()
          .flatMap(item -> Lanes.of(item).stream())
          .distinct()
          .forEach(
              open -> {
                open.lane().atBarrier(slice);
                open.lane().checkpointCompleted(slice);
                open.wake();
              });
    }

    private void stageAndPublish(List<StreamItem> netted, long checkpoint) {
      if (ended.isDone()) {
        return;
      }
      netted.forEach(item -> stagers.get(item.shard() % parallelism).add(item));
      for (Stager stager : stagers) {
        stager.flush();
        stager.report().ifPresent(collector::add);
      }
      collector.atBarrier(checkpoint).map(publisher::publish).ifPresent(this::published);
      slicer.checkpointCompleted();
    }
  }
}
