package io.tidemark.flink;

import static java.util.function.Predicate.not;

import io.tidemark.config.FeedConfig;
import io.tidemark.model.TidemarkException;
import io.tidemark.run.FatalErrors;
import java.util.concurrent.ExecutionException;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The two ways in which a task fails. Each returns the exception to throw. */
final class TaskFailure {
  private static final Logger LOG = LoggerFactory.getLogger(TaskFailure.class);

  private TaskFailure() {}

  /** Whichever suits the failure of work on another thread. */
  static RuntimeException of(FeedConfig config, ExecutionException failure) {
    Throwable cause = failure.getCause();
    if (cause instanceof TidemarkException error) {
      return end(config, error);
    }
    return restart(
        cause instanceof RuntimeException fault ? fault : new IllegalStateException(failure));
  }

  /** Records the error and ends the job for good, since a restart would only meet it again. */
  static RuntimeException end(FeedConfig config, TidemarkException error) {
    LOG.error("The job ends. {}", error.getMessage());
    FatalErrors.record(config, error);
    return new SuppressRestartsException(error);
  }

  /**
   * Says why the job restarts. Flink does too, but the command line hides Flink's log. An error of
   * the JVM would only recur, except a lack of memory, which may be another job's doing.
   */
  static RuntimeException restart(RuntimeException fault) {
    if (FatalErrors.ofJvm(fault).filter(not(OutOfMemoryError.class::isInstance)).isPresent()) {
      LOG.error("The job ends.", fault);
      return new SuppressRestartsException(fault);
    }
    FatalErrors.logRestart(LOG, "job", fault);
    return fault;
  }
}
