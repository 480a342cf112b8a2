package io.tidemark.warehouse.dialect;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import com.microsoft.sqlserver.jdbc.SQLServerBulkCopy;
import com.microsoft.sqlserver.jdbc.SQLServerBulkCopyOptions;
import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Fragment;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.IncrementId;
import io.tidemark.model.Row;
import io.tidemark.model.TableName;
import io.tidemark.model.ValueType;
import io.tidemark.warehouse.dialect.WarehouseDialect.Hashed;
import io.tidemark.warehouse.state.Column;
import io.tidemark.warehouse.state.StagingTable;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/** SQL Server as a warehouse. Rows are staged by bulk copy. */
final class SqlServerWarehouse implements WarehouseDialect {
  /**
   * Few enough that even with a page lock for each row, a delete stays below the 5,000 locks at
   * which the server locks the table.
   */
  private static final int ROWS_PER_DELETE = 2000;

  /** A product keeps all its decimals if its factors have no more digits than this between them. */
  private static final int FACTOR_DIGITS = 37;

  /** The decimals that a product keeps however long its factors are. */
  private static final int SAFE_DECIMALS = 6;

  private static final int HASHED_VALUES = 100;

  /**
   * Microsoft documents that CHECKSUM follows the collation. On a server where this test fails, all
   * such texts get the same hash, which is slow but correct.
   */
  private static final String CHECKSUM_FOLLOWS_COLLATION =
      "CHECKSUM(N'a' COLLATE Latin1_General_CI_AS) = CHECKSUM(NCHAR(65313) COLLATE"
          + " Latin1_General_CI_AS)";

  private static final int LOCK_TIMEOUT = 1222;

  @Override
  public String nameFor(String typed) {
    return typed;
  }

  @Override
  public TableName temporary(String name) {
    return new TableName("dbo", "#" + name);
  }

  @Override
  public List<String> createStaging(StagingTable staging) {
    String columns =
        staging.columns().stream()
            .map(column -> column.name() + " " + stagedType(column) + " NULL")
            .collect(joining(", "));
    return List.of(
        "CREATE TABLE %s (Run bigint NOT NULL, Increment bigint NOT NULL, Batch bigint NOT NULL, %s)"
            .formatted(staging.name(), columns),
        "CREATE CLUSTERED INDEX ByIncrement ON " + staging.name() + " (Run, Increment, Batch)");
  }

  private static String stagedType(Column column) {
    return BulkRows.travelsAsText(column.type())
        ? "varchar(" + BulkRows.TEXT_FORM_LENGTH + ")"
        : column.typeIn(Dialect.SQL_SERVER);
  }

  @Override
  public void stage(
      Sql sql,
      StagingTable staging,
      IncrementId increment,
      long batch,
      List<Row> rows,
      boolean again)
      throws SQLException {
    if (again) {
      sql.update(
          "DELETE FROM " + staging.name() + " WHERE Run = ? AND Increment = ? AND Batch = ?",
          increment.run(),
          increment.number(),
          batch);
    }
    SQLServerBulkCopyOptions options = new SQLServerBulkCopyOptions();
    options.setKeepNulls(true);
    options.setBulkCopyTimeout(sql.timeoutSeconds());
    try (SQLServerBulkCopy copy = new SQLServerBulkCopy(sql.connection())) {
      copy.setBulkCopyOptions(options);
      copy.setDestinationTableName(staging.name().toString());
      copy.writeToServer(new BulkRows(staging, increment, batch, rows));
    }
  }

  @Override
  public boolean unstageSome(Sql sql, StagingTable staging, Fragment condition)
      throws SQLException {
    Fragment delete =
        Fragment.of("DELETE TOP (%s) FROM %s WHERE %s", ROWS_PER_DELETE, staging.name(), condition);
    return sql.update("/* tidemark:unstage-rows */ " + delete.text(), delete.parameters().toArray())
        == ROWS_PER_DELETE;
  }

  @Override
  public String readStaged(Column column) {
    return BulkRows.travelsAsText(column.type())
        ? "CAST(%1$s AS %2$s) AS %1$s".formatted(column.name(), column.typeIn(Dialect.SQL_SERVER))
        : column.name();
  }

  @Override
  public String countStaged() {
    return Dialect.SQL_SERVER.countRows();
  }

  @Override
  public void prepareToLock(Sql sql, Duration writerTimeout) throws SQLException {
    // In a deadlock with a reader, we are the one that can simply try again.
    sql.execute("SET DEADLOCK_PRIORITY LOW");
  }

  @Override
  public boolean isLockTimeout(SQLException fault) {
    return fault.getErrorCode() == LOCK_TIMEOUT;
  }

  @Override
  public String isInstance(String column, String name) {
    // An update locks each row that it scans, so pipelines that share the table must seek. A
    // varchar value seeks in a key of either type, but only ASCII is the same in every code page.
    return column + (name.chars().allMatch(c -> c < 128) ? " = CAST(? AS varchar(400))" : " = ?");
  }

  @Override
  public String defaultCollation() {
    // The server refuses to join two columns whose collations differ.
    return " COLLATE DATABASE_DEFAULT";
  }

  @Override
  public String plainText(String column) {
    return column;
  }

  @Override
  public String nullText() {
    return "CAST(NULL AS nvarchar(1))" + defaultCollation();
  }

  @Override
  public String inTableCollation(String text) {
    return text + defaultCollation();
  }

  @Override
  public ValueType sumType(ValueType type) {
    return type.sum();
  }

  @Override
  public Fragment deleteJoined(String table, Fragment derived, String condition) {
    return Fragment.of(
        "DELETE FROM %s WHERE EXISTS (SELECT 1 FROM %s WHERE %s)", table, derived, condition);
  }

  @Override
  public List<Fragment> rewrite(
      TableName table,
      Fragment picked,
      Function<Fragment, List<Fragment>> inserts,
      Fragment deleted) {
    List<Fragment> steps =
        new ArrayList<>(inserts.apply(Fragment.of("SELECT * FROM %s WHERE %s", table, picked)));
    steps.add(Fragment.of("DELETE FROM %s WHERE %s AND %s", table, picked, deleted));
    return steps;
  }

  @Override
  public Fragment updateSome(String table, Fragment assignment, Fragment condition, long rows) {
    return Fragment.of(
        "UPDATE TOP (%s) %s SET %s WHERE %s", Long.toString(rows), table, assignment, condition);
  }

  @Override
  public void preferIndexes(Sql sql, boolean prefer) {
    // There is no such setting, so planHint does it for each statement.
  }

  @Override
  public void refreshStatistics(Sql sql, String table) {
    // The server does that when a statement needs them.
  }

  @Override
  public long estimateRows(Sql sql, TableName table) throws SQLException {
    return sql.number(
        "SELECT SUM(rows) FROM sys.partitions WHERE object_id = OBJECT_ID(?) AND index_id IN (0,"
            + " 1)",
        table.toString());
  }

  @Override
  public void reclaim(Sql sql, TableName table) {
    // A clustered index frees it by itself.
  }

  /** It gives the server an equality for a hash join, in case no index has all the keys. */
  @Override
  public String keyHash(List<Hashed> keys) {
    return hash(
        keys.stream()
            .map(
                key ->
                    new Hashed(
                        key.type().kind() == ValueType.Kind.TEXT
                            ? key.sql()
                            : "CAST(%s AS %s)"
                                .formatted(key.sql(), Dialect.SQL_SERVER.typeName(key.type())),
                        key.type(),
                        false))
            .toList());
  }

  @Override
  public String isSame(String one, String other) {
    // The optimizer knows this form, and seeks by it.
    return "(%1$s = %2$s OR (%1$s IS NULL AND %2$s IS NULL))".formatted(one, other);
  }

  @Override
  public String planHint(boolean bulk) {
    // A bulk publish and a small one must not share a cached plan. For an id above those in the
    // statistics, the legacy estimator expects few rows, and so seeks where the newer may scan.
    return bulk
        ? " OPTION (RECOMPILE)"
        : " OPTION (USE HINT ('FORCE_LEGACY_CARDINALITY_ESTIMATION'))";
  }

  @Override
  public String times(String measure, ValueType type, String count) {
    ValueType stored = Dialect.SQL_SERVER.storable(type);
    int scale = stored.scale();
    if (stored.kind() != ValueType.Kind.DECIMAL) {
      return measure + " * " + count;
    }
    String factor =
        "CAST(%s AS decimal(%s,0))"
            .formatted(count, Math.min(ValueType.BIGINT.size(), FACTOR_DIGITS - scale));
    if (scale <= SAFE_DECIMALS) {
      return measure + " * " + factor;
    }
    // A longer product would be rounded, so the whole part and the fraction are multiplied apart.
    return ("CAST(CAST(ROUND(%1$s, 0, 1) AS decimal(38,0)) * %2$s AS decimal(38,%3$s))"
            + " + CAST(%1$s - ROUND(%1$s, 0, 1) AS decimal(%3$s,%3$s)) * %2$s")
        .formatted(measure, factor, scale);
  }

  @Override
  public String hash(List<Hashed> values) {
    // CONCAT takes at most 254 values. Leaving some out only makes collisions more likely.
    return values.stream()
        .limit(HASHED_VALUES)
        .map(SqlServerWarehouse::hashed)
        .collect(
            joining(
                ", N'|', ",
                "CAST(SUBSTRING(HASHBYTES('SHA2_256', CONCAT(N'|', ",
                ")), 1, 8) AS bigint)"));
  }

  /** A text that is equal for equal values. It need not differ for all others. */
  private static String hashed(Hashed value) {
    String sql = value.sql();
    if (value.folds()) {
      return "CASE WHEN %s THEN CHECKSUM(%s) END".formatted(CHECKSUM_FOLLOWS_COLLATION, sql);
    }
    return switch (value.type().kind()) {
      case TEXT -> "CHECKSUM(RTRIM(%s))".formatted(sql);
      case FLOAT -> "NULLIF(%s, 0)".formatted(sql);
      case INSTANT -> "CAST(SWITCHOFFSET(%s, '+00:00') AS datetime2)".formatted(sql);
      default -> sql;
    };
  }

  @Override
  public String repeated(String times) {
    // GENERATE_SERIES came with SQL Server 2022. TOP reads no more of these four billion than it
    // needs.
    String sixteen =
        IntStream.range(0, 16).mapToObj(any -> "(1)").collect(joining(", ", "(VALUES ", ")"));
    return IntStream.range(0, 8)
        .mapToObj(i -> "%s d%s (d)".formatted(sixteen, i))
        .collect(
            joining(
                ", ",
                "CROSS APPLY (SELECT TOP (CASE WHEN %1$s > 0 THEN %1$s ELSE 0 END) 1 AS one FROM "
                    .formatted(times),
                ") AS copies"));
  }

  @Override
  public String statementTime() {
    return Dialect.SQL_SERVER.now();
  }

  @Override
  public int mostJoinedDecimals() {
    return FACTOR_DIGITS - 1;
  }

  @Override
  public Map<String, String> codePages(Sql sql, String table) throws SQLException {
    return sql
        .list(
            "SELECT name, collation_name FROM sys.columns WHERE object_id = OBJECT_ID(?) AND"
                + " TYPE_NAME(system_type_id) IN (N'char', N'varchar') AND UPPER(collation_name)"
                + " NOT LIKE N'%UTF8'",
            row -> Map.entry(row.getString(1), row.getString(2)), table)
        .stream()
        .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  @Override
  public String isBeyondCodePage(String key, String collation) {
    // Converts the text to the code page and back. That also catches a letter that the server
    // replaces by a similar one.
    return "CAST(CAST(%1$s COLLATE %2$s AS varchar(max)) AS nvarchar(max))%3$s <> %1$s%3$s"
        .formatted(key, collation, Dialect.SQL_SERVER.exactCollation());
  }

  @Override
  public Optional<String> lockWhole(String table) {
    // It waits without limit, since giving up behind another source's load would mean scanning the
    // source again. The setting ends with the EXEC.
    return Optional.of(
        "EXEC (%s)"
            .formatted(
                Dialect.SQL_SERVER.literal(
                    "SET LOCK_TIMEOUT -1; SELECT TOP (1) 1 FROM "
                        + table
                        + " WITH (TABLOCKX, HOLDLOCK)")));
  }

  @Override
  public List<TableName> tablesLike(Sql sql, TableName typed) throws SQLException {
    // Listing the catalog waits for anyone's open CREATE TABLE, and a lookup by name does not.
    String quoted = Dialect.SQL_SERVER.quote(typed);
    if (sql.number("SELECT COALESCE(OBJECT_ID(?, N'U'), OBJECT_ID(?, N'V'))", quoted, quoted)
        != 0) {
      return List.of(typed);
    }
    if (sql.number("SELECT CASE WHEN N'a' = N'A' THEN 1 ELSE 0 END") == 1) {
      return List.of();
    }

    // In a case-sensitive database, only a listing finds a name that was typed in another case.
    return sql.list(
        "SELECT s.name, o.name FROM sys.objects o WITH (NOLOCK) JOIN sys.schemas s WITH (NOLOCK)"
            + " ON s.schema_id = o.schema_id WHERE o.type IN ('U', 'V')",
        row -> new TableName(row.getString(1), row.getString(2)));
  }

  @Override
  public long insertReturning(Sql sql, String into, String values, String column)
      throws SQLException {
    // Generated keys miss a value from a sequence, and a trigger forbids OUTPUT without INTO.
    return sql.number(
        "DECLARE @new TABLE (id bigint); INSERT INTO %s OUTPUT INSERTED.%s INTO @new VALUES (%s); SELECT id FROM @new"
            .formatted(into, Dialect.SQL_SERVER.quote(column), values));
  }

  @Override
  public Optional<Long> nextIdentity(Sql sql, String table, String column) throws SQLException {
    // Babelfish gives the seed to a login that does not own the table, but lists no identity
    // for it.
    return sql.first(
        "SELECT n FROM (SELECT IDENT_CURRENT(?) + IDENT_INCR(?) AS n FROM sys.identity_columns"
            + " WHERE object_id = OBJECT_ID(?) AND name = ?) i WHERE n IS NOT NULL",
        row -> row.getLong(1),
        table,
        table,
        table,
        column);
  }

  @Override
  public boolean hidesRows(Sql sql, String table, boolean quiet) throws SQLException {
    // A policy binds even dbo, but may let this login through, so the rows are counted. Only while
    // nothing writes, since the catalog's count includes rows that are not committed yet.
    return quiet
        && sql.number("SELECT OBJECT_ID(N'sys.security_predicates')") != 0
        && sql.number(
                "SELECT COUNT(*) FROM sys.security_predicates WHERE target_object_id = OBJECT_ID(?)"
                    + " AND predicate_type = 0",
                table)
            > 0
        && sql.number("SELECT COUNT_BIG(*) FROM " + table)
            < sql.number(
                "SELECT SUM(rows) FROM sys.partitions WHERE object_id = OBJECT_ID(?) AND index_id"
                    + " IN (0, 1)",
                table);
  }

  @Override
  public String howToShowAllRows(String user) {
    return "Have the policy's filter function accept the user %s. If it already does, DBCC UPDATEUSAGE WITH COUNT_ROWS corrects the catalog's row count."
        .formatted(user);
  }

  @Override
  public List<String> maskedColumns(Sql sql, String table) throws SQLException {
    List<String> masked = new ArrayList<>();
    for (String column :
        sql.list(
            "SELECT name FROM sys.columns WHERE object_id = OBJECT_ID(?) AND is_masked = 1",
            row -> row.getString(1),
            table)) {
      // Before SQL Server 2022 the right exists only for the database, so the first gives NULL.
      if (sql.number(
                  "SELECT HAS_PERMS_BY_NAME(?, N'OBJECT', N'UNMASK', ?, N'COLUMN')", table, column)
              == 0
          && sql.number("SELECT HAS_PERMS_BY_NAME(QUOTENAME(DB_NAME()), N'DATABASE', N'UNMASK')")
              == 0) {
        masked.add(column);
      }
    }
    return masked;
  }
}
