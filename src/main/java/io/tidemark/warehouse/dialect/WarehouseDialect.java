package io.tidemark.warehouse.dialect;

import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.IncrementId;
import io.tidemark.model.Row;
import io.tidemark.model.TableName;
import io.tidemark.model.ValueType;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What differs between the two warehouses, beyond the common {@link Dialect}. */
public interface WarehouseDialect {
  static WarehouseDialect of(Dialect dialect) {
    return dialect == Dialect.SQL_SERVER ? new SqlServerWarehouse() : new PostgresWarehouse();
  }

  /** The name under which an object that the user named is created. */
  String nameFor(String typed);

  /** Fills the {@code ${...}} types of the table definitions. */
  Map<String, String> ddlTypes();

  String alterColumn(String table, String column, String type);

  List<String> createStaging(StagingTable staging);

  /** Adds the rows in the open transaction. Sent again under the same id, they count once. */
  void stage(
      Sql sql,
      StagingTable staging,
      IncrementId increment,
      long batch,
      List<Row> rows,
      boolean again)
      throws SQLException;

  /**
   * A query for the table's columns, one result row for each staged row that meets the condition.
   */
  Query stagedRows(StagingTable staging, Query condition);

  /**
   * Deletes a few of the staged rows that meet the condition, and says whether there may be more.
   */
  boolean unstageSome(Sql sql, StagingTable staging, Query condition) throws SQLException;

  /** The aggregate that counts a staging table's rows. */
  String countStaged();

  /** Settings for the open transaction, which is about to lock a pipeline's row. */
  void prepareToLock(Sql sql, Duration writerTimeout) throws SQLException;

  /** Settings for the open transaction, which is about to join a few rows to large tables. */
  void preferIndexes(Sql sql, boolean prefer) throws SQLException;

  /** What follows a statement of a publish, so that its plan suits the publish's size. */
  String planHint(boolean bulk);

  /** A measure times a whole number, unrounded. */
  String times(String measure, ValueType type, String count);

  /** The most decimals that {@link #times} can keep. */
  int mostJoinedDecimals();

  /** Whether the server keeps the name for a column of its own. */
  boolean isSystemColumn(String name);

  /** Some tables and views, among which are those that have this name in any letter case. */
  List<TableName> tablesLike(Sql sql, TableName typed) throws SQLException;

  /** Inserts a row, and returns what a column got from its identity or its default. */
  long insertReturning(Sql sql, String into, String values, String column) throws SQLException;

  /**
   * The highest value that an identity column may give next, if it is one and the login may know.
   */
  Optional<Long> nextIdentity(Sql sql, String table, String column) throws SQLException;

  /**
   * SQL that makes the ids go on above {@code used}, which no row exceeds. It never lowers them.
   */
  String raiseAuditIds(TableShape audit, long used);

  /**
   * Whether a policy that the login can see keeps rows from it.
   *
   * @param quiet whether nothing writes to the table
   */
  boolean hidesRows(Sql sql, String table, boolean quiet) throws SQLException;

  String howToShowAllRows(String user);

  /** The columns whose values the login may not see. */
  List<String> maskedColumns(Sql sql, String table) throws SQLException;

  /**
   * Waits for any other session that is setting the warehouse up, and keeps the next one waiting.
   */
  void lockSetup(Sql sql) throws SQLException;

  void unlockSetup(Sql sql) throws SQLException;
}
