package io.tidemark.warehouse.dialect;

import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** What differs between warehouses when one is set up, or its setup is checked. */
public interface SetupDialect {
  static SetupDialect of(Dialect dialect) {
    return switch (dialect) {
      case SQL_SERVER -> new SqlServerSetup();
      case POSTGRES -> new PostgresSetup();
    };
  }

  /** Fills the {@code ${...}} types of the table definitions. */
  Map<String, String> ddlTypes();

  /** A query for the name of each schema. */
  String schemas();

  /** Whether the server keeps the name for a column of its own. */
  boolean isSystemColumn(String name);

  String alterColumn(String table, String column, String type);

  /** The names are not quoted. */
  String renameColumn(TableShape table, String old, String name);

  /** Drops an index if it exists. The name is not quoted. */
  String dropIndex(TableShape table, String index);

  /** Whether an index finds the rows with one value of a column, however large the table is. */
  boolean seeksBy(Sql sql, TableShape table, String column) throws SQLException;

  /** The clause of {@code ALTER TABLE} that gives a column a default, for a person to complete. */
  String addDefault(String column);

  /** Rows arrive in audit order, so this index should cost next to nothing to keep. */
  String indexByAudit(String table, String column);

  /** An index that {@link #seeksBy} the column, for a table that has none. */
  String seekingIndex(String table, String column);

  /**
   * The statements that index a text column of an adopted table, if an update by that column would
   * otherwise lock the other rows.
   */
  List<String> indexForUpdates(Sql sql, TableShape table, String column) throws SQLException;

  /** The statements that let several sources write to a table without waiting for each other. */
  List<String> shareAmongSources(String table, String column, boolean indexed);

  /** Whether {@link #indexByAudit} makes an index that {@link #seeksBy} the audit id. */
  boolean indexByAuditSeeks();

  /** What follows {@code CREATE} for the main index of a table whose rows come and go. */
  String mainIndex();

  /** Whether a table has an index of this name. */
  boolean hasIndex(Sql sql, TableShape table, String index) throws SQLException;

  /** Whether an index can cover an expression without a column for it. */
  boolean indexesExpressions();

  /** Whether it has hash indexes, which take a text of any length. */
  boolean indexesLongText();

  /**
   * The term by which an index covers an expression of a table's columns.
   *
   * @param name an unused name, in case the server needs a computed column
   * @param first takes any statement that must run before the index is created
   */
  String indexable(TableName table, String expression, String name, Consumer<String> first);

  /** SQL that makes the ids go on above {@code used}, which no row exceeds. It lowers none. */
  String raiseAuditIds(TableShape audit, long used);

  String secondsSince(String moment);

  /** The statements as one transaction, for any SQL client. */
  String script(List<String> statements);

  /**
   * Waits for any other session that is setting the warehouse up, and keeps the next waiting.
   * Returns false if the lock timeout passes first.
   */
  boolean lockSetup(Sql sql) throws SQLException;

  void unlockSetup(Sql sql) throws SQLException;

  /** Another session's lock on a table or a view, and words by which to find that session. */
  record Hold(TableName object, String session) {
    static Hold read(ResultSet row) throws SQLException {
      return new Hold(new TableName(row.getString(1), row.getString(2)), row.getString(3));
    }
  }

  /** The locks that may have outlasted this session's lock timeout, as far as the login can see. */
  List<Hold> holds(Sql sql) throws SQLException;

  /**
   * A query for each column of the table in its parameter: the name, whether it takes NULL, and
   * whether the server fills it when an insert does not.
   */
  String columns();

  /** A query that gives 1 if readers see a snapshot, or none if they always do. */
  Optional<String> snapshotSetting();

  /** What a login needs on the database to run {@code init}. */
  List<String> rightsToInitialize();

  /** What follows those rights in a {@code GRANT}. */
  String onDatabase(Sql sql) throws SQLException;
}
