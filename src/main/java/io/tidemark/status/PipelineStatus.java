package io.tidemark.status;

import io.tidemark.config.FeedConfig;
import io.tidemark.ir.Identity;
import io.tidemark.jdbc.Database;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.Mark;
import io.tidemark.model.Spans;
import io.tidemark.model.TableName;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.TransientFault;
import io.tidemark.protocol.Writer;
import io.tidemark.source.cdc.JdbcSourceLog;
import io.tidemark.source.cdc.SourceProbe;
import io.tidemark.source.cdc.SourceSample;
import io.tidemark.source.cdc.SourceSample.CaptureState;
import io.tidemark.warehouse.control.Failures;
import io.tidemark.warehouse.control.Failures.Failure;
import io.tidemark.warehouse.control.Format;
import io.tidemark.warehouse.control.LeaseTable;
import io.tidemark.warehouse.control.PipelineState;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.control.WriterReports;
import io.tidemark.warehouse.control.WriterReports.Report;
import io.tidemark.warehouse.history.SetAside;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where a pipeline stands, from its two databases alone.
 *
 * @param warehouse null if it could not be read
 * @param source null if it could not be read
 * @param schema null unless both could be read
 * @param setAside the net of each closed fact's {@code _AfterClose}, where it could be read
 * @param errors why a database could not be read, and which facts have an outdated plan
 */
public record PipelineStatus(
    String pipeline,
    Health health,
    @Nullable InWarehouse warehouse,
    @Nullable InSource source,
    @Nullable SchemaReport schema,
    Map<TableName, SetAside> setAside,
    List<TidemarkException> errors) {

  /**
   * What the warehouse records. Its times are by the warehouse's clock, except the mark's.
   *
   * @param alive whether the writer's heartbeat goes on
   */
  public record InWarehouse(
      Instant now,
      PipelineState state,
      @Nullable Instant lastPublish,
      @Nullable Writer writer,
      boolean alive,
      @Nullable Report report,
      @Nullable Failure lastFailure,
      UpkeepStatus upkeep) {

    /** Null once the job has died, though its last report may still show one under way. */
    public WriterReports.@Nullable Rebuilding rebuilding() {
      return alive && report != null ? report.rebuilding() : null;
    }
  }

  /**
   * What the source shows.
   *
   * @param backlog change rows that are captured and not yet published
   */
  public record InSource(SourceSample sample, @Nullable Long backlog) {}

  /** Reads what it can when a database is away. */
  public static PipelineStatus read(FeedConfig config, Database source, Database warehouse) {
    List<TidemarkException> errors = new ArrayList<>();
    InWarehouse stored = attempt(warehouse, sql -> readWarehouse(sql, config), errors);
    PipelineState state = stored == null ? PipelineState.EMPTY : stored.state();
    Mark mark = state.row().mark();
    SourceSample sample = attempt(source, sql -> new SourceProbe().sample(sql, mark), errors);
    boolean sourceAnswers = errors.stream().noneMatch(e -> e.code() == ErrorCode.UNREACHABLE);
    SchemaReport schema =
        stored != null && sourceAnswers
            ? attempt(
                source,
                sql -> SchemaReport.read(sql, new JdbcSourceLog(source), config, state),
                errors)
            : null;
    for (StoredFact fact : state.facts()) {
      if (fact.definition().identity().outdated() && config.fact(fact.table()).isPresent()) {
        errors.add(
            new TidemarkException(ErrorCode.CHECK_FAILED, Identity.whyOutdated(fact.table())));
      }
    }
    InSource seen = sample == null ? null : new InSource(sample, backlog(source, state, sample));
    Health health = standingStill(purged(judge(config, stored, sample), schema), stored);
    return new PipelineStatus(
        config.name(), health, stored, seen, schema, setAside(warehouse, state), errors);
  }

  /**
   * Failures are ignored. This needs a scan and a right on the table, and is not worth failing the
   * command for.
   */
  private static Map<TableName, SetAside> setAside(Database warehouse, PipelineState state) {
    Map<TableName, SetAside> all = new HashMap<>();
    for (StoredFact fact : state.facts()) {
      SetAside aside =
          fact.closing() == null
              ? null
              : attempt(warehouse, sql -> SetAside.of(sql, fact, null), new ArrayList<>());
      if (aside != null) {
        all.put(fact.table(), aside);
      }
    }
    return all;
  }

  private static InWarehouse readWarehouse(Sql sql, FeedConfig config) throws SQLException {
    Format.require(sql, config.name());
    WriterReports reports = new WriterReports(sql, config.name());
    Writer writer = new LeaseTable(sql, config.name()).current().orElse(null);
    Report report = writer == null ? null : reports.read(writer.id()).orElse(null);
    Failure failure = new Failures(sql, config.name()).last().orElse(null);
    Instant lastPublish = reports.lastPublish().orElse(null);
    Instant now = reports.now();
    PipelineState state = PipelineState.read(sql, config.name());
    boolean alive = writer != null && writer.isAlive(config.tuning().writerTimeout());
    UpkeepStatus upkeep =
        UpkeepStatus.read(
            sql,
            config,
            UpkeepStatus.rowOf(sql, config),
            new UpkeepStatus.Job(
                alive ? state.row().run() : 0,
                writer == null ? now : writer.since(),
                state.row().mark() != null),
            now);
    return new InWarehouse(now, state, lastPublish, writer, alive, report, failure, upkeep);
  }

  /** Null if a change table is locked or gone, which is not worth failing the command for. */
  private static @Nullable Long backlog(Database source, PipelineState state, SourceSample sample) {
    return sample.hasMark()
        ? attempt(
            source,
            sql -> SourceProbe.backlog(sql, state.captures(), state.row().lsn(), sample.max()),
            new ArrayList<>())
        : null;
  }

  private static <T> @Nullable T attempt(
      Database database, Database.Work<T> work, List<TidemarkException> errors) {
    try {
      return database.call(work);
    } catch (TransientFault | TidemarkException e) {
      errors.add(TidemarkException.orUnreachable(e));
      return null;
    }
  }

  private static Health judge(
      FeedConfig config, @Nullable InWarehouse stored, @Nullable SourceSample sample) {
    Report report = stored == null ? null : stored.report();
    Health seen =
        sample == null
            ? asReported(stored)
            : Health.of(
                sample,
                Duration.ZERO,
                stored == null ? null : stored.state().row().mark(),
                report == null ? Duration.ZERO : report.stuck(),
                config.tuning().queryTimeout());
    boolean captureStalled = sample != null && sample.captureState() == CaptureState.STALLED;
    if (stored == null) {
      return captureStalled
          ? seen
          : seen.with(Verdict.UNKNOWN, "The warehouse's records cannot be read.");
    }
    if (!stored.alive()) {
      String also = captureStalled ? " Capture has stalled too." : "";
      return seen.with(Verdict.JOB_DOWN, whyDown(stored, config.tuning().writerTimeout()) + also);
    }
    if (report == null) {
      return seen;
    }
    Verdict reported = Verdict.ofLabel(report.verdict());
    boolean jobKnowsBetter =
        switch (reported) {
          // The source may answer this command and not the job.
          case JOB_STALLED -> !captureStalled;
          // Without the scans, one look cannot tell a capture in a backlog from a stopped one.
          // The job samples often, and sees the captured maximum rise.
          case CATCHING_UP ->
              report.currentAsOf() != null
                  && sample != null
                  && sample.scans() == null
                  && sample.captureState() != CaptureState.RUNNING;
          default -> false;
        };
    return jobKnowsBetter ? seen.with(reported, report.reason()) : seen;
  }

  private static Health asReported(@Nullable InWarehouse stored) {
    Report report = stored == null ? null : stored.report();
    if (stored == null || report == null) {
      return new Health(Verdict.UNKNOWN, "The source cannot be read.", Lags.UNKNOWN);
    }
    Instant asOf = report.currentAsOf();
    return new Health(
        Verdict.ofLabel(report.verdict()),
        "As the job last reported: " + report.reason(),
        Lags.onlyTotal(asOf == null ? null : Lags.between(asOf, stored.now())));
  }

  private static String whyDown(InWarehouse stored, Duration writerTimeout) {
    Writer writer = stored.writer();
    Failure failure = stored.lastFailure();
    // A failure from before the writer began, or well before its last heartbeat, is another job's.
    if (failure != null
        && (writer == null
            || (failure.time().isAfter(writer.since())
                && failure.time().isAfter(writer.heartbeat().minus(writerTimeout))))) {
      return "It ended with " + failure.code() + ".";
    }
    if (writer == null) {
      return "No job has run this pipeline yet. Start one with `tidemark run`.";
    }
    return (writer.state() != Writer.State.ACTIVE
            ? "It has stopped or is restarting."
            : "It was killed, or cannot reach the warehouse.")
        + " Its last heartbeat was "
        + Spans.text(writer.silence())
        + " ago.";
  }

  /**
   * Counts the lag of facts that wait for a rebuild. The mark moves on without them, so it does not
   * show that lag.
   */
  private static Health standingStill(Health health, @Nullable InWarehouse stored) {
    Health worst = health;
    for (StoredFact fact : stored == null ? List.<StoredFact>of() : stored.state().facts()) {
      Instant reached = fact.standing().reached();
      if (stored != null && reached != null && fact.standing().awaitsRebuild()) {
        worst = worst.waitingFor(fact.table(), Lags.between(reached, stored.now()));
      }
    }
    return worst;
  }

  /**
   * If changes have been purged already, as by hand, no time is left until cleanup whatever the
   * retention is.
   */
  private static Health purged(Health health, @Nullable SchemaReport schema) {
    TidemarkException problem = schema == null ? null : schema.problem();
    if (problem == null || problem.code() != ErrorCode.CHANGES_PURGED) {
      return health;
    }
    Lags lags = health.lags();
    return new Health(
        health.verdict(),
        health.reason(),
        new Lags(lags.total(), lags.capture(), lags.job(), Duration.ZERO));
  }
}
