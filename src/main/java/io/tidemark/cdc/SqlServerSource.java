package io.tidemark.cdc;

import io.tidemark.jdbc.Sql;
import io.tidemark.model.TableName;
import java.sql.SQLException;
import java.util.List;

/** SQL Server as a source. */
final class SqlServerSource implements SourceDialect {
  @Override
  public boolean isReadOnly(Sql sql) throws SQLException {
    return sql.first(
            "SELECT CAST(DATABASEPROPERTYEX(DB_NAME(), 'Updateability') AS nvarchar(20))",
            row -> "READ_ONLY".equals(row.getString(1)))
        .orElseThrow();
  }

  @Override
  public boolean hasRight(Sql sql, TableName table, String right) throws SQLException {
    return sql.number(
            "SELECT HAS_PERMS_BY_NAME(?, N'OBJECT', ?)", sql.dialect().quote(table), right)
        == 1;
  }

  @Override
  public boolean mayUnmask(Sql sql, List<TableName> tables) throws SQLException {
    if (sql.number("SELECT HAS_PERMS_BY_NAME(QUOTENAME(DB_NAME()), N'DATABASE', N'UNMASK')") == 1) {
      return true;
    }
    // From SQL Server 2022, it can also be granted table by table.
    for (TableName table : tables) {
      if (!hasRight(sql, table, "UNMASK")) {
        return false;
      }
    }
    return true;
  }
}
