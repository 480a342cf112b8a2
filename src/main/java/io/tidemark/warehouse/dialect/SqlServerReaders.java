package io.tidemark.warehouse.dialect;

import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Readers on SQL Server, where a right to a view reaches the tables of the same owner. */
final class SqlServerReaders implements ReaderDialect {
  private static final Dialect SQL = Dialect.SQL_SERVER;

  private static final String MAY_CREATE_ROLES =
      "(USER_NAME() = N'dbo' OR HAS_PERMS_BY_NAME(QUOTENAME(DB_NAME()), N'DATABASE', N'CREATE"
          + " ROLE') = 1)";

  @Override
  public String roleFor(Sql sql, String pipeline) {
    return pipeline + "_readers";
  }

  @Override
  public boolean hasRole(Sql sql, String role) throws SQLException {
    return holds(sql, exists(role));
  }

  @Override
  public boolean mayCreateRoles(Sql sql) throws SQLException {
    return holds(sql, MAY_CREATE_ROLES);
  }

  @Override
  public boolean mayGrantIn(Sql sql, String schema) throws SQLException {
    return holds(
        sql,
        "USER_NAME() = N'dbo' OR SCHEMA_ID(%1$s) IS NULL OR HAS_PERMS_BY_NAME(QUOTENAME(%1$s), N'SCHEMA', N'CONTROL') = 1"
            .formatted(SQL.literal(schema)));
  }

  @Override
  public boolean awaitsGrant(Sql sql, String role, Offered fact) throws SQLException {
    String view = fact.views().current();
    // Babelfish does not list the rights to objects.
    return !SqlServerViews.isBabelfish(sql)
        && holds(
            sql, "%s AND NOT EXISTS (%s)".formatted(has("CONTROL", view), rightsOf(role, view)));
  }

  private static String rightsOf(String role, String object) {
    return "SELECT 1 FROM sys.database_permissions WHERE class = 1 AND major_id = OBJECT_ID(%s) AND grantee_principal_id = USER_ID(%s)"
        .formatted(SQL.literal(object), SQL.literal(role));
  }

  @Override
  public List<String> grant(Sql sql, String role, Offered fact) throws SQLException {
    List<String> statements = new ArrayList<>();
    statements.add(
        "IF NOT %s AND %s %s"
            .formatted(
                exists(role),
                MAY_CREATE_ROLES,
                SqlServerSetup.exec("CREATE ROLE " + SQL.quote(role))));
    ViewDialect.Views views = fact.views();
    Stream.concat(
            Stream.of(views.current(), "tidemark.Freshness", "tidemark.Publish"),
            Stream.ofNullable(fact.history()).map(SQL::quote))
        .forEach(object -> statements.add(grant(role, "SELECT", object, "")));

    // Babelfish's functions are PostgreSQL's, and read with the rights of their caller.
    boolean asCaller = SqlServerViews.isBabelfish(sql);
    for (String function : List.of(views.asOf(), views.asOfAudit())) {
      statements.add(grant(role, asCaller ? "EXECUTE" : "SELECT", function, ""));
    }
    if (asCaller) {
      statements.add(grant(role, "SELECT", SQL.quote(fact.fact()), ""));
    }
    String owner = "(SELECT principal_id FROM sys.schemas WHERE name = %s)";
    String unchained =
        asCaller
            ? ""
            : " AND %s <> %s"
                .formatted(
                    owner.formatted("N'tidemark'"),
                    owner.formatted(SQL.literal(fact.fact().schema())));
    READ_BY_VIEWS.forEach(
        (table, columns) ->
            statements.add(
                grant(role, "SELECT (" + columns + ")", "tidemark." + table, unchained)));
    return statements;
  }

  /**
   * Grants the right unless an administrator has denied it, since a grant would replace the denial.
   */
  private static String grant(String role, String right, String object, String andIf) {
    return "IF %s AND %s AND NOT EXISTS (%s AND state = 'D')%s %s"
        .formatted(
            exists(role),
            has("CONTROL", object),
            rightsOf(role, object),
            andIf,
            SqlServerSetup.exec("GRANT %s ON %s TO %s".formatted(right, object, SQL.quote(role))));
  }

  @Override
  public List<String> describe(
      Sql sql, TableName object, boolean isView, String text, Map<String, String> columns)
      throws SQLException {
    if (SqlServerViews.isBabelfish(sql)) {
      // It has no properties for the columns of a view.
      return List.of();
    }
    String name = SQL.quote(object);
    String place =
        "@level0type = N'SCHEMA', @level0name = %s, @level1type = N'%s', @level1name = %s"
            .formatted(
                SQL.literal(object.schema()),
                isView ? "VIEW" : "TABLE",
                SQL.literal(object.name()));
    List<String> statements = new ArrayList<>(List.of(describe(name, "0", place, text)));
    columns.forEach(
        (column, own) ->
            statements.add(
                describe(
                    name,
                    "COLUMNPROPERTY(OBJECT_ID(%s), %s, 'ColumnId')"
                        .formatted(SQL.literal(name), SQL.literal(column)),
                    place + ", @level2type = N'COLUMN', @level2name = " + SQL.literal(column),
                    own)));
    return statements;
  }

  private static String describe(String object, String column, String place, String text) {
    String present =
        "SELECT 1 FROM sys.extended_properties WHERE class = 1 AND major_id = OBJECT_ID(%s) AND minor_id = %s AND name = N'MS_Description'"
            .formatted(SQL.literal(object), column);
    String arguments =
        "@name = N'MS_Description', @value = %s, %s"
            .formatted(SQL.literal(OWN_DESCRIPTION + text), place);
    return """
    IF %1$s AND EXISTS (%2$s AND CAST(value AS nvarchar(4000)) LIKE %3$s) EXEC sys.sp_updateextendedproperty %4$s
    ELSE IF %1$s AND NOT EXISTS (%2$s) EXEC sys.sp_addextendedproperty %4$s\
    """
        .formatted(has("ALTER", object), present, SQL.literal(OWN_DESCRIPTION + "%"), arguments);
  }

  private static String exists(String role) {
    return "(USER_ID(%s) IS NOT NULL)".formatted(SQL.literal(role));
  }

  private static String has(String right, String object) {
    return "(USER_NAME() = N'dbo' OR HAS_PERMS_BY_NAME(%s, N'OBJECT', N'%s') = 1)"
        .formatted(SQL.literal(object), right);
  }

  private static boolean holds(Sql sql, String condition) throws SQLException {
    return sql.number("SELECT CASE WHEN " + condition + " THEN 1 ELSE 0 END") == 1;
  }
}
