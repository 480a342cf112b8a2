package io.tidemark.run;

import io.tidemark.config.FeedConfig;
import io.tidemark.jdbc.Database;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.TransientFault;
import io.tidemark.warehouse.control.Failures;
import io.tidemark.warehouse.control.Format;
import java.time.Duration;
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
