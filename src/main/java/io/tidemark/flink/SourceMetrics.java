package io.tidemark.flink;

import io.tidemark.model.Batch;
import io.tidemark.model.Increment;
import io.tidemark.protocol.Lane;
import io.tidemark.protocol.Published;
import io.tidemark.run.SourceKeeper;
import io.tidemark.run.SubmittedJob;
import io.tidemark.status.Lags;
import io.tidemark.status.Monitor;
import io.tidemark.status.UpkeepStatus;
import io.tidemark.status.Verdict;
import io.tidemark.warehouse.control.WriterReports.Rebuilding;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.ThreadSafeSimpleCounter;
import org.apache.flink.metrics.groups.OperatorMetricGroup;
import org.apache.flink.runtime.metrics.MetricNames;
import org.jspecify.annotations.Nullable;

/**
 * The source's metrics. No gauge asks a database. An unknown value is NaN, since reporters turn
 * null into 0, which would read as no lag.
 */
final class SourceMetrics implements SourceKeeper.Listener {
  private final SourceKeeper keeper;
  private final Counter recordsIn;
  private final Counter staged;
  private final Counter factRows = new ThreadSafeSimpleCounter();
  private volatile long lastRecord = System.nanoTime();
  private volatile @Nullable Read lastRead;
  private @Nullable Long firstRowsArrived;

  /**
   * The time of an increment's last commit, and {@link System#nanoTime} when its first rows arrived
   * and when it was closed.
   */
  private record Read(OffsetDateTime commitTime, long fetched, long emitted) {}

  /** Takes the counter of staged rows, which the task's sources share. */
  SourceMetrics(OperatorMetricGroup task, Counter staged, SubmittedJob job, SourceKeeper keeper) {
    this.keeper = keeper;
    this.recordsIn = task.getIOMetricGroup().getNumRecordsInCounter();
    this.staged = staged;
    MetricGroup own = task.addGroup("tidemark");
    MetricGroup group = task;
    String source = keeper.config().sourceName();
    if (source != null) {
      own = own.addGroup("source", source);
      group = own;
    }
    // Without lanes, the sink counts the fact rows.
    if (job.usesLanes()) {
      own.counter("factRows", factRows);
    }
    gauge(group, MetricNames.CURRENT_FETCH_EVENT_TIME_LAG, () -> eventTimeLag(Read::fetched));
    gauge(group, MetricNames.CURRENT_EMIT_EVENT_TIME_LAG, () -> eventTimeLag(Read::emitted));
    gauge(
        group, MetricNames.PENDING_RECORDS, () -> keeper.status().monitor().map(Monitor::backlog));
    gauge(
        group,
        MetricNames.SOURCE_IDLE_TIME,
        () -> Optional.of(Duration.ofNanos(System.nanoTime() - lastRecord).toMillis()));

    gauge(own, "retries", () -> Optional.of(keeper.status().retries()));
    // deploy/ waits for this gauge, and reads loadRowsDone.
    gauge(
        own,
        "publishing",
        () ->
            Optional.of(
                keeper.status().monitor().filter(Monitor::isPublishing).isPresent() ? 1 : 0));
    seconds(own, "lagSeconds", () -> lags().map(Lags::total));
    seconds(own, "captureLagSeconds", () -> lags().map(Lags::capture));
    seconds(own, "jobLagSeconds", () -> lags().map(Lags::job));
    seconds(own, "secondsUntilCleanup", () -> lags().map(Lags::untilCleanup));
    seconds(own, "retentionSeconds", () -> keeper.status().monitor().map(Monitor::retention));
    seconds(own, "secondsSincePublish", () -> keeper.status().monitor().map(Monitor::sincePublish));
    gauge(own, "publishes", () -> published().map(Published::publishes));
    gauge(
        own,
        "markEpochSeconds",
        () -> published().map(Published::mark).map(mark -> mark.time().toEpochSecond()));
    gauge(own, "loadRowsDone", () -> rebuilding().map(Rebuilding::rowsDone));
    gauge(own, "loadRowsTotal", () -> rebuilding().map(Rebuilding::rowsTotal));
    seconds(own, "loadSecondsLeft", () -> rebuilding().map(Rebuilding::timeLeft));
    gauge(own, "uncapturedColumns", () -> keeper.status().uncapturedColumns());
    gauge(own, "setAsideRows", () -> keeper.status().monitor().map(Monitor::setAsideRows));
    gauge(own, "driftKeys", () -> upkeep().map(UpkeepStatus::driftKeys));
    seconds(own, "secondsSinceVerify", () -> upkeep().map(UpkeepStatus::sinceVerify));
    gauge(own, "upkeepFailing", () -> upkeep().map(now -> now.error() == null ? 0 : 1));
    gauge(own, "verifyOverdue", () -> upkeep().map(now -> now.overdue() ? 1 : 0));
    for (Verdict verdict : Verdict.values()) {
      // A job cannot report its own absence, but it can say that one of several sources is down.
      if (verdict != Verdict.JOB_DOWN || source != null) {
        addVerdict(own, verdict);
      }
    }
  }

  private void addVerdict(MetricGroup own, Verdict verdict) {
    gauge(
        own.addGroup("verdict", verdict.name().toLowerCase(Locale.ROOT)),
        "active",
        () -> Optional.of(verdict() == verdict ? 1 : 0));
  }

  @Override
  public void emitted(Batch batch) {
    recordsIn.inc(batch.rows().size());
    lastRecord = System.nanoTime();
    if (firstRowsArrived == null) {
      firstRowsArrived = lastRecord;
    }
  }

  @Override
  public void closed(Increment increment) {
    long now = System.nanoTime();
    lastRead =
        new Read(increment.to().time(), Objects.requireNonNullElse(firstRowsArrived, now), now);
    firstRowsArrived = null;
  }

  @Override
  public void worked(Lane.Work work) {
    staged.inc(work.staged());
    factRows.inc(work.appended());
  }

  private Optional<Long> eventTimeLag(Function<Read, Long> when) {
    Read read = lastRead;
    return read == null
        ? Optional.empty()
        : keeper
            .status()
            .monitor()
            .map(monitor -> monitor.ageAt(when.apply(read), read.commitTime()))
            .map(Duration::toMillis);
  }

  private Verdict verdict() {
    if (keeper.isStopped()) {
      return Verdict.JOB_DOWN;
    }
    return keeper
        .status()
        .monitor()
        .map(monitor -> monitor.health().verdict())
        .orElse(Verdict.UNKNOWN);
  }

  private Optional<Lags> lags() {
    return keeper.status().monitor().map(monitor -> monitor.health().lags());
  }

  private Optional<UpkeepStatus> upkeep() {
    return keeper.status().monitor().flatMap(monitor -> monitor.upkeep().status());
  }

  private Optional<Published> published() {
    return keeper.status().monitor().map(Monitor::published);
  }

  private Optional<Rebuilding> rebuilding() {
    return Optional.ofNullable(keeper.status().rebuilding());
  }

  private static void seconds(MetricGroup group, String name, Supplier<Optional<Duration>> value) {
    gauge(group, name, () -> value.get().map(span -> span.toMillis() / 1000.0));
  }

  private static void gauge(
      MetricGroup group, String name, Supplier<Optional<? extends Number>> value) {
    Gauge<Number> gauge = () -> value.get().<Number>map(number -> number).orElse(Double.NaN);
    group.gauge(name, gauge);
  }
}
