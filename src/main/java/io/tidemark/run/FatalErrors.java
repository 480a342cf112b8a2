package io.tidemark.run;

import io.tidemark.config.FeedConfig;
import io.tidemark.jdbc.Database;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.RestartNeeded;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.TransientFault;
import io.tidemark.warehouse.control.Failures;
import io.tidemark.warehouse.control.Format;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells people of the failures that end a run. */
public final class FatalErrors {
  private static final Logger LOG = LoggerFactory.getLogger(FatalErrors.class);
  private static final Duration RECORD_TIMEOUT = Duration.ofSeconds(10);

  private FatalErrors() {}

  /**
   * Logs a restart. Only an unexpected fault gets a stack trace, since it is a bug that someone
   * must find.
   */
  public static void logRestart(String what, RuntimeException fault) {
    String line = "The " + what + " restarts from the warehouse's mark. {}";
    if (fault instanceof RestartNeeded) {
      LOG.warn(line, fault.getMessage());
    } else if (fault instanceof TransientFault || fault instanceof CancellationException) {
      LOG.warn(line, fault.toString());
    } else {
      LOG.warn(line, fault.toString(), fault);
    }
  }

  /** Records an error that needs a person in the warehouse, if that can be reached. */
  public static void record(FeedConfig config, TidemarkException error) {
    record(config, error, timeout -> Database.impatient(config.warehouse(), timeout));
  }

  static void record(
      FeedConfig config, TidemarkException error, Function<Duration, Database> warehouses) {
    // With these codes another job is the writer, and the pipeline itself has not failed.
    if (error.code() == ErrorCode.WRITER_ACTIVE || error.code() == ErrorCode.WRITER_DISPLACED) {
      return;
    }
    try (Database warehouse = warehouses.apply(RECORD_TIMEOUT)) {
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
}
