package io.tidemark.status;

import io.tidemark.config.FeedConfig;
import io.tidemark.jdbc.Database;
import io.tidemark.jdbc.Faults;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.Mark;
import io.tidemark.model.Pause;
import io.tidemark.model.Spans;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.TransientFault;
import io.tidemark.protocol.Chain;
import io.tidemark.protocol.Lease;
import io.tidemark.protocol.Published;
import io.tidemark.source.cdc.SourceProbe;
import io.tidemark.source.cdc.SourceSample;
import io.tidemark.source.plan.Plan;
import io.tidemark.spill.TemporaryFolder;
import io.tidemark.warehouse.control.Definitions;
import io.tidemark.warehouse.control.PipelineRow;
import io.tidemark.warehouse.control.Resyncs;
import io.tidemark.warehouse.control.WriterReports;
import io.tidemark.warehouse.control.WriterReports.Fault;
import io.tidemark.warehouse.control.WriterReports.Report;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Watches a running pipeline. One thread samples the source, on a connection of its own, so a read
 * that hangs is seen from outside. The heartbeat's thread only uses the latest sample, so a source
 * that hangs cannot hold it up. Any thread may ask for the result.
 */
public final class Monitor {
  private static final Logger LOG = LoggerFactory.getLogger(Monitor.class);
  private static final int BEATS_PER_SAMPLE = 2;
  private static final Duration MARK_TIMEOUT = Duration.ofSeconds(1);

  private final FeedConfig config;
  private final RunStatus status;
  private final Duration beatInterval;
  private final long run;
  private final Chain chain;
  private final UpkeepWatch upkeep;
  private final HealthLog log = new HealthLog();
  private final long started = System.nanoTime();

  private volatile Published published;

  private volatile @Nullable Sampled latest;
  private volatile @Nullable Long backlog;
  private volatile String sourceFault = "";
  private volatile long lastNotStuck = started;
  private volatile @Nullable Long lastPublish;
  private volatile boolean publishing;
  private volatile long setAsideRows;

  private record Sampled(SourceSample sample, long nanoTime) {}

  public Monitor(FeedConfig config, RunStatus status, Published atStart, Chain chain) {
    this.config = config;
    this.status = status;
    this.beatInterval = Lease.beatInterval(config.tuning());
    this.published = atStart;
    this.run = atStart.run();
    this.chain = chain;
    this.upkeep = new UpkeepWatch(config);
  }

  /**
   * Samples the source until the run ends. A fault is only noted, since the read loop will meet it
   * too and deal with it.
   */
  public void watch(Database source, Supplier<Plan> plan) {
    SourceProbe probe = new SourceProbe();
    while (true) {
      try {
        SourceSample sample = source.call(sql -> probe.sample(sql, published.mark()));
        latest = new Sampled(sample, System.nanoTime());
        sourceFault = "";
        source.run(upkeep::sampleSource);
        source.run(sql -> status.estimateRebuild(sql, plan.get()));
        Mark read = chain.mark();
        backlog =
            read == null
                ? null
                : source.call(
                    sql -> SourceProbe.backlog(sql, chain.captures(), read.lsn(), sample.max()));
      } catch (TransientFault | TidemarkException e) {
        backlog = null;
        sourceFault = " " + e.getMessage();
        LOG.debug("The source could not be sampled", e);
      }
      Pause.of(beatInterval.multipliedBy(BEATS_PER_SAMPLE));
    }
  }

  /** Records the pipeline's health beside the heartbeat, and logs what has changed. */
  public void report(Sql warehouse) throws SQLException {
    followMark(warehouse);
    WriterReports reports = new WriterReports(warehouse, config.name());
    Instant now = reports.now();
    upkeep.refresh(warehouse, published, now);
    Health health = withFolderTrouble(health());
    Duration lag = health.lags().total();
    RunStatus.Retried retried = status.lastRetried();
    reports.write(
        run,
        new Report(
            health.verdict().label(),
            health.reason(),
            lag == null ? null : now.minus(lag),
            since(lastNotStuck),
            status.rebuilding(),
            status.retries(),
            retried == null
                ? null
                : new Fault(retried.message(), now.minus(since(retried.nanoTime())))),
        config.tuning().writerTimeout());
    log.note(health, retention());
    status.reportRebuild(new Resyncs(warehouse, config.name()));
    setAsideRows = new Definitions(warehouse, config.name()).setAsideRows();
  }

  public long setAsideRows() {
    return setAsideRows;
  }

  public UpkeepWatch upkeep() {
    return upkeep;
  }

  /** {@code tidemark run} keeps checkpoints in a temporary folder, and stalls if that is full. */
  private static Health withFolderTrouble(Health health) {
    if (health.verdict() != Verdict.JOB_STALLED && health.verdict() != Verdict.CATCHING_UP) {
      return health;
    }
    return TemporaryFolder.anyTrouble()
        .map(why -> health.with(Verdict.JOB_STALLED, health.reason() + " " + why))
        .orElse(health);
  }

  private void followMark(Sql warehouse) throws SQLException {
    long before = published.publishes();
    try {
      published = new PipelineRow(warehouse.withTimeout(MARK_TIMEOUT), config.name()).read();
    } catch (SQLException e) {
      // Without row versioning a long publish blocks this read, and the heartbeat must go on.
      if (!Faults.isTransient(e)) {
        throw e;
      }
    }
    boolean moved = published.publishes() != before;
    if (moved) {
      status.published();
      lastPublish = System.nanoTime();
    }
    Sampled sampled = latest;
    boolean waiting = sampled != null && sampled.sample().max().isAfter(published.lsn());
    if (!waiting || moved || status.isTailPaused()) {
      lastNotStuck = System.nanoTime();
    }
    // Being caught up counts as publishing, because an idle source can go five minutes without a
    // commit.
    boolean caughtUp = sampled != null && sampled.sample().max().equals(published.lsn());
    if ((moved || caughtUp) && !status.isTailPaused()) {
      publishing = true;
    }
  }

  /** Whether this run has published, or has found that there is nothing to publish. */
  public boolean isPublishing() {
    return publishing;
  }

  public Health health() {
    Sampled sampled = latest;
    Mark mark = published.mark();
    Duration patience = config.tuning().queryTimeout();
    Duration silence = since(sampled == null ? started : sampled.nanoTime());
    Duration late = silence.minus(beatInterval.multipliedBy(BEATS_PER_SAMPLE + 1L));
    if (late.compareTo(patience) > 0) {
      return new Health(
          Verdict.JOB_STALLED,
          "The source has not answered the job for " + Spans.text(silence) + "." + sourceFault,
          Lags.onlyTotal(
              sampled == null ? null : Lags.of(sampled.sample(), silence, mark).total()));
    }
    return sampled == null
        ? new Health(Verdict.UNKNOWN, "The job has not yet sampled the source.", Lags.UNKNOWN)
        : Health.of(sampled.sample(), silence, mark, since(lastNotStuck), patience);
  }

  /** As of the latest heartbeat. */
  public Published published() {
    return published;
  }

  /** Since a heartbeat last found a new publish. Null before this run's first. */
  public @Nullable Duration sincePublish() {
    Long seen = lastPublish;
    return seen == null ? null : since(seen);
  }

  /** Change rows that are captured and not yet read. */
  public @Nullable Long backlog() {
    return backlog;
  }

  public @Nullable Duration retention() {
    Sampled sampled = latest;
    return sampled == null ? null : sampled.sample().jobs().retention();
  }

  /** How old a commit was, by the source's clock, when our timer read {@code nanoTime}. */
  public @Nullable Duration ageAt(long nanoTime, OffsetDateTime commitTime) {
    Sampled sampled = latest;
    return sampled == null
        ? null
        : Lags.between(commitTime, sampled.sample().now().plusNanos(nanoTime - sampled.nanoTime()));
  }

  private static Duration since(long nanoTime) {
    return Duration.ofNanos(System.nanoTime() - nanoTime);
  }
}
