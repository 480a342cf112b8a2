package io.tidemark.pipeline;

import io.tidemark.config.PipelineConfig;
import io.tidemark.jdbc.Database;
import io.tidemark.jdbc.PassingFault;
import io.tidemark.jdbc.Retries;
import io.tidemark.model.Lsn;
import io.tidemark.model.Pause;
import io.tidemark.model.RestartNeeded;
import io.tidemark.model.TidemarkException;
import io.tidemark.warehouse.Ledger;
import io.tidemark.warehouse.Resyncs;
import io.tidemark.warehouse.Stage;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One life of the source, from a start or restore to a stop or failure. It checks the pipeline,
 * becomes its writer, and reads on from the warehouse's mark.
 *
 * <p>All work is done on threads of its own, so that a stop never waits for a database.
 */
public final class PipelineRun {
  private static final Logger LOG = LoggerFactory.getLogger(PipelineRun.class);
  private static final Duration RELEASE_TIMEOUT = Duration.ofSeconds(3);

  private final PipelineConfig config;
  private final RunStatus status;
  private final Lease lease;
  private final CompletableFuture<Boolean> ended = new CompletableFuture<>();

  public PipelineRun(PipelineConfig config, Submission submission, RunStatus status) {
    this.config = config;
    this.status = status;
    this.lease = new Lease(config, submission);
  }

  /**
   * Returns after {@link #stop}, and throws on any failure.
   *
   * @param description where the job runs, for people
   * @param readBefore the mark in restored state, if any
   * @param hasRunBefore whether this is a restart, after which a refused login may pass
   */
  public void run(Output output, String description, @Nullable Lsn readBefore, boolean hasRunBefore)
      throws InterruptedException {
    Retries retries = Retries.forUpTo(config.tuning().retryFor(), status::retried, hasRunBefore);
    try (Resources resources = new Resources(config, retries)) {
      endOnFailure(resources, () -> read(resources, output, description, readBefore));
      ended.get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
    }
  }

  /** Does not block. */
  public void stop() {
    ended.complete(true);
  }

  /** Lets another job become the writer at once. Call it when nothing more will be published. */
  public void release() {
    try (Database warehouse = Database.impatient(config.warehouse(), RELEASE_TIMEOUT)) {
      lease.release(warehouse);
    } catch (PassingFault | TidemarkException e) {
      LOG.info("The next job must wait for this one's heartbeat to go stale. {}", e.getMessage());
    }
  }

  private void read(
      Resources resources, Output output, String description, @Nullable Lsn readBefore) {
    Database source = resources.source();
    Database warehouse = resources.warehouse();
    Plan plan = resources.retries().call(() -> Preflight.atStart(source, warehouse, config));
    Ledger ledger = lease.acquire(warehouse, description, plan.facts());
    requireSameDefinitions(plan, ledger);
    logStart(ledger, readBefore);

    ReadLoop loop = new ReadLoop(config, resources, source, ledger, plan, output, status);
    Monitor monitor = new Monitor(config, status, ledger, lease.beatInterval());
    status.watchedBy(monitor);
    endOnFailure(resources, () -> monitor.watch(resources.source()));
    endOnFailure(resources, () -> beat(warehouse, loop, monitor));
    loop.run();
  }

  /** The job may have waited to become the writer, and {@code init} may have run meanwhile. */
  private static void requireSameDefinitions(Plan plan, Ledger ledger) {
    List<Integer> inputs =
        ledger.facts().stream().flatMap(fact -> fact.stages().stream()).map(Stage::id).toList();
    if (!plan.inputs().stream().allMatch(planned -> inputs.contains(planned.input()))) {
      throw new RestartNeeded("A fact's definition changed while the job was starting.");
    }
  }

  private void beat(Database warehouse, ReadLoop loop, Monitor monitor) {
    while (true) {
      Pause.of(lease.beatInterval());
      warehouse.run(
          sql -> {
            lease.beat(sql);
            monitor.report(sql);
            Resyncs resyncs = new Resyncs(sql, config.name());
            List<Resyncs.Request> pending = resyncs.pending();
            if (!pending.isEmpty() && loop.hasBegun(pending.get(0))) {
              resyncs.report(pending.get(0).id(), status.rebuildProgress());
            }
            loop.offer(pending);
          });
    }
  }

  private void logStart(Ledger ledger, @Nullable Lsn readBefore) {
    Lsn published = ledger.row().lsn();
    if (readBefore != null && !readBefore.equals(published)) {
      LOG.info(
          "Flink's state has read up to {}, but the warehouse's mark is {}. The warehouse is"
              + " right.",
          readBefore,
          published);
    }
    LOG.info(
        "Pipeline {} starts {}.",
        config.name(),
        ledger.row().mark() == null ? "with a load" : "at " + published);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Its failure is handed on.
  private void endOnFailure(Resources resources, Runnable work) {
    resources
        .start(
            () -> {
              work.run();
              return true;
            })
        .exceptionally(failure -> ended.completeExceptionally(failure.getCause()));
  }
}
