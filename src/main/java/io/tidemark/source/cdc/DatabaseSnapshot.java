package io.tidemark.source.cdc;

import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Faults;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.Lsn;
import io.tidemark.model.TableName;
import io.tidemark.model.TidemarkException;
import java.sql.CallableStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;

/** A database snapshot, and the position in the log that it shows. */
public record DatabaseSnapshot(String name, Lsn lsn) {

  public static DatabaseSnapshot find(Sql sql, String name) throws SQLException {
    // The procedure's parameter names are not documented, so they are bound by position.
    try (CallableStatement call =
        sql.connection().prepareCall("{call sys.sp_cdc_dbsnapshotLSN(?, ?, ?)}")) {
      call.setQueryTimeout(sql.timeoutSeconds());
      call.setString(1, name);
      call.registerOutParameter(2, Types.BINARY);
      call.registerOutParameter(3, Types.VARCHAR);
      call.execute();
      byte[] lsn = call.getBytes(2);
      if (lsn == null) {
        throw unusable(sql, name, "the source gave no LSN for it");
      }
      return new DatabaseSnapshot(name, Lsn.of(lsn));
    } catch (SQLException e) {
      Faults.throwIfTransient(e);
      throw unusable(sql, name, String.valueOf(e.getMessage()));
    }
  }

  public TidemarkException tooOld(Sql sql) throws SQLException {
    return unusable(
        sql, name, "it is too old, since CDC does not have every change after it. Drop it.");
  }

  /** The table as the snapshot has it. */
  public Rows rows(Dialect dialect, TableName table) {
    String from = SourceDialect.of(dialect).tableInSnapshot(name, table);
    return new Rows(from, Rows.NEVER, List.of());
  }

  private static TidemarkException unusable(Sql sql, String name, String cause)
      throws SQLException {
    return new TidemarkException(
        ErrorCode.BAD_SNAPSHOT,
        "The database snapshot %s cannot be used: %s\nTo create it, run on the source:\n  %s"
            .formatted(name, cause, SourceDialect.of(sql.dialect()).createSnapshot(sql, name)));
  }
}
