package io.tidemark.warehouse.dialect;

import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Fragment;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.IncrementId;
import io.tidemark.model.Row;
import io.tidemark.model.TableName;
import io.tidemark.model.ValueType;
import io.tidemark.warehouse.state.Column;
import io.tidemark.warehouse.state.StagingTable;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * What differs between warehouses when rows are staged and published, beyond the common {@link
 * Dialect}. {@link SetupDialect} has the rest.
 */
public interface WarehouseDialect {
  static WarehouseDialect of(Dialect dialect) {
    return switch (dialect) {
      case SQL_SERVER -> new SqlServerWarehouse();
      case POSTGRES -> new PostgresWarehouse();
    };
  }

  /** The name under which an object that the user named is created. Fails if it is too long. */
  String nameFor(String typed);

  /** The name under which CREATE TABLE makes a table that only this session sees. */
  TableName temporary(String name);

  List<String> createStaging(StagingTable staging);

  /**
   * Adds the rows in the open transaction. Sent again under the same batch number, they count once.
   *
   * @param again whether an earlier attempt may have committed
   */
  void stage(
      Sql sql,
      StagingTable staging,
      IncrementId increment,
      long batch,
      List<Row> rows,
      boolean again)
      throws SQLException;

  /** The entry of a select list that reads a staging table's column, with a value for each row. */
  String readStaged(Column column);

  /** A query with one result row for each staged row that meets the condition. */
  default Fragment selectStaged(StagingTable staging, Fragment condition) {
    List<String> columns = staging.columns().stream().map(this::readStaged).toList();
    return Fragment.of(
        "SELECT %s FROM %s WHERE %s", String.join(", ", columns), staging.name(), condition);
  }

  /**
   * Deletes a few of the staged rows that meet the condition, and says whether there may be more.
   */
  boolean unstageSome(Sql sql, StagingTable staging, Fragment condition) throws SQLException;

  /** The aggregate that counts a staging table's rows. */
  String countStaged();

  /** Settings for the open transaction, which is about to lock a pipeline's row. */
  void prepareToLock(Sql sql, Duration writerTimeout) throws SQLException;

  boolean isLockTimeout(SQLException fault);

  /**
   * The condition that picks a capture instance's high-water mark, by a parameter that will hold
   * {@code name}.
   */
  String isInstance(String column, String name);

  /** What follows a grouped text, so that analysts can join it to their own tables. */
  String defaultCollation();

  /** A text column as a view shows it, in a form that lets a filter use the column's index. */
  String plainText(String column);

  /** A NULL that leaves the type of a text column as it is in a UNION ALL. */
  String nullText();

  /** A grouped text, so that a column in the database's collation can be searched for it. */
  String inTableCollation(String text);

  /** The type of a sum of values. */
  ValueType sumType(ValueType type);

  /** Deletes a table's rows that join those of a derived table. */
  Fragment deleteJoined(String table, Fragment derived, String condition);

  /**
   * The statements that pick some of a table's rows, insert rows that are computed from them, and
   * then delete some of the picked rows. The last statement's count is that of the deleted rows.
   *
   * @param picked the condition that picks the rows. No inserted row may meet it.
   * @param inserts gives the INSERT statements, from a query for the picked rows
   * @param deleted the condition on the picked rows that are deleted
   */
  List<Fragment> rewrite(
      TableName table,
      Fragment picked,
      Function<Fragment, List<Fragment>> inserts,
      Fragment deleted);

  /** Updates about so many of the rows that meet a condition. */
  Fragment updateSome(String table, Fragment assignment, Fragment condition, long rows);

  /** Settings for the open transaction, which is about to join a few rows to large tables. */
  void preferIndexes(Sql sql, boolean prefer) throws SQLException;

  /** Has the planner look at a table that the open transaction has filled. */
  void refreshStatistics(Sql sql, String table) throws SQLException;

  /** About how many rows one of Tidemark's own tables has, from the catalog. */
  long estimateRows(Sql sql, TableName table) throws SQLException;

  /** Lets such a table use the room of its deleted rows again. No transaction may be open. */
  void reclaim(Sql sql, TableName table) throws SQLException;

  /**
   * A number that is the same for equal keys, which may have NULLs.
   *
   * @param keys at least one, each as it is grouped
   */
  String keyHash(List<Hashed> keys);

  /** The condition that two values are equal, or both NULL. */
  String isSame(String one, String other);

  /** What follows a statement of a publish, so that its plan suits the publish's size. */
  String planHint(boolean bulk);

  /** A measure times a whole number, unrounded. */
  String times(String measure, ValueType type, String count);

  /**
   * A bigint that is the same for values that the server takes for equal, in every session.
   *
   * @param values at least one
   */
  String hash(List<Hashed> values);

  /**
   * A value that goes into a hash.
   *
   * @param folds whether it is a text whose collation takes several spellings for equal
   */
  record Hashed(String sql, ValueType type, boolean folds) {}

  /** What follows a table in FROM to give each of its rows so many times. */
  String repeated(String times);

  /** The time of the statement, which is the same for all its rows. */
  String statementTime();

  /** The most decimals that {@link #times} can keep. */
  int mostJoinedDecimals();

  /** The collation of each of a table's columns that holds only the characters of one code page. */
  Map<String, String> codePages(Sql sql, String table) throws SQLException;

  /** The condition that a column with this collation would change the key when storing it. */
  String isBeyondCodePage(String key, String collation);

  /**
   * The statement that locks the whole of a table that sources share, until the transaction ends.
   * Empty if the server needs no memory for the locks of rows.
   */
  Optional<String> lockWhole(String table);

  /** The tables and views that have this name in any letter case, and perhaps others. */
  List<TableName> tablesLike(Sql sql, TableName typed) throws SQLException;

  /** Inserts a row, and returns what a column got from its identity or its default. */
  long insertReturning(Sql sql, String into, String values, String column) throws SQLException;

  /**
   * The highest value that an identity column may give next, if it is one and the login may know.
   */
  Optional<Long> nextIdentity(Sql sql, String table, String column) throws SQLException;

  /**
   * Whether a policy that the login can see keeps rows from it.
   *
   * @param quiet whether nothing writes to the table
   */
  boolean hidesRows(Sql sql, String table, boolean quiet) throws SQLException;

  String howToShowAllRows(String user);

  /** The columns whose values the login may not see. */
  List<String> maskedColumns(Sql sql, String table) throws SQLException;
}
