package io.tidemark.source.cdc;

import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Faults;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.Lsn;
import io.tidemark.model.TidemarkException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HexFormat;

/**
 * The removal of an instance's change rows below a commit, by the server's own procedure.
 *
 * @param lowMark an entry of {@code cdc.lsn_time_mapping}, not below the instance's low mark
 */
public record Purge(CaptureInstance instance, Lsn lowMark) {
  /** At 5,000 locks, SQL Server locks the whole table, which would hold up capture. */
  private static final int ROWS_PER_DELETE = 4000;

  /** How many rows it would remove. */
  public long rows(Sql sql) throws SQLException {
    return sql.number(
        "SELECT %s FROM %s WHERE __$start_lsn < ?"
            .formatted(sql.dialect().countRows(), sql.dialect().quote(instance.changeTable())),
        lowMark);
  }

  public void apply(Sql sql) throws SQLException {
    // Under snapshot isolation, the procedure's writes would conflict with the cleanup job's.
    sql.connection().setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
    try {
      sql.execute(statement(sql.dialect()));
    } catch (SQLException e) {
      Faults.throwIfTransient(e);
      throw new TidemarkException(
          ErrorCode.DATABASE_ERROR,
          """
          The source refused to purge %s: %s
          Purging needs db_owner. If this login lacks it, add --admin-user, or give an \
          administrator the SQL that it prints without --apply.\
          """
              .formatted(instance.name(), e.getMessage()),
          e);
    }
  }

  public String statement(Dialect dialect) {
    return SourceDialect.of(dialect)
        .purgeFormat()
        .formatted(
            dialect.literal(instance.name()),
            HexFormat.of().withUpperCase().formatHex(lowMark.bytes()),
            ROWS_PER_DELETE);
  }
}
