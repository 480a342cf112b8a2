# Every rule aggregates by job_name, which is "tidemark_" and the pipeline's name, and by source,
# which only a job with `sources` has. Flink's other labels change at each restart, which would reset
# an alert's timer. The metrics of such a job have "source_" in their names, so the rules match both.
groups:
  - name: tidemark
    rules:
      # A job cannot report its own absence, so this looks for one that used to report. Then come a
      # source that an error has stopped, and one that has gone from a job that still reports.
      # Removing a source takes a new job, so the job_id tells that from a lost TaskManager.
      - alert: TidemarkJobDown
        expr: |
          count by (job_name) (count_over_time({__name__=~"flink_taskmanager_job_task_operator_tidemark_(source_)?lagSeconds"}[3d]))
          unless
          count by (job_name) ({__name__=~"flink_taskmanager_job_task_operator_tidemark_(source_)?lagSeconds"})
          or
          max by (job_name, source) (flink_taskmanager_job_task_operator_tidemark_source_verdict_active{verdict="job_down"}) == 1
          or
          count by (job_name, source) (
            count_over_time(flink_taskmanager_job_task_operator_tidemark_source_lagSeconds[3d])
            and on (job_name, job_id) flink_taskmanager_job_task_operator_tidemark_source_lagSeconds
          )
          unless
          count by (job_name, source) (flink_taskmanager_job_task_operator_tidemark_source_lagSeconds)
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.job_name }}{{ with $labels.source }}/{{ . }}{{ end }} is not running"
          description: "`tidemark status` shows the last error and the time left before CDC's cleanup."

      - alert: TidemarkNoMetrics
        expr: absent({__name__=~"flink_taskmanager_job_task_operator_tidemark_(source_)?lagSeconds"})
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: No Tidemark job is being scraped
          description: Check that a job runs and that its TaskManager is a scrape target.

      - alert: TidemarkCaptureStalled
        expr: max by (job_name, source) ({__name__=~"flink_taskmanager_job_task_operator_tidemark_(source_)?verdict_active", verdict="capture_stalled"}) == 1
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "CDC capture has stalled on the source of {{ $labels.job_name }}{{ with $labels.source }}/{{ . }}{{ end }}"
          description: Check SQL Server Agent, the capture job and sys.dm_cdc_errors.

      # The verdict stays unknown while a job cannot get through its start.
      - alert: TidemarkJobStalled
        expr: max by (job_name, source) ({__name__=~"flink_taskmanager_job_task_operator_tidemark_(source_)?verdict_active", verdict=~"job_stalled|unknown"}) == 1
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.job_name }}{{ with $labels.source }}/{{ . }}{{ end }} runs but does not publish"
          description: Look for a blocked query, a database that is away, or failing checkpoints.

      # Above the 5 minutes that an idle source shows when capture's scans cannot be seen.
      - alert: TidemarkLagHigh
        expr: max by (job_name, source) ({__name__=~"flink_taskmanager_job_task_operator_tidemark_(source_)?lagSeconds"}) > 600
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.job_name }}{{ with $labels.source }}/{{ . }}{{ end }} is {{ $value | humanizeDuration }} behind its source"
          description: "`tidemark status` shows whether capture or the job is behind."

      - alert: TidemarkCleanupNear
        expr: |
          min by (job_name, source) ({__name__=~"flink_taskmanager_job_task_operator_tidemark_(source_)?secondsUntilCleanup"})
          <
          min by (job_name, source) ({__name__=~"flink_taskmanager_job_task_operator_tidemark_(source_)?retentionSeconds"}) / 4
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "CDC's cleanup may overtake {{ $labels.job_name }}{{ with $labels.source }}/{{ . }}{{ end }} in {{ $value | humanizeDuration }}"
          description: Raise the retention with sys.sp_cdc_change_job, or a resync will be needed.

      # Flink does not count the restarts of one source. Its verdict is unknown during each.
      - alert: TidemarkRestarting
        expr: |
          sum by (job_name) (increase(flink_jobmanager_job_numRestarts{job_name=~"tidemark.+"}[15m])) > 3
          or
          sum by (job_name, source) (resets(flink_taskmanager_job_task_operator_tidemark_source_verdict_active{verdict="unknown"}[15m])) > 3
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.job_name }}{{ with $labels.source }}/{{ . }}{{ end }} keeps restarting"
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
        expr: sum by (job_name, source) (increase({__name__=~"flink_taskmanager_job_task_operator_tidemark_(source_)?retries"}[5m])) > 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.job_name }}{{ with $labels.source }}/{{ . }}{{ end }} keeps retrying database calls"
          description: The TaskManager's log names the database and the fault.

      - alert: TidemarkSchemaDrift
        expr: max by (job_name, source) ({__name__=~"flink_taskmanager_job_task_operator_tidemark_(source_)?uncapturedColumns"}) > 0
        for: 10m
        labels:
          severity: info
        annotations:
          summary: "The source of {{ $labels.job_name }}{{ with $labels.source }}/{{ . }}{{ end }} has columns that CDC does not capture"
          description: "`tidemark status` names them. The facts are not affected."

      - alert: TidemarkDrift
        expr: max by (job_name, source) ({__name__=~"flink_taskmanager_job_task_operator_tidemark_(source_)?driftKeys"}) > 0
        labels:
          severity: critical
        annotations:
          summary: "The facts of {{ $labels.job_name }}{{ with $labels.source }}/{{ . }}{{ end }} differ from the source"
          description: "`tidemark verify{{ with $labels.source }} --source {{ . }}{{ end }}` lists the keys, and `tidemark resync{{ with $labels.source }} --source {{ . }}{{ end }}` corrects them."

      - alert: TidemarkUpkeepFailing
        expr: max by (job_name, source) ({__name__=~"flink_taskmanager_job_task_operator_tidemark_(source_)?upkeepFailing"}) > 0
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.job_name }}{{ with $labels.source }}/{{ . }}{{ end }} cannot verify or compact"
          description: "`tidemark status` gives the reason."

      - alert: TidemarkVerifyOverdue
        expr: max by (job_name, source) ({__name__=~"flink_taskmanager_job_task_operator_tidemark_(source_)?verifyOverdue"}) > 0
        labels:
          severity: warning
        annotations:
          summary: "A verify of {{ $labels.job_name }}{{ with $labels.source }}/{{ . }}{{ end }} has been due for over a day"
          description: "Drift would go unnoticed. `tidemark status` gives the reason."
