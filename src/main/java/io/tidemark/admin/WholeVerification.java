package io.tidemark.admin;

import io.tidemark.config.FactConfig;
import io.tidemark.config.FeedConfig;
import io.tidemark.jdbc.Database;
import io.tidemark.jdbc.Sql;
import io.tidemark.status.UpkeepStatus;
import io.tidemark.verify.Verification;
import io.tidemark.verify.VerifyReport;
import io.tidemark.warehouse.control.Definitions;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.control.UpkeepRow;
import io.tidemark.warehouse.control.WriterReports;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;

/**
 * Verifies all of a file's facts, for the job or for a person, and records the result for {@code
 * status} and the metrics.
 */
public final class WholeVerification {
  private WholeVerification() {}

  /**
   * Records the first load as a verify without drift, since it makes the facts equal the source.
   * Call this before the load, or a restart just after its publish could lose the record.
   */
  public static void countFirstLoad(Sql sql, FeedConfig config) throws SQLException {
    if (UpkeepStatus.scheduleOf(config).isPresent()) {
      new UpkeepRow(sql, config.name())
          .verified(new WriterReports(sql, config.name()).now(), 0, List.of());
    }
  }

  /**
   * Verifies, and records the result. It records nothing if only the totals were compared, if the
   * login may only read, or if the file lacks one of the job's facts.
   */
  public static Verification.Drift run(
      Verification verification,
      Database warehouse,
      FeedConfig config,
      Verification.Depth depth,
      VerifyReport report) {
    Instant began = warehouse.call(sql -> new WriterReports(sql, config.name()).now());
    Verification.Drift drift =
        verification.run(
            config.facts().stream().map(FactConfig::table).toList(), null, depth, report);
    warehouse.run(
        sql -> {
          UpkeepRow row = new UpkeepRow(sql, config.name());
          if (depth == Verification.Depth.OWN_QUERY
              && UpkeepStatus.scheduleOf(config).isPresent()
              && hasAllLiveFacts(sql, config)
              && row.isWritable()) {
            row.verified(began, drift.keys(), drift.facts());
          }
        });
    return drift;
  }

  private static boolean hasAllLiveFacts(Sql sql, FeedConfig config) throws SQLException {
    return new Definitions(sql, config.name())
        .facts().stream()
            .filter(fact -> fact.state() == StoredFact.State.LIVE)
            .allMatch(fact -> config.fact(fact.table()).isPresent());
  }
}
