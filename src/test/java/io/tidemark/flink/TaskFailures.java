package io.tidemark.flink;

import io.tidemark.config.FeedConfig;
import java.util.concurrent.ExecutionException;
import org.apache.flink.runtime.execution.SuppressRestartsException;

/** Lends the harness the job's own rule for a failed task, so that it needs no copy. */
public final class TaskFailures {
  private TaskFailures() {}

  /** Logs and records the failure as a task does. Returns false if the job should restart. */
  public static boolean endTheJob(FeedConfig config, Throwable failure) {
    return TaskFailure.of(config, new ExecutionException(failure))
        instanceof SuppressRestartsException;
  }
}
