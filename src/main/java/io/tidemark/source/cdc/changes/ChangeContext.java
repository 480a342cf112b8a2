package io.tidemark.source.cdc.changes;

import io.tidemark.jdbc.Sql;
import io.tidemark.model.TableName;
import io.tidemark.protocol.InstanceRow;
import io.tidemark.source.cdc.SourceDialect;
import java.sql.SQLException;
import java.util.List;

/**
 * The captured table in which triggers note who makes each transaction, and why. Its changes share
 * their commit's LSN with the changes that they explain.
 */
public final class ChangeContext {
  public static final TableName TABLE = new TableName("tidemark", "ChangeContext");

  private static final String INSTANCE = TABLE.schema() + "_" + TABLE.name();

  static final String COLUMNS = "__$login, __$user, __$reason";

  /** Takes a commit's first note only, so that a second cannot double its changes. */
  static final String JOIN =
      """
      LEFT JOIN (SELECT n.__$start_lsn AS __$noted, n.LoginName AS __$login,
                        n.AppUser AS __$user, n.Reason AS __$reason
                 FROM cdc.%1$s_CT n
                 WHERE n.__$operation IN (2, 4) AND NOT EXISTS (
                   SELECT 1 FROM cdc.%1$s_CT e
                   WHERE e.__$start_lsn = n.__$start_lsn AND e.__$operation IN (2, 4)
                     AND e.__$seqval < n.__$seqval)) x ON __$noted = __$start_lsn\
      """
          .formatted(INSTANCE);

  private ChangeContext() {}

  /**
   * Whether the table is captured and this login may read its changes. It may have been set up for
   * another pipeline's login.
   */
  public static boolean isReadable(Sql sql, List<InstanceRow> instances) throws SQLException {
    SourceDialect server = SourceDialect.of(sql.dialect());
    return isAmong(instances)
        && server.hasRight(sql, new TableName("cdc", server.unquoted(INSTANCE + "_CT")), "SELECT");
  }

  public static boolean isAmong(List<InstanceRow> instances) {
    return instances.stream().anyMatch(row -> row.name().equalsIgnoreCase(INSTANCE));
  }
}
