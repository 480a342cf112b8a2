package io.tidemark.warehouse.dialect;

import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Security policies and masks on SQL Server. Both apply through a view, whoever owns it. */
final class SqlServerAccessSetup implements AccessSetupDialect {
  private static final Dialect DIALECT = Dialect.SQL_SERVER;

  private record Filter(String policy, String predicate) {}

  /** Babelfish has neither policies nor masks. */
  private static boolean canProtect(Sql sql) throws SQLException {
    return !SqlServerViews.isBabelfish(sql);
  }

  @Override
  public boolean hasRowSecurity(Sql sql, TableShape table) throws SQLException {
    return canProtect(sql) && filter(sql, table).isPresent();
  }

  @Override
  public Optional<String> grantToSeePolicies(Sql sql) throws SQLException {
    return canProtect(sql)
        ? sql.first(
            """
            SELECT CONCAT(N'GRANT VIEW DEFINITION TO ', QUOTENAME(USER_NAME()))
            WHERE HAS_PERMS_BY_NAME(QUOTENAME(DB_NAME()), N'DATABASE', N'VIEW DEFINITION') = 0
              AND HAS_PERMS_BY_NAME(QUOTENAME(DB_NAME()), N'DATABASE', N'ALTER ANY SECURITY POLICY') = 0\
            """,
            row -> row.getString(1))
        : Optional.empty();
  }

  @Override
  public List<String> protectLike(Sql sql, TableShape fact, TableShape copy) throws SQLException {
    if (!canProtect(sql)) {
      return List.of();
    }
    List<String> statements = new ArrayList<>();
    Optional<Filter> wanted = filter(sql, fact);
    Optional<Filter> present = filter(sql, copy);
    // The copy's filter may be in a policy that this login cannot see.
    if (wanted.isPresent()
        && !wanted.map(Filter::predicate).equals(present.map(Filter::predicate))
        && (present.isPresent() || grantToSeePolicies(sql).isEmpty())) {
      statements.add(
          "ALTER SECURITY POLICY %s %s FILTER PREDICATE %s ON %s"
              .formatted(
                  present.orElse(wanted.get()).policy(),
                  present.isPresent() ? "ALTER" : "ADD",
                  wanted.get().predicate().replaceFirst("(?s)^\\((.*)\\)$", "$1"),
                  copy.quoted()));
    }
    Map<String, String> masked = masks(sql, copy);
    masks(sql, fact)
        .forEach(
            (column, function) -> {
              if (copy.find(column).isPresent() && !function.equals(masked.get(column))) {
                statements.add(
                    "ALTER TABLE %s ALTER COLUMN %s ADD MASKED WITH (FUNCTION = '%s')"
                        .formatted(
                            copy.quoted(), copy.quoted(column), function.replace("'", "''")));
              }
            });
    return statements;
  }

  /** A table has at most one. */
  private static Optional<Filter> filter(Sql sql, TableShape table) throws SQLException {
    return sql.first(
        """
        SELECT SCHEMA_NAME(p.schema_id), p.name, d.predicate_definition
        FROM sys.security_predicates d JOIN sys.security_policies p ON p.object_id = d.object_id
        WHERE d.target_object_id = OBJECT_ID(?) AND d.predicate_type = 0 AND p.is_enabled = 1\
        """,
        row ->
            new Filter(
                DIALECT.quote(new TableName(row.getString(1), row.getString(2))), row.getString(3)),
        table.quoted());
  }

  private static Map<String, String> masks(Sql sql, TableShape table) throws SQLException {
    Map<String, String> masks = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    sql.list(
            "SELECT name, masking_function FROM sys.masked_columns WHERE object_id = OBJECT_ID(?)"
                + " AND is_masked = 1",
            row -> Map.entry(row.getString(1), row.getString(2)),
            table.quoted())
        .forEach(mask -> masks.put(mask.getKey(), mask.getValue()));
    return masks;
  }

  @Override
  public List<String> closeToReaders(Sql sql, TableShape fact, TableName own) throws SQLException {
    if (!canProtect(sql) || (filter(sql, fact).isEmpty() && masks(sql, fact).isEmpty())) {
      return List.of();
    }
    // A user who may write or unmask is not denied. A denial beats every grant, so neither is a
    // role with such a member. That role's other members are denied one by one.
    return sql.list(
        """
        WITH rights AS (
          SELECT grantee_principal_id AS id, permission_name COLLATE DATABASE_DEFAULT AS permission, state COLLATE DATABASE_DEFAULT AS state FROM sys.database_permissions
          WHERE class = 0 OR (class = 3 AND major_id = SCHEMA_ID(N'tidemark')) OR (class = 1 AND major_id = OBJECT_ID(?) AND minor_id = 0)
          UNION ALL SELECT member_principal_id, CASE USER_NAME(role_principal_id) WHEN N'db_datareader' THEN N'SELECT' ELSE N'INSERT' END, 'G'
          FROM sys.database_role_members WHERE USER_NAME(role_principal_id) IN (N'db_datareader', N'db_datawriter', N'db_owner')),
        members AS (
          SELECT member_principal_id AS id, role_principal_id AS role_id FROM sys.database_role_members
          UNION ALL SELECT principal_id, principal_id FROM sys.database_principals
          UNION ALL SELECT principal_id, DATABASE_PRINCIPAL_ID(N'public') FROM sys.database_principals
          WHERE type <> 'R' AND principal_id > 4),
        held AS (SELECT m.id, r.permission, r.state FROM members m JOIN rights r ON r.id = m.role_id),
        writers AS (
          SELECT id FROM held WHERE permission IN (N'INSERT', N'CONTROL', N'UNMASK') AND state IN ('G', 'W')
          UNION SELECT USER_ID() UNION SELECT USER_ID(N'dbo') UNION SELECT DATABASE_PRINCIPAL_ID(N'public'))
        SELECT DISTINCT USER_NAME(h.id) FROM held h
        WHERE h.permission = N'SELECT' AND h.state IN ('G', 'W')
          AND NOT EXISTS (SELECT 1 FROM members m JOIN writers w ON w.id = m.id WHERE m.role_id = h.id)
          AND NOT EXISTS (SELECT 1 FROM held d WHERE d.id = h.id AND d.permission = N'SELECT' AND d.state = 'D')\
        """,
        row ->
            "DENY SELECT ON %s TO %s"
                .formatted(DIALECT.quote(own), DIALECT.quote(row.getString(1))),
        DIALECT.quote(own));
  }

  @Override
  public List<String> deniedReaders(Sql sql, TableShape table, String column) throws SQLException {
    return canProtect(sql)
        ? sql.list(
            "SELECT USER_NAME(grantee_principal_id) FROM sys.database_permissions WHERE class = 1"
                + " AND major_id = OBJECT_ID(?) AND COL_NAME(major_id, minor_id) = ? AND type ="
                + " 'SL' AND state = 'D'",
            row -> row.getString(1),
            table.quoted(),
            column)
        : List.of();
  }

  @Override
  public List<String> withholdLike(Sql sql, TableShape fact, TableShape copy) throws SQLException {
    if (!canProtect(sql)) {
      return List.of();
    }
    List<String> statements = new ArrayList<>();
    for (String[] denied :
        sql.list(
            "SELECT USER_NAME(grantee_principal_id), COL_NAME(major_id, minor_id) FROM"
                + " sys.database_permissions WHERE class = 1 AND major_id = OBJECT_ID(?) AND type ="
                + " 'SL' AND state = 'D'",
            row -> new String[] {row.getString(1), row.getString(2)},
            fact.quoted())) {
      if (denied[1] == null || copy.find(denied[1]).isPresent()) {
        statements.add(
            "DENY SELECT ON %s%s TO %s"
                .formatted(
                    copy.quoted(),
                    denied[1] == null ? "" : " (" + copy.quoted(denied[1]) + ")",
                    DIALECT.quote(denied[0])));
      }
    }
    return statements;
  }

  /** A policy binds even dbo. The lock keeps uncommitted rows out of the catalog's count. */
  @Override
  public List<String> requireAllRows(Sql sql, TableShape table, String message)
      throws SQLException {
    String guard =
        """
        IF EXISTS (SELECT 1 FROM sys.security_predicates WHERE target_object_id = OBJECT_ID(%1$s) AND predicate_type = 0)
        BEGIN
          DECLARE @seen bigint = (SELECT COUNT_BIG(*) FROM %2$s WITH (TABLOCKX, HOLDLOCK));
          IF @seen < (SELECT SUM(rows) FROM sys.partitions WHERE object_id = OBJECT_ID(%1$s) AND index_id IN (0, 1))
            THROW 50000, %3$s, 1;
        END\
        """
            // THROW reads a percent sign as a format.
            .formatted(
                DIALECT.literal(table.quoted()),
                table.quoted(),
                DIALECT.literal(message.replace("%", "%%")));
    return canProtect(sql) ? List.of(SqlServerSetup.exec(guard)) : List.of();
  }

  @Override
  public boolean bypassesPolicies(Sql sql, TableName view, TableShape fact) {
    return false;
  }

  @Override
  public void holdForCounting(Sql sql, TableShape table) throws SQLException {
    // With shared locks, two sources that go on to append would deadlock.
    if (canProtect(sql)
        && sql.number(
                "SELECT COUNT(*) FROM sys.security_predicates WHERE target_object_id = OBJECT_ID(?)"
                    + " AND predicate_type = 0",
                table.quoted())
            > 0) {
      sql.number("SELECT TOP (1) 1 FROM " + table.quoted() + " WITH (TABLOCKX, HOLDLOCK)");
    }
  }
}
