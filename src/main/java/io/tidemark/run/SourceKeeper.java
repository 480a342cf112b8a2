package io.tidemark.run;

import io.tidemark.config.FeedConfig;
import io.tidemark.config.PipelineConfig;
import io.tidemark.jdbc.Database;
import io.tidemark.model.Batch;
import io.tidemark.model.Increment;
import io.tidemark.model.Lsn;
import io.tidemark.model.Pause;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.TransientFault;
import io.tidemark.protocol.Clock;
import io.tidemark.protocol.Lane;
import io.tidemark.protocol.Lease;
import io.tidemark.protocol.Output;
import io.tidemark.protocol.SourceClaim;
import io.tidemark.protocol.Submission;
import io.tidemark.status.Monitor;
import io.tidemark.status.RunStatus;
import io.tidemark.warehouse.control.LeaseTable;
import io.tidemark.warehouse.control.Resyncs;
import io.tidemark.warehouse.publish.JdbcWarehouse;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one of several sources running, as Flink's restarts do for a job with one. A fault ends
 * only this source's run. After an error that needs a person, it waits.
 */
public final class SourceKeeper {
  private static final Logger LOG = LoggerFactory.getLogger(SourceKeeper.class);
  private static final Duration FIRST_PAUSE = Duration.ofMillis(500);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);
  private static final Duration LANE_POLL = Duration.ofMillis(5);
  private static final int WRITER_TIMEOUTS_BETWEEN_CHECKS = 3;

  /** The task, which all of its sources emit to. */
  public interface Outlet {
    void emit(Batch batch);

    void close(Increment increment);

    void published(long factRows);
  }

  private final PipelineConfig pipeline;
  private final FeedConfig config;
  private final Submission submission;
  private final Clock clock;
  private final CountDownLatch stopped = new CountDownLatch(1);
  private volatile RunStatus status = new RunStatus();
  private volatile @Nullable PipelineRun current;
  private volatile boolean waiting;
  private Optional<Instant> resyncTried = Optional.empty();

  /** Keeps the source of {@code config}, which is one of the pipeline's. */
  public SourceKeeper(
      PipelineConfig pipeline, FeedConfig config, Submission submission, Clock clock) {
    this.pipeline = pipeline;
    this.config = config;
    this.submission = submission;
    this.clock = clock;
  }

  /** Of the present run. */
  public RunStatus status() {
    return status;
  }

  /** Whether an error has stopped the source, which then waits for a person. */
  public boolean isStopped() {
    // It is still stopped while the checks before a start are repeated.
    return waiting && status.monitor().isEmpty();
  }

  /**
   * Returns after {@link #stop}. Its parameters are those of {@link PipelineRun#run}.
   *
   * @throws TidemarkException if another job is in charge of the pipeline
   */
  public void keep(
      Outlet outlet, String description, @Nullable Lsn readBefore, boolean hasRunBefore)
      throws InterruptedException {
    Duration pause = FIRST_PAUSE;
    String reported = "";
    Lsn restored = readBefore;
    boolean reached = hasRunBefore;
    SourceClaim claim = new SourceClaim(submission, hasRunBefore);
    while (true) {
      PipelineRun run = new PipelineRun(config, claim.ofNextRun(), status, clock);
      current = run;
      if (stopped.getCount() == 0) {
        return;
      }
      try {
        runOnce(run, outlet, description, restored, reached);
        return;
      } catch (TidemarkException e) {
        if (claim.endsTheJob(e, this::isWriterOfAnother)) {
          throw e;
        }
        if (run.lease().wasHeld() || !reported.equals(e.getMessage())) {
          report(run, e);
        }
        end(run, claim, true);
        reported = awaitCure(run.lease().wasHeld()) ? "" : String.valueOf(e.getMessage());
      } catch (RuntimeException e) {
        if (stopped.getCount() == 0) {
          return;
        }
        if (FatalErrors.ofJvm(e).isPresent()) {
          throw e;
        }
        pause =
            status.monitor().filter(Monitor::isPublishing).isPresent()
                ? FIRST_PAUSE
                : Collections.min(List.of(LONGEST_PAUSE, pause.multipliedBy(2)));
        FatalErrors.logRestart(LOG, "source", e);
        end(run, claim, false);
        sleep(pause);
      }
      restored = null;
      reached |= run.lease().wasHeld();
    }
  }

  /** In doubt it is, since the source's next run asks again. */
  private boolean isWriterOfAnother() {
    try (Database warehouse =
        Database.impatient(config.warehouse(), config.tuning().queryTimeout())) {
      return pipeline.feeds().stream()
          .flatMap(
              each -> warehouse.call(sql -> new LeaseTable(sql, each.name()).current()).stream())
          .anyMatch(writer -> writer.id().equals(submission.id()));
    } catch (TransientFault | TidemarkException e) {
      LOG.debug("The warehouse could not be asked for its writers", e);
      return true;
    }
  }

  private void report(PipelineRun run, TidemarkException cause) {
    TidemarkException error =
        !run.lease().wasHeld()
            ? cause
            : new TidemarkException(
                cause.code(),
                "%s\nOnly this source has stopped. `tidemark resync --source %s` starts it again in the running job."
                    .formatted(cause.detail(), config.sourceName()),
                cause);
    LOG.error("The source stops, and the others go on. {}", error.getMessage());
    FatalErrors.record(config, error);
  }

  private void end(PipelineRun run, SourceClaim claim, boolean needsPerson) {
    claim.runEnded(run.lease(), needsPerson);
    run.standAside();
    status = status.ofNextRun();
    waiting = needsPerson;
  }

  private void runOnce(
      PipelineRun run, Outlet outlet, String description, @Nullable Lsn readBefore, boolean reached)
      throws InterruptedException {
    try (Lanes.Open open = Lanes.open(run.lease().run(), new Lane(config.tuning()))) {
      run.alongside(
          resources -> {
            Lane.Worker worker =
                open.lane().new Worker(new JdbcWarehouse(resources.warehouse(), config), clock);
            while (true) {
              open.awaitWork();
              outlet.published(worker.step());
            }
          });
      run.run(new LaneOutput(open, outlet), description, readBefore, reached);
    }
  }

  /**
   * Waits for a resync to be asked for, and returns whether one was. An error of the checks before
   * a start is also looked at again now and then, since they only read.
   */
  private boolean awaitCure(boolean wasWriter) throws InterruptedException {
    Instant nextCheck =
        Instant.now()
            .plus(config.tuning().writerTimeout().multipliedBy(WRITER_TIMEOUTS_BETWEEN_CHECKS));
    try (Database warehouse =
        Database.impatient(config.warehouse(), config.tuning().queryTimeout())) {
      while (sleep(Lease.beatInterval(config.tuning()))
          && (wasWriter || Instant.now().isBefore(nextCheck))) {
        try {
          Optional<Instant> asked =
              warehouse.call(sql -> new Resyncs(sql, config.name()).lastAsked());
          if (asked.isPresent() && !asked.equals(resyncTried)) {
            resyncTried = asked;
            return true;
          }
        } catch (TransientFault | TidemarkException e) {
          LOG.debug("The warehouse could not be asked for a resync", e);
        }
      }
    }
    return false;
  }

  /** Returns false after {@link #stop}. */
  private boolean sleep(Duration pause) throws InterruptedException {
    return !stopped.await(pause.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** Does not block. */
  public void stop() {
    stopped.countDown();
    PipelineRun run = current;
    if (run != null) {
      run.stop();
    }
  }

  /** As {@link PipelineRun#release}. */
  public void release() {
    PipelineRun run = current;
    if (run != null) {
      run.release();
    }
  }

  /** It waits for its own lane, and outside the task's lock. */
  private record LaneOutput(Lanes.Open open, Outlet outlet) implements Output {
    @Override
    public void emit(Batch batch) {
      awaitRoom();
      outlet.emit(batch);
    }

    @Override
    public void close(Increment increment) {
      awaitRoom();
      outlet.close(increment);
    }

    private void awaitRoom() {
      while (open.lane().isFull() && !open.isClosed()) {
        Pause.of(LANE_POLL);
      }
      if (open.isClosed()) {
        throw new CancellationException("The run has ended");
      }
    }

    @Override
    public boolean isBackedUp() {
      return open.lane().isBackedUp();
    }
  }
}
