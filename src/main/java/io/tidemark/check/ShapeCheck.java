package io.tidemark.check;

import io.tidemark.config.FeedConfig;
import io.tidemark.ir.DefinitionChanges;
import io.tidemark.ir.FactDefinition;
import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.Changelog;
import io.tidemark.model.Finding;
import io.tidemark.model.Findings;
import io.tidemark.model.TableName;
import io.tidemark.model.ValueType;
import io.tidemark.warehouse.control.AuditTable;
import io.tidemark.warehouse.control.Captures;
import io.tidemark.warehouse.control.PipelineState;
import io.tidemark.warehouse.dialect.SetupDialect;
import io.tidemark.warehouse.dialect.TableShape;
import io.tidemark.warehouse.fact.FactTable;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Whether warehouse tables that someone else made or altered take the rows of a publish. */
public record ShapeCheck(Sql sql, Findings findings) {
  /** A column is {@code filled} if the server gives it a value when an insert does not. */
  private record Column(String name, boolean nullable, boolean filled) {
    boolean isAmong(List<String> names) {
      return names.stream().anyMatch(name::equalsIgnoreCase);
    }
  }

  public void auditAndMarks(FeedConfig config) throws SQLException {
    List<Column> audit = columns(config.auditTable());
    requireAll(config.auditTable(), audit, AuditTable.COLUMNS);
    if (audit.stream()
        .anyMatch(column -> column.isAmong(List.of(AuditTable.ID)) && !column.filled())) {
      findings.problem(
          "The AuditID of %s is no identity column. Make it one, or set warehouse.audit-table to a new table and run `tidemark init`."
              .formatted(config.auditTable()));
    }
    requireAll(config.hwmTable(), columns(config.hwmTable()), Captures.HWM_COLUMNS);
  }

  /** Columns that are missing or too coarse are left to {@code init}, which mends them. */
  public void fact(FactDefinition fact, boolean bySource) throws SQLException {
    requireOthersOptional(fact.table(), columns(fact.table()), FactTable.columnsOf(fact, bySource));
  }

  /**
   * Finds the dimensions that the source has widened since {@code init}. The job can go on, but
   * stops at the first value that does not fit.
   */
  public void outgrown(FactDefinition fact, PipelineState state, Finding.Level level)
      throws SQLException {
    if (state
        .fact(fact.table())
        .filter(stored -> DefinitionChanges.between(stored.definition(), fact).isEmpty())
        .isEmpty()) {
      return;
    }
    Optional<TableShape> table =
        Refusals.ask(
                findings,
                "The columns of " + fact.table(),
                () -> TableShape.find(sql, fact.table()))
            .flatMap(found -> found);
    for (Field dimension : fact.dimensions()) {
      ValueType needed = sql.dialect().storable(dimension.type());
      table
          .flatMap(shape -> shape.find(dimension.name()))
          .map(TableShape.Column::type)
          .filter(type -> !type.holds(needed) && !needed.union(type).orElse(type).equals(type))
          .ifPresent(
              type ->
                  findings.add(
                      level,
                      "%s: the source's %s now needs %s, and its column is %s. The job stops at the first value that does not fit. Run `tidemark init`. %s"
                          .formatted(
                              fact.table(),
                              dimension.name(),
                              sql.dialect().typeName(needed),
                              sql.dialect().typeName(type),
                              Changelog.step("Run init after a grouped column grows"))));
    }
  }

  private void requireAll(TableName table, List<Column> columns, List<String> written) {
    for (String name : written) {
      if (!columns.isEmpty() && columns.stream().noneMatch(each -> each.isAmong(List.of(name)))) {
        findings.problem(
            "%s has no column %s. Add it, or name another table under `warehouse`."
                .formatted(table, name));
      }
    }
    requireOthersOptional(table, columns, written);
  }

  private void requireOthersOptional(TableName table, List<Column> columns, List<String> written) {
    for (Column column : columns) {
      if (!column.nullable() && !column.filled() && !column.isAmong(written)) {
        findings.problem(
            "The pipeline has no value for %s of %s, which is NOT NULL. Let it be NULL, or give it a default:\n  ALTER TABLE %s %s;"
                .formatted(
                    column.name(),
                    table,
                    table,
                    SetupDialect.of(sql.dialect()).addDefault(sql.dialect().quote(column.name()))));
      }
    }
  }

  /** None if there is no such table. */
  private List<Column> columns(TableName typed) throws SQLException {
    return Refusals.ask(findings, "The columns of " + typed, () -> read(typed)).orElse(List.of());
  }

  private List<Column> read(TableName typed) throws SQLException {
    Optional<TableShape> table = TableShape.find(sql, typed);
    if (table.isEmpty()) {
      return List.of();
    }
    return sql.list(
        SetupDialect.of(sql.dialect()).columns(),
        row -> new Column(row.getString(1), row.getBoolean(2), row.getBoolean(3)),
        table.get().quoted());
  }
}
