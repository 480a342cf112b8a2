package io.tidemark.warehouse.dialect;

import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.TableName;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Sets SQL Server up as a warehouse. */
final class SqlServerSetup implements SetupDialect {
  private static final String SETUP_LOCK = "@Resource = N'tidemark init', @LockOwner = N'Session'";
  private static final Pattern NEEDS_OWN_BATCH = Pattern.compile("(CREATE|ALTER) (SCHEMA|VIEW) ");
  private static final Pattern ALTERS_COLUMNS = Pattern.compile("ALTER TABLE |EXEC sp_rename ");
  private static final Pattern USES_COLUMNS =
      Pattern.compile("INSERT |UPDATE |DELETE |CREATE (CLUSTERED |UNIQUE )?INDEX ");
  private static final String BEGIN =
      """
      -- With sqlcmd, pass -b -x -f 65001.
      SET QUOTED_IDENTIFIER ON;
      SET XACT_ABORT ON;
      BEGIN TRY
      BEGIN TRANSACTION;
      """;
  private static final String END =
      """
      ;
      COMMIT;
      END TRY
      BEGIN CATCH
      IF @@TRANCOUNT > 0 ROLLBACK;
      THROW;
      END CATCH
      """;

  @Override
  public Map<String, String> ddlTypes() {
    return Map.of(
        "name", "nvarchar(200)",
        "text", "nvarchar(max)",
        "moment", "datetimeoffset",
        "auditTime", "datetime2(3)",
        "identity", "bigint IDENTITY(1,1)");
  }

  @Override
  public String schemas() {
    return "SELECT name FROM sys.schemas";
  }

  @Override
  public boolean isSystemColumn(String name) {
    return false;
  }

  @Override
  public String alterColumn(String table, String column, String type) {
    // An altered column allows NULL unless the statement forbids it.
    return "ALTER TABLE %s ALTER COLUMN %s %s".formatted(table, column, type);
  }

  @Override
  public String addDefault(String column) {
    return "ADD DEFAULT <value> FOR " + column;
  }

  @Override
  public String indexByAudit(String table, String column) {
    return "CREATE CLUSTERED INDEX ByAudit ON %s (%s)".formatted(table, column);
  }

  @Override
  public String seekingIndex(String table, String column) {
    return "CREATE INDEX Tidemark_ByAudit ON %s (%s)".formatted(table, column);
  }

  @Override
  public List<String> indexForUpdates(Sql sql, TableShape table, String column)
      throws SQLException {
    boolean canBeKey =
        table.find(column).map(TableShape.Column::type).filter(type -> type.size() > 0).isPresent();
    if (!canBeKey || seeksBy(sql, table, column)) {
      return List.of();
    }
    // The optimizer would rather scan a small heap than use an index beside it.
    boolean heap =
        sql.number(
                "SELECT COUNT(*) FROM sys.indexes WHERE object_id = OBJECT_ID(?) AND index_id = 1",
                table.quoted())
            == 0;
    return List.of(
        "CREATE %s Tidemark_ByKey ON %s (%s)"
            .formatted(heap ? mainIndex() : "INDEX", table.quoted(), table.quoted(column)));
  }

  @Override
  public boolean indexByAuditSeeks() {
    return true;
  }

  @Override
  public String mainIndex() {
    // A table without a clustered index does not free the pages that deletes empty.
    return "CLUSTERED INDEX";
  }

  @Override
  public boolean hasIndex(Sql sql, TableShape table, String index) throws SQLException {
    return sql.number(
            "SELECT COUNT(*) FROM sys.indexes WHERE object_id = OBJECT_ID(?) AND name = ?",
            table.quoted(),
            index)
        > 0;
  }

  @Override
  public boolean indexesExpressions() {
    return false;
  }

  @Override
  public boolean indexesLongText() {
    return false;
  }

  /** The optimizer finds a computed column by its expression. */
  @Override
  public String indexable(TableName table, String expression, String name, Consumer<String> first) {
    first.accept("ALTER TABLE %s ADD %s AS %s PERSISTED".formatted(table, name, expression));
    return name;
  }

  @Override
  public String raiseAuditIds(TableShape audit, long used) {
    // An identity follows a higher value that is inserted. A reseed could lower it, and needs more
    // rights.
    return ("SET IDENTITY_INSERT %1$s ON; INSERT INTO %1$s (%2$s, %3$s, %4$s) VALUES (%5$s,"
            + " CURRENT_TIMESTAMP, 0); SET IDENTITY_INSERT %1$s OFF; DELETE FROM %1$s WHERE"
            + " %2$s = %5$s")
        .formatted(
            audit.quoted(),
            audit.quoted("AuditID"),
            audit.quoted("CreateDate"),
            audit.quoted("NumRecords"),
            used + 1);
  }

  @Override
  public String renameColumn(TableShape table, String old, String name) {
    return "EXEC sp_rename %s, %s, 'COLUMN'"
        .formatted(
            Dialect.SQL_SERVER.literal(table.quoted() + "." + table.quoted(old)),
            Dialect.SQL_SERVER.literal(name));
  }

  @Override
  public String dropIndex(TableShape table, String index) {
    return "DROP INDEX IF EXISTS " + index + " ON " + table.quoted();
  }

  @Override
  public boolean seeksBy(Sql sql, TableShape table, String column) throws SQLException {
    return sql.number(
            "SELECT COUNT(*) FROM sys.index_columns WHERE object_id = OBJECT_ID(?) AND key_ordinal"
                + " = 1 AND LOWER(COL_NAME(object_id, column_id)) = LOWER(?)",
            table.quoted(),
            column)
        > 0;
  }

  @Override
  public String secondsSince(String moment) {
    return "DATEDIFF(second, %s, %s)".formatted(moment, Dialect.SQL_SERVER.now());
  }

  @Override
  public String script(List<String> statements) {
    // One batch, because a client goes on to the next after an error, outside the transaction.
    StringJoiner script = new StringJoiner(";\n", BEGIN, END);
    boolean altered = false;
    for (String each : statements) {
      // A batch is compiled before it runs, so it cannot use a column that it adds.
      boolean alone =
          NEEDS_OWN_BATCH.matcher(each).lookingAt()
              || (altered && USES_COLUMNS.matcher(each).lookingAt());
      script.add(alone ? exec(each) : each);
      altered |= ALTERS_COLUMNS.matcher(each).lookingAt();
    }
    return script.toString();
  }

  static String exec(String batch) {
    return "EXEC (" + Dialect.SQL_SERVER.literal(batch) + ")";
  }

  @Override
  public boolean lockSetup(Sql sql) throws SQLException {
    return sql.number(
            "DECLARE @result int; EXEC @result = sp_getapplock %s, @LockMode = N'Exclusive'; SELECT @result"
                .formatted(SETUP_LOCK))
        >= 0;
  }

  @Override
  public List<Hold> holds(Sql sql) throws SQLException {
    return sql.list(
        """
        SELECT DISTINCT OBJECT_SCHEMA_NAME(o.object_id), o.name, CONCAT(N'session ', s.session_id, N' (', s.login_name, N', ', s.program_name, N')')
        FROM sys.dm_tran_locks l JOIN sys.objects o WITH (NOLOCK) ON o.object_id = l.resource_associated_entity_id
        JOIN sys.dm_exec_sessions s ON s.session_id = l.request_session_id
        WHERE l.resource_type = N'OBJECT' AND l.resource_database_id = DB_ID() AND l.request_status = N'GRANT' AND s.session_id <> @@SPID
        ORDER BY 1, 2, 3\
        """,
        Hold::read);
  }

  @Override
  public void unlockSetup(Sql sql) throws SQLException {
    sql.execute("EXEC sp_releaseapplock " + SETUP_LOCK);
  }

  @Override
  public String columns() {
    return """
    SELECT name, is_nullable,
           CASE WHEN default_object_id <> 0 OR is_identity = 1 OR is_computed = 1
                  OR TYPE_NAME(system_type_id) = N'timestamp' OR generated_always_type <> 0 THEN 1 ELSE 0 END
    FROM sys.columns WHERE object_id = OBJECT_ID(?) ORDER BY column_id\
    """;
  }

  @Override
  public Optional<String> snapshotSetting() {
    return Optional.of(
        "SELECT is_read_committed_snapshot_on FROM sys.databases WHERE name = DB_NAME()");
  }

  @Override
  public List<String> rightsToInitialize() {
    return List.of("CREATE SCHEMA", "CREATE TABLE", "CREATE VIEW", "CREATE FUNCTION");
  }

  @Override
  public String onDatabase(Sql sql) {
    return "";
  }

  @Override
  public List<String> shareAmongSources(String table, String column, boolean indexed) {
    // Otherwise one source's load would lock the whole table until it commits.
    String rowLocks = "ALTER TABLE %s SET (LOCK_ESCALATION = DISABLE)".formatted(table);
    return indexed
        ? List.of(rowLocks, "CREATE INDEX Tidemark_BySource ON %s (%s)".formatted(table, column))
        : List.of(rowLocks);
  }
}
