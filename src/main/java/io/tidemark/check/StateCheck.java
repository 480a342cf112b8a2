package io.tidemark.check;

import static io.tidemark.model.TidemarkException.notInitialized;

import io.tidemark.config.FeedConfig;
import io.tidemark.jdbc.Database;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.Capture;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.Findings;
import io.tidemark.model.TableName;
import io.tidemark.model.TidemarkException;
import io.tidemark.source.cdc.CloseNotes;
import io.tidemark.source.plan.Plan;
import io.tidemark.warehouse.control.AuditTable;
import io.tidemark.warehouse.control.Captures;
import io.tidemark.warehouse.control.FeedTable;
import io.tidemark.warehouse.control.Format;
import io.tidemark.warehouse.control.LeaseTable;
import io.tidemark.warehouse.control.PipelineState;
import io.tidemark.warehouse.control.Siblings;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.dialect.TableShape;
import io.tidemark.warehouse.fact.AfterClose;
import io.tidemark.warehouse.fact.FactStore;
import io.tidemark.warehouse.fact.FactTable;
import io.tidemark.warehouse.fact.TotalsMatch;
import io.tidemark.warehouse.install.Protection;
import io.tidemark.warehouse.publish.HiddenTableGuard;
import io.tidemark.warehouse.state.HiddenTable;
import io.tidemark.warehouse.state.StagingTable;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * Whether the warehouse's tables and stored state let a job go on with this file. It only reads.
 */
public final class StateCheck {
  private StateCheck() {}

  /**
   * Binds the pipeline file to the source, and fails unless it matches the warehouse's tables and
   * stored state.
   */
  static Plan bind(
      Database source,
      Database warehouse,
      FeedConfig config,
      PipelineState state,
      boolean resyncing) {
    Plan plan = source.call(sql -> Plan.bind(sql, config, state));
    requireNoLostClose(source, config, state);
    warehouse.run(
        sql -> {
          long lastAuditId = Format.require(sql, config.name()).lastAuditId();
          requireOwnFeed(sql, config, state, plan);
          Findings findings = new Findings();
          for (StoredFact fact : state.facts()) {
            if (plan.facts().contains(fact.id())) {
              boolean resyncDue =
                  resyncing
                      || state.resyncs().stream()
                          .anyMatch(each -> each.pending().covers(fact.id()));
              if (config.fact(fact.table()).orElseThrow().options().totalsTable()
                  && !fact.settings().totalsTable()) {
                throw notInitialized("`current: table` of " + fact.table());
              }
              for (StagingTable staging : fact.stagingTables()) {
                requireOwnTable(sql, staging.name());
              }
              checkFact(sql, config, fact, resyncDue, findings);
              if (!resyncDue
                  && fact.state() == StoredFact.State.LIVE
                  && fact.definition().joins()
                  && !findings.hasProblems()) {
                collect(
                    sql.withTimeout(config.tuning().scanTimeout()),
                    patient -> HiddenTableGuard.check(patient, config.name(), fact),
                    findings);
              }
            }
          }
          AuditTable audit = AuditTable.of(sql, config);
          collect(sql, same -> audit.requireRisingIds(same, lastAuditId), findings);
          List<Capture> instances = CrossSourceCheck.instancesOf(plan.tables());
          collect(
              sql,
              same -> new Captures(same, config).requireSoleUser(instances, config.hwmTable()),
              findings);
          findings.throwIfProblems();
        });

    return plan;
  }

  private static void requireNoLostClose(Database source, FeedConfig config, PipelineState state) {
    List<StoredFact> loaded =
        state.facts().stream()
            .filter(
                fact -> fact.standing().loaded() != null && config.fact(fact.table()).isPresent())
            .toList();
    CloseNotes notes = loaded.isEmpty() ? new CloseNotes(List.of()) : source.call(CloseNotes::read);
    for (StoredFact fact : loaded) {
      if (notes.closes(fact.identityIn(config.pipeline())) > fact.standing().closes()) {
        throw new TidemarkException(
            ErrorCode.WAREHOUSE_ALTERED,
            "The source has a note of a close of %s that the warehouse lacks, so the warehouse has been restored from before it. A purge since would be taken out of the totals. Nothing was written. Restore a later backup. If there is none, run `tidemark reopen --fact %1$s --lost --apply`, start the job, and close the fact again with `--as-of` a publish from before the purge."
                .formatted(fact.table()));
      }
    }
  }

  /**
   * Fails unless the warehouse knows this source under this name. Under another name, or in a file
   * without {@code sources}, its rows would count twice.
   */
  private static void requireOwnFeed(Sql sql, FeedConfig config, PipelineState state, Plan plan)
      throws SQLException {
    String source = config.sourceName();
    if (source == null) {
      if (state.facts().stream().anyMatch(fact -> fact.source() != null)) {
        throw new TidemarkException(
            ErrorCode.BAD_PIPELINE,
            config.name() + " is one of a pipeline's `sources`. Use that pipeline's file.");
      }
      return;
    }
    if (new FeedTable(sql, config.pipeline())
        .all().stream().noneMatch(known -> known.name().equals(source) && !known.removed())) {
      throw notInitialized("the source " + source);
    }
    new Siblings(sql, config).requireSoleReader(CrossSourceCheck.instancesOf(plan.tables()));
  }

  public static void checkFact(
      Sql sql, FeedConfig config, StoredFact fact, boolean resyncing, Findings findings)
      throws SQLException {
    if (fact.state() == StoredFact.State.CHANGED && !resyncing) {
      findings.problem(
          ErrorCode.DEFINITION_CHANGED,
          "The rows of "
              + fact.table()
              + " follow an older definition, or were adopted with differences. Run `tidemark"
              + " resync`, then start the job.");
    }
    for (HiddenTable hidden : fact.hiddenTables().values()) {
      requireOwnTable(sql, hidden.name());
    }
    FactStore tables = FactStore.of(sql, fact);
    FactTable table = tables.fact();
    if (tables.closed() != null) {
      // It fails if another pipeline's `init` has migrated the warehouse, and not yet this one's.
      tables.closed().shape().nameOf(AfterClose.COLUMN);
    }
    if (tables.totals() != null && new TotalsMatch(tables.totals().asFact()).lacksIndex(sql)) {
      throw notInitialized(
          "the index by which a publish searches " + StoredFact.totalsOf(fact.table()));
    }
    boolean quiet = !isAnyJobAlive(sql, config);
    collect(
        sql.withTimeout(config.tuning().scanTimeout()),
        patient -> Protection.require(patient, fact, quiet),
        findings);
    List<String> misfits = table.misfits();
    if (!misfits.isEmpty()) {
      findings.problem(
          ErrorCode.NOT_INITIALIZED,
          "In %s, these columns are missing or would round the source's values: %s. Run `tidemark init`."
              .formatted(fact.table(), String.join(", ", misfits)));
    }
  }

  private static boolean isAnyJobAlive(Sql sql, FeedConfig config) throws SQLException {
    List<String> feeds = new ArrayList<>(List.of(config.name()));
    feeds.addAll(new Siblings(sql, config).feeds());
    for (String feed : feeds) {
      if (new LeaseTable(sql, feed).alive(config.tuning().writerTimeout()).isPresent()) {
        return true;
      }
    }
    return false;
  }

  private static void collect(Sql sql, Database.Action check, Findings findings)
      throws SQLException {
    try {
      check.on(sql);
    } catch (TidemarkException e) {
      findings.problem(e.code(), e.detail());
    }
  }

  private static void requireOwnTable(Sql sql, TableName own) throws SQLException {
    if (TableShape.locate(sql, own).isEmpty()) {
      throw new TidemarkException(
          ErrorCode.NOT_INITIALIZED,
          "The warehouse has no table %s that this login can see. Grant SELECT on it, or if it is gone, run `tidemark init`."
              .formatted(own));
    }
  }
}
