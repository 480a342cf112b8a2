package io.tidemark.warehouse.dialect;

import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.TableName;
import io.tidemark.model.ValueType;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** What differs between warehouses in defining views, and in changing those that are in use. */
public interface ViewDialect {
  static ViewDialect of(Dialect dialect) {
    return switch (dialect) {
      case SQL_SERVER -> new SqlServerViews();
      case POSTGRES -> new PostgresViews();
    };
  }

  /** The quoted names of a fact's view and its two functions. */
  record Views(String current, String asOf, String asOfAudit) {}

  /**
   * The view of a fact's totals.
   *
   * @param name quoted
   * @param read the table that the query reads: the fact, or its totals
   * @param exists whether the warehouse has it before the script runs
   * @param stale whether it is missing, or the script changes what it reads
   * @param asRecorded whether the last {@code init} gave it and its functions these definitions,
   *     which is all that some logins can know
   */
  record View(
      String name,
      String query,
      TableShape fact,
      TableShape read,
      boolean exists,
      boolean stale,
      boolean asRecorded) {}

  /**
   * A view's columns in their order. The list is empty if the view is missing, and the Optional is
   * empty if this login cannot tell.
   */
  Optional<List<String>> columns(Sql sql, TableName view) throws SQLException;

  /**
   * What a script does around the new definitions of a fact's views.
   *
   * @param before comes before any change to the fact's tables
   */
  record Rework(List<String> before, List<String> after) {}

  /**
   * Creates or replaces the view, and whatever {@link #unlessRefused} calls. What is already right
   * is left alone, since replacing it would wait for its readers.
   */
  List<String> defineView(Sql sql, View view) throws SQLException;

  /**
   * The same for a function that returns the view's columns.
   *
   * @param query its body, given the SQL that refers to its one parameter
   */
  List<String> defineFunction(
      Sql sql, View view, String name, String parameter, String type, UnaryOperator<String> query)
      throws SQLException;

  /** Creates a view, or gives it further columns at its end. */
  List<String> extendView(Sql sql, String name, String query) throws SQLException;

  /** A query for the rows, which fails with the message {@code refusal} unless that is NULL. */
  String unlessRefused(String rows, List<ValueType> columns, String refusal);

  /** The same for a view. It must call no function, since its readers may have no right to one. */
  default String viewUnlessRefused(String rows, List<ValueType> columns, String refusal) {
    return unlessRefused(rows, columns, refusal);
  }

  /** What gives a new table of Tidemark's the rights that were granted on another. */
  List<String> grantLike(Sql sql, String table, String other) throws SQLException;

  /** The users' objects that are built on the views. */
  List<String> dependents(Sql sql, Views views) throws SQLException;

  /** The objects, other than these views, that keep a table's column from getting another type. */
  List<String> holders(Sql sql, TableShape table, String column, ValueType wider, Views views)
      throws SQLException;

  /** Whether the server refuses to {@link #remake} or {@link #drop} views that have dependents. */
  boolean dependentsBlock();

  /** What lets a new definition of the view give a column another name. */
  List<String> renameColumn(Views views, String old, String name);

  /**
   * What must follow once the views have other columns, so that nothing built on them shows a value
   * under the wrong name.
   */
  List<String> rebindDependents(Sql sql, Views views) throws SQLException;

  /** Lets new definitions have any columns, and keeps the grants. */
  Rework remake(Sql sql, Views views) throws SQLException;

  List<String> drop(Views views);

  /** Drops what {@link #defineView} may have made beside a table that no view reads any more. */
  List<String> release(TableName table);

  default List<String> dropTable(Dialect dialect, TableName table) {
    return Stream.concat(release(table).stream(), Stream.of("DROP TABLE " + dialect.quote(table)))
        .toList();
  }

  /** Whether any of a column's texts ends in a space that would make it a key of its own. */
  boolean isPadded(Sql sql, TableShape table, String column) throws SQLException;
}
