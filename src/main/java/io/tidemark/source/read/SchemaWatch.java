package io.tidemark.source.read;

import io.tidemark.config.FeedConfig;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.Lsn;
import io.tidemark.protocol.Chain;
import io.tidemark.protocol.LowMarks;
import io.tidemark.source.cdc.Catalog;
import io.tidemark.source.cdc.SourceTable;
import io.tidemark.source.plan.Plan;
import io.tidemark.warehouse.control.PipelineState;
import io.tidemark.warehouse.control.StoredFact;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a run's plan in step with the source's catalog. It also warns of columns that CDC does not
 * capture, which SQL Server never mentions.
 */
public final class SchemaWatch {
  private static final Logger LOG = LoggerFactory.getLogger(SchemaWatch.class);

  private final FeedConfig config;
  private final PipelineState atStart;
  private final Chain chain;
  private final IntConsumer uncapturedColumns;
  private final Set<String> reported = new HashSet<>();
  private final RetypeWatch retypes = new RetypeWatch();
  private volatile Plan plan;
  private long bindingVersion;

  public SchemaWatch(
      FeedConfig config,
      PipelineState atStart,
      Chain chain,
      Plan plan,
      IntConsumer uncapturedColumns) {
    this.uncapturedColumns = uncapturedColumns;
    this.config = config;
    this.atStart = atStart;
    this.chain = chain;
    this.plan = plan;
    reportUncaptured();
  }

  public Plan plan() {
    return plan;
  }

  /** As it was when the run began. */
  StoredFact stored(int fact) {
    return atStart.facts().stream().filter(each -> each.id() == fact).findFirst().orElseThrow();
  }

  synchronized long bindingVersion() {
    return bindingVersion;
  }

  /**
   * Fails if the catalog has changed in a way that could alter what was just read. A schema change
   * commits before any change row that it affects, so a check after the read cannot miss one.
   */
  synchronized void check(Sql source, LowMarks marks) throws SQLException {
    if (!plan.isCurrent(source, marks)) {
      rebind(source);
    }
  }

  synchronized void rebind(Sql source) throws SQLException {
    Plan before = plan;
    Plan now =
        Plan.bind(
            source,
            config,
            new PipelineState(
                atStart.row(),
                atStart.facts(),
                chain.captures(),
                List.of(),
                atStart.archiveStaging()));
    retypes.compare(before, now);
    if (!now.equals(before)) {
      bindingVersion++;
    }
    plan = now;
    reportUncaptured();
  }

  /** The history is read first, so that the catalog reflects all that it lists. */
  synchronized void checkHistory(Sql source, LowMarks marks, Set<Integer> facts, Lsn mark)
      throws SQLException {
    List<Catalog.Retype> history = new Catalog(source).retypes();
    check(source, marks);
    retypes.check(history, plan.of(facts), mark);
  }

  private void reportUncaptured() {
    uncapturedColumns.accept(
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
