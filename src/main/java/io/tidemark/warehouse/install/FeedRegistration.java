package io.tidemark.warehouse.install;

import io.tidemark.config.FeedConfig;
import io.tidemark.ir.FactDefinition;
import io.tidemark.ir.InputDefinition;
import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.Lsn;
import io.tidemark.model.TableName;
import io.tidemark.model.TidemarkException;
import io.tidemark.protocol.Published;
import io.tidemark.protocol.Writer;
import io.tidemark.warehouse.control.Captures;
import io.tidemark.warehouse.control.ChangeArchive;
import io.tidemark.warehouse.control.Definitions;
import io.tidemark.warehouse.control.LeaseTable;
import io.tidemark.warehouse.control.PipelineRow;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.dialect.TableShape;
import io.tidemark.warehouse.dialect.WarehouseDialect;
import io.tidemark.warehouse.install.InitPlanner.Option;
import io.tidemark.warehouse.state.StagingTable;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out the rows and tables that Tidemark keeps for a pipeline, or for one of its sources. */
final class FeedRegistration {
  /** What the feeds of one script share. */
  static final class Context {
    final Sql sql;
    final Script script;
    final int format;
    final Set<Option> options;
    private int lastFactId;
    private int lastInputId;

    Context(Sql sql, Script script, int format, Set<Option> options) throws SQLException {
      this.sql = sql;
      this.script = script;
      this.format = format;
      this.options = options;
      if (format > 0) {
        lastFactId = (int) sql.number("SELECT MAX(FactID) FROM tidemark.Fact");
        lastInputId = (int) sql.number("SELECT MAX(InputID) FROM tidemark.Input");
      }
    }

    int nextFactId() {
      return ++lastFactId;
    }

    int nextInputId() {
      return ++lastInputId;
    }
  }

  /**
   * Which feed it is.
   *
   * @param storedAs its name before the script runs
   * @param listed whether the file has its source
   * @param wasRemoved whether the file of the last {@code init} lacked it
   */
  record Identity(
      String name, String storedAs, @Nullable String source, boolean listed, boolean wasRemoved) {}

  private final Context context;
  private final Sql sql;
  private final Script script;
  private final Dialect dialect;
  private final FeedConfig file;
  private final Identity identity;
  private final @Nullable List<FactDefinition> planned;
  private final String name;
  private final Optional<Published> row;
  private final List<StoredFact> stored;
  private final FeedTables tables;
  private boolean newToHwm;

  /** {@code planned} is null for a source that this {@code init} has not read. */
  FeedRegistration(
      Context context, FeedConfig file, Identity identity, @Nullable List<FactDefinition> planned)
      throws SQLException {
    this.context = context;
    this.sql = context.sql;
    this.script = context.script;
    this.dialect = sql.dialect();
    this.file = file;
    this.identity = identity;
    this.planned = planned;
    this.name = dialect.literal(identity.name());
    this.row =
        context.format > 0 ? new PipelineRow(sql, identity.storedAs()).find() : Optional.empty();
    this.stored = row.isPresent() ? new Definitions(sql, identity.storedAs()).facts() : List.of();
    this.tables = new FeedTables(context, identity.name(), stored);
  }

  FeedTables tables() {
    return tables;
  }

  /** The feed's name in messages. */
  String source() {
    return Objects.requireNonNullElse(identity.source(), identity.name());
  }

  Context context() {
    return context;
  }

  Identity identity() {
    return identity;
  }

  boolean isListed() {
    return identity.listed();
  }

  boolean wasRemoved() {
    return identity.wasRemoved();
  }

  /**
   * Has the script lock this feed's row. Only feeds that it changes are locked, so that adding a
   * source does not wait for the others' publishes.
   */
  void lock() {
    if (row.isPresent()) {
      script.lockWith(
          "UPDATE tidemark.Pipeline SET Publishes = Publishes WHERE Name = "
              + dialect.literal(identity.storedAs()));
    }
  }

  long lastAuditId() {
    return row.map(Published::lastAuditId).orElse(0L);
  }

  Optional<FactDefinition> planned(TableName table) {
    return Stream.ofNullable(planned)
        .flatMap(List::stream)
        .filter(fact -> fact.table().matches(table))
        .findFirst();
  }

  Optional<StoredFact> stored(TableName table) {
    return stored.stream().filter(fact -> fact.table().matches(table)).findFirst();
  }

  /** Plans everything that belongs to the feed as a whole, and not to one of its facts. */
  void planRows(SharedTablesDdl shared, TableShape hwm) throws SQLException {
    int start = script.size();
    if (row.isPresent()) {
      newToHwm = moveMarks(shared, hwm, row.get().lsn());
    } else {
      newToHwm = true;
      script.add(
          "INSERT INTO tidemark.Pipeline (Name, HwmTable) VALUES (%s, %s)"
              .formatted(name, dialect.literal(file.hwmTable().toString())));
      script.add("INSERT INTO tidemark.Upkeep (Pipeline) VALUES (" + name + ")");
    }
    if (planned != null && !file.archivedTables().isEmpty()) {
      planArchive(
          row.isPresent() ? ChangeArchive.staging(sql, identity.storedAs()) : Optional.empty());
    }
    lockIfChangedSince(start);
  }

  void lockIfChangedSince(int size) {
    if (script.size() > size || identity.source() == null) {
      lock();
    }
  }

  void requireSoleUserOfMarks() throws SQLException {
    if (context.format > 0 && newToHwm && planned != null) {
      Stream<TableName> read =
          planned.stream().flatMap(fact -> fact.inputs().stream()).map(InputDefinition::source);
      captures()
          .beforeInit(file.pipeline())
          .requireNoneWaiting(
              Stream.concat(read, file.archivedTables().stream()).toList(), file.hwmTable());
    }
  }

  private Captures captures() {
    return new Captures(sql, identity.storedAs(), identity.source());
  }

  String json(Object value) {
    return dialect.literal(Definitions.toJson(value));
  }

  /** Returns whether the file names another high-water mark table than before. */
  private boolean moveMarks(SharedTablesDdl shared, TableShape hwm, Lsn published)
      throws SQLException {
    TableName former = captures().hwmTable();
    String now = file.hwmTable().toString();
    if (former.toString().equalsIgnoreCase(now)) {
      return false;
    }
    endRun("warehouse.hwm-table has changed, but a job still writes to " + former);
    script.add(
        "UPDATE tidemark.Pipeline SET HwmTable = %s WHERE Name = %s"
            .formatted(dialect.literal(now), name));
    shared.carryMarks(captures(), former, hwm, published);
    return true;
  }

  private void planArchive(Optional<Integer> id) throws SQLException {
    if (id.isEmpty()) {
      tables.createForArchive();
      return;
    }
    StagingTable staging = new StagingTable(id.get(), ChangeArchive.LAYOUT);
    if (tables.isAnyLost(List.of(staging.name()))) {
      script.addAll(WarehouseDialect.of(dialect).createStaging(staging));
    }
  }

  /**
   * Ends the feed's run, so that nothing read under the old definition can be published, not even
   * from a savepoint. Fails with {@code conflict} if its job is running.
   */
  void endRun(String conflict) throws SQLException {
    Optional<Writer> writer =
        new LeaseTable(sql, identity.storedAs()).alive(file.tuning().writerTimeout());
    if (writer.isPresent() && !context.options.contains(Option.PREVIEW)) {
      throw new TidemarkException(
          ErrorCode.WRITER_ACTIVE,
          "%s: %s. Stop that job first.".formatted(conflict, writer.get().description()));
    }
    lock();
    script.add("UPDATE tidemark.Pipeline SET Run = 0 WHERE Name = " + name);
  }
}
