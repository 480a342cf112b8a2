package io.tidemark.pipeline;

import io.tidemark.cdc.Catalog;
import io.tidemark.cdc.GapTest;
import io.tidemark.cdc.SourceTable;
import io.tidemark.config.PipelineConfig;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.Lsn;
import io.tidemark.warehouse.Ledger;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a run's plan in step with the source's catalog, and reports what SQL Server does not. */
final class SchemaWatch {
  private static final Logger LOG = LoggerFactory.getLogger(SchemaWatch.class);

  private final PipelineConfig config;
  private final Ledger atStart;
  private final Chain chain;
  private final RunStatus status;
  private final Set<String> reported = new HashSet<>();
  private final RetypeWatch retypes = new RetypeWatch();
  private Plan plan;

  SchemaWatch(PipelineConfig config, Ledger atStart, Chain chain, Plan plan, RunStatus status) {
    this.status = status;
    this.config = config;
    this.atStart = atStart;
    this.chain = chain;
    this.plan = plan;
    reportUncaptured();
  }

  synchronized Plan plan() {
    return plan;
  }

  /**
   * Fails if the catalog has changed in a way that could alter what was just read. A schema change
   * commits before any change row that it affects, so a check after the read cannot miss one.
   */
  synchronized Plan check(Sql source, GapTest gap) throws SQLException {
    if (!plan.isCurrent(source, gap)) {
      rebind(source);
    }
    return plan;
  }

  /** Returns whether the plan has changed. */
  synchronized boolean rebind(Sql source) throws SQLException {
    Plan before = plan;
    Plan now =
        Plan.bind(
            source,
            config,
            new Ledger(
                atStart.row(),
                atStart.facts(),
                chain.captures(),
                List.of(),
                atStart.archiveInput()));
    retypes.compare(before, now);
    plan = now;
    reportUncaptured();
    return !now.equals(before);
  }

  /** Takes the history as it was read before the last {@link #check}. */
  synchronized void checkHistory(List<Catalog.Retype> history, Set<Integer> facts, Lsn mark) {
    retypes.check(history, plan.of(facts), mark);
  }

  private void reportUncaptured() {
    status.uncapturedColumns(
        plan.tables().stream().mapToInt(table -> table.uncapturedColumns().size()).sum());
    for (SourceTable table : plan.tables()) {
      for (String column : table.uncapturedColumns()) {
        if (reported.add(table.name() + "." + column)) {
          LOG.warn(
              "{} has the column {}, which CDC does not capture. To use it, add a second capture"
                  + " instance.",
              table.name(),
              column);
        }
      }
    }
  }
}
