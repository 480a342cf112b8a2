package io.tidemark.warehouse.dialect;

import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.TableName;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** What differs between warehouses in how users keep a table's values from some of its readers. */
public interface AccessSetupDialect {
  static AccessSetupDialect of(Dialect dialect) {
    return switch (dialect) {
      case SQL_SERVER -> new SqlServerAccessSetup();
      case POSTGRES -> new PostgresAccessSetup();
    };
  }

  /** Whether a policy that this login can see filters the table's rows. */
  boolean hasRowSecurity(Sql sql, TableShape table) throws SQLException;

  /** The statement that would let this login see policies, if there may be some that it cannot. */
  Optional<String> grantToSeePolicies(Sql sql) throws SQLException;

  /**
   * The statements after which {@code copy}, which need not exist, shows a reader no more than
   * {@code fact} does. None if its policies and masks are at least as strict.
   */
  List<String> protectLike(Sql sql, TableShape fact, TableShape copy) throws SQLException;

  /**
   * The statements that keep readers out of one of Tidemark's own tables, if the fact hides values
   * from them. The fact's policies cannot be copied to it, since it has other columns. The table
   * need not exist yet.
   */
  List<String> closeToReaders(Sql sql, TableShape fact, TableName own) throws SQLException;

  /**
   * The statements that withhold a new table from readers who would get it by default, but have
   * been denied the fact.
   */
  List<String> withholdLike(Sql sql, TableShape fact, TableShape copy) throws SQLException;

  /** The readers who are denied this column. They could read a new column that took its name. */
  List<String> deniedReaders(Sql sql, TableShape table, String column) throws SQLException;

  /**
   * What a script does before it works on all of a table's rows. It fails with {@code message} if a
   * policy hides some from the login that runs the script, which need not be this one.
   */
  List<String> requireAllRows(Sql sql, TableShape table, String message) throws SQLException;

  /** Whether the view gives every reader all of the fact's rows, whatever its policies say. */
  boolean bypassesPolicies(Sql sql, TableName view, TableShape fact) throws SQLException;

  /**
   * Keeps others from writing to the table until the open transaction ends, if {@link
   * WarehouseDialect#hidesRows} would have to count its rows.
   */
  void holdForCounting(Sql sql, TableShape table) throws SQLException;
}
