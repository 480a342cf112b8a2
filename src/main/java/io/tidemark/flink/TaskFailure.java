package io.tidemark.flink;

import static java.util.function.Predicate.not;

import io.tidemark.config.FeedConfig;
import io.tidemark.model.TidemarkException;
import io.tidemark.protocol.Restarts;
import io.tidemark.run.FatalErrors;
import java.util.concurrent.ExecutionException;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides whether a task's failure ends the job or restarts it. */
final class TaskFailure {
  private static final Logger LOG = LoggerFactory.getLogger(TaskFailure.class);

  private TaskFailure() {}

  /** Returns the exception to throw, for work that has failed on another thread. */
  static RuntimeException of(FeedConfig config, ExecutionException failure) {
    Throwable cause = failure.getCause();
    if (cause instanceof TidemarkException error) {
      return end(config, error);
    }
    return restart(
        cause instanceof RuntimeException fault ? fault : new IllegalStateException(failure));
  }

  /** Records the error and ends the job for good, since a restart would only meet it again. */
  private static RuntimeException end(FeedConfig config, TidemarkException error) {
    LOG.error("The job ends. {}", error.getMessage());
    FatalErrors.record(config, error);
    return new SuppressRestartsException(error);
  }

  /**
   * Says why the job restarts. Flink does too, but the command line hides Flink's log. An error of
   * the JVM would only recur, except a lack of memory, which may be another job's doing.
   */
  private static RuntimeException restart(RuntimeException fault) {
    if (Restarts.jvmErrorBehind(fault)
        .filter(not(OutOfMemoryError.class::isInstance))
        .isPresent()) {
      LOG.error("The job ends.", fault);
      return new SuppressRestartsException(fault);
    }
    FatalErrors.logRestart("job", fault);
    return fault;
  }
}
