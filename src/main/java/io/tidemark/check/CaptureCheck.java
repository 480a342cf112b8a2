package io.tidemark.check;

import io.tidemark.jdbc.Sql;
import io.tidemark.model.Findings;
import io.tidemark.model.Spans;
import io.tidemark.source.cdc.CaptureJobs;
import io.tidemark.source.cdc.SourceProbe;
import io.tidemark.source.cdc.SourceSample;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDateTime;

/** Whether capture runs, and how long its changes are kept. */
record CaptureCheck(Sql sql, Findings findings) {
  private static final Duration SHORT_RETENTION = Duration.ofDays(1);

  void run() throws SQLException {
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
    String query =
        "SELECT entry_time, error_number FROM sys.dm_cdc_errors ORDER BY entry_time DESC";
    // Its text can quote a row's value, and a job logs this finding.
    Sql.Mapper<String> error =
        row ->
            "Its last error, at %s, has the number %s. sys.dm_cdc_errors has its text.\n"
                .formatted(row.getString(1), row.getString(2));
    String lastError =
        Refusals.ask(findings, "Capture's errors", () -> sql.first(query, error).orElse(""))
            .orElse("");
    if (sample.scans() != null && sample.scans().open()) {
      return lastError + "One scan is still open: it is blocked, or in a very large transaction.";
    }
    return lastError + CheckDialect.of(sql.dialect()).howToStartCapture(sql, findings);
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
