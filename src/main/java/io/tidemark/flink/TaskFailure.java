package io.tidemark.flink;

import io.tidemark.config.PipelineConfig;
import io.tidemark.jdbc.Database;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.RestartNeeded;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.TransientFault;
import io.tidemark.warehouse.control.Failures;
import io.tidemark.warehouse.control.Format;
import java.time.Duration;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The two ways in which a task fails. Each returns the exception to throw. */
final class TaskFailure {
  private static final Logger LOG = LoggerFactory.getLogger(TaskFailure.class);
  private static final Duration RECORD_TIMEOUT = Duration.ofSeconds(10);

  private TaskFailure() {}

  /** Records the error and ends the job for good, since a restart would only meet it again. */
  static RuntimeException end(PipelineConfig config, TidemarkException error) {
    LOG.error("The job ends. {}", error.getMessage());
    // These two say that another job is in charge, whose pipeline is well.
    if (error.code() != ErrorCode.WRITER_ACTIVE && error.code() != ErrorCode.WRITER_DISPLACED) {
      try (Database warehouse = Database.impatient(config.warehouse(), RECORD_TIMEOUT)) {
        warehouse.run(
            sql -> {
              if (Format.of(sql) > 0) {
                new Failures(sql, config.name()).record(error);
              }
            });
      } catch (TransientFault | TidemarkException e) {
        LOG.debug("The error could not be recorded in the warehouse", e);
      }
    }
    return new SuppressRestartsException(error);
  }

  /** Says why the job restarts. Flink does too, but the command line hides Flink's log. */
  static RuntimeException restart(RuntimeException fault) {
    LOG.warn(
        "The job restarts from the warehouse's mark. {}",
        fault instanceof RestartNeeded ? fault.getMessage() : fault.toString());
    return fault;
  }
}
