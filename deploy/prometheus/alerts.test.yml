# promtool test rules deploy/prometheus/alerts.test.yml
rule_files:
  - alerts.yml

evaluation_interval: 1m

tests:
  - name: one job of two goes away, after a restart that goes unnoticed
    interval: 1m
    input_series:
      - series: flink_taskmanager_job_task_operator_tidemark_lagSeconds{job_name="tidemark_sales",task_attempt_num="0"}
        values: 1x4 stale
      - series: flink_taskmanager_job_task_operator_tidemark_lagSeconds{job_name="tidemark_sales",task_attempt_num="1"}
        values: _x6 NaN NaN 1x7 stale
      - series: flink_taskmanager_job_task_operator_tidemark_lagSeconds{job_name="tidemark_stock"}
        values: 1x130
    alert_rule_test:
      - {alertname: TidemarkJobDown, eval_time: 5m, exp_alerts: []}
      - {alertname: TidemarkJobDown, eval_time: 7m, exp_alerts: []}
      - {alertname: TidemarkJobDown, eval_time: 15m, exp_alerts: []}
      - alertname: TidemarkJobDown
        eval_time: 2h
        exp_alerts:
          - exp_labels: {severity: critical, job_name: tidemark_sales}
            exp_annotations:
              summary: "tidemark_sales is not running"
              description: "`tidemark status` shows the last error and the time left before CDC's cleanup."

  - name: nothing is scraped
    interval: 1m
    input_series:
      - series: flink_taskmanager_job_task_operator_tidemark_lagSeconds{job_name="tidemark_sales"}
        values: 1x15 stale
    alert_rule_test:
      - {alertname: TidemarkNoMetrics, eval_time: 15m, exp_alerts: []}
      - {alertname: TidemarkNoMetrics, eval_time: 20m, exp_alerts: []}
      - alertname: TidemarkNoMetrics
        eval_time: 27m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: No Tidemark job is being scraped
              description: Check that a job runs and that its TaskManager is a scrape target.

  - name: capture stalls, after an idle spell and a short stall
    interval: 1m
    input_series:
      - series: flink_taskmanager_job_task_operator_tidemark_verdict_active{job_name="tidemark_sales",verdict="source_idle"}
        values: 1x5 0x14
      - series: flink_taskmanager_job_task_operator_tidemark_verdict_active{job_name="tidemark_sales",verdict="capture_stalled"}
        values: 0x5 1 0x2 1x10
    alert_rule_test:
      - {alertname: TidemarkCaptureStalled, eval_time: 5m, exp_alerts: []}
      - {alertname: TidemarkCaptureStalled, eval_time: 6m, exp_alerts: []}
      - alertname: TidemarkCaptureStalled
        eval_time: 13m
        exp_alerts:
          - exp_labels: {severity: critical, job_name: tidemark_sales}
            exp_annotations:
              summary: "CDC capture has stalled on the source of tidemark_sales"
              description: Check SQL Server Agent, the capture job and sys.dm_cdc_errors.

  - name: a job is stuck at its start, after a load
    interval: 1m
    input_series:
      - series: flink_taskmanager_job_task_operator_tidemark_verdict_active{job_name="tidemark_sales",verdict="catching_up"}
        values: 1x9 0x5
      - series: flink_taskmanager_job_task_operator_tidemark_verdict_active{job_name="tidemark_sales",verdict="unknown"}
        values: 0x9 1x5
    alert_rule_test:
      - {alertname: TidemarkJobStalled, eval_time: 9m, exp_alerts: []}
      - {alertname: TidemarkJobStalled, eval_time: 10m, exp_alerts: []}
      - alertname: TidemarkJobStalled
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: critical, job_name: tidemark_sales}
            exp_annotations:
              summary: "tidemark_sales runs but does not publish"
              description: Look for a blocked query, a database that is away, or failing checkpoints.

  - name: a job stops publishing
    interval: 1m
    input_series:
      - series: flink_taskmanager_job_task_operator_tidemark_verdict_active{job_name="tidemark_sales",verdict="job_stalled"}
        values: 0x4 1x5
    alert_rule_test:
      - {alertname: TidemarkJobStalled, eval_time: 4m, exp_alerts: []}
      - alertname: TidemarkJobStalled
        eval_time: 7m
        exp_alerts:
          - exp_labels: {severity: critical, job_name: tidemark_sales}
            exp_annotations:
              summary: "tidemark_sales runs but does not publish"
              description: Look for a blocked query, a database that is away, or failing checkpoints.

  - name: lag stays high through a restart; unknown lag is not high
    interval: 1m
    input_series:
      - series: flink_taskmanager_job_task_operator_tidemark_lagSeconds{job_name="tidemark_sales",task_attempt_num="0"}
        values: 300x9 900x2 stale
      - series: flink_taskmanager_job_task_operator_tidemark_lagSeconds{job_name="tidemark_sales",task_attempt_num="1"}
        values: _x13 900x5
      - series: flink_taskmanager_job_task_operator_tidemark_lagSeconds{job_name="tidemark_stock"}
        values: NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN
    alert_rule_test:
      - {alertname: TidemarkLagHigh, eval_time: 9m, exp_alerts: []}
      - {alertname: TidemarkLagHigh, eval_time: 14m, exp_alerts: []}
      - alertname: TidemarkLagHigh
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning, job_name: tidemark_sales}
            exp_annotations:
              summary: "tidemark_sales is 15m 0s behind its source"
              description: "`tidemark status` shows whether capture or the job is behind."

  - name: less than a quarter of the retention is left
    interval: 1m
    input_series:
      - series: flink_taskmanager_job_task_operator_tidemark_secondsUntilCleanup{job_name="tidemark_sales"}
        values: 259200x4 70000x4 61200x4
      - series: flink_taskmanager_job_task_operator_tidemark_retentionSeconds{job_name="tidemark_sales"}
        values: 259200x14
      - series: flink_taskmanager_job_task_operator_tidemark_secondsUntilCleanup{job_name="tidemark_stock"}
        values: 3590x14
      - series: flink_taskmanager_job_task_operator_tidemark_retentionSeconds{job_name="tidemark_stock"}
        values: 3600x14
    alert_rule_test:
      - {alertname: TidemarkCleanupNear, eval_time: 4m, exp_alerts: []}
      - {alertname: TidemarkCleanupNear, eval_time: 9m, exp_alerts: []}
      - alertname: TidemarkCleanupNear
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: critical, job_name: tidemark_sales}
            exp_annotations:
              summary: "CDC's cleanup may overtake tidemark_sales in 17h 0m 0s"
              description: Raise the retention with sys.sp_cdc_change_job, or a resync will be needed.

  - name: one restart passes, a loop does not, and other jobs are ignored
    interval: 1m
    input_series:
      - series: flink_jobmanager_job_numRestarts{job_name="tidemark_sales"}
        values: 0x9 1x9 2+1x9
      - series: flink_jobmanager_job_numRestarts{job_name="other"}
        values: 0+1x29
    alert_rule_test:
      - {alertname: TidemarkRestarting, eval_time: 19m, exp_alerts: []}
      - alertname: TidemarkRestarting
        eval_time: 26m
        exp_alerts:
          - exp_labels: {severity: warning, job_name: tidemark_sales}
            exp_annotations:
              summary: "tidemark_sales keeps restarting"
              description: The TaskManager's log gives the reason for each restart.

  - name: one failed checkpoint passes, a run of them does not
    interval: 1m
    input_series:
      - series: flink_jobmanager_job_numberOfFailedCheckpoints{job_name="tidemark_sales"}
        values: 0x4 1x14 2+1x15
    alert_rule_test:
      - {alertname: TidemarkCheckpointsFailing, eval_time: 8m, exp_alerts: []}
      - {alertname: TidemarkCheckpointsFailing, eval_time: 19m, exp_alerts: []}
      - alertname: TidemarkCheckpointsFailing
        eval_time: 32m
        exp_alerts:
          - exp_labels: {severity: warning, job_name: tidemark_sales}
            exp_annotations:
              summary: "Checkpoints of tidemark_sales keep failing"
              description: By default facts are published only when a checkpoint completes. See the JobManager's log.

  - name: a burst of retries passes, a steady flow does not
    interval: 1m
    input_series:
      - series: flink_taskmanager_job_task_operator_tidemark_retries{job_name="tidemark_sales"}
        values: 0x4 9x19 10+1x20
    alert_rule_test:
      - {alertname: TidemarkRetrying, eval_time: 8m, exp_alerts: []}
      - {alertname: TidemarkRetrying, eval_time: 24m, exp_alerts: []}
      - alertname: TidemarkRetrying
        eval_time: 42m
        exp_alerts:
          - exp_labels: {severity: warning, job_name: tidemark_sales}
            exp_annotations:
              summary: "tidemark_sales keeps retrying database calls"
              description: The TaskManager's log names the database and the fault.

  - name: a column is added to the source
    interval: 1m
    input_series:
      - series: flink_taskmanager_job_task_operator_tidemark_uncapturedColumns{job_name="tidemark_sales"}
        values: 0x14 1x15
    alert_rule_test:
      - {alertname: TidemarkSchemaDrift, eval_time: 14m, exp_alerts: []}
      - alertname: TidemarkSchemaDrift
        eval_time: 26m
        exp_alerts:
          - exp_labels: {severity: info, job_name: tidemark_sales}
            exp_annotations:
              summary: "The source of tidemark_sales has columns that CDC does not capture"
              description: "`tidemark status` names them. The facts are not affected."

  - name: upkeep finds drift, and a resync ends it
    interval: 1m
    input_series:
      - series: flink_taskmanager_job_task_operator_tidemark_driftKeys{job_name="tidemark_sales"}
        values: NaN 0x4 3x4 0x4
    alert_rule_test:
      - {alertname: TidemarkDrift, eval_time: 0m, exp_alerts: []}
      - {alertname: TidemarkDrift, eval_time: 5m, exp_alerts: []}
      - alertname: TidemarkDrift
        eval_time: 7m
        exp_alerts:
          - exp_labels: {severity: critical, job_name: tidemark_sales}
            exp_annotations:
              summary: "The facts of tidemark_sales differ from the source"
              description: "`tidemark verify` lists the keys, and `tidemark resync` corrects them."
      - {alertname: TidemarkDrift, eval_time: 13m, exp_alerts: []}

  - name: upkeep fails once, and then for good
    interval: 1m
    input_series:
      - series: flink_taskmanager_job_task_operator_tidemark_upkeepFailing{job_name="tidemark_sales"}
        values: 1x10 0x9 1x40
    alert_rule_test:
      - {alertname: TidemarkUpkeepFailing, eval_time: 35m, exp_alerts: []}
      - alertname: TidemarkUpkeepFailing
        eval_time: 55m
        exp_alerts:
          - exp_labels: {severity: warning, job_name: tidemark_sales}
            exp_annotations:
              summary: "tidemark_sales cannot verify or compact"
              description: "`tidemark status` gives the reason."

  - name: one source's verify becomes overdue, and then succeeds
    interval: 1m
    input_series:
      - series: flink_taskmanager_job_task_operator_tidemark_source_verifyOverdue{job_name="tidemark_sales",source="north"}
        values: 0x12
      - series: flink_taskmanager_job_task_operator_tidemark_source_verifyOverdue{job_name="tidemark_sales",source="south"}
        values: NaN 0x3 1x3 0x3
    alert_rule_test:
      - {alertname: TidemarkVerifyOverdue, eval_time: 0m, exp_alerts: []}
      - alertname: TidemarkVerifyOverdue
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, job_name: tidemark_sales, source: south}
            exp_annotations:
              summary: "A verify of tidemark_sales/south has been due for over a day"
              description: "Drift would go unnoticed. `tidemark status` gives the reason."
      - {alertname: TidemarkVerifyOverdue, eval_time: 10m, exp_alerts: []}

  - name: an error stops one source, and a resync starts it
    interval: 1m
    input_series:
      - series: flink_taskmanager_job_task_operator_tidemark_source_lagSeconds{job_name="tidemark_sales",source="north"}
        values: 1x20
      - series: flink_taskmanager_job_task_operator_tidemark_source_lagSeconds{job_name="tidemark_sales",source="south"}
        values: 1x4 NaN NaN NaN NaN NaN NaN 1x9
      - series: flink_taskmanager_job_task_operator_tidemark_source_verdict_active{job_name="tidemark_sales",source="north",verdict="job_down"}
        values: 0x20
      - series: flink_taskmanager_job_task_operator_tidemark_source_verdict_active{job_name="tidemark_sales",source="south",verdict="job_down"}
        values: 0x4 1x5 0x9
    alert_rule_test:
      - {alertname: TidemarkJobDown, eval_time: 6m, exp_alerts: []}
      - alertname: TidemarkJobDown
        eval_time: 8m
        exp_alerts:
          - exp_labels: {severity: critical, job_name: tidemark_sales, source: south}
            exp_annotations:
              summary: "tidemark_sales/south is not running"
              description: "`tidemark status` shows the last error and the time left before CDC's cleanup."
      - {alertname: TidemarkJobDown, eval_time: 12m, exp_alerts: []}
      - {alertname: TidemarkNoMetrics, eval_time: 20m, exp_alerts: []}

  - name: a source moves to another task, and later its TaskManager is lost
    interval: 1m
    input_series:
      - series: flink_taskmanager_job_task_operator_tidemark_source_lagSeconds{job_name="tidemark_sales",job_id="a",source="north"}
        values: 1x130
      - series: flink_taskmanager_job_task_operator_tidemark_source_lagSeconds{job_name="tidemark_sales",job_id="a",source="south",task_attempt_num="0"}
        values: 1x4 stale
      - series: flink_taskmanager_job_task_operator_tidemark_source_lagSeconds{job_name="tidemark_sales",job_id="a",source="south",task_attempt_num="1"}
        values: _x6 1x9 stale
    alert_rule_test:
      - {alertname: TidemarkJobDown, eval_time: 7m, exp_alerts: []}
      - {alertname: TidemarkJobDown, eval_time: 15m, exp_alerts: []}
      - alertname: TidemarkJobDown
        eval_time: 2h
        exp_alerts:
          - exp_labels: {severity: critical, job_name: tidemark_sales, source: south}
            exp_annotations:
              summary: "tidemark_sales/south is not running"
              description: "`tidemark status` shows the last error and the time left before CDC's cleanup."

  - name: a source is removed, and later the whole job goes away
    interval: 1m
    input_series:
      - series: flink_taskmanager_job_task_operator_tidemark_source_lagSeconds{job_name="tidemark_sales",job_id="a",source="north"}
        values: 1x4 stale
      - series: flink_taskmanager_job_task_operator_tidemark_source_lagSeconds{job_name="tidemark_sales",job_id="a",source="south"}
        values: 1x4 stale
      - series: flink_taskmanager_job_task_operator_tidemark_source_lagSeconds{job_name="tidemark_sales",job_id="b",source="north"}
        values: _x6 1x24 stale
    alert_rule_test:
      - {alertname: TidemarkJobDown, eval_time: 8m, exp_alerts: []}
      - {alertname: TidemarkJobDown, eval_time: 30m, exp_alerts: []}
      - alertname: TidemarkJobDown
        eval_time: 2h
        exp_alerts:
          - exp_labels: {severity: critical, job_name: tidemark_sales}
            exp_annotations:
              summary: "tidemark_sales is not running"
              description: "`tidemark status` shows the last error and the time left before CDC's cleanup."

  - name: a pipeline with one source becomes one with several
    interval: 1m
    input_series:
      - series: flink_taskmanager_job_task_operator_tidemark_lagSeconds{job_name="tidemark_sales",job_id="a"}
        values: 1x4 stale
      - series: flink_taskmanager_job_task_operator_tidemark_source_lagSeconds{job_name="tidemark_sales",job_id="b",source="north"}
        values: _x6 1x24
    alert_rule_test:
      - {alertname: TidemarkJobDown, eval_time: 30m, exp_alerts: []}
      - {alertname: TidemarkNoMetrics, eval_time: 30m, exp_alerts: []}

  - name: one source restarts in a loop, and the other once
    interval: 1m
    input_series:
      - series: flink_taskmanager_job_task_operator_tidemark_source_verdict_active{job_name="tidemark_sales",source="north",verdict="unknown"}
        values: 1 0x5 1 0x8
      - series: flink_taskmanager_job_task_operator_tidemark_source_verdict_active{job_name="tidemark_sales",source="south",verdict="unknown"}
        values: 1 0 1 0 1 0 1 0 1 0 1 0
    alert_rule_test:
      - {alertname: TidemarkRestarting, eval_time: 6m, exp_alerts: []}
      - alertname: TidemarkRestarting
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, job_name: tidemark_sales, source: south}
            exp_annotations:
              summary: "tidemark_sales/south keeps restarting"
              description: "The TaskManager's log gives the reason for each restart."

  - name: each source is held to its own retention
    interval: 1m
    input_series:
      - series: flink_taskmanager_job_task_operator_tidemark_source_secondsUntilCleanup{job_name="tidemark_sales",source="north"}
        values: 3590x5
      - series: flink_taskmanager_job_task_operator_tidemark_source_secondsUntilCleanup{job_name="tidemark_sales",source="south"}
        values: 61200x5
      - series: flink_taskmanager_job_task_operator_tidemark_source_retentionSeconds{job_name="tidemark_sales",source="north"}
        values: 3600x5
      - series: flink_taskmanager_job_task_operator_tidemark_source_retentionSeconds{job_name="tidemark_sales",source="south"}
        values: 259200x5
    alert_rule_test:
      - alertname: TidemarkCleanupNear
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: critical, job_name: tidemark_sales, source: south}
            exp_annotations:
              summary: "CDC's cleanup may overtake tidemark_sales/south in 17h 0m 0s"
              description: "Raise the retention with sys.sp_cdc_change_job, or a resync will be needed."

  - name: every other rule names the source that is in trouble
    interval: 1m
    input_series:
      - series: flink_taskmanager_job_task_operator_tidemark_source_verdict_active{job_name="tidemark_sales",source="north",verdict="capture_stalled"}
        values: 0x35
      - series: flink_taskmanager_job_task_operator_tidemark_source_verdict_active{job_name="tidemark_sales",source="south",verdict="capture_stalled"}
        values: 1x35
      - series: flink_taskmanager_job_task_operator_tidemark_source_verdict_active{job_name="tidemark_sales",source="north",verdict="job_stalled"}
        values: 1x35
      - series: flink_taskmanager_job_task_operator_tidemark_source_verdict_active{job_name="tidemark_sales",source="south",verdict="job_stalled"}
        values: 0x35
      - series: flink_taskmanager_job_task_operator_tidemark_source_lagSeconds{job_name="tidemark_sales",source="north"}
        values: 1x35
      - series: flink_taskmanager_job_task_operator_tidemark_source_lagSeconds{job_name="tidemark_sales",source="south"}
        values: 900x35
      - series: flink_taskmanager_job_task_operator_tidemark_source_retries{job_name="tidemark_sales",source="north"}
        values: 3x35
      - series: flink_taskmanager_job_task_operator_tidemark_source_retries{job_name="tidemark_sales",source="south"}
        values: 0+1x35
      - series: flink_taskmanager_job_task_operator_tidemark_source_uncapturedColumns{job_name="tidemark_sales",source="north"}
        values: 0x35
      - series: flink_taskmanager_job_task_operator_tidemark_source_uncapturedColumns{job_name="tidemark_sales",source="south"}
        values: 1x35
      - series: flink_taskmanager_job_task_operator_tidemark_source_driftKeys{job_name="tidemark_sales",source="north"}
        values: 0x35
      - series: flink_taskmanager_job_task_operator_tidemark_source_driftKeys{job_name="tidemark_sales",source="south"}
        values: 3x35
      - series: flink_taskmanager_job_task_operator_tidemark_source_upkeepFailing{job_name="tidemark_sales",source="north"}
        values: 0x35
      - series: flink_taskmanager_job_task_operator_tidemark_source_upkeepFailing{job_name="tidemark_sales",source="south"}
        values: 1x35
    alert_rule_test:
      - alertname: TidemarkCaptureStalled
        eval_time: 35m
        exp_alerts:
          - exp_labels: {severity: critical, job_name: tidemark_sales, source: south}
            exp_annotations:
              summary: "CDC capture has stalled on the source of tidemark_sales/south"
              description: "Check SQL Server Agent, the capture job and sys.dm_cdc_errors."
      - alertname: TidemarkJobStalled
        eval_time: 35m
        exp_alerts:
          - exp_labels: {severity: critical, job_name: tidemark_sales, source: north}
            exp_annotations:
              summary: "tidemark_sales/north runs but does not publish"
              description: "Look for a blocked query, a database that is away, or failing checkpoints."
      - alertname: TidemarkLagHigh
        eval_time: 35m
        exp_alerts:
          - exp_labels: {severity: warning, job_name: tidemark_sales, source: south}
            exp_annotations:
              summary: "tidemark_sales/south is 15m 0s behind its source"
              description: "`tidemark status` shows whether capture or the job is behind."
      - alertname: TidemarkRetrying
        eval_time: 35m
        exp_alerts:
          - exp_labels: {severity: warning, job_name: tidemark_sales, source: south}
            exp_annotations:
              summary: "tidemark_sales/south keeps retrying database calls"
              description: "The TaskManager's log names the database and the fault."
      - alertname: TidemarkSchemaDrift
        eval_time: 35m
        exp_alerts:
          - exp_labels: {severity: info, job_name: tidemark_sales, source: south}
            exp_annotations:
              summary: "The source of tidemark_sales/south has columns that CDC does not capture"
              description: "`tidemark status` names them. The facts are not affected."
      - alertname: TidemarkDrift
        eval_time: 35m
        exp_alerts:
          - exp_labels: {severity: critical, job_name: tidemark_sales, source: south}
            exp_annotations:
              summary: "The facts of tidemark_sales/south differ from the source"
              description: "`tidemark verify --source south` lists the keys, and `tidemark resync --source south` corrects them."
      - alertname: TidemarkUpkeepFailing
        eval_time: 35m
        exp_alerts:
          - exp_labels: {severity: warning, job_name: tidemark_sales, source: south}
            exp_annotations:
              summary: "tidemark_sales/south cannot verify or compact"
              description: "`tidemark status` gives the reason."
