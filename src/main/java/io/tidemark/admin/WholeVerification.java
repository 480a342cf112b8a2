package io.tidemark.admin;

import io.tidemark.config.FactConfig;
import io.tidemark.config.FeedConfig;
import io.tidemark.jdbc.Database;
import io.tidemark.jdbc.Sql;
import io.tidemark.status.UpkeepStatus;
import io.tidemark.verify.Verification;
import io.tidemark.warehouse.control.Definitions;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.control.UpkeepRow;
import io.tidemark.warehouse.control.WriterReports;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;

/**
 * A comparison of all of a file's facts, by the job or by a person, whose result the monitors show.
 */
public final class WholeVerification {
  private WholeVerification() {}

  /**
   * A load makes the facts equal to the source. Call this before it begins, so that no restart
   * after its publish can lose the record.
   */
  public static void countFirstLoad(Sql sql, FeedConfig config) throws SQLException {
    if (UpkeepStatus.scheduleOf(config).isPresent()) {
      new UpkeepRow(sql, config.name())
          .verified(new WriterReports(sql, config.name()).now(), 0, List.of());
    }
  }

  /**
   * Records nothing if it compares only the totals, if the login may only read, or if the file
   * lacks one of the job's facts.
   */
  public static Verification.Drift run(
      Verification verification,
      Database warehouse,
      FeedConfig config,
      Verification.Depth depth,
      Verification.Report report) {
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
