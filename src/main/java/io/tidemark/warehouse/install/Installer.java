package io.tidemark.warehouse.install;

import io.tidemark.config.PipelineConfig;
import io.tidemark.jdbc.Database;
import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.Closing;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.FactDefinition;
import io.tidemark.model.FactEdit;
import io.tidemark.model.FactSettings;
import io.tidemark.model.InputDefinition;
import io.tidemark.model.Lsn;
import io.tidemark.model.TableName;
import io.tidemark.model.TidemarkException;
import io.tidemark.protocol.Published;
import io.tidemark.protocol.Writer;
import io.tidemark.warehouse.control.AuditTable;
import io.tidemark.warehouse.control.Captures;
import io.tidemark.warehouse.control.ChangeArchive;
import io.tidemark.warehouse.control.Definitions;
import io.tidemark.warehouse.control.Format;
import io.tidemark.warehouse.control.LeaseTable;
import io.tidemark.warehouse.control.PipelineRow;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.control.StoredFact.State;
import io.tidemark.warehouse.control.UpkeepRow;
import io.tidemark.warehouse.dialect.SetupDialect;
import io.tidemark.warehouse.dialect.StagingTable;
import io.tidemark.warehouse.dialect.TableShape;
import io.tidemark.warehouse.dialect.WarehouseDialect;
import io.tidemark.warehouse.publish.FactTable;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out the script that brings a warehouse in line with a pipeline. It drops no fact row. */
public final class Installer {
  private final Sql sql;
  private final Dialect dialect;
  private final PipelineConfig config;
  private final Set<Option> options;
  private final Script script;
  private final String pipeline;
  private int lastFactId;
  private int lastStagingId;

  public enum Option {
    /** Gives every measure column the widest type. */
    WIDEN,
    /** Accepts fact tables that something else has filled. */
    ADOPT,
    /** Plans as if no job were running. The script must not be run. */
    PREVIEW
  }

  private Installer(Sql sql, PipelineConfig config, Set<Option> options) throws SQLException {
    this.sql = sql;
    this.dialect = sql.dialect();
    this.config = config;
    this.options = options;
    this.script = new Script(sql);
    this.pipeline = dialect.literal(config.name());
  }

  /** Reads only. */
  public static Script plan(
      Sql sql, PipelineConfig config, List<FactDefinition> facts, Set<Option> options)
      throws SQLException {
    Installer installer = new Installer(sql, config, options);
    installer.plan(facts);
    return installer.script;
  }

  /** The script, often empty, that lets a fact be closed. Reads only. */
  public static Script planClose(Sql sql, StoredFact fact) throws SQLException {
    Script script = new Script(sql);
    if (!fact.hasAfterClose()) {
      TableName name = StoredFact.afterCloseOf(fact.table());
      Optional<TableShape> existing = TableShape.find(sql, name);
      if (existing.isPresent()
          && (existing.get().hasRows(sql) || existing.get().find(AuditTable.ID).isEmpty())) {
        throw new TidemarkException(
            ErrorCode.CHECK_FAILED,
            "A close needs the name %s, which is taken. Nothing was closed. Rename that table."
                .formatted(name));
      }
      script.addAll(
          new FactDdl(script, sql.dialect(), fact.definition(), Map.of())
              .ofAfterClose(existing, FactTable.of(sql, fact.definition()))
              .statements());
    }
    script.barEarlierReleases(sql);
    return script;
  }

  /** Does the work while no other session sets the warehouse up. The database must not retry. */
  public static <T> T alone(Database warehouse, Database.Work<T> transaction) {
    SetupDialect dialect = SetupDialect.of(warehouse.dialect());
    // The lock is the session's, which any failure ends.
    warehouse.run(dialect::lockSetup);
    T result = warehouse.transaction(transaction);
    warehouse.run(dialect::unlockSetup);
    return result;
  }

  private void plan(List<FactDefinition> facts) throws SQLException {
    int format = Format.of(sql);
    script.schema("tidemark");
    Format.migration(format).forEach(statement -> script.add(script.withTypes(statement)));
    SharedTablesDdl shared = new SharedTablesDdl(sql, script, config);
    if (format < Format.CURRENT) {
      shared.defineFreshness();
    }
    Optional<Published> row =
        format > 0 ? new PipelineRow(sql, config.name()).find() : Optional.empty();
    boolean known = row.isPresent();
    shared.planAudit(row.map(Published::lastAuditId).orElse(0L));
    TableShape hwm = shared.planMarks();
    boolean newToHwm = true;
    if (known) {
      script.lockWith(
          "UPDATE tidemark.Pipeline SET Publishes = Publishes WHERE Name = " + pipeline);
      newToHwm = moveMarks(shared, hwm, row.get().lsn());
    } else {
      script.add(
          "INSERT INTO tidemark.Pipeline (Name, HwmTable) VALUES (%s, %s)"
              .formatted(pipeline, dialect.literal(config.hwmTable().toString())));
    }

    if (!known || format < Format.CURRENT || lacksUpkeepRow()) {
      script.add("INSERT INTO tidemark.Upkeep (Pipeline) VALUES (" + pipeline + ")");
    }
    List<StoredFact> stored = known ? new Definitions(sql, config.name()).facts() : List.of();
    if (format > 0) {
      lastFactId = (int) sql.number("SELECT MAX(FactID) FROM tidemark.Fact");
      lastStagingId = (int) sql.number("SELECT MAX(InputID) FROM tidemark.Input");
    }
    if (!config.archivedTables().isEmpty()) {
      planArchive(known ? ChangeArchive.staging(sql, config.name()) : Optional.empty());
    }

    for (FactDefinition fact : facts) {
      plan(
          fact,
          stored.stream()
              .filter(each -> each.table().matches(fact.table()))
              .findFirst()
              .orElse(null),
          format);
    }
    if (format > 0 && newToHwm) {
      Stream<TableName> read =
          facts.stream().flatMap(fact -> fact.inputs().stream()).map(InputDefinition::source);
      new Captures(sql, config.name())
          .requireNoneWaiting(
              Stream.concat(read, config.archivedTables().stream()).toList(), config.hwmTable());
    }
  }

  private void plan(FactDefinition fact, @Nullable StoredFact stored, int format)
      throws SQLException {
    Optional<TableShape> existing = TableShape.find(sql, fact.table());
    if (stored == null) {
      requireFree(fact, existing, format);
    }
    int id = stored == null ? ++lastFactId : stored.id();
    FactSetup setup =
        new FactSetup(sql, script, fact, config.fact(fact.table()).orElseThrow().options(), stored);
    FactSettings settings = setup.plan(id, existing, options.contains(Option.WIDEN), config.name());
    if (stored == null) {
      add(id, fact);
    } else {
      update(stored, setup.edit(), existing.isEmpty() || isAnyLost(stored.stagingTables()));
    }
    if (stored == null
        || format < Format.CURRENT
        || !settings.equals(stored.settings())
        || new Definitions(sql, config.name()).withOlderViews().contains(stored.table())) {
      script.add(
          "UPDATE tidemark.Fact SET Settings = %s WHERE FactID = %s".formatted(json(settings), id));
    }
    if (settings.totalsTable() || fact.query() != null) {
      script.barEarlierReleases(sql);
    }
  }

  /** A login with the first release's grants may not see the table, and then goes by the facts. */
  private boolean lacksUpkeepRow() throws SQLException {
    if (TableShape.locate(sql, UpkeepRow.TABLE).isPresent()) {
      return new UpkeepRow(sql, config.name()).find().isEmpty();
    }
    Definitions definitions = new Definitions(sql, config.name());
    int older = definitions.withOlderViews().size();
    return older > 0 && older == definitions.facts().size();
  }

  private String json(Object value) {
    return dialect.literal(Definitions.toJson(value));
  }

  /** Returns whether the file names another high-water mark table than before. */
  private boolean moveMarks(SharedTablesDdl shared, TableShape hwm, Lsn published)
      throws SQLException {
    TableName former = new Captures(sql, config.name()).hwmTable();
    String now = config.hwmTable().toString();
    if (former.toString().equalsIgnoreCase(now)) {
      return false;
    }
    endRun("warehouse.hwm-table has changed, but a job still writes to " + former);
    script.add(
        "UPDATE tidemark.Pipeline SET HwmTable = %s WHERE Name = %s"
            .formatted(dialect.literal(now), pipeline));
    shared.carryMarks(former, hwm, published);
    return true;
  }

  private void planArchive(Optional<Integer> id) throws SQLException {
    if (id.isEmpty()) {
      createStaging("NULL", ChangeArchive.LAYOUT);
      return;
    }
    StagingTable staging = new StagingTable(id.get(), ChangeArchive.LAYOUT);
    if (isAnyLost(List.of(staging))) {
      script.addAll(WarehouseDialect.of(dialect).createStaging(staging));
    }
  }

  private boolean isAnyLost(List<StagingTable> stagingTables) throws SQLException {
    for (StagingTable staging : stagingTables) {
      for (TableName table : staging.tables()) {
        if (TableShape.locate(sql, table).isEmpty()) {
          return true;
        }
      }
    }
    return false;
  }

  private void requireFree(FactDefinition fact, Optional<TableShape> existing, int format)
      throws SQLException {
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

  private void add(int id, FactDefinition fact) {
    script.add(
        "INSERT INTO tidemark.Fact (FactID, Pipeline, TableSchema, TableName, Definition, State) VALUES (%s, %s, %s, %s, %s, '%s')"
            .formatted(
                id,
                pipeline,
                dialect.literal(fact.table().schema()),
                dialect.literal(fact.table().name()),
                json(fact),
                State.UNLOADED));
    createStagingTables(id, fact);
    if (!options.contains(Option.ADOPT)) {
      script.note(fact.table() + " is new. The job loads it when it next starts.");
    }
  }

  private void update(StoredFact stored, FactEdit edit, boolean tableLost) throws SQLException {
    FactDefinition fact = edit.now();
    boolean sameMeaning = edit.changes().isEmpty();
    String set = "Definition = " + json(fact);
    if (!edit.changes().edits().isEmpty() && !edit.keepsHistory()) {
      set += ", LoadedTime = NULL, LoadedAuditID = NULL";
      script.warn(
          "With this edit the history of "
              + fact.table()
              + " begins anew, even if the edit is undone.");
    }
    Closing closing = stored.closing();
    if (closing != null && !edit.renames().isEmpty()) {
      set += ", Closing = " + json(closing.renamed(edit::newName));
    }
    edit.renames()
        .forEach(
            (old, name) -> script.note("%s of %s is now %s.".formatted(old, fact.table(), name)));
    boolean layoutsSuit =
        options.contains(Option.WIDEN) ? stored.hasLayoutsOf(fact) : stored.canStage(fact);
    if (!sameMeaning || !layoutsSuit || tableLost) {
      endRun(fact.table() + " has changed, but a job still writes to it");
      for (StagingTable staging : stored.stagingTables()) {
        staging.tables().forEach(table -> script.add("DROP TABLE IF EXISTS " + table));
      }
      script.add("DELETE FROM tidemark.Input WHERE FactID = " + stored.id());
      createStagingTables(stored.id(), fact);
      if (stored.state() == State.LIVE) {
        set += ", State = '" + State.UNLOADED + "'";
        script.note(fact.table() + " has changed. The job rebuilds it when it next starts.");
      }
    } else if (!edit.renames().isEmpty()) {
      endRun(fact.table() + " has a renamed column, but a job still writes to it");
    } else if (stored.definition().equals(fact)) {
      return;
    }
    script.add("UPDATE tidemark.Fact SET " + set + " WHERE FactID = " + stored.id());
  }

  /** Nothing read under the old definition may be published, not even from a savepoint. */
  private void endRun(String conflict) throws SQLException {
    Optional<Writer> writer =
        new LeaseTable(sql, config.name()).alive(config.tuning().writerTimeout());
    if (writer.isPresent() && !options.contains(Option.PREVIEW)) {
      throw new TidemarkException(
          ErrorCode.WRITER_ACTIVE,
          "%s: %s. Stop that job first.".formatted(conflict, writer.get().description()));
    }
    script.add("UPDATE tidemark.Pipeline SET Run = 0 WHERE Name = " + pipeline);
  }

  private void createStagingTables(int factId, FactDefinition fact) {
    List<StagingTable> stagingTables =
        StagingTable.Layout.of(fact).stream()
            .map(layout -> createStaging(Integer.toString(factId), layout))
            .toList();
    if (fact.joins()) {
      script.addAll(HiddenTables.create(dialect, fact, stagingTables));
    }
  }

  private StagingTable createStaging(String factId, StagingTable.Layout layout) {
    StagingTable staging = new StagingTable(++lastStagingId, layout);
    script.add(
        "INSERT INTO tidemark.Input (InputID, Pipeline, FactID, Layout) VALUES (%s, %s, %s, %s)"
            .formatted(staging.id(), pipeline, factId, json(layout)));
    script.addAll(WarehouseDialect.of(dialect).createStaging(staging));
    return staging;
  }
}
