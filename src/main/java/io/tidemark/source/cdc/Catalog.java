package io.tidemark.source.cdc;

import static java.util.stream.Collectors.joining;

import io.tidemark.jdbc.Condition;
import io.tidemark.jdbc.Sql;
import io.tidemark.jdbc.Values;
import io.tidemark.model.Capture;
import io.tidemark.model.Lsn;
import io.tidemark.model.TableName;
import io.tidemark.model.TransientFault;
import io.tidemark.protocol.InstanceRow;
import io.tidemark.protocol.LowMarks;
import io.tidemark.source.cdc.CaptureInstance.CapturedColumn;
import io.tidemark.sql.Names;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the source says about its tables and capture instances. */
public record Catalog(Sql sql) {
  /** CDC's own tables that Tidemark reads. They hold no source row. */
  public static final List<TableName> CDC_RECORDS =
      Stream.of(
              "change_tables",
              "captured_columns",
              "index_columns",
              "lsn_time_mapping",
              "ddl_history")
          .map(name -> new TableName("cdc", name))
          .toList();

  private static final String TABLES =
      "SELECT t.object_id, s.name, t.name, t.is_tracked_by_cdc FROM sys.tables t"
          + " JOIN sys.schemas s ON s.schema_id = t.schema_id";

  /** An ALTER statement that may have changed the type or the collation of a captured column. */
  public record Retype(int sourceObjectId, Lsn lsn, String statement, boolean changesAType) {
    public boolean namesACollation() {
      return statement.toUpperCase(Locale.ROOT).contains("COLLATE");
    }

    /** Without COLLATE, declaring a text column again gives it the database's collation. */
    public boolean mayOnlyResetACollation() {
      return !changesAType && !namesACollation();
    }

    public boolean isOf(SourceTable table, SourceColumn column) {
      // If a type has changed, any mention of the column counts. Otherwise it must follow ALTER,
      // since the statement may only be adding a column with a collation.
      String before = changesAType ? "(?<!\\w)" : "\\bALTER\\s+(?:COLUMN\\s+)?[\\[\"]?";
      String after = changesAType ? "(?!\\w)" : "(?!\\w)[\\]\"]?+\\s*+(?!(?:ADD|DROP|SET)\\b)";
      return sourceObjectId == table.objectId()
          && Pattern.compile("(?iU)" + before + Pattern.quote(column.name()) + after)
              .matcher(statement)
              .find();
    }
  }

  private record TableRow(int objectId, TableName name, boolean tracked) {
    static TableRow read(ResultSet row) throws SQLException {
      return new TableRow(
          row.getInt(1), new TableName(row.getString(2), row.getString(3)), row.getBoolean(4));
    }
  }

  public boolean isCdcEnabled() throws SQLException {
    return sql.number("SELECT is_cdc_enabled FROM sys.databases WHERE name = DB_NAME()") == 1;
  }

  /**
   * On SQL Server this waits for anyone's uncommitted CREATE TABLE, so the job calls it only after
   * a lookup by name has failed.
   */
  public List<TableName> tableNames() throws SQLException {
    return sql.list(TABLES, row -> TableRow.read(row).name());
  }

  /** Finds a table by its name in any letter case. */
  public Optional<SourceTable> table(TableName typed) throws SQLException {
    Optional<TableRow> found = tableRow(typed);
    return found.isEmpty() ? Optional.empty() : Optional.of(describe(found.get(), typed));
  }

  /** A table as it is declared, without its capture instances. It takes no right on CDC. */
  public Optional<SourceTable> declared(TableName typed) throws SQLException {
    Optional<TableRow> found = tableRow(typed);
    return found.isEmpty() ? Optional.empty() : declared(found.get().objectId());
  }

  /** Empty if this login cannot see it. */
  public Optional<SourceTable> declared(int objectId) throws SQLException {
    return declaredColumns(List.of(objectId)).entrySet().stream()
        .findFirst()
        .map(
            table -> {
              TableName name = table.getKey().name();
              return new SourceTable(objectId, name, table.getValue());
            });
  }

  /**
   * Suggests a table for a name that was not found. A name without a schema is taken to be in dbo,
   * so the same name in another schema is the best guess.
   */
  public Optional<String> didYouMean(TableName typed) throws SQLException {
    List<TableName> known = tableNames();
    return known.stream()
        .filter(table -> table.name().equalsIgnoreCase(typed.name()))
        .map(TableName::toString)
        .findFirst()
        .or(() -> Names.suggest(typed.toString(), known.stream().map(TableName::toString).toList()))
        .map(name -> "Did you mean " + name + "?");
  }

  /** Why a name that a SELECT could read is no table, and what to write instead. */
  public Optional<String> whyNoTable(TableName typed) throws SQLException {
    SourceDialect server = SourceDialect.of(sql.dialect());
    if (server.isView(sql, typed)) {
      return Optional.of(
          typed
              + " is a view, and CDC records only tables. Name its tables, or give a fact `view: "
              + typed
              + "`.");
    }
    return server
        .synonymFor(sql, typed)
        .map(
            base ->
                "%s is a synonym for %s, and CDC records only the tables of this database. Write the table's own schema and name."
                    .formatted(typed, base));
  }

  /** Finds the table of a capture instance, which goes on capturing it under any new name. */
  public Optional<SourceTable> table(Capture capture) throws SQLException {
    Optional<TableRow> found = tableRow(capture.sourceObjectId());
    return found.isEmpty() ? Optional.empty() : Optional.of(describe(found.get(), capture.table()));
  }

  /**
   * Whether the catalog still matches these descriptions, and {@code instances} has the same
   * capture instances for each table.
   */
  public boolean areUnchanged(List<SourceTable> tables, List<InstanceRow> instances)
      throws SQLException {
    Map<TableRow, List<SourceColumn>> declared =
        declaredColumns(tables.stream().map(SourceTable::objectId).toList());
    for (SourceTable table : tables) {
      List<InstanceRow> own =
          instances.stream().filter(row -> row.sourceObjectId() == table.objectId()).toList();
      boolean same =
          own.size() == table.instances().size() + table.unreadable().size()
              && Stream.concat(table.instances().stream(), table.unreadable().stream())
                  .allMatch(known -> own.stream().anyMatch(row -> row.is(known.identity())))
              && readable(table.unreadable()).isEmpty()
              && columnsNow(table, declared).filter(table.columns()::equals).isPresent();
      if (!same) {
        return false;
      }
    }
    return true;
  }

  /** Whether a scan of these columns of a captured table still means what it was written for. */
  public boolean stillHas(SourceTable table, Collection<SourceColumn> columns) throws SQLException {
    return columnsNow(table, declaredColumns(List.of(table.objectId())))
            .filter(now -> now.containsAll(columns))
            .isPresent()
        && SourceDialect.of(sql.dialect()).rowFilter(sql, table.objectId())
            == table.blindSpots().rowFilter();
  }

  /** Empty if the table is gone, untracked or renamed, or another has taken its earlier name. */
  private Optional<List<SourceColumn>> columnsNow(
      SourceTable table, Map<TableRow, List<SourceColumn>> declared) throws SQLException {
    List<SourceColumn> columns = declared.get(new TableRow(table.objectId(), table.name(), true));
    return columns != null
            && (table.name().matches(table.typedName()) || tableRow(table.typedName()).isEmpty())
        ? Optional.of(asSeen(table.objectId(), table.name(), columns))
        : Optional.empty();
  }

  /** The instances that CDC lists for a table although it no longer fills them. */
  public List<String> abandonedInstances(SourceTable table) throws SQLException {
    boolean tracked = tableRow(table.objectId()).filter(TableRow::tracked).isPresent();
    return tracked
        ? List.of()
        : instancesOf(table.objectId()).stream().map(InstanceRow::name).toList();
  }

  /** A computed column's formula, if this login may see it. */
  public Optional<String> formula(int objectId, SourceColumn column) throws SQLException {
    return IfAllowed.list(
            sql,
            "SELECT definition FROM sys.computed_columns"
                + " WHERE object_id = ? AND column_id = ? AND definition IS NOT NULL",
            row -> row.getString(1),
            objectId,
            column.id())
        .flatMap(found -> found.stream().findFirst());
  }

  /** Every capture instance of the database, newest first. None if it has CDC off. */
  public List<InstanceRow> instances() throws SQLException {
    return isCdcEnabled() ? enabledInstances() : List.of();
  }

  /** The same with one query less, for a database that is known to have CDC on. */
  public List<InstanceRow> enabledInstances() throws SQLException {
    return sql.list(
        "/* tidemark:read-instances */ SELECT object_id, source_object_id, capture_instance,"
            + " create_date, start_lsn FROM cdc.change_tables ORDER BY create_date DESC, object_id"
            + " DESC",
        row ->
            new InstanceRow(
                row.getInt(1),
                row.getInt(2),
                row.getString(3),
                Values.text(row.getObject(4, LocalDateTime.class)),
                Values.lsn(row, 5)));
  }

  /** The gap test for a position. See {@link LowMarks} for where to take it. */
  public LowMarks lowMarksAfter(Lsn from) throws SQLException {
    return new LowMarks(from, enabledInstances());
  }

  /** The ALTERs in CDC's history. It lists one per capture instance, so repeats are dropped. */
  public List<Retype> retypes() throws SQLException {
    List<Retype> listed =
        sql.list(
            "SELECT source_object_id, ddl_lsn, ddl_command, required_column_update FROM"
                + " cdc.ddl_history WHERE required_column_update = 1 OR UPPER(ddl_command) LIKE"
                + " '%ALTER%ALTER%'",
            row ->
                new Retype(
                    row.getInt(1),
                    Lsn.of(row.getBytes(2)),
                    Objects.requireNonNullElse(row.getString(3), ""),
                    row.getBoolean(4)));
    return listed.stream().distinct().toList();
  }

  List<TableName> changeTables(List<Capture> captures) throws SQLException {
    List<Integer> ids = captures.stream().map(Capture::objectId).distinct().toList();
    List<TableName> tables =
        sql.list(TABLES + " WHERE t.object_id " + among(ids), row -> TableRow.read(row).name());
    if (tables.size() < ids.size()) {
      throw new TransientFault("A capture instance is gone");
    }
    return tables;
  }

  private static String among(List<Integer> ids) {
    return ids.isEmpty()
        ? "IS NULL"
        : ids.stream().map(String::valueOf).collect(joining(", ", "IN (", ")"));
  }

  private Optional<TableRow> tableRow(int objectId) throws SQLException {
    return sql.first(TABLES + " WHERE t.object_id = ?", TableRow::read, objectId);
  }

  private Optional<TableRow> tableRow(TableName typed) throws SQLException {
    Condition like = SourceDialect.of(sql.dialect()).tablesLike(sql, typed);
    return sql
        .list(TABLES + " WHERE " + like.sql(), TableRow::read, like.parameters().toArray())
        .stream()
        .filter(row -> row.name().matches(typed))
        .max(Comparator.comparing(row -> row.name().equals(typed)));
  }

  private List<InstanceRow> instancesOf(int objectId) throws SQLException {
    return instances().stream().filter(row -> row.sourceObjectId() == objectId).toList();
  }

  private SourceTable describe(TableRow table, TableName typed) throws SQLException {
    List<SourceColumn> declared =
        declaredColumns(List.of(table.objectId())).values().stream().findFirst().orElse(List.of());
    List<SourceColumn> columns = asSeen(table.objectId(), table.name(), declared);
    List<CaptureInstance> instances = new ArrayList<>();
    for (InstanceRow row : instancesOf(table.objectId())) {
      Optional<TableRow> changeTable = tableRow(row.objectId());
      if (table.tracked() && changeTable.isPresent()) {
        instances.add(describe(row, typed, changeTable.get().name(), columns));
      }
    }
    List<CaptureInstance> readable = instances.size() < 2 ? List.of() : readable(instances);
    List<CaptureInstance> usable = readable.isEmpty() ? instances : readable;
    return new SourceTable(
        table.objectId(),
        table.name(),
        typed,
        columns,
        usable,
        instances.stream().filter(instance -> !usable.contains(instance)).toList(),
        BlindSpots.read(sql, table.objectId()));
  }

  private List<CaptureInstance> readable(List<CaptureInstance> instances) throws SQLException {
    List<CaptureInstance> readable = new ArrayList<>();
    for (CaptureInstance instance : instances) {
      if (SourceDialect.of(sql.dialect()).hasRight(sql, instance.changeTable(), "SELECT")) {
        readable.add(instance);
      }
    }
    return readable;
  }

  private CaptureInstance describe(
      InstanceRow instance, TableName typed, TableName changeTable, List<SourceColumn> columns)
      throws SQLException {
    int id = instance.objectId();
    RecordedKey key = RecordedKey.read(sql, instance, columns);
    return new CaptureInstance(
        new Capture(typed, instance.sourceObjectId(), instance.name(), id, instance.created()),
        changeTable,
        sql.list(
            "SELECT column_name, column_id, column_ordinal FROM cdc.captured_columns"
                + " WHERE object_id = ? ORDER BY column_ordinal",
            row -> new CapturedColumn(row.getString(1), row.getInt(2), row.getInt(3)),
            id),
        key.columns(),
        key.missing());
  }

  /**
   * The columns as this login sees them, masked or not. The right to unmask is checked each time,
   * since it can be revoked while the job runs.
   */
  private List<SourceColumn> asSeen(int objectId, TableName name, List<SourceColumn> columns)
      throws SQLException {
    if (columns.stream().noneMatch(SourceColumn::masked)) {
      return columns;
    }
    List<TableName> tables = new ArrayList<>(List.of(name));
    for (InstanceRow instance : instancesOf(objectId)) {
      tableRow(instance.objectId()).ifPresent(changeTable -> tables.add(changeTable.name()));
    }
    return SourceDialect.of(sql.dialect()).mayUnmask(sql, tables)
        ? columns.stream().map(SourceColumn::unmasked).toList()
        : columns;
  }

  /** In one statement, however many tables there are. */
  private Map<TableRow, List<SourceColumn>> declaredColumns(List<Integer> objectIds)
      throws SQLException {
    String query =
        """
        /* tidemark:read-columns */
        SELECT t.object_id, s.name, t.name, t.is_tracked_by_cdc, c.name, c.column_id, y.name, c.max_length,
               c.precision, c.scale, c.collation_name, c.is_nullable, c.is_computed, c.is_masked
        FROM sys.tables t JOIN sys.schemas s ON s.schema_id = t.schema_id JOIN sys.columns c ON c.object_id = t.object_id
        LEFT JOIN sys.types y ON y.user_type_id = c.system_type_id
        WHERE t.object_id %1$s AND c.object_id %1$s ORDER BY c.column_id\
        """
            .formatted(among(objectIds));
    return sql
        .list(
            query,
            row ->
                Map.entry(
                    TableRow.read(row),
                    new SourceColumn(
                        row.getString(5),
                        row.getInt(6),
                        Objects.requireNonNullElse(row.getString(7), "user-defined"),
                        row.getInt(8),
                        row.getInt(9),
                        row.getInt(10),
                        row.getString(11),
                        row.getBoolean(12),
                        row.getBoolean(13),
                        row.getBoolean(14))))
        .stream()
        .collect(
            Collectors.groupingBy(
                Map.Entry::getKey, Collectors.mapping(Map.Entry::getValue, Collectors.toList())));
  }
}
