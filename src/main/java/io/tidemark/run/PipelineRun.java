package io.tidemark.run;

import io.tidemark.admin.ExactFacts;
import io.tidemark.admin.Upkeep;
import io.tidemark.admin.WholeVerification;
import io.tidemark.check.Checkup;
import io.tidemark.config.FeedConfig;
import io.tidemark.jdbc.Database;
import io.tidemark.jdbc.Retries;
import io.tidemark.jdbc.SessionPool;
import io.tidemark.model.Lsn;
import io.tidemark.model.Pause;
import io.tidemark.model.RestartNeeded;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.TransientFault;
import io.tidemark.protocol.Chain;
import io.tidemark.protocol.Clock;
import io.tidemark.protocol.Lease;
import io.tidemark.protocol.Output;
import io.tidemark.protocol.Ports;
import io.tidemark.protocol.Published;
import io.tidemark.protocol.ReadLoop;
import io.tidemark.protocol.Start;
import io.tidemark.protocol.Submission;
import io.tidemark.protocol.Warehouse;
import io.tidemark.source.plan.Plan;
import io.tidemark.source.plan.PlannedInput;
import io.tidemark.source.read.JdbcSource;
import io.tidemark.source.read.SchemaWatch;
import io.tidemark.status.Monitor;
import io.tidemark.status.RunStatus;
import io.tidemark.warehouse.control.LeaseTable;
import io.tidemark.warehouse.control.PipelineState;
import io.tidemark.warehouse.publish.JdbcWarehouse;
import io.tidemark.warehouse.state.StagingTable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One run of a source, from a start or restore to a stop or failure. It checks the pipeline,
 * becomes its writer, and reads on from the warehouse's mark.
 *
 * <p>All work is done on threads of its own, so that a stop never waits for a database.
 */
public final class PipelineRun {
  private static final Logger LOG = LoggerFactory.getLogger(PipelineRun.class);
  private static final Duration RELEASE_TIMEOUT = Duration.ofSeconds(3);

  private final FeedConfig config;
  private final RunStatus status;
  private final Lease lease;
  private final Clock clock;
  private final @Nullable SessionPool pool;
  private final List<Consumer<Warehouse>> alongside = new ArrayList<>();
  private final CompletableFuture<Boolean> ended = new CompletableFuture<>();

  /**
   * {@code pool} has the warehouse connections that several sources share. It is null for a file
   * with {@code source}.
   */
  public PipelineRun(
      FeedConfig config,
      Submission submission,
      RunStatus status,
      Clock clock,
      @Nullable SessionPool pool) {
    this.pool = pool;
    this.config = config;
    this.status = status;
    this.clock = clock;
    this.lease = new Lease(config.name(), config.tuning(), submission, ThreadLocalRandom.current());
  }

  /**
   * Returns after {@link #stop}, and throws on any failure.
   *
   * @param description where the job runs, for people
   * @param readBefore the mark in restored state, or {@link Lsn#ZERO}
   * @param hasRunBefore whether this is a restart, after which a refused login is a transient fault
   */
  public void run(Output output, String description, Lsn readBefore, boolean hasRunBefore)
      throws InterruptedException {
    Retries retries = Retries.forUpTo(config.tuning().retryFor(), status::retried, hasRunBefore);
    try (Resources resources = new Resources(config, retries, pool)) {
      for (Consumer<Warehouse> work : alongside) {
        endOnFailure(
            resources, () -> work.accept(new JdbcWarehouse(resources.warehouse(), config)));
      }
      endOnFailure(resources, () -> read(resources, output, description, readBefore));
      ended.get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
    }
  }

  /**
   * Adds work that gets its own thread and connection, and whose failure ends the run. Call it
   * before {@link #run}.
   */
  void alongside(Consumer<Warehouse> work) {
    alongside.add(work);
  }

  RunStatus status() {
    return status;
  }

  boolean wasWriter() {
    return lease.wasHeld();
  }

  /** Does not block. */
  public void stop() {
    ended.complete(true);
  }

  /** Lets another job become the writer at once. Call it when nothing more will be published. */
  void release() {
    leave(warehouse -> lease.release(new JdbcWarehouse(warehouse, config)));
  }

  /**
   * Gives up the lease of one source while the job goes on. The next writer of that source then
   * does not displace this job.
   */
  void standAside() {
    if (lease.wasHeld()) {
      leave(
          warehouse -> warehouse.run(sql -> new LeaseTable(sql, config.name()).stop(lease.run())));
    }
  }

  Database impatientWarehouse(Duration timeout) {
    return Database.impatient(config.warehouse(), timeout).borrowingFrom(pool, true);
  }

  private void leave(Consumer<Database> how) {
    try (Database warehouse = impatientWarehouse(RELEASE_TIMEOUT)) {
      how.accept(warehouse);
    } catch (TransientFault | TidemarkException e) {
      LOG.info("The next job must wait for this one's heartbeat to go stale. {}", e.getMessage());
    }
  }

  private void read(Resources resources, Output output, String description, Lsn readBefore) {
    Database warehouse = resources.warehouse();
    Plan plan;
    try (Database source = resources.source()) {
      plan = resources.retrying(() -> Checkup.beforeStart(config, source, warehouse, LOG::warn));
    }
    Start start = acquire(new JdbcWarehouse(warehouse, config), description, plan);
    PipelineState state = warehouse.call(sql -> PipelineState.read(sql, config.name()));
    requireSameDefinitions(plan, state);
    logStart(start.published(), readBefore);

    if (start.published().mark() == null) {
      warehouse.run(sql -> WholeVerification.countFirstLoad(sql, config));
    }

    Chain chain = new Chain(start, output);
    SchemaWatch schema = new SchemaWatch(config, state, chain, plan, status::uncapturedColumns);
    Ports ports =
        new Ports(
            () -> new JdbcSource(resources::source, schema, config.tuning(), status),
            new JdbcWarehouse(warehouse, config),
            output,
            clock,
            resources,
            status,
            resources::netting,
            new ExactFacts(config, resources::source, resources::ownWarehouse, status)::among);
    Monitor monitor = new Monitor(config, status, start.published(), chain);
    status.watchedBy(monitor);
    endOnFailure(resources, () -> monitor.watch(resources.source(), schema::plan));
    endOnFailure(resources, () -> beat(resources, monitor));

    Upkeep upkeep =
        new Upkeep(
            config,
            monitor,
            resources::source,
            resources::warehouseWithoutRetries,
            resources::ownWarehouse);
    endOnFailure(resources, upkeep::run);

    ReadLoop loop = new ReadLoop(config.tuning(), ports, start, chain);
    while (true) {
      if (!resources.retrying(loop::step)) {
        clock.pause(loop.pause());
      }
    }
  }

  private Start acquire(Warehouse warehouse, String description, Plan plan) {
    while (true) {
      Optional<Start> start = lease.tryAcquire(warehouse, description, plan.facts());
      if (start.isPresent()) {
        return start.get();
      }
      Pause.of(Lease.beatInterval(config.tuning()).dividedBy(4));
    }
  }

  /** The job may have waited to become the writer, and {@code init} may have run meanwhile. */
  private static void requireSameDefinitions(Plan plan, PipelineState state) {
    Map<Integer, List<Integer>> stored = new HashMap<>();
    state
        .facts()
        .forEach(
            fact ->
                stored.put(
                    fact.id(), fact.stagingTables().stream().map(StagingTable::id).toList()));
    if (!plan.facts().stream()
        .allMatch(
            fact ->
                plan.of(List.of(fact)).inputs().stream()
                    .map(PlannedInput::staging)
                    .toList()
                    .equals(stored.get(fact)))) {
      throw new RestartNeeded("A fact's definition changed while the job was starting.");
    }
  }

  private void beat(Resources resources, Monitor monitor) {
    Database database = resources.warehouseForHeartbeats();
    Warehouse warehouse = new JdbcWarehouse(database, config);
    while (true) {
      Pause.of(Lease.beatInterval(config.tuning()));
      // Retried as one, so that the heartbeat goes on while a report waits for a lock.
      resources.retrying(
          () -> {
            lease.beat(warehouse);
            database.run(monitor::report);
            return true;
          });
    }
  }

  private void logStart(Published row, Lsn readBefore) {
    Lsn published = row.lsn();
    if (!readBefore.equals(Lsn.ZERO) && !readBefore.equals(published)) {
      LOG.info(
          "Flink's state has read up to {}, but the warehouse's mark is {}. The warehouse is"
              + " right.",
          readBefore,
          published);
    }
    LOG.info(
        "Pipeline {} starts {}.",
        config.name(),
        row.mark() == null ? "with a load" : "at " + published);
  }

  private void endOnFailure(Resources resources, Runnable work) {
    resources.execute(
        () -> {
          try {
            work.run();
          } catch (RuntimeException | Error e) {
            ended.completeExceptionally(e);
          }
        });
  }
}
