package io.tidemark.warehouse.install;

import io.tidemark.config.FeedConfig;
import io.tidemark.config.PipelineConfig;
import io.tidemark.ir.FactDefinition;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.TableName;
import io.tidemark.model.TidemarkException;
import io.tidemark.warehouse.control.Format;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.dialect.TableShape;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Works out the script that brings a warehouse in line with a pipeline. It drops no fact row. */
public final class InitPlanner {
  private final Sql sql;
  private final FeedConfig config;
  private final Set<Option> options;
  private final Script script;
  private final int format;

  public enum Option {
    /** Gives every measure column the widest type. */
    WIDEN,
    /** Accepts fact tables that something else has filled. */
    ADOPT,
    /**
     * Takes the user's word that no new source is a removed or unreadable one at another address.
     */
    NEW_DATABASE,
    /** Edits facts although the rows of a removed source cannot follow. */
    KEEP_REMOVED_ROWS,
    /** Accepts NULL in a new column for closed keys that the source cannot fill. */
    KEEP_CLOSED_ROWS,
    /** Plans as if the pipeline's job had been stopped. The script must not be run. */
    PREVIEW
  }

  /** A source, and the file's facts as its catalog types them. */
  public record Bound(FeedConfig config, List<FactDefinition> facts) {}

  private InitPlanner(Sql sql, FeedConfig config, Set<Option> options) throws SQLException {
    this.sql = sql;
    this.config = config;
    this.options = options;
    this.script = new Script(sql);
    this.format = Format.of(sql);
  }

  /** Plans for some or all of one file's sources, and changes nothing. */
  public static Script plan(
      Sql sql, PipelineConfig pipeline, List<Bound> sources, Set<Option> options)
      throws SQLException {
    InitPlanner planner = new InitPlanner(sql, pipeline.first(), options);
    planner.plan(pipeline, sources);
    return planner.script;
  }

  private void plan(PipelineConfig pipeline, List<Bound> sources) throws SQLException {
    Migration migration = new Migration(sql, format);
    migration.requireNoJobs(options.contains(Option.PREVIEW) ? config.pipeline() : null);
    migration.addTo(script);
    SharedTablesDdl shared = new SharedTablesDdl(sql, script, config);
    if (format < Format.CURRENT) {
      shared.defineFreshness();
    }
    FeedRegistration.Context context = new FeedRegistration.Context(sql, script, format, options);
    List<FeedRegistration> feeds = new FeedRoster(context, config, pipeline.feeds()).plan(sources);
    int before = script.size();
    shared.planAudit(feeds.stream().mapToLong(FeedRegistration::lastAuditId).max().orElseThrow());
    TableShape hwm = shared.planMarks();
    if (script.size() > before) {
      feeds.forEach(FeedRegistration::lock);
    }
    for (FeedRegistration feed : feeds) {
      feed.planRows(shared, hwm);
    }
    for (FactDefinition fact : sources.get(0).facts()) {
      plan(fact.table(), feeds);
    }
    for (FeedRegistration feed : feeds) {
      feed.requireSoleUserOfMarks();
    }
  }

  /** The tables and views, which all sources share, and then what each source has of its own. */
  private void plan(TableName table, List<FeedRegistration> feeds) throws SQLException {
    SharedFact shared = new SharedFact(table, feeds);
    FactDefinition fact = shared.widest(options.contains(Option.PREVIEW));
    List<StoredFact> stored = shared.stored();
    Optional<TableShape> existing = TableShape.find(sql, table);
    if (stored.isEmpty()) {
      requireFree(fact, existing);
    }
    FactTablesAndViews setup = new FactTablesAndViews(sql, script, config, fact, stored, existing);
    List<FactRegistration> registrations = new ArrayList<>();
    for (FeedRegistration feed : feeds) {
      registrations.add(new FactRegistration(feed, setup.edit(), setup.versions(), existing));
    }
    int before = script.size();
    FactTablesAndViews.Outcome outcome =
        setup.plan(options.contains(Option.WIDEN), config.pipeline());
    boolean changed = script.size() > before;
    if (changed) {
      feeds.forEach(FeedRegistration::lock);
    }
    ReaderRole.of(sql, script, config.pipeline())
        .add(fact, outcome.offered(), outcome.views().columns(), changed);
    for (FactRegistration registration : registrations) {
      registration.plan(outcome);
    }
    shared.warnOfOpenSources(script);
  }

  private void requireFree(FactDefinition fact, Optional<TableShape> existing) throws SQLException {
    Optional<String> owner =
        format == 0
            ? Optional.empty()
            : sql.first(
                "SELECT Pipeline FROM tidemark.Fact WHERE LOWER(TableSchema) = LOWER(?) AND"
                    + " LOWER(TableName) = LOWER(?)",
                row -> row.getString(1),
                fact.table().schema(),
                fact.table().name());
    if (owner.isPresent()) {
      throw new TidemarkException(
          ErrorCode.BAD_PIPELINE,
          "%s belongs to the pipeline %s. Use that name, or another table."
              .formatted(fact.table(), owner.get()));
    }
    if (existing.isPresent() && !options.contains(Option.ADOPT) && existing.get().hasRows(sql)) {
      throw new TidemarkException(
          ErrorCode.CHECK_FAILED,
          fact.table()
              + " already has rows. If a stored procedure filled it, run `tidemark adopt`;"
              + " otherwise name another table.");
    }
  }
}
