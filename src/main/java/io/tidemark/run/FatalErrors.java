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
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Errors that need a person, which end a job or stop one of its sources. */
public final class FatalErrors {
  private static final Logger LOG = LoggerFactory.getLogger(FatalErrors.class);
  private static final Duration RECORD_TIMEOUT = Duration.ofSeconds(10);

  private FatalErrors() {}

  /** Whether it says that another job is in charge, whose pipeline is well. */
  private static boolean isForRival(TidemarkException error) {
    return error.code() == ErrorCode.WRITER_ACTIVE || error.code() == ErrorCode.WRITER_DISPLACED;
  }

  /** The JVM's error that is behind a fault, such as a missing class. */
  public static Optional<Error> ofJvm(RuntimeException fault) {
    return Stream.iterate((Throwable) fault, Objects::nonNull, Throwable::getCause)
        .filter(Error.class::isInstance)
        .map(Error.class::cast)
        .findFirst();
  }

  /** A fault that nothing foresaw is a bug, and only its stack trace says where. */
  public static void logRestart(Logger log, String what, RuntimeException fault) {
    String line = "The " + what + " restarts from the warehouse's mark. {}";
    if (fault instanceof RestartNeeded) {
      log.warn(line, fault.getMessage());
    } else if (fault instanceof TransientFault || fault instanceof CancellationException) {
      log.warn(line, fault.toString());
    } else {
      log.warn(line, fault.toString(), fault);
    }
  }

  /** In the warehouse, if that can be reached. */
  public static void record(FeedConfig config, TidemarkException error) {
    if (isForRival(error)) {
      return;
    }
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
}
