package io.tidemark.warehouse.dialect;

import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.TableName;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What differs between warehouses in opening a fact to its readers. Each statement does nothing if
 * the login that runs it lacks the right. That cannot be checked beforehand, since another login
 * may run a printed script.
 */
public interface ReaderDialect {
  /** Starts each description that Tidemark writes. It replaces only those that start with this. */
  String OWN_DESCRIPTION = "Tidemark: ";

  /**
   * The columns of Tidemark's own tables that the views read. Readers get only these, since other
   * columns have queries and addresses.
   */
  Map<String, String> READ_BY_VIEWS =
      new TreeMap<>(
          Map.of(
              "Fact",
              "FactID, Pipeline, TableSchema, TableName, Source, LoadedTime, LoadedAuditID,"
                  + " ReachedTime",
              "FactVersion",
              "FactID, Version, ReplacedAuditID, EmptiedAuditID",
              "FactAbsence",
              "FactID, FromTime, ToTime, FromAuditID, ToAuditID",
              "Source",
              "Feed, Pipeline"));

  static ReaderDialect of(Dialect dialect) {
    return switch (dialect) {
      case SQL_SERVER -> new SqlServerReaders();
      case POSTGRES -> new PostgresReaders();
    };
  }

  /**
   * What readers use of one fact.
   *
   * @param totals null unless it has {@code current: table}
   * @param history null unless it has a key
   */
  record Offered(
      TableName fact,
      @Nullable TableName totals,
      @Nullable TableName history,
      ViewDialect.Views views) {}

  /** The name of a pipeline's role, before it is made short enough. */
  String roleFor(Sql sql, String pipeline) throws SQLException;

  boolean hasRole(Sql sql, String role) throws SQLException;

  boolean mayCreateRoles(Sql sql) throws SQLException;

  /** Whether this login can grant rights in a schema. True for one that it has yet to create. */
  boolean mayGrantIn(Sql sql, String schema) throws SQLException;

  /** Whether the role, which exists, has no right to the fact's view yet. */
  boolean awaitsGrant(Sql sql, String role, Offered fact) throws SQLException;

  /** Creates the role if it is missing, and lets it read the fact. */
  List<String> grant(Sql sql, String role, Offered fact) throws SQLException;

  /**
   * Describes a view or a table in the catalog, except where a user has.
   *
   * @param columns each one's description by its name
   */
  List<String> describe(
      Sql sql, TableName object, boolean isView, String text, Map<String, String> columns)
      throws SQLException;
}
