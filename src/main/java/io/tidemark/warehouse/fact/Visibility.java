package io.tidemark.warehouse.fact;

import io.tidemark.jdbc.Sql;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.TidemarkException;
import io.tidemark.warehouse.control.AuditTable;
import io.tidemark.warehouse.dialect.AccessSetupDialect;
import io.tidemark.warehouse.dialect.TableShape;
import io.tidemark.warehouse.dialect.WarehouseDialect;
import io.tidemark.warehouse.state.Column;
import io.tidemark.warehouse.state.HiddenTable;
import io.tidemark.warehouse.state.WorkTables;
import java.sql.SQLException;
import java.util.List;

/**
 * Checks that this login sees all of a fact's rows, unmasked. A rebuild subtracts the totals that
 * it sees, so every rebuild would append the hidden ones again.
 */
public record Visibility(Sql sql, FactTable fact) {
  /**
   * For a script that works on all of the table's rows: checks this login's masks now, and returns
   * the statements that fail if a policy hides rows from whoever runs the script.
   */
  public List<String> guardOfScript() throws SQLException {
    requireWhole(WorkTables.NONE, false);
    return AccessSetupDialect.of(sql.dialect())
        .requireAllRows(
            sql,
            fact.shape(),
            "Row-level security hides rows of %s from this login, so the totals would be wrong. Nothing was changed. Use a login that sees every row."
                .formatted(fact.shape().name()));
  }

  /** Checks this login. If the table has a policy, it stays locked until the transaction ends. */
  public void requireWholeAndHold() throws SQLException {
    AccessSetupDialect.of(sql.dialect()).holdForCounting(sql, fact.shape());
    requireWhole(WorkTables.NONE, true);
  }

  /**
   * The check for a caller that holds the pipeline's lock. Other sources can still publish then, so
   * a table that they share is locked too.
   */
  public void requireWholeUnderLock(WorkTables tables) throws SQLException {
    if (fact.source() != null) {
      AccessSetupDialect.of(sql.dialect()).holdForCounting(sql, fact.shape());
    }
    requireWhole(tables, true);
  }

  /**
   * Asks the catalog about the fact's table and its hidden tables.
   *
   * @param quiet whether no publish is under way, so that row counts can be compared
   */
  public void requireWhole(WorkTables tables, boolean quiet) throws SQLException {
    requireWhole(
        fact.shape().name().matches(fact.definition().table())
            ? fact.definition().table().toString()
            : fact.shape().name().toString(),
        fact.shape().quoted(),
        fact.written(),
        quiet);
    for (HiddenTable table : tables.hidden().values()) {
      String hidden = table.name().toString();
      requireWhole(hidden, hidden, table.columns().stream().map(Column::name).toList(), quiet);
    }
  }

  private void requireWhole(String name, String quoted, List<String> used, boolean quiet)
      throws SQLException {
    if (warehouse().hidesRows(sql, quoted, quiet)) {
      throw hidden("Row-level security can hide rows of " + name + " from this login");
    }
    List<String> masked =
        warehouse().maskedColumns(sql, quoted).stream()
            .filter(column -> used.stream().anyMatch(column::equalsIgnoreCase))
            .toList();
    if (!masked.isEmpty()) {
      throw new TidemarkException(
          ErrorCode.WAREHOUSE_ALTERED,
          "This login reads masks for %s of %s, so a resync would append wrong totals. Nothing was written. Run this, then start the job:\n  GRANT UNMASK TO %s;"
              .formatted(String.join(", ", masked), name, user()));
    }
  }

  /**
   * Counts the rows that a rebuild has just appended. If some are missing, a policy hides them,
   * even though the catalog does not show it to this login.
   */
  public void requireAppended(long auditId, long appended) throws SQLException {
    if (appended == 0) {
      return;
    }
    TableShape shape = fact.shape();
    long seen =
        sql.number(
            "SELECT %s FROM %s WHERE %s = ?"
                .formatted(sql.dialect().countRows(), shape.quoted(), shape.quoted(AuditTable.ID)),
            auditId);
    if (seen != appended) {
      throw hidden(
          "%s shows this login %s rows where it appended %s. A security policy or a trigger is at work"
              .formatted(fact.definition().table(), seen, appended));
    }
  }

  private TidemarkException hidden(String cause) throws SQLException {
    return new TidemarkException(
        ErrorCode.WAREHOUSE_ALTERED,
        "%s, so each resync would append the same totals again. Nothing was written. Let the login see every row, then start the job. %s"
            .formatted(cause, warehouse().howToShowAllRows(user())));
  }

  private String user() throws SQLException {
    return sql.dialect()
        .quote(sql.first("SELECT CURRENT_USER", row -> row.getString(1)).orElseThrow());
  }

  private WarehouseDialect warehouse() {
    return WarehouseDialect.of(sql.dialect());
  }
}
