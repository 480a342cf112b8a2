package io.tidemark.cdc;

import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.TableName;
import java.sql.SQLException;
import java.util.List;

/** What differs between SQL Server and the sandbox as a source. */
interface SourceDialect {
  static SourceDialect of(Dialect dialect) {
    return dialect == Dialect.SQL_SERVER ? new SqlServerSource() : new SandboxSource();
  }

  /** Whether this session can write nothing, as on a readable secondary. */
  boolean isReadOnly(Sql sql) throws SQLException;

  /** Whether the login holds a right, such as {@code INSERT}, on a table. */
  boolean hasRight(Sql sql, TableName table, String right) throws SQLException;

  /** Whether the login reads the real values of masked columns in all these tables. */
  boolean mayUnmask(Sql sql, List<TableName> tables) throws SQLException;
}
