package io.tidemark.check;

import io.tidemark.cdc.CaptureInstance;
import io.tidemark.cdc.SourceTable;
import io.tidemark.config.PipelineConfig;
import io.tidemark.jdbc.Database;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.Problems;
import io.tidemark.model.TableName;
import io.tidemark.model.TidemarkException;
import io.tidemark.plan.Plan;
import io.tidemark.warehouse.control.AuditTable;
import io.tidemark.warehouse.control.Captures;
import io.tidemark.warehouse.control.Format;
import io.tidemark.warehouse.control.LeaseTable;
import io.tidemark.warehouse.control.PipelineState;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.dialect.StagingTable;
import io.tidemark.warehouse.dialect.TableShape;
import io.tidemark.warehouse.publish.FactTable;
import io.tidemark.warehouse.publish.HiddenTableGuard;
import io.tidemark.warehouse.publish.Visibility;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What must hold before a job may become the writer. It only reads. */
public final class Preflight {
  private static final Logger LOG = LoggerFactory.getLogger(Preflight.class);

  private Preflight() {}

  public static Plan run(Database source, Database warehouse, PipelineConfig config) {
    return run(source, warehouse, config, false, warning -> {});
  }

  /** The same, for the job itself, which logs what does not stop it. */
  public static Plan atStart(Database source, Database warehouse, PipelineConfig config) {
    return run(source, warehouse, config, false, warning -> LOG.warn("{}", warning.message()));
  }

  /** The same, for a job that will find a resync pending. */
  public static Plan beforeResync(Database source, Database warehouse, PipelineConfig config) {
    return run(source, warehouse, config, true, warning -> {});
  }

  private static Plan run(
      Database source,
      Database warehouse,
      PipelineConfig config,
      boolean resyncing,
      Consumer<Finding> warnings) {
    PipelineState state = warehouse.call(sql -> PipelineState.read(sql, config.name()));
    Findings findings = Checkup.beforeStart(config, source, warehouse, state, resyncing);
    findings.throwIfProblems();
    Plan plan = bind(source, warehouse, config, state, resyncing);
    findings.of(Finding.Level.WARNING).forEach(warnings);
    return plan;
  }

  /** Fails unless the file means what the warehouse's tables and rows mean. */
  static Plan bind(
      Database source,
      Database warehouse,
      PipelineConfig config,
      PipelineState state,
      boolean resyncing) {
    Plan plan = source.call(sql -> Plan.bind(sql, config, state));
    warehouse.run(
        sql -> {
          long lastAuditId = Format.require(sql, config.name()).lastAuditId();
          Problems problems = new Problems();
          boolean resyncDue = resyncing || !state.resyncs().isEmpty();
          for (StoredFact fact : state.facts()) {
            if (plan.facts().contains(fact.id())) {
              for (StagingTable stage : fact.stages()) {
                requireOwnTable(sql, stage.name());
              }
              checkFact(sql, config, fact, resyncDue, problems);
              if (!resyncDue
                  && fact.state() == StoredFact.State.LIVE
                  && fact.definition().joins()
                  && problems.all().isEmpty()) {
                collect(
                    sql.withTimeout(config.tuning().scanTimeout()),
                    patient -> HiddenTableGuard.check(patient, config.name(), fact),
                    problems);
              }
            }
          }
          AuditTable audit = new AuditTable(TableShape.of(sql, config.auditTable()), config.name());
          collect(sql, same -> audit.requireRisingIds(same, lastAuditId), problems);
          collect(sql, same -> requireSoleUserOfMarks(same, config, plan.tables()), problems);
          problems.throwIfAny();
        });

    return plan;
  }

  public static void checkFact(
      Sql sql, PipelineConfig config, StoredFact fact, boolean resyncing, Problems problems)
      throws SQLException {
    if (fact.state() == StoredFact.State.CHANGED && !resyncing) {
      problems.add(
          ErrorCode.DEFINITION_CHANGED,
          "The rows of "
              + fact.table()
              + " follow an older definition, or were adopted with differences. Run `tidemark"
              + " resync`, then start the job.");
    }
    for (StagingTable stage : fact.stages()) {
      if (stage.layout().hashed()) {
        requireOwnTable(sql, stage.hiddenName());
      }
    }
    FactTable table = FactTable.of(sql, fact.definition());
    boolean quiet =
        new LeaseTable(sql, config.name())
            .current()
            .filter(writer -> writer.isAlive(config.tuning().writerTimeout()))
            .isEmpty();
    collect(
        sql.withTimeout(config.tuning().scanTimeout()),
        patient -> new Visibility(patient, table).requireWhole(fact.stages(), quiet),
        problems);
    List<String> misfits = table.misfits();
    if (!misfits.isEmpty()) {
      problems.add(
          ErrorCode.NOT_INITIALIZED,
          "In %s, these columns are missing or would round the source's values: %s. Run `tidemark init`."
              .formatted(fact.table(), String.join(", ", misfits)));
    }
  }

  public static void requireSoleUserOfMarks(
      Sql sql, PipelineConfig config, List<SourceTable> tables) throws SQLException {
    Captures captures = new Captures(sql, config.name());
    for (SourceTable table : tables) {
      for (CaptureInstance instance : table.instances()) {
        captures.requireSoleUser(instance.name(), config.hwmTable());
      }
    }
  }

  private static void collect(Sql sql, Database.Action check, Problems problems)
      throws SQLException {
    try {
      check.on(sql);
    } catch (TidemarkException e) {
      problems.add(e.code(), e.detail());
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
