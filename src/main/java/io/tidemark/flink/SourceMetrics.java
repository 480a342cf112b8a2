package io.tidemark.flink;

import io.tidemark.model.Batch;
import io.tidemark.model.Increment;
import io.tidemark.protocol.Published;
import io.tidemark.run.SourceKeeper;
import io.tidemark.status.Lags;
import io.tidemark.status.Monitor;
import io.tidemark.status.RunStatus;
import io.tidemark.status.UpkeepStatus;
import io.tidemark.status.Verdict;
import io.tidemark.warehouse.control.WriterReports.Rebuilding;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.groups.OperatorMetricGroup;
import org.apache.flink.runtime.metrics.MetricNames;
import org.jspecify.annotations.Nullable;

/**
 * The source's metrics. No gauge asks a database. An unknown value is NaN, since reporters turn
 * null into 0, which would read as no lag.
 */
final class SourceMetrics {
  private final Supplier<RunStatus> status;
  private final BooleanSupplier stopped;
  private final Counter recordsIn;
  private volatile long lastRecord = System.nanoTime();
  private volatile @Nullable Read lastRead;
  private @Nullable Long firstRowsArrived;

  /** An increment's last commit, and the timer when its rows began to arrive and had all left. */
  private record Read(OffsetDateTime commitTime, long fetched, long emitted) {}

  static SourceMetrics ofOnly(OperatorMetricGroup task, RunStatus status) {
    return new SourceMetrics(task, task, task.addGroup("tidemark"), () -> status, () -> false);
  }

  /** All go in the source's own group, and there the job can say that the source is down. */
  static SourceMetrics ofOneOfSeveral(
      OperatorMetricGroup task, MetricGroup own, SourceKeeper keeper) {
    SourceMetrics metrics = new SourceMetrics(task, own, own, keeper::status, keeper::isStopped);
    metrics.addVerdict(own, Verdict.JOB_DOWN);
    return metrics;
  }

  private SourceMetrics(
      OperatorMetricGroup task,
      MetricGroup group,
      MetricGroup own,
      Supplier<RunStatus> status,
      BooleanSupplier stopped) {
    this.status = status;
    this.stopped = stopped;
    this.recordsIn = task.getIOMetricGroup().getNumRecordsInCounter();
    gauge(group, MetricNames.CURRENT_FETCH_EVENT_TIME_LAG, () -> eventTimeLag(Read::fetched));
    gauge(group, MetricNames.CURRENT_EMIT_EVENT_TIME_LAG, () -> eventTimeLag(Read::emitted));
    gauge(group, MetricNames.PENDING_RECORDS, () -> status.get().monitor().map(Monitor::backlog));
    gauge(
        group,
        MetricNames.SOURCE_IDLE_TIME,
        () -> Optional.of(Duration.ofNanos(System.nanoTime() - lastRecord).toMillis()));

    gauge(own, "retries", () -> Optional.of(status.get().retries()));
    // deploy/ waits for this gauge, and reads loadRowsDone.
    gauge(
        own,
        "publishing",
        () ->
            Optional.of(status.get().monitor().filter(Monitor::isPublishing).isPresent() ? 1 : 0));
    seconds(own, "lagSeconds", () -> lags().map(Lags::total));
    seconds(own, "captureLagSeconds", () -> lags().map(Lags::capture));
    seconds(own, "jobLagSeconds", () -> lags().map(Lags::job));
    seconds(own, "secondsUntilCleanup", () -> lags().map(Lags::untilCleanup));
    seconds(own, "retentionSeconds", () -> status.get().monitor().map(Monitor::retention));
    seconds(own, "secondsSincePublish", () -> status.get().monitor().map(Monitor::sincePublish));
    gauge(own, "publishes", () -> published().map(Published::publishes));
    gauge(
        own,
        "markEpochSeconds",
        () -> published().map(Published::mark).map(mark -> mark.time().toEpochSecond()));
    gauge(own, "loadRowsDone", () -> rebuilding().map(Rebuilding::rowsDone));
    gauge(own, "loadRowsTotal", () -> rebuilding().map(Rebuilding::rowsTotal));
    seconds(own, "loadSecondsLeft", () -> rebuilding().map(Rebuilding::timeLeft));
    gauge(own, "uncapturedColumns", () -> status.get().uncapturedColumns());
    gauge(own, "setAsideRows", () -> status.get().monitor().map(Monitor::setAsideRows));
    gauge(own, "driftKeys", () -> upkeep().map(UpkeepStatus::driftKeys));
    seconds(own, "secondsSinceVerify", () -> upkeep().map(UpkeepStatus::sinceVerify));
    gauge(own, "upkeepFailing", () -> upkeep().map(now -> now.error() == null ? 0 : 1));
    gauge(own, "verifyOverdue", () -> upkeep().map(now -> now.overdue() ? 1 : 0));
    for (Verdict verdict : Verdict.values()) {
      // A job cannot report its own absence.
      if (verdict != Verdict.JOB_DOWN) {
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

  /** Call this and {@link #closed} under the checkpoint lock. */
  void emitted(Batch batch) {
    recordsIn.inc(batch.rows().size());
    lastRecord = System.nanoTime();
    if (firstRowsArrived == null) {
      firstRowsArrived = lastRecord;
    }
  }

  void closed(Increment increment) {
    long now = System.nanoTime();
    lastRead =
        new Read(increment.to().time(), Objects.requireNonNullElse(firstRowsArrived, now), now);
    firstRowsArrived = null;
  }

  private Optional<Long> eventTimeLag(Function<Read, Long> when) {
    Read read = lastRead;
    return read == null
        ? Optional.empty()
        : status
            .get()
            .monitor()
            .map(monitor -> monitor.ageAt(when.apply(read), read.commitTime()))
            .map(Duration::toMillis);
  }

  private Verdict verdict() {
    if (stopped.getAsBoolean()) {
      return Verdict.JOB_DOWN;
    }
    return status
        .get()
        .monitor()
        .map(monitor -> monitor.health().verdict())
        .orElse(Verdict.UNKNOWN);
  }

  private Optional<Lags> lags() {
    return status.get().monitor().map(monitor -> monitor.health().lags());
  }

  private Optional<UpkeepStatus> upkeep() {
    return status.get().monitor().flatMap(monitor -> monitor.upkeep().status());
  }

  private Optional<Published> published() {
    return status.get().monitor().map(Monitor::published);
  }

  private Optional<Rebuilding> rebuilding() {
    return Optional.ofNullable(status.get().rebuilding());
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
