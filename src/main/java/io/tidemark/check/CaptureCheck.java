package io.tidemark.check;

import io.tidemark.cdc.CaptureJobs;
import io.tidemark.cdc.Platform;
import io.tidemark.cdc.SourceProbe;
import io.tidemark.cdc.SourceSample;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.Findings;
import io.tidemark.model.Spans;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.Optional;

/** Whether capture runs, and how long its changes are kept. */
public final class CaptureCheck {
  private static final Duration SHORT_RETENTION = Duration.ofDays(1);

  private final Sql sql;
  private final Findings findings;

  public CaptureCheck(Sql sql, Findings findings) {
    this.sql = sql;
    this.findings = findings;
  }

  public void run() throws SQLException {
    SourceSample sample = new SourceProbe().sample(sql, null);
    switch (sample.captureState()) {
      case RUNNING -> findings.ok("Capture is running.");
      case BEHIND ->
          findings.warning(
              "Capture is working through older commits. If it stays behind, raise @maxtrans and"
                  + " @maxscans with sys.sp_cdc_change_job.");
      case UNCONFIRMED ->
          findings.notChecked(
              "Whether capture is running: it shows nothing new, and its scans cannot be seen. That"
                  + " takes the primary and VIEW DATABASE STATE (from SQL Server 2022, VIEW"
                  + " DATABASE PERFORMANCE STATE).");
      case STALLED -> stalled(sample);
    }
    retention(sample.jobs());
  }

  private void stalled(SourceSample sample) throws SQLException {
    Duration lag = sample.captureLag();
    if (lag == null && isNew(sample)) {
      findings.notChecked("Whether capture is running: it is too new. Check again in a minute.");
      return;
    }
    findings.problem(
        "Capture has shown no progress %s. %s"
            .formatted(lag == null ? "yet" : "for " + Spans.text(lag), cause(sample)));
  }

  private boolean isNew(SourceSample sample) throws SQLException {
    return sql.first(
            "SELECT create_date FROM cdc.change_tables ORDER BY create_date",
            row -> row.getObject(1, LocalDateTime.class))
        .map(first -> first.plus(sample.jobs().tolerance()).isAfter(sample.now().toLocalDateTime()))
        .orElse(true);
  }

  private String cause(SourceSample sample) throws SQLException {
    String lastError =
        Refusals.ask(
                findings,
                "Capture's errors",
                () ->
                    sql.first(
                        "SELECT entry_time, error_message FROM sys.dm_cdc_errors"
                            + " ORDER BY entry_time DESC",
                        row ->
                            "Its last error, at %s: %s\n"
                                .formatted(row.getString(1), row.getString(2))))
            .flatMap(error -> error)
            .orElse("");
    if (sample.scans() != null && sample.scans().open()) {
      return lastError + "One scan is still open: it is blocked, or in a very large transaction.";
    }
    return lastError
        + switch (Platform.of(sql)) {
          case SANDBOX -> "Start it:\n  CALL sys.sp_cdc_start_job();";
          case AZURE_SQL -> "Azure runs it by itself. See that the database has free space.";
          default ->
              isAgentStopped()
                  ? "SQL Server Agent is not running. Start its service; on Linux, set"
                      + " sqlagent.enabled to true with mssql-conf and restart."
                  : """
                  See that SQL Server Agent runs, and start the capture job:
                    EXEC sys.sp_cdc_start_job @job_type = N'capture';
                  After a failover or a restore, the job may first have to be created:
                    EXEC sys.sp_cdc_add_job @job_type = N'capture';
                  If its history shows error 15404, the job's owner cannot be looked up; make it sa.\
                  """;
        };
  }

  private boolean isAgentStopped() throws SQLException {
    Optional<Long> stopped =
        Refusals.ask(
            findings,
            "Whether SQL Server Agent runs",
            () ->
                sql.number(
                    "SELECT COUNT(*) FROM sys.dm_server_services"
                        + " WHERE servicename LIKE N'%Agent%' AND status_desc = N'Stopped'"));
    return stopped.orElse(0L) > 0;
  }

  private void retention(CaptureJobs jobs) {
    String kept = "Changes are kept for " + Spans.text(jobs.retention());
    if (jobs.retentionAssumed()) {
      findings.notChecked(
          "How long changes are kept: the cleanup job is missing, or this login may not read it."
              + " Three days are assumed. `tidemark enable` prints the grant, on cdc_jobs.");
    } else if (jobs.retention().compareTo(SHORT_RETENTION) < 0) {
      findings.warning(
          kept
              + " only, and a job that is down for longer needs a resync.\n"
              + "`tidemark enable --retention 3d` prints the SQL that raises it.");
    } else {
      findings.ok(kept + ".");
    }
  }
}
