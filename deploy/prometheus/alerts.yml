# Every rule aggregates by job_name, which is "tidemark_" and the pipeline's name. Flink's other
# labels change at each restart, which would reset an alert's timer.
groups:
  - name: tidemark
    rules:
      # A job cannot report its own absence, so this looks for one that used to report.
      - alert: TidemarkJobDown
        expr: |
          count by (job_name) (count_over_time(flink_taskmanager_job_task_operator_tidemark_lagSeconds[3d]))
          unless
          count by (job_name) (flink_taskmanager_job_task_operator_tidemark_lagSeconds)
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.job_name }} is not running"
          description: "`tidemark status` shows the last error and the time left before CDC's cleanup."

      - alert: TidemarkNoMetrics
        expr: absent(flink_taskmanager_job_task_operator_tidemark_lagSeconds)
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: No Tidemark job is being scraped
          description: Check that a job runs and that its TaskManager is a scrape target.

      - alert: TidemarkCaptureStalled
        expr: max by (job_name) (flink_taskmanager_job_task_operator_tidemark_verdict_active{verdict="capture_stalled"}) == 1
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "CDC capture has stalled on the source of {{ $labels.job_name }}"
          description: Check SQL Server Agent, the capture job and sys.dm_cdc_errors.

      # The verdict stays unknown while a job cannot get through its start.
      - alert: TidemarkJobStalled
        expr: max by (job_name) (flink_taskmanager_job_task_operator_tidemark_verdict_active{verdict=~"job_stalled|unknown"}) == 1
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.job_name }} runs but does not publish"
          description: Look for a blocked query, a database that is away, or failing checkpoints.

      # Above the 5 minutes that an idle source shows when capture's scans cannot be seen.
      - alert: TidemarkLagHigh
        expr: max by (job_name) (flink_taskmanager_job_task_operator_tidemark_lagSeconds) > 600
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.job_name }} is {{ $value | humanizeDuration }} behind its source"
          description: "`tidemark status` shows whether capture or the job is behind."

      - alert: TidemarkCleanupNear
        expr: |
          min by (job_name) (flink_taskmanager_job_task_operator_tidemark_secondsUntilCleanup)
          <
          min by (job_name) (flink_taskmanager_job_task_operator_tidemark_retentionSeconds) / 4
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "CDC's cleanup may overtake {{ $labels.job_name }} in {{ $value | humanizeDuration }}"
          description: Raise the retention with sys.sp_cdc_change_job, or a resync will be needed.

      - alert: TidemarkRestarting
        expr: sum by (job_name) (increase(flink_jobmanager_job_numRestarts{job_name=~"tidemark.+"}[15m])) > 3
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.job_name }} keeps restarting"
          description: The TaskManager's log gives the reason for each restart.

      - alert: TidemarkCheckpointsFailing
        expr: sum by (job_name) (increase(flink_jobmanager_job_numberOfFailedCheckpoints{job_name=~"tidemark.+"}[5m])) > 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "Checkpoints of {{ $labels.job_name }} keep failing"
          description: By default facts are published only when a checkpoint completes. See the JobManager's log.

      - alert: TidemarkRetrying
        expr: sum by (job_name) (increase(flink_taskmanager_job_task_operator_tidemark_retries[5m])) > 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.job_name }} keeps retrying database calls"
          description: The TaskManager's log names the database and the fault.

      - alert: TidemarkSchemaDrift
        expr: max by (job_name) (flink_taskmanager_job_task_operator_tidemark_uncapturedColumns) > 0
        for: 10m
        labels:
          severity: info
        annotations:
          summary: "The source of {{ $labels.job_name }} has columns that CDC does not capture"
          description: "`tidemark status` names them. The facts are not affected."

      - alert: TidemarkDrift
        expr: max by (job_name) (flink_taskmanager_job_task_operator_tidemark_driftKeys) > 0
        labels:
          severity: critical
        annotations:
          summary: "The facts of {{ $labels.job_name }} differ from the source"
          description: "`tidemark verify` lists the keys, and `tidemark resync` corrects them."

      - alert: TidemarkUpkeepFailing
        expr: max by (job_name) (flink_taskmanager_job_task_operator_tidemark_upkeepFailing) > 0
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.job_name }} cannot verify or compact"
          description: "`tidemark status` gives the reason."
