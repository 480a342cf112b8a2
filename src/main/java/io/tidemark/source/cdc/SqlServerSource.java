package io.tidemark.source.cdc;

import io.tidemark.ir.Expr;
import io.tidemark.jdbc.Condition;
import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.TableName;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;

/** SQL Server as a source. */
final class SqlServerSource implements SourceDialect {
  private static final Dialect SQL = Dialect.SQL_SERVER;
  private static final int AZURE_SQL_EDITION = 5;

  @Override
  public List<Platform> platforms() {
    return List.of(Platform.SQL_SERVER, Platform.RDS, Platform.CLOUD_SQL, Platform.AZURE_SQL);
  }

  @Override
  public Platform platform(Sql sql) throws SQLException {
    if (isAzure(sql)) {
      return Platform.AZURE_SQL;
    }
    if (sql.number("SELECT DB_ID(N'rdsadmin')") != 0) {
      return Platform.RDS;
    }
    return sql.number("SELECT SUSER_ID(N'CustomerDbRootRole')") != 0
        ? Platform.CLOUD_SQL
        : Platform.SQL_SERVER;
  }

  private static boolean isAzure(Sql sql) throws SQLException {
    return sql.number("SELECT CAST(SERVERPROPERTY('EngineEdition') AS int)") == AZURE_SQL_EDITION;
  }

  @Override
  public CaptureJobs jobs(Sql sql) throws SQLException {
    return isAzure(sql)
        ? CaptureJobs.read(sql, "cdc.cdc_jobs", false)
        : CaptureJobs.read(sql, "msdb.dbo.cdc_jobs WHERE database_id = DB_ID()", true);
  }

  /** Listing the catalog waits for anyone's open CREATE TABLE, and a lookup by name does not. */
  @Override
  public Condition tablesLike(Sql sql, TableName typed) throws SQLException {
    long id = sql.number("SELECT OBJECT_ID(?, N'U')", SQL.quote(typed));
    // In a case-sensitive database, only a listing finds a name that was typed in another letter
    // case.
    return id != 0 || sql.number("SELECT CASE WHEN N'i' = N'I' THEN 1 ELSE 0 END") == 1
        ? new Condition("t.object_id = ?", List.of((int) id))
        : Condition.ALWAYS;
  }

  @Override
  public boolean isView(Sql sql, TableName typed) throws SQLException {
    // On Babelfish, OBJECT_ID finds a table even if it is asked for a view.
    String views = "SELECT COUNT(*) FROM sys.views WHERE object_id = OBJECT_ID(?)";
    return sql.number(views, SQL.quote(typed)) > 0;
  }

  @Override
  public List<TableName> views(Sql sql) throws SQLException {
    return sql.list(
        "SELECT s.name, v.name FROM sys.views v JOIN sys.schemas s ON s.schema_id = v.schema_id"
            + " WHERE v.is_ms_shipped = 0 ORDER BY 1, 2",
        row -> new TableName(row.getString(1), row.getString(2)));
  }

  @Override
  public Optional<String> textOfView(Sql sql, TableName typed) throws SQLException {
    // A view keeps the options that it was made with.
    return sql.first(
        "SELECT uses_ansi_nulls, uses_quoted_identifier, definition FROM sys.sql_modules WHERE"
            + " object_id = OBJECT_ID(?, N'V') AND definition IS NOT NULL",
        row ->
            (row.getBoolean(1) ? "" : "SET ANSI_NULLS OFF; ")
                + (row.getBoolean(2) ? "" : "SET QUOTED_IDENTIFIER OFF; ")
                + row.getString(3),
        SQL.quote(typed));
  }

  @Override
  public List<String> columnsOfView(Sql sql, TableName typed) throws SQLException {
    return sql.list(
        "SELECT name FROM sys.columns WHERE object_id = OBJECT_ID(?, N'V') ORDER BY column_id",
        row -> row.getString(1),
        SQL.quote(typed));
  }

  @Override
  public Optional<String> timeZone(Sql sql) throws SQLException {
    if (isAzure(sql)) {
      return Optional.of("UTC");
    }
    return namesItsZone(sql)
        ? sql.first("SELECT CURRENT_TIMEZONE_ID()", row -> row.getString(1))
        : Optional.empty();
  }

  private static boolean namesItsZone(Sql sql) throws SQLException {
    return sql.number(
            "SELECT CASE WHEN CAST(SERVERPROPERTY('ProductMajorVersion') AS int) >= 16"
                + " OR CAST(SERVERPROPERTY('EngineEdition') AS int) = 8 THEN 1 ELSE 0 END")
        == 1;
  }

  @Override
  public Optional<ZoneOffset> offsetOf(Sql sql, String zone) throws SQLException {
    return sql.first(
        "SELECT current_utc_offset FROM sys.time_zone_info WHERE name = ?",
        row -> ZoneOffset.of(row.getString(1)),
        zone);
  }

  @Override
  public Optional<String> synonymFor(Sql sql, TableName typed) throws SQLException {
    return IfAllowed.list(
            sql,
            "SELECT base_object_name FROM sys.synonyms WHERE object_id = OBJECT_ID(?)",
            row -> row.getString(1),
            SQL.quote(typed))
        .flatMap(found -> found.stream().findFirst());
  }

  @Override
  public String primaryKeyQuery() {
    return """
    SELECT k.column_id FROM sys.indexes i
    JOIN sys.index_columns k ON k.object_id = i.object_id AND k.index_id = i.index_id
    WHERE i.object_id = ? AND i.is_primary_key = 1 AND k.key_ordinal > 0 ORDER BY k.key_ordinal\
    """;
  }

  @Override
  public String uniqueIndexesQuery() {
    return """
    SELECT i.index_id, k.column_id FROM sys.indexes i
    JOIN sys.index_columns k ON k.object_id = i.object_id AND k.index_id = i.index_id
    WHERE i.object_id = ? AND i.is_unique = 1 AND i.has_filter = 0 AND i.is_disabled = 0
      AND k.key_ordinal > 0\
    """;
  }

  @Override
  public String referrersQuery() {
    return """
    SELECT COUNT(*) FROM sys.foreign_keys
    WHERE referenced_object_id = ? AND parent_object_id <> referenced_object_id\
    """;
  }

  @Override
  public String foreignKeysQuery() {
    return """
    SELECT f.object_id, f.referenced_object_id, k.parent_column_id, k.referenced_column_id,
           CASE WHEN f.is_disabled = 0 AND f.is_not_trusted = 0 AND f.is_not_for_replication = 0 THEN 1 ELSE 0 END
    FROM sys.foreign_keys f JOIN sys.foreign_key_columns k ON k.constraint_object_id = f.object_id
    WHERE f.parent_object_id = ? ORDER BY f.object_id, k.constraint_column_id\
    """;
  }

  @Override
  public boolean speaksTsql() {
    return true;
  }

  @Override
  public String defaultCollation(Sql sql) throws SQLException {
    return sql.first(
            "SELECT CAST(DATABASEPROPERTYEX(DB_NAME(), 'Collation') AS nvarchar(128))",
            row -> String.valueOf(row.getString(1)))
        .orElseThrow();
  }

  @Override
  public boolean readsAsTsql(String typed, Expr value) {
    return true;
  }

  @Override
  public String sample(String percent) {
    return " TABLESAMPLE SYSTEM (" + percent + " PERCENT)";
  }

  /**
   * Only SQL Server 2022 and later, and Managed Instance, name their zone. Azure SQL Database need
   * not, since it logs in UTC.
   */
  @Override
  public Optional<ZoneOffset> offsetAt(Sql sql, Instant moment) throws SQLException {
    // AT TIME ZONE fails on a name that the server does not list.
    String offset =
        "SELECT DATEPART(tzoffset, CAST(? AS datetimeoffset) AT TIME ZONE z.name)"
            + " FROM sys.time_zone_info z WHERE z.name = CURRENT_TIMEZONE_ID()";
    return !namesItsZone(sql)
        ? Optional.empty()
        : sql.first(
            offset, row -> ZoneOffset.ofTotalSeconds(60 * row.getInt(1)), moment.toString());
  }

  /**
   * Commit times are stored as datetime. One that was read from the table equals the stored value
   * again only when it is cast back to that type.
   */
  @Override
  public String commitTimeParameter() {
    return "CAST(CAST(? AS datetime2) AS datetime)";
  }

  @Override
  public String collation(SourceColumn column) {
    return column.collation() == null ? "" : " COLLATE " + column.collation();
  }

  /** Without the collation, the cast would go through the database's code page. */
  @Override
  public String textParameter(SourceColumn column, String type) {
    return "CAST(?%s AS %s)"
        .formatted(collation(column), type.startsWith("n") ? "nvarchar(4000)" : "varchar(8000)");
  }

  @Override
  public String tableInSnapshot(String snapshot, TableName table) {
    return SQL.quote(snapshot) + "." + SQL.quote(table);
  }

  /** It puts a file beside each data file. */
  @Override
  public String createSnapshot(Sql sql, String name) throws SQLException {
    List<String> files =
        sql.list(
            "SELECT name, physical_name FROM sys.database_files WHERE type = 0",
            row ->
                "(NAME = %s, FILENAME = %s)"
                    .formatted(
                        SQL.quote(row.getString(1)),
                        SQL.literal(row.getString(2) + "." + name + ".ss")));
    String database = sql.first("SELECT DB_NAME()", row -> row.getString(1)).orElseThrow();
    return "CREATE DATABASE %s ON %s AS SNAPSHOT OF %s;"
        .formatted(SQL.quote(name), String.join(", ", files), SQL.quote(database));
  }

  @Override
  public String purgeFormat() {
    return "EXEC sys.sp_cdc_cleanup_change_table @capture_instance = %s, @low_water_mark = 0x%s,"
        + " @threshold = %s;";
  }

  @Override
  public boolean isReadOnly(Sql sql) throws SQLException {
    return sql.first(
            "SELECT CAST(DATABASEPROPERTYEX(DB_NAME(), 'Updateability') AS nvarchar(20))",
            row -> "READ_ONLY".equals(row.getString(1)))
        .orElseThrow();
  }

  @Override
  public String unquoted(String name) {
    return name;
  }

  @Override
  public boolean hasRight(Sql sql, TableName table, String right) throws SQLException {
    return sql.number("SELECT HAS_PERMS_BY_NAME(?, N'OBJECT', ?)", SQL.quote(table), right) == 1;
  }

  @Override
  public BlindSpots.RowFilter rowFilter(Sql sql, int objectId) throws SQLException {
    String filters =
        """
        SELECT COUNT(*) FROM sys.security_predicates f
        JOIN sys.security_policies p ON p.object_id = f.object_id
        WHERE f.target_object_id = ? AND f.predicate_type = 0 AND p.is_enabled = 1\
        """;
    if (sql.number(filters, objectId) > 0) {
      return BlindSpots.RowFilter.APPLIES;
    }
    // A policy is an object of its own, which can be in any schema.
    return hasRightOnDatabase(sql, "VIEW DEFINITION")
        ? BlindSpots.RowFilter.NONE
        : BlindSpots.RowFilter.UNSEEN;
  }

  /**
   * This uses an undocumented view, since no documented one has the answer. In a heap or a
   * clustered index, partition_column_id is the table's column id.
   */
  @Override
  public String unfilledColumnsQuery() {
    return """
    SELECT DISTINCT c.partition_column_id FROM sys.partitions p
    JOIN sys.system_internals_partition_columns c ON c.partition_id = p.partition_id
    WHERE p.object_id = ? AND p.index_id < 2 AND c.has_default = 1 ORDER BY c.partition_column_id\
    """;
  }

  @Override
  public List<Integer> foreignTextColumns(Sql sql, int objectId) throws SQLException {
    return sql.list(
        """
        SELECT column_id FROM sys.columns
        WHERE object_id = ? AND TYPE_NAME(system_type_id) IN (N'char', N'varchar', N'text')
          AND CAST(COLLATIONPROPERTY(collation_name, 'CodePage') AS int) <> CAST(COLLATIONPROPERTY(
            CAST(DATABASEPROPERTYEX(DB_NAME(), 'Collation') AS nvarchar(128)), 'CodePage') AS int)
        ORDER BY column_id\
        """,
        row -> row.getInt(1),
        objectId);
  }

  private static boolean hasRightOnDatabase(Sql sql, String right) throws SQLException {
    return sql.number("SELECT HAS_PERMS_BY_NAME(QUOTENAME(DB_NAME()), N'DATABASE', ?)", right) == 1;
  }

  @Override
  public boolean mayUnmask(Sql sql, List<TableName> tables) throws SQLException {
    if (hasRightOnDatabase(sql, "UNMASK")) {
      return true;
    }
    // From SQL Server 2022, it can also be granted table by table.
    for (TableName table : tables) {
      if (!hasRight(sql, table, "UNMASK")) {
        return false;
      }
    }
    return true;
  }
}
