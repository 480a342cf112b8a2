package io.tidemark.status;

import io.tidemark.jdbc.Sql;
import io.tidemark.model.TransientFault;
import io.tidemark.protocol.RebuildWatcher;
import io.tidemark.source.cdc.Progress;
import io.tidemark.source.cdc.SourceProbe;
import io.tidemark.source.plan.Plan;
import io.tidemark.warehouse.control.Resyncs;
import io.tidemark.warehouse.control.WriterReports;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a run is doing, for its metrics and its heartbeat. Any thread may use it. */
public final class RunStatus implements Progress, RebuildWatcher {
  private static final Logger LOG = LoggerFactory.getLogger(RunStatus.class);
  private static final Duration LOG_INTERVAL = Duration.ofSeconds(15);

  private final AtomicLong retries = new AtomicLong();
  private final AtomicLong rowsSummed = new AtomicLong();
  private volatile String step = "starting";
  private volatile Instant nextLog = Instant.EPOCH;

  private volatile @Nullable Retried lastRetried;
  private volatile @Nullable Monitor monitor;
  private volatile @Nullable Integer uncapturedColumns;
  private final AtomicReference<@Nullable Underway> underway = new AtomicReference<>();
  private volatile long rowsEstimated;

  record Retried(String message, long nanoTime) {}

  /** A load or resync, from its start until it is published. */
  private record Underway(
      long request, Set<Integer> facts, boolean tailPaused, long began, boolean read) {}

  /**
   * A fresh status for the task's next run. It keeps the count of retries, since that metric must
   * not fall.
   */
  public RunStatus ofNextRun() {
    RunStatus next = new RunStatus();
    next.retries.set(retries.get());
    return next;
  }

  /** There is one once the run is the writer. */
  public Optional<Monitor> monitor() {
    return Optional.ofNullable(monitor);
  }

  public void watchedBy(Monitor watcher) {
    monitor = watcher;
  }

  public Optional<Integer> uncapturedColumns() {
    return Optional.ofNullable(uncapturedColumns);
  }

  public void uncapturedColumns(int count) {
    uncapturedColumns = count;
  }

  public long retries() {
    return retries.get();
  }

  @Nullable Retried lastRetried() {
    return lastRetried;
  }

  public void retried(TransientFault fault) {
    lastRetried = new Retried(String.valueOf(fault.getMessage()), System.nanoTime());
    retries.incrementAndGet();
  }

  @Override
  public void begun(long request, Set<Integer> facts, boolean tailPaused) {
    rowsEstimated = 0;
    underway.set(new Underway(request, facts, tailPaused, System.nanoTime(), false));
    rowsSummed.set(0);
    step = "starting";
    nextLog = Instant.now().plus(LOG_INTERVAL);
  }

  @Override
  public void waitingForCapture() {
    step = "waiting for capture to start or catch up";
  }

  @Override
  public void waitingForOthers() {
    step = "waiting for the loads of other sources";
  }

  @Override
  public void read() {
    step = "publishing";
    underway.updateAndGet(
        now ->
            now == null
                ? null
                : new Underway(now.request(), now.facts(), false, now.began(), true));
  }

  @Override
  public void givenUp() {
    underway.set(null);
  }

  void published() {
    underway.updateAndGet(now -> now == null || now.read() ? null : now);
  }

  /** Whether the mark is meant to stand still, until a load or resync has been read. */
  boolean isTailPaused() {
    Underway now = underway.get();
    return now != null && now.tailPaused();
  }

  void estimateRebuild(Sql source, Plan plan) throws SQLException {
    Underway now = underway.get();
    if (now != null && rowsEstimated == 0) {
      rowsEstimated =
          SourceProbe.estimateRows(
              source,
              plan.of(now.facts()).inputs().stream()
                  .map(input -> input.table().objectId())
                  .distinct()
                  .toList());
    }
  }

  /** The time left assumes that the rest goes as fast as what is done. */
  public WriterReports.@Nullable Rebuilding rebuilding() {
    Underway now = underway.get();
    if (now == null) {
      return null;
    }
    long done = rowsSummed.get();
    long total = rowsEstimated;
    double millisSoFar = (System.nanoTime() - now.began()) / 1e6;
    return new WriterReports.Rebuilding(
        (now.request() == 0 ? "load: " : "resync: ") + step,
        done,
        total == 0 ? null : Math.max(total, done),
        now.read() || done == 0 || done >= total
            ? null
            : Duration.ofMillis((long) (millisSoFar * (total - done) / done)));
  }

  @Override
  public void step(String description) {
    step = description;
  }

  @Override
  public void summed(long rows) {
    rowsSummed.addAndGet(rows);
  }

  /** Says how far a load or resync has come: beside its request, and now and then in the log. */
  void reportRebuild(Resyncs resyncs) throws SQLException {
    Underway now = underway.get();
    if (now == null) {
      return;
    }
    String progress = step + "; " + rowsSummed.get() + " source rows so far";
    if (now.request() != 0) {
      resyncs.report(now.request(), progress);
    }
    if (!now.read() && Instant.now().isAfter(nextLog)) {
      nextLog = Instant.now().plus(LOG_INTERVAL);
      LOG.info("Still {}.", progress);
    }
  }
}
