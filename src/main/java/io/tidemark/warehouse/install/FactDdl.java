package io.tidemark.warehouse.install;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.tidemark.config.Sources;
import io.tidemark.ir.FactDefinition;
import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.ir.Version;
import io.tidemark.jdbc.Dialect;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.TableName;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.ValueType;
import io.tidemark.warehouse.control.AuditTable;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.dialect.TableShape;
import io.tidemark.warehouse.dialect.WarehouseDialect;
import io.tidemark.warehouse.fact.AfterClose;
import io.tidemark.warehouse.fact.FactTable;
import io.tidemark.warehouse.fact.HistoryTable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Creates a table with a fact's columns, or alters one to suit a new definition. Columns are only
 * added, renamed and widened: one that leaves the definition keeps its history, and is NULL from
 * then on.
 *
 * @param firstSource with {@code sources}, the one that owns the rows of a table that had none
 * @param versioned whether the tables need the column for a row's version
 */
record FactDdl(
    Script script,
    Dialect dialect,
    FactDefinition fact,
    ColumnPlan columnPlan,
    @Nullable String firstSource,
    boolean versioned) {
  /**
   * What to do to one table.
   *
   * @param shape its columns afterwards
   * @param retyped the new types of columns, by their present names
   * @param displaced the present names of those that make way for a new column
   */
  record Change(
      TableShape shape,
      List<String> statements,
      Map<String, ValueType> retyped,
      List<String> displaced) {}

  /** Adds the columns of earlier versions, for a table that also holds their totals. */
  FactDdl withColumnsOf(List<Version> held) {
    return new FactDdl(
        script, dialect, Version.allColumns(fact, held), columnPlan, firstSource, versioned);
  }

  /** For the fact's own table. */
  Change ofFact(Optional<TableShape> existing, boolean widenMeasures) {
    requireJoinableMeasures();
    if (existing.isEmpty()) {
      return withAuditId(create(fact.table(), this::typeOf, marks()));
    }
    TableShape shape = existing.get();
    if (shape.find(AuditTable.ID).isEmpty()) {
      throw new TidemarkException(
          ErrorCode.CHECK_FAILED,
          shape.name() + " has no AuditID column, so it is not a fact table. Name another table.");
    }
    List<String> misfits = new FactTable(fact, renamed(shape)).misfits();
    return alter(
        shape,
        this::typeOf,
        field -> !isMeasure(field) || widenMeasures || misfits.contains(field.name()),
        marks(),
        true);
  }

  /**
   * For {@code _AfterClose}. Its measures have the widest type, since one row of a purge may cancel
   * many rows of the fact.
   */
  Change ofAfterClose(Optional<TableShape> existing, FactTable of) {
    Function<Field, ValueType> type =
        field -> isMeasure(field) ? of.storedType(field).sum() : of.storedType(field);
    List<String> marks = Stream.concat(marks().stream(), Stream.of(AfterClose.COLUMN)).toList();
    return existing.isEmpty()
        ? withAuditId(create(StoredFact.afterCloseOf(fact.table()), type, marks))
        : alter(existing.get(), type, any -> true, marks, true);
  }

  /** For the table of totals, whose columns have the types that summing the fact gives. */
  Change ofTotals(Optional<TableShape> existing, FactTable of) {
    WarehouseDialect warehouse = WarehouseDialect.of(dialect);
    Function<Field, ValueType> type =
        field -> isMeasure(field) ? warehouse.sumType(of.storedType(field)) : of.storedType(field);
    return existing.isEmpty()
        ? created(create(StoredFact.totalsOf(fact.table()), type, marks()), List.of(), false)
        : alter(existing.get(), type, any -> true, marks(), false);
  }

  /** For {@code _History}, which has neither measures nor a mark for the fact's version. */
  Change ofHistory(Optional<TableShape> existing, FactTable of) {
    FactDdl rows = new FactDdl(script, dialect, fact.asRows(), columnPlan, firstSource, false);
    Predicate<Field> isStored = field -> !field.type().equals(ValueType.BINARY);
    Function<Field, ValueType> type =
        field -> isStored.test(field) ? of.storedType(field) : field.type();
    if (existing.isPresent()) {
      return rows.alter(existing.get(), type, isStored, List.of(), false);
    }
    TableShape own = rows.create(StoredFact.historyOf(fact.table()), type, List.of());
    List<String> statements = new ArrayList<>();
    statements.add(
        "CREATE TABLE %s (%s, %s)"
            .formatted(
                own.quoted(),
                own.columns().stream()
                    .map(column -> definition(dialect, column))
                    .collect(joining(", ")),
                script.withTypes(
                    "%s ${moment} NOT NULL, %s ${moment} NULL, %s ${identity} PRIMARY KEY"
                        .formatted(HistoryTable.FROM, HistoryTable.TO, HistoryTable.ID))));
    if (firstSource != null) {
      statements.addAll(share(own, false));
    }
    Stream<TableShape.Column> added =
        HistoryTable.OWN_COLUMNS.stream()
            .map(name -> new TableShape.Column(script.nameFor(name), null, true));
    return new Change(
        new TableShape(dialect, own.name(), Stream.concat(own.columns().stream(), added).toList()),
        statements,
        Map.of(),
        List.of());
  }

  /** Tidemark's own columns, which hold a small number or NULL. */
  private List<String> marks() {
    return versioned ? List.of(Version.COLUMN) : List.of();
  }

  private ValueType typeOf(Field field) {
    return isMeasure(field) ? field.type().sum() : field.type();
  }

  private boolean isMeasure(Field field) {
    return fact.measures().contains(field);
  }

  private void requireJoinableMeasures() {
    int most = WarehouseDialect.of(dialect).mostJoinedDecimals();
    for (Field measure : fact.measures()) {
      if (fact.joins() && measure.type().scale() > most) {
        throw new TidemarkException(
            ErrorCode.BAD_PIPELINE,
            "%s: the measure %s has %s decimals, and this warehouse can keep %s in a join. Cast it to fewer in the pipeline file."
                .formatted(fact.table(), measure.name(), measure.type().scale(), most));
      }
    }
  }

  private TableShape create(TableName typed, Function<Field, ValueType> type, List<String> marks) {
    List<TableShape.Column> columns = new ArrayList<>();
    fact.fields().forEach(field -> columns.add(column(field.name(), type.apply(field))));
    if (firstSource != null) {
      columns.add(sourceColumn());
    }
    marks.forEach(mark -> columns.add(column(mark, ValueType.INT)));
    return new TableShape(dialect, script.place(typed), columns);
  }

  private TableShape.Column sourceColumn() {
    return new TableShape.Column(
        script.nameFor(Sources.COLUMN), ValueType.text(Sources.LONGEST_NAME), false);
  }

  private Change withAuditId(TableShape table) {
    List<TableShape.Column> columns = new ArrayList<>(table.columns());
    columns.add(new TableShape.Column(script.nameFor(AuditTable.ID), ValueType.BIGINT, false));
    TableShape shape = new TableShape(dialect, table.name(), columns);
    return created(
        shape,
        List.of(script.setup().indexByAudit(shape.quoted(), shape.quoted(AuditTable.ID))),
        true);
  }

  private Change created(TableShape shape, List<String> indexes, boolean indexSource) {
    String columns =
        shape.columns().stream().map(column -> definition(dialect, column)).collect(joining(", "));
    List<String> statements = new ArrayList<>();
    statements.add("CREATE TABLE %s (%s)".formatted(shape.quoted(), columns));
    statements.addAll(indexes);
    if (firstSource != null) {
      statements.addAll(share(shape, indexSource));
    }
    return new Change(shape, statements, Map.of(), List.of());
  }

  private List<String> share(TableShape shape, boolean indexSource) {
    return script
        .setup()
        .shareAmongSources(shape.quoted(), dialect.quote(sourceColumn().name()), indexSource);
  }

  private Change alter(
      TableShape present,
      Function<Field, ValueType> type,
      Predicate<Field> mayWiden,
      List<String> marks,
      boolean indexSource) {
    List<String> statements = new ArrayList<>();
    Map<String, ValueType> retyped = new LinkedHashMap<>();
    TableShape shape = renamed(present);
    columnPlan
        .renames()
        .forEach(
            (old, name) ->
                present
                    .find(old)
                    .ifPresent(
                        column ->
                            statements.add(
                                script
                                    .setup()
                                    .renameColumn(present, column.name(), shape.nameOf(name)))));
    List<TableShape.Column> columns = new ArrayList<>();
    for (Field field : fact.fields()) {
      TableShape.Column existing = shape.find(field.name()).orElse(null);
      TableShape.Column column =
          existing == null
              ? column(field.name(), type.apply(field))
              : mayWiden.test(field) ? widened(shape, existing, type.apply(field)) : existing;
      columns.add(column);
      if (existing == null) {
        statements.add("ALTER TABLE " + shape.quoted() + " ADD " + definition(dialect, column));
      } else if (!column.equals(existing)) {
        retyped.put(
            present.columns().get(shape.columns().indexOf(existing)).name(),
            requireNonNull(column.type()));
        statements.add(
            script
                .setup()
                .alterColumn(shape.quoted(), dialect.quote(column.name()), type(dialect, column)));
      }
    }
    if (firstSource != null) {
      columns.add(shape.find(Sources.COLUMN).orElseGet(this::sourceColumn));
      if (shape.find(Sources.COLUMN).isEmpty()) {
        // A default gives the present rows their source without rewriting them.
        statements.add(
            "ALTER TABLE %s ADD %s DEFAULT %s"
                .formatted(
                    shape.quoted(),
                    definition(dialect, sourceColumn()),
                    dialect.literal(firstSource)));
        statements.addAll(share(shape, indexSource));
      }
    }
    for (String mark : marks) {
      if (shape.find(mark).isEmpty()) {
        columns.add(column(mark, ValueType.INT));
        statements.add(
            "ALTER TABLE "
                + shape.quoted()
                + " ADD "
                + definition(dialect, column(mark, ValueType.INT)));
      }
    }
    TableShape planned = new TableShape(dialect, shape.name(), List.copyOf(columns));
    shape.columns().stream()
        .filter(each -> planned.find(each.name()).isEmpty())
        .forEach(columns::add);
    return new Change(
        new TableShape(dialect, shape.name(), columns),
        statements,
        retyped,
        columnPlan.displaced().stream().filter(name -> present.find(name).isPresent()).toList());
  }

  private TableShape renamed(TableShape shape) {
    List<TableShape.Column> columns = new ArrayList<>();
    for (TableShape.Column column : shape.columns()) {
      String name = columnPlan.newName(column.name());
      columns.add(
          name.equals(column.name())
              ? column
              : new TableShape.Column(allowedName(name), column.type(), column.nullable()));
    }
    return new TableShape(dialect, shape.name(), columns);
  }

  /** The column as it must be to hold {@code needed}. */
  private TableShape.Column widened(
      TableShape shape, TableShape.Column existing, ValueType needed) {
    ValueType type = existing.type();
    if (type != null && type.holds(dialect.storable(needed))) {
      return existing;
    }
    ValueType union =
        Optional.ofNullable(type)
            .flatMap(dialect.storable(needed)::union)
            .orElseThrow(
                () ->
                    new TidemarkException(
                        ErrorCode.DEFINITION_CHANGED,
                        ("The column %s of %s cannot hold both its history and values of type %s."
                             + " Give the entry a new name in the pipeline file, or cast it to the"
                             + " old type.")
                            .formatted(existing.name(), shape.name(), needed)));
    return union.equals(type) ? existing : new TableShape.Column(existing.name(), union, true);
  }

  private TableShape.Column column(String typed, ValueType type) {
    return new TableShape.Column(allowedName(typed), dialect.storable(type), true);
  }

  private String allowedName(String typed) {
    String name = script.nameFor(typed);
    if (script.setup().isSystemColumn(name)) {
      throw new TidemarkException(
          ErrorCode.BAD_PIPELINE,
          "%s: the warehouse keeps the name %s for a system column of every table. Give the entry another name in the pipeline file, as in `- Source_%s: %s`."
              .formatted(fact.table(), name, typed, typed));
    }
    return name;
  }

  private static String definition(Dialect dialect, TableShape.Column column) {
    return "%s %s %s"
        .formatted(
            dialect.quote(column.name()),
            type(dialect, column),
            column.nullable() ? "NULL" : "NOT NULL");
  }

  private static String type(Dialect dialect, TableShape.Column column) {
    // In the database's own collation, so that analysts can join on it. Our queries name theirs.
    return dialect.typeName(requireNonNull(column.type()));
  }
}
