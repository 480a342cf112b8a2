package io.tidemark.protocol.simulation;

/** What can go wrong, or be done to a pipeline while it runs. Each run gets some of these. */
enum Fault {
  TASK_FAILS,
  JOB_KILLED,
  JOB_STOPPED,
  JOB_FROZEN,
  /** Flink gives a frozen TaskManager up and restarts the job, and then the old tasks wake. */
  OLD_TASKS_WAKE,
  SECOND_JOB,
  TAKE_OVER,
  OLD_SAVEPOINT,
  CHECKPOINT_ABORTED,
  NOTIFICATION_LOST,
  RECORD_LOST,
  SOURCE_CONNECTION_LOST,
  COMMIT_REPLY_LOST,
  WAREHOUSE_OUTAGE,
  STAGED_ROWS_LOST,
  /** Something else writes to the high-water mark table. */
  MARKS_MOVED,
  CAPTURE_STALLED,
  CLEANUP_OVERTAKES,
  INSTANCE_ADDED,
  INSTANCE_DROPPED,
  SOURCE_RESTORED,
  WAREHOUSE_RESTORED,
  SOURCE_CLOCK_STEPS,
  WAREHOUSE_CLOCK_STEPS,
  RESYNC,
  RESYNC_FROM_SNAPSHOT,
  FACTS_EDITED,
  /** One source's run ends, and the job goes on. */
  RUN_FAILS,
  PUBLISH_STALLED;

  boolean needsSeveralSources() {
    return this == RUN_FAILS || this == PUBLISH_STALLED;
  }
}
