package io.tidemark.enable;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The T-SQL that deals with SQL Server Agent, which does what it is asked in the background. */
final class SqlServerAgent {
  /** Sets {@code @running}, unless the login may not read Agent's job activity. */
  private static final String LOOK =
      """
      IF @visible = 1
        SET @running = ISNULL((
          SELECT TOP (1) IIF(run_requested_date IS NOT NULL AND stop_execution_date IS NULL, 1, 0)
          FROM msdb.dbo.sysjobactivity WHERE job_id = @job ORDER BY session_id DESC), 0);\
      """;

  private SqlServerAgent() {}

  /**
   * Retries the statements for two minutes while Agent is starting or deadlocks with them. It
   * declares a variable, so a batch can use it only once.
   */
  static String patiently(String statements) {
    return """
    DECLARE @tries int = 24;
    WHILE @tries > 0
    BEGIN
      BEGIN TRY
    %s
        SET @tries = 0;
      END TRY
      BEGIN CATCH
        SET @tries = @tries - 1;
        -- 14258: Agent is starting. 1205: a deadlock, as with the capture job.
        IF @tries = 0 OR (ERROR_NUMBER() NOT IN (14258, 1205)
          AND ERROR_MESSAGE() NOT LIKE N'%% 14258%%' AND ERROR_MESSAGE() NOT LIKE N'%% 1205%%')
          THROW;
        WAITFOR DELAY '00:00:05';
      END CATCH;
    END;\
    """
        .formatted(indent(statements, 4));
  }

  /** Agent refuses to start a job that runs, or to stop one that does not, so this looks first. */
  static Step runCapture(@Nullable Duration pollingInterval) {
    String comment =
        "Start the capture job, unless it runs.\n"
            + "A job that runs on a schedule, or that replication has replaced, is left alone."
            + (pollingInterval == null
                ? ""
                : "\n"
                    + "First set the seconds that it pauses between scans. A change needs a"
                    + " restart.");
    String start = "IF @running = 0\n  EXEC sys.sp_cdc_start_job @job_type = N'capture';";
    return new Step(
        comment,
        """
        DECLARE @jobs TABLE (
          job_id uniqueidentifier, job_type nvarchar(20), job_name sysname, maxtrans int, maxscans int,
          continuous bit, pollinginterval bigint, retention bigint, threshold bigint);
        INSERT INTO @jobs EXEC sys.sp_cdc_help_jobs;
        DECLARE @job uniqueidentifier = (SELECT job_id FROM @jobs WHERE job_type = N'capture' AND continuous = 1);
        DECLARE @visible int = ISNULL(HAS_PERMS_BY_NAME(N'msdb.dbo.sysjobactivity', N'OBJECT', N'SELECT'), 0);
        DECLARE @running int = 1;
        IF @job IS NULL
          RETURN;
        IF @visible = 0
          PRINT N'This login cannot see whether the capture job runs. `tidemark check` tells.';
        -- A start that was asked for a moment ago does not show yet.
        WAITFOR DELAY '00:00:05';
        %s%s
        """
            .formatted(
                pollingInterval == null ? "" : stopForPolling(pollingInterval),
                patiently(LOOK + "\n" + start)));
  }

  private static String stopForPolling(Duration interval) {
    return """
    IF EXISTS (SELECT 1 FROM @jobs WHERE job_id = @job AND pollinginterval <> %1$s)
    BEGIN
      EXEC sys.sp_cdc_change_job @job_type = N'capture', @pollinginterval = %1$s;
    %3$s
      IF @running = 1
        EXEC sys.sp_cdc_stop_job @job_type = N'capture';
      DECLARE @waits int = 12;
      WHILE @running = 1 AND @waits > 0
      BEGIN
        WAITFOR DELAY '00:00:10';
        SET @waits = @waits - 1;
        SET @running = 0;
    %2$s
      END;
      IF @running = 1
        RAISERROR (N'The capture job is still stopping. Run this again to start it.', 16, 1);
    END;
    """
        .formatted(interval.toSeconds(), indent(LOOK, 4), indent(LOOK, 2));
  }

  private static String indent(String lines, int spaces) {
    return lines.indent(spaces).stripTrailing();
  }
}
