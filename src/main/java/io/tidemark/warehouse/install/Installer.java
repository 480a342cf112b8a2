package io.tidemark.warehouse.install;

import io.tidemark.config.FeedConfig;
import io.tidemark.config.PipelineConfig;
import io.tidemark.ir.FactDefinition;
import io.tidemark.jdbc.Database;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.TableName;
import io.tidemark.model.TidemarkException;
import io.tidemark.warehouse.control.AuditTable;
import io.tidemark.warehouse.control.Definitions;
import io.tidemark.warehouse.control.Format;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.dialect.SetupDialect;
import io.tidemark.warehouse.dialect.TableShape;
import io.tidemark.warehouse.fact.FactTable;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Works out the script that brings a warehouse in line with a pipeline. It drops no fact row. */
public final class Installer {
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
    /** Bars the first release from the warehouse, whichever jobs are running. */
    BAR_FIRST_RELEASE,
    /** Plans as if no job were running. The script must not be run. */
    PREVIEW
  }

  /** A source, and the file's facts as its catalog types them. */
  public record Bound(FeedConfig config, List<FactDefinition> facts) {}

  private Installer(Sql sql, FeedConfig config, Set<Option> options) throws SQLException {
    this.sql = sql;
    this.config = config;
    this.options = options;
    this.script = new Script(sql);
    this.format = Format.of(sql);
  }

  /** For some or all of one file's sources. Reads only. */
  public static Script plan(
      Sql sql, PipelineConfig pipeline, List<Bound> sources, Set<Option> options)
      throws SQLException {
    Installer installer = new Installer(sql, pipeline.first(), options);
    installer.plan(pipeline, sources);
    return installer.script;
  }

  /** The script, often empty, that lets a fact be closed. Reads only. */
  public static Script planClose(Sql sql, String pipeline, StoredFact fact) throws SQLException {
    Script script = new Script(sql);
    if (Definitions.countClosed(sql, fact.table()) == 0) {
      TableName name = StoredFact.afterCloseOf(fact.table());
      Optional<TableShape> existing = TableShape.find(sql, name);
      if (existing.isPresent()
          && (existing.get().hasRows(sql) || existing.get().find(AuditTable.ID).isEmpty())) {
        throw new TidemarkException(
            ErrorCode.CHECK_FAILED,
            "A close needs the name %s, which is taken. Nothing was closed. Rename that table."
                .formatted(name));
      }
      FactTable table = FactTable.of(sql, fact);
      FactDdl.Change change =
          new FactDdl(script, sql.dialect(), fact.definition(), Map.of(), fact.source())
              .ofAfterClose(existing, table);
      script.addAll(new Protection(sql, table).firstOf(change, existing.isPresent()).statements());
    }
    script.barEarlierReleases(sql);
    if (script.barsEarlierReleases()) {
      new FirstReleaseJobs(sql).requireNoneBeside(pipeline);
    }
    return script;
  }

  /** Does the work while no other session sets the warehouse up. The database must not retry. */
  public static <T> T alone(Database warehouse, Database.Work<T> transaction) {
    SetupDialect dialect = SetupDialect.of(warehouse.dialect());
    // The lock is the session's, which any failure ends.
    if (!warehouse.call(dialect::lockSetup)) {
      throw new TidemarkException(
          ErrorCode.CHECK_FAILED,
          "Another `tidemark init`, `adopt`, `close`, `reopen` or `drop` is at work. Try again when"
              + " it has ended.");
    }
    T result = new Blockers(warehouse).named(() -> warehouse.transaction(transaction));
    warehouse.run(dialect::unlockSetup);
    return result;
  }

  private void plan(PipelineConfig pipeline, List<Bound> sources) throws SQLException {
    script.schema("tidemark");
    Format.migration(format).forEach(statement -> script.add(script.withTypes(statement)));
    SharedTablesDdl shared = new SharedTablesDdl(sql, script, config);
    if (format < Format.CURRENT) {
      shared.defineFreshness();
    }
    FeedSetup.Context context = new FeedSetup.Context(sql, script, format, options);
    List<FeedSetup> feeds = new SourcesSetup(context, config, pipeline.feeds()).plan(sources);
    int before = script.size();
    shared.planAudit(feeds.stream().mapToLong(FeedSetup::lastAuditId).max().orElseThrow());
    TableShape hwm = shared.planMarks();
    if (script.size() > before || format < Format.CURRENT) {
      feeds.forEach(FeedSetup::lock);
    }
    for (FeedSetup feed : feeds) {
      feed.planRows(shared, hwm);
    }
    for (FactDefinition fact : sources.get(0).facts()) {
      plan(fact.table(), feeds);
    }
    for (FeedSetup feed : feeds) {
      feed.requireSoleUserOfMarks();
    }
    if (options.contains(Option.BAR_FIRST_RELEASE)) {
      script.barEarlierReleases(sql);
    } else if (script.barsEarlierReleases()) {
      new FirstReleaseJobs(sql).requireNoneBeside(config.pipeline());
    }
  }

  /** The tables and views, which all sources share, and then what each source has of its own. */
  private void plan(TableName table, List<FeedSetup> feeds) throws SQLException {
    SharedFact shared = new SharedFact(table, feeds);
    FactDefinition fact = shared.widest(options.contains(Option.PREVIEW));
    List<StoredFact> stored = shared.stored();
    Optional<TableShape> existing = TableShape.find(sql, table);
    if (stored.isEmpty()) {
      requireFree(fact, existing);
    }
    FactSetup setup =
        new FactSetup(
            sql,
            script,
            fact,
            config.fact(table).orElseThrow().options(),
            stored,
            config.sourceName());

    int before = script.size();
    FactSetup.Outcome outcome =
        setup.plan(existing, options.contains(Option.WIDEN), config.pipeline());
    if (script.size() > before) {
      feeds.forEach(FeedSetup::lock);
    }
    for (FeedSetup feed : feeds) {
      new FeedFactSetup(feed).plan(table, setup.edit(), outcome, existing.isEmpty());
    }
    shared.warnOfOpenSources(script);
    if (outcome.settings().totalsTable() || fact.query() != null) {
      script.barEarlierReleases(sql);
    }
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
