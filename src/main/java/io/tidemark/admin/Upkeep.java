package io.tidemark.admin;

import io.tidemark.config.FeedConfig;
import io.tidemark.jdbc.Database;
import io.tidemark.model.Pause;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.TransientFault;
import io.tidemark.protocol.Lease;
import io.tidemark.source.cdc.Progress;
import io.tidemark.status.Monitor;
import io.tidemark.status.UpkeepStatus;
import io.tidemark.status.UpkeepStatus.Verify;
import io.tidemark.warehouse.control.UpkeepNotes;
import io.tidemark.warehouse.control.UpkeepRow;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Verifies and compacts on the file's schedule, on a thread of the running job. */
public final class Upkeep {
  private static final Logger LOG = LoggerFactory.getLogger(Upkeep.class);
  private static final Duration COMPACT_EVERY = Duration.ofHours(1);
  private static final Duration AFTER_FAILURE = Duration.ofMinutes(10);

  private final FeedConfig config;
  private final Monitor monitor;
  private final Supplier<Database> warehouses;
  private final UpkeepVerify verifying;
  private Instant nextCompaction = Instant.EPOCH;

  /**
   * The suppliers open connections that do not retry.
   *
   * @param forComparing opens a connection to the warehouse that a long verify can keep, without
   *     holding up other sources
   */
  public Upkeep(
      FeedConfig config,
      Monitor monitor,
      Supplier<Database> sources,
      Supplier<Database> warehouses,
      Supplier<Database> forComparing) {
    this.config = config;
    this.monitor = monitor;
    this.warehouses = warehouses;
    this.verifying = new UpkeepVerify(config, monitor, sources, forComparing);
  }

  /** Returns only when the run ends. A failure is recorded, and stops nothing else. */
  public void run() {
    while (true) {
      pause(config);
      try (Database warehouse = warehouses.get()) {
        while (hasMoved() || verifying.seemsDue() || isCompactionDue()) {
          step(warehouse);
          pause(config);
        }
      } catch (TransientFault | TidemarkException e) {
        LOG.debug("Upkeep could not reach its record", e);
      }
    }
  }

  static void pause(FeedConfig config) {
    Pause.of(Lease.beatInterval(config.tuning()).multipliedBy(2));
  }

  private void step(Database warehouse) {
    if (hasMoved()) {
      note(warehouse, notes -> notes.withSecondary(monitor.upkeep().onSecondary().orElseThrow()));
    }
    verifying.runIfDue(warehouse);
    if (isCompactionDue()) {
      compact(warehouse, Objects.requireNonNull(config.upkeep().compactAfter()));
    }
  }

  /** Whether the job has gone from the primary to a secondary, or back, since that was noted. */
  private boolean hasMoved() {
    Optional<Verify> outdated =
        monitor.upkeep().onSecondary().map(is -> is ? Verify.SCHEDULED : Verify.ON_SECONDARY);
    return monitor.isPublishing()
        && outdated.isPresent()
        && outdated.equals(monitor.upkeep().status().map(UpkeepStatus::verify));
  }

  private boolean isCompactionDue() {
    return config.upkeep().compactAfter() != null && !Instant.now().isBefore(nextCompaction);
  }

  private void compact(Database warehouse, Duration after) {
    try {
      Compact.Counts counts = new Compact(warehouse, config, after).apply(Progress.NONE);
      if (counts.publishes() > counts.kept()) {
        LOG.info("Compacted {} publishes to {}.", counts.publishes(), counts.kept());
      }
      note(warehouse, notes -> notes.withCompactError(null));
      nextCompaction = Instant.now().plus(COMPACT_EVERY);
    } catch (TransientFault | TidemarkException e) {
      String error = "The job could not compact. " + e.getMessage();
      LOG.warn("{}", error);
      Duration every = Objects.requireNonNullElse(config.upkeep().verifyEvery(), AFTER_FAILURE);
      nextCompaction = Instant.now().plus(Collections.min(List.of(every, AFTER_FAILURE)));
      note(warehouse, notes -> notes.withCompactError(error));
    }
  }

  private void note(Database warehouse, UnaryOperator<UpkeepNotes> change) {
    warehouse.run(sql -> new UpkeepRow(sql, config.name()).note(change));
  }
}
