package io.tidemark.cdc;

import io.tidemark.jdbc.Sql;
import io.tidemark.model.TableName;
import java.sql.SQLException;
import java.util.List;

/** The sandbox as a source. */
final class SandboxSource implements SourceDialect {
  @Override
  public boolean isReadOnly(Sql sql) throws SQLException {
    return sql.number("SELECT current_setting('transaction_read_only')::boolean::int") == 1;
  }

  @Override
  public boolean hasRight(Sql sql, TableName table, String right) throws SQLException {
    // By object id, since looking a name up fails without the use of its schema.
    return sql.number(
            "SELECT (has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, ?))::int"
                + " FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace"
                + " WHERE n.nspname = ? AND c.relname = ?",
            right,
            table.schema(),
            table.name())
        == 1;
  }

  @Override
  public boolean mayUnmask(Sql sql, List<TableName> tables) {
    return false;
  }
}
