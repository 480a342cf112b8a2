package io.tidemark.warehouse.install;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.tidemark.jdbc.Sql;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.FactDefinition;
import io.tidemark.model.InputDefinition.Field;
import io.tidemark.model.TableName;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.ValueType;
import io.tidemark.warehouse.control.AuditTable;
import io.tidemark.warehouse.dialect.TableShape;
import io.tidemark.warehouse.dialect.WarehouseDialect;
import io.tidemark.warehouse.publish.FactTable;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Creates a fact table, or alters one to suit a new definition. Columns are only added and widened:
 * one that leaves the definition keeps its history, and is NULL from then on.
 */
record FactDdl(Sql sql, Script script, FactDefinition fact, boolean widenMeasures) {
  void plan(Optional<TableShape> existing, Optional<FactDefinition> stored, String pipeline)
      throws SQLException {
    requireJoinableMeasures();
    TableShape shape = existing.isPresent() ? altered(existing.get()) : create();
    TableShape before = existing.orElse(shape);
    List<String> alterations =
        shape.columns().stream()
            .filter(column -> !before.columns().contains(column))
            .map(column -> alteration(before, column))
            .toList();
    new FactViews(sql, script, existing.map(TableShape::name).orElse(fact.table()))
        .plan(
            new FactTable(fact, shape),
            pipeline,
            alterations,
            stored.filter(old -> !old.queryColumns().equals(fact.queryColumns())).isPresent());
  }

  private void requireJoinableMeasures() {
    int most = WarehouseDialect.of(sql.dialect()).mostJoinedDecimals();
    for (Field measure : fact.measures()) {
      if (fact.joins() && measure.type().scale() > most) {
        throw new TidemarkException(
            ErrorCode.BAD_PIPELINE,
            "%s: the measure %s has %s decimals, and this warehouse can keep %s in a join. Cast it to fewer in the pipeline file."
                .formatted(fact.table(), measure.name(), measure.type().scale(), most));
      }
    }
  }

  private TableShape create() {
    TableName name = script.place(fact.table());
    List<TableShape.Column> columns = new ArrayList<>();
    fact.dimensions().forEach(field -> columns.add(column(field.name(), field.type())));
    fact.measures().forEach(field -> columns.add(column(field.name(), field.type().sum())));
    String definitions =
        columns.stream().map(column -> definition(column) + ", ").collect(joining());
    TableShape.Column auditId =
        new TableShape.Column(script.nameFor(AuditTable.ID), ValueType.BIGINT, false);
    columns.add(auditId);
    String auditColumn = sql.dialect().quote(auditId.name());
    script.add(
        "CREATE TABLE %s (%s%s bigint NOT NULL)"
            .formatted(sql.dialect().quote(name), definitions, auditColumn));
    script.add(script.setup().indexByAudit(sql.dialect().quote(name), auditColumn));
    return new TableShape(sql.dialect(), name, columns);
  }

  private TableShape altered(TableShape shape) {
    if (shape.find(AuditTable.ID).isEmpty()) {
      throw new TidemarkException(
          ErrorCode.CHECK_FAILED,
          shape.name() + " has no AuditID column, so it is not a fact table. Name another table.");
    }
    List<TableShape.Column> wanted = new ArrayList<>();
    List<String> misfits = new FactTable(fact, shape).misfits();
    for (Field field : fact.dimensions()) {
      wanted.add(wanted(shape, field.name(), field.type(), true));
    }
    for (Field field : fact.measures()) {
      boolean change = widenMeasures || misfits.contains(field.name());
      wanted.add(wanted(shape, field.name(), field.type().sum(), change));
    }
    wanted.add(shape.find(AuditTable.ID).orElseThrow());
    return new TableShape(sql.dialect(), shape.name(), wanted);
  }

  /**
   * The column as it must be to hold {@code needed}. An existing one widens only if {@code change}.
   */
  private TableShape.Column wanted(
      TableShape shape, String name, ValueType needed, boolean change) {
    TableShape.Column existing = shape.find(name).orElse(null);
    if (existing == null) {
      return column(name, needed);
    }
    ValueType type = existing.type();
    if (!change || (type != null && type.holds(sql.dialect().storable(needed)))) {
      return existing;
    }
    ValueType union =
        Optional.ofNullable(type)
            .flatMap(sql.dialect().storable(needed)::union)
            .orElseThrow(
                () ->
                    new TidemarkException(
                        ErrorCode.DEFINITION_CHANGED,
                        ("The column %s of %s cannot hold both its history and values of type %s."
                             + " Give the entry a new name in the pipeline file, or cast it to the"
                             + " old type.")
                            .formatted(name, shape.name(), needed)));
    return union.equals(type) ? existing : new TableShape.Column(existing.name(), union, true);
  }

  private String alteration(TableShape shape, TableShape.Column column) {
    String name = sql.dialect().quote(column.name());
    return shape.find(column.name()).isEmpty()
        ? "ALTER TABLE " + shape.quoted() + " ADD " + definition(column)
        : script.setup().alterColumn(shape.quoted(), name, type(column));
  }

  private TableShape.Column column(String typed, ValueType type) {
    String name = script.nameFor(typed);
    if (script.setup().isSystemColumn(name)) {
      throw new TidemarkException(
          ErrorCode.BAD_PIPELINE,
          "%s: the warehouse keeps the name %s for a system column of every table. Give the entry another name in the pipeline file, as in `- Source_%s: %s`."
              .formatted(fact.table(), name, typed, typed));
    }
    return new TableShape.Column(name, sql.dialect().storable(type), true);
  }

  private String definition(TableShape.Column column) {
    return sql.dialect().quote(column.name()) + " " + type(column) + " NULL";
  }

  private String type(TableShape.Column column) {
    // In the database's own collation, so that analysts can join on it. Our queries name theirs.
    return sql.dialect().typeName(requireNonNull(column.type()));
  }
}
