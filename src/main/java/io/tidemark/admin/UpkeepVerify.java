package io.tidemark.admin;

import io.tidemark.config.FeedConfig;
import io.tidemark.jdbc.Database;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.TransientFault;
import io.tidemark.protocol.VerifyTry;
import io.tidemark.source.cdc.Progress;
import io.tidemark.status.Monitor;
import io.tidemark.status.UpkeepStatus;
import io.tidemark.verify.Verification;
import io.tidemark.verify.VerifyReport;
import io.tidemark.warehouse.control.Definitions;
import io.tidemark.warehouse.control.PipelineState;
import io.tidemark.warehouse.control.Siblings;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.control.UpkeepRow;
import io.tidemark.warehouse.control.WriterReports;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The job's scheduled verify of one source. Each try is recorded before its scan begins, so that
 * even one that brings the job down counts.
 */
record UpkeepVerify(
    FeedConfig config, Monitor monitor, Supplier<Database> sources, Supplier<Database> warehouses) {
  private static final Logger LOG = LoggerFactory.getLogger(UpkeepVerify.class);

  /**
   * Judges from the last status, without a query. No verify is due while anything is stalled, since
   * its scan would wait for capture with a snapshot open.
   */
  boolean seemsDue() {
    return monitor.upkeep().status().filter(UpkeepStatus::isDue).isPresent()
        && monitor.isPublishing()
        && !monitor.health().verdict().isStopped()
        && !monitor.upkeep().onSecondary().orElse(true);
  }

  void runIfDue(Database warehouse) {
    // Asked first without the lock, so that sources that wait do not hold up those that publish.
    if (seemsDue() && warehouse.call(sql -> nextTry(sql).isPresent() && areFactsAtRest(sql))) {
      List<String> revision = warehouse.call(this::revision);
      warehouse.transaction(this::claim).ifPresent(tried -> compare(warehouse, tried, revision));
    }
  }

  private Optional<VerifyTry> claim(Sql sql) throws SQLException {
    new Siblings(sql, config).takeTurn();
    Optional<VerifyTry> tried = nextTry(sql);
    if (tried.isPresent()) {
      row(sql).note(notes -> notes.withTry(tried.get()));
    }
    return tried;
  }

  /** Empty if no verify is due, or if another source is being scanned. */
  private Optional<VerifyTry> nextTry(Sql sql) throws SQLException {
    UpkeepRow.Outcome last = row(sql).read();
    Instant now = now(sql);
    if (!monitor.upkeep().isDue(sql, last, now) || new Siblings(sql, config).isAnyScanning()) {
      return Optional.empty();
    }
    return Optional.of(VerifyTry.after(last.notes().lastTry(), monitor.published().run(), now));
  }

  private boolean areFactsAtRest(Sql sql) throws SQLException {
    PipelineState state = PipelineState.read(sql, config.name());
    return state.resyncs().isEmpty()
        && state.facts().stream()
            .filter(fact -> config.fact(fact.table()).isPresent())
            .allMatch(fact -> fact.state() == StoredFact.State.LIVE);
  }

  private void compare(Database warehouse, VerifyTry tried, List<String> revision) {
    LOG.info("Verifying the facts against the source.");
    try (Database source = sources.get();
        Database own = warehouses.get()) {
      Verification verification = new Verification(source, sources, own, config, Progress.NONE);
      Verification.Drift drift =
          WholeVerification.run(
              verification, warehouse, config, Verification.Depth.OWN_QUERY, VerifyReport.NONE);
      if (drift.keys() > 0) {
        LOG.error(
            "{} keys differ in {}. `tidemark verify` lists them.", drift.keys(), drift.facts());
      } else {
        LOG.info("The verify has found no drift.");
      }
    } catch (CancellationException e) {
      throw e;
    } catch (RuntimeException e) {
      noteFailure(warehouse, tried, revision, e);
    }
  }

  /**
   * Retries until the failure is recorded, since the other sources wait for as long as this try
   * seems to be under way.
   */
  private void noteFailure(
      Database warehouse, VerifyTry tried, List<String> revision, RuntimeException fault) {
    boolean expected = fault instanceof TransientFault || fault instanceof TidemarkException;
    String error =
        "The job could not verify. "
            + (expected ? fault.getMessage() : "Its log has an unexpected error.");
    LOG.warn(error, expected ? null : fault);
    while (true) {
      try {
        warehouse.run(
            sql -> {
              // If a close or a reopening has spoiled this comparison, the next one may well
              // succeed.
              boolean wouldRecur = !mayPass(fault) && revision(sql).equals(revision);
              VerifyTry failed = tried.failed(now(sql), error, wouldRecur);
              row(sql).note(notes -> notes.withTry(failed));
            });
        return;
      } catch (TransientFault | TidemarkException e) {
        LOG.debug("The failure to verify could not be recorded yet", e);
        Upkeep.pause(config);
      }
    }
  }

  /** Whether the fault may be gone by the next try. A timeout or a lack of room would recur. */
  private static boolean mayPass(RuntimeException fault) {
    return fault instanceof TransientFault passing
        ? !passing.isTimeout() && !passing.isLackOfRoom()
        : fault instanceof TidemarkException error && error.code() == ErrorCode.UNREACHABLE;
  }

  private List<String> revision(Sql sql) throws SQLException {
    return new Definitions(sql, config.name()).revision();
  }

  private Instant now(Sql sql) throws SQLException {
    return new WriterReports(sql, config.name()).now();
  }

  private UpkeepRow row(Sql sql) {
    return new UpkeepRow(sql, config.name());
  }
}
