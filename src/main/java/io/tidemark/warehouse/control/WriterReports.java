package io.tidemark.warehouse.control;

import static java.util.Objects.requireNonNull;

import io.tidemark.jdbc.Sql;
import io.tidemark.jdbc.Values;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the writer records beside its heartbeat. Every time here is by the warehouse's clock. */
public record WriterReports(Sql sql, String feed) {
  /**
   * The job's view of the pipeline.
   *
   * @param currentAsOf the facts hold every commit made before this
   * @param stuck how long changes have waited without any publish
   * @param retries of transient faults while reading, since the job last started
   */
  public record Report(
      String verdict,
      String reason,
      @Nullable Instant currentAsOf,
      Duration stuck,
      @Nullable Rebuilding rebuilding,
      long retries,
      @Nullable Fault lastFault) {}

  /**
   * A load or resync under way.
   *
   * @param rowsTotal an estimate
   */
  public record Rebuilding(
      String step, long rowsDone, @Nullable Long rowsTotal, @Nullable Duration timeLeft) {}

  public record Fault(String message, Instant time) {}

  public Instant now() throws SQLException {
    return sql.first(
            "SELECT " + sql.dialect().now() + " AS ServerTime",
            row -> requireNonNull(Values.instant(row, "ServerTime")))
        .orElseThrow();
  }

  public Optional<Instant> lastPublish() throws SQLException {
    return sql.first(
        "SELECT PublishedAt FROM tidemark.Pipeline WHERE Name = ? AND PublishedAt IS NOT NULL",
        row -> requireNonNull(Values.instant(row, "PublishedAt")),
        feed);
  }

  /** Stores the writer timeout too, by which the freshness view tells a stale heartbeat. */
  public void write(long run, Report report, Duration writerTimeout) throws SQLException {
    Rebuilding rebuilding = report.rebuilding();
    Duration timeLeft = rebuilding == null ? null : rebuilding.timeLeft();
    Fault fault = report.lastFault();
    sql.update(
        """
        UPDATE tidemark.Writer
        SET TimeoutSeconds = ?, Verdict = ?, Reason = ?, CurrentAsOf = COALESCE(?, CurrentAsOf),
            StuckSeconds = ?, Step = ?, RowsDone = ?, RowsTotal = ?, SecondsLeft = ?, Retries = ?,
            LastFault = ?, LastFaultAt = ?
        WHERE Pipeline = ? AND Run = ?\
        """,
        writerTimeout.plusMillis(999).toSeconds(),
        report.verdict(),
        report.reason(),
        moment(report.currentAsOf()),
        report.stuck().toSeconds(),
        rebuilding == null ? null : rebuilding.step(),
        rebuilding == null ? null : rebuilding.rowsDone(),
        rebuilding == null ? null : rebuilding.rowsTotal(),
        timeLeft == null ? null : timeLeft.toSeconds(),
        report.retries(),
        fault == null ? null : fault.message(),
        moment(fault == null ? null : fault.time()),
        feed,
        run);
  }

  public Optional<Report> read(String writerId) throws SQLException {
    return sql.first(
        "SELECT * FROM tidemark.Writer WHERE Pipeline = ? AND WriterID = ?",
        WriterReports::report,
        feed,
        writerId);
  }

  /**
   * The last value that any run has reported. A new run starts with it, so that one that fails at
   * once does not erase it.
   */
  @Nullable OffsetDateTime currentAsOf() throws SQLException {
    return sql.first(
            "SELECT CurrentAsOf FROM tidemark.Writer WHERE Pipeline = ? AND CurrentAsOf IS NOT NULL"
                + " ORDER BY Since DESC",
            row -> row.getObject(1, OffsetDateTime.class),
            feed)
        .orElse(null);
  }

  private static Report report(ResultSet row) throws SQLException {
    String step = row.getString("Step");
    Long secondsLeft = row.getObject("SecondsLeft", Long.class);
    Instant faultTime = Values.instant(row, "LastFaultAt");
    return new Report(
        row.getString("Verdict"),
        Objects.requireNonNullElse(row.getString("Reason"), "The job has only just started."),
        Values.instant(row, "CurrentAsOf"),
        Duration.ofSeconds(row.getLong("StuckSeconds")),
        step == null
            ? null
            : new Rebuilding(
                step,
                row.getLong("RowsDone"),
                row.getObject("RowsTotal", Long.class),
                secondsLeft == null ? null : Duration.ofSeconds(secondsLeft)),
        row.getLong("Retries"),
        faultTime == null ? null : new Fault(row.getString("LastFault"), faultTime));
  }

  private static Object moment(@Nullable Instant time) {
    return Sql.moment(time == null ? null : time.atOffset(ZoneOffset.UTC));
  }
}
