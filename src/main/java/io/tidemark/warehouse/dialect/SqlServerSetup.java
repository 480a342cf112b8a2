package io.tidemark.warehouse.dialect;

import static java.util.stream.Collectors.joining;

import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.TransientFault;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Sets SQL Server up as a warehouse. */
final class SqlServerSetup implements SetupDialect {
  private static final String SETUP_LOCK = "@Resource = N'tidemark init', @LockOwner = N'Session'";
  private static final Pattern NEEDS_OWN_BATCH = Pattern.compile("(CREATE|ALTER) (SCHEMA|VIEW) ");
  private static final String BEGIN =
      """
      -- With sqlcmd, pass -b -x -f 65001.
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
  public String mainIndex() {
    // A table without a clustered index does not free the pages that deletes empty.
    return "CLUSTERED INDEX";
  }

  @Override
  public Optional<String> longTextIndex(String column) {
    return Optional.empty();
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
  public List<String> defineView(Sql sql, View view) throws SQLException {
    return define(sql, view, "VIEW", view.name(), " AS " + view.query());
  }

  @Override
  public List<String> defineFunction(
      Sql sql, View view, String name, String parameter, String type, UnaryOperator<String> query)
      throws SQLException {
    String body =
        "(@%s %s) RETURNS TABLE AS RETURN (%s)"
            .formatted(parameter, type, query.apply("@" + parameter));
    return define(sql, view, "FUNCTION", name, body);
  }

  private static List<String> define(Sql sql, View view, String kind, String name, String body)
      throws SQLException {
    String stored = "SELECT COALESCE(OBJECT_DEFINITION(OBJECT_ID(?)), '')";
    if (!view.dropped()
        && sql.first(stored, row -> row.getString(1), name).orElseThrow().contains(body)) {
      return List.of();
    }
    String definition = kind + " " + name + body;
    // The script decides, since the login that prints it may not see what exists.
    return List.of(
        "IF OBJECT_ID(%s) IS NULL %s ELSE %s"
            .formatted(
                Dialect.SQL_SERVER.literal(name),
                exec("CREATE " + definition),
                exec("ALTER " + definition)));
  }

  @Override
  public String unlessRefused(String rows, int columns, String refusal) {
    // A function cannot THROW, but a failed conversion quotes its text. The second branch has it
    // evaluated even where the optimizer finds first that there are no rows.
    String failure = "CAST(CAST(" + refusal + " AS nvarchar(1000)) AS int)";
    return "%s\nWHERE %s IS NULL\nUNION ALL SELECT %s WHERE %s = 0"
        .formatted(rows, failure, String.join(", ", Collections.nCopies(columns, "NULL")), failure);
  }

  @Override
  public String secondsSince(String moment) {
    return "DATEDIFF(second, %s, %s)".formatted(moment, Dialect.SQL_SERVER.now());
  }

  @Override
  public String script(List<String> statements) {
    // One batch, because a client goes on to the next after an error, outside the transaction.
    return statements.stream()
        .map(each -> NEEDS_OWN_BATCH.matcher(each).lookingAt() ? exec(each) : each)
        .collect(joining(";\n", BEGIN, END));
  }

  private static String exec(String batch) {
    return "EXEC (" + Dialect.SQL_SERVER.literal(batch) + ")";
  }

  @Override
  public void lockSetup(Sql sql) throws SQLException {
    if (sql.number(
            "DECLARE @result int; EXEC @result = sp_getapplock %s, @LockMode = N'Exclusive'; SELECT @result"
                .formatted(SETUP_LOCK))
        < 0) {
      throw new TransientFault(
          "Another `tidemark init` or `tidemark adopt` is at work. Try again when it has ended.");
    }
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
                  OR TYPE_NAME(system_type_id) = N'timestamp' OR generated_always_type <> 0 THEN 1 ELSE 0 END,
           CASE WHEN TYPE_NAME(system_type_id) IN (N'char', N'varchar')
                 AND UPPER(collation_name) NOT LIKE N'%UTF8' THEN 1 ELSE 0 END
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
}
