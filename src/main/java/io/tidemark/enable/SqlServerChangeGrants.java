package io.tidemark.enable;

import static java.util.stream.Collectors.joining;

import io.tidemark.jdbc.Dialect;
import io.tidemark.model.TableName;
import io.tidemark.source.cdc.Catalog;
import io.tidemark.source.cdc.changes.ChangeContext;
import java.util.stream.Stream;

/**
 * The T-SQL of {@link Steps#grantChanges}. The server finds the change tables as the script runs.
 */
final class SqlServerChangeGrants {
  private static final Dialect SQL = Dialect.SQL_SERVER;

  private SqlServerChangeGrants() {}

  /**
   * Earlier releases granted the whole schema cdc. If the shared role, or a gating role of this
   * role's members, still has that grant, it is replaced in the same way.
   */
  static String of(String role) {
    String records =
        Stream.concat(Catalog.CDC_RECORDS.stream(), Stream.of(new TableName("cdc", "cdc_jobs")))
            .map(SqlServerChangeGrants::id)
            .collect(joining(",\n    "));
    return """
    DECLARE @roles TABLE (id int, name sysname);
    INSERT INTO @roles
    SELECT r.principal_id, r.name FROM sys.database_principals r
    WHERE r.name = %1$s OR ((r.name = %2$s OR (
        r.name COLLATE DATABASE_DEFAULT IN (SELECT role_name COLLATE DATABASE_DEFAULT FROM cdc.change_tables) AND EXISTS (
          SELECT 1 FROM sys.database_role_members old
          JOIN sys.database_role_members own ON own.member_principal_id = old.member_principal_id
          WHERE old.role_principal_id = r.principal_id AND own.role_principal_id = DATABASE_PRINCIPAL_ID(%1$s)))) AND EXISTS (
      SELECT 1 FROM sys.database_permissions p
      WHERE p.grantee_principal_id = r.principal_id AND p.class = 3 AND p.major_id = SCHEMA_ID(N'cdc') AND p.state = 'G'));
    DECLARE @reads TABLE (role_id int, table_id int);
    INSERT INTO @reads
    SELECT grantee_principal_id, major_id FROM sys.database_permissions
    WHERE class = 1 AND minor_id = 0 AND permission_name = N'SELECT' AND state IN ('G', 'W');
    INSERT INTO @reads
    SELECT s.role_id, %3$s FROM @reads s
    JOIN sys.triggers g ON g.parent_id = s.table_id AND CHARINDEX(N'_tidemark_author', g.name) > 0;
    DECLARE @statements TABLE (n int IDENTITY, statement nvarchar(max));
    INSERT INTO @statements (statement)
    SELECT N'GRANT SELECT ON cdc.' + QUOTENAME(o.name) + N' TO ' + QUOTENAME(r.name)
    FROM @roles r CROSS JOIN sys.objects o
    WHERE o.object_id IN (
        %4$s)
      OR o.object_id IN (
        SELECT t.object_id FROM cdc.change_tables t JOIN @reads s ON s.table_id = t.source_object_id
        WHERE s.role_id = r.id);
    INSERT INTO @statements (statement)
    SELECT N'REVOKE SELECT ON SCHEMA::cdc FROM ' + QUOTENAME(r.name)
    FROM @roles r JOIN sys.database_permissions p ON p.grantee_principal_id = r.id
    WHERE p.class = 3 AND p.major_id = SCHEMA_ID(N'cdc') AND p.permission_name = N'SELECT' AND p.state = 'G';
    DECLARE @n int = (SELECT MIN(n) FROM @statements), @statement nvarchar(max);
    WHILE @n IS NOT NULL BEGIN
      SET @statement = (SELECT statement FROM @statements WHERE n = @n);
      EXEC (@statement);
      SET @n = (SELECT MIN(n) FROM @statements WHERE n > @n);
    END;
    """
        .formatted(
            SQL.literal(role),
            SQL.literal(EnableOptions.SHARED_ROLE),
            id(ChangeContext.TABLE),
            records);
  }

  private static String id(TableName object) {
    return "OBJECT_ID(" + SQL.literal(SQL.quote(object)) + ")";
  }
}
