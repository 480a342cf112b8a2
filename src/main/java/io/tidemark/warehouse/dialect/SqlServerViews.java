package io.tidemark.warehouse.dialect;

import static java.util.stream.Collectors.joining;

import io.tidemark.cli.demo.View;
import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.Changelog;
import io.tidemark.model.TableName;
import io.tidemark.model.ValueType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Views on SQL Server, which alters them in place and so keeps their grants. */
final class SqlServerViews implements ViewDialect {
  /**
   * Defines {@code c} as one column of a table. The parameters are its new type, its table and its
   * name. The type has no length or precision, but {@code (max)} stays, as it counts as another
   * type.
   */
  private static final String COLUMN =
      """
      WITH k AS (SELECT object_id, column_id, name, is_masked, CASE WHEN TYPE_NAME(system_type_id) = ? THEN 1 ELSE 0 END AS same_type,
          CASE WHEN TYPE_NAME(system_type_id) IN (N'varchar', N'nvarchar') THEN 1 ELSE 0 END AS is_text
        FROM sys.columns WHERE object_id = OBJECT_ID(?) AND name = ?),
      c AS (SELECT k.*, same_type * is_text AS only_longer FROM k)
      """;

  /**
   * A query for the objects that make {@code ALTER COLUMN} fail. It also lists a mask, which the
   * altered column would lose.
   */
  private static final String HOLDERS =
      COLUMN
          + """
          SELECT CONCAT(N'index ', i.name) FROM c JOIN sys.indexes i ON i.object_id = c.object_id
          WHERE i.type IN (1, 2, 6) AND LOWER(i.name) NOT LIKE N'tidemark_totals%' AND LOWER(i.name) NOT LIKE N'tidemark_key%' AND (CHARINDEX(QUOTENAME(c.name), i.filter_definition) > 0
            OR ((c.only_longer = 0 OR i.type = 6 OR i.is_primary_key = 1) AND EXISTS (SELECT 1 FROM sys.index_columns x
              WHERE x.object_id = i.object_id AND x.index_id = i.index_id AND x.column_id = c.column_id)))
          UNION ALL SELECT CONCAT(N'default ', d.name) FROM c JOIN sys.default_constraints d
            ON d.parent_object_id = c.object_id AND d.parent_column_id = c.column_id WHERE c.same_type = 0
          UNION ALL SELECT CONCAT(N'check ', h.name) FROM c JOIN sys.check_constraints h ON h.parent_object_id = c.object_id
            WHERE c.only_longer = 0 AND (h.parent_column_id = c.column_id OR CHARINDEX(QUOTENAME(c.name), h.definition) > 0)
          UNION ALL SELECT CONCAT(N'foreign key ', OBJECT_NAME(f.constraint_object_id)) FROM c JOIN sys.foreign_key_columns f
            ON (f.parent_object_id = c.object_id AND f.parent_column_id = c.column_id) OR (f.referenced_object_id = c.object_id AND f.referenced_column_id = c.column_id)
          UNION ALL SELECT CONCAT(N'computed column ', p.name) FROM c JOIN sys.computed_columns p
            ON p.object_id = c.object_id WHERE CHARINDEX(QUOTENAME(c.name), p.definition) > 0
          UNION ALL SELECT N'its mask' FROM c WHERE c.is_masked = 1\
          """;

  private static final String STATISTICS =
      COLUMN
          + """
          SELECT CONCAT(N'statistics ', s.name) FROM c JOIN sys.stats s ON s.object_id = c.object_id
          WHERE s.user_created = 1 AND (CHARINDEX(QUOTENAME(c.name), s.filter_definition) > 0 OR (c.only_longer = 0 AND EXISTS (
            SELECT 1 FROM sys.stats_columns x WHERE x.object_id = s.object_id AND x.stats_id = s.stats_id AND x.column_id = c.column_id)))\
          """;

  /**
   * Refreshes each view and inline function that is built on three objects, those nearest to them
   * first. The script looks for them, since the login that prints it may not see them.
   */
  private static final String REBIND =
      """
      IF COALESCE(HAS_PERMS_BY_NAME(N'sys.sql_expression_dependencies', N'OBJECT', N'SELECT'), 0) = 0
        OR HAS_PERMS_BY_NAME(QUOTENAME(DB_NAME()), N'DATABASE', N'VIEW DEFINITION') = 0
      """
          + "  THROW 50000, "
          + Dialect.SQL_SERVER.literal(
              "A view gets other columns, and this login cannot find the views that are built on"
                  + " it. Grant it VIEW DEFINITION, and SELECT on sys.sql_expression_dependencies. "
                  + Changelog.step("Let init refresh your views on SQL Server"))
          + ", 1;\n"
          + """
          DECLARE @users TABLE (id int, depth int);
          DECLARE @id int, @name nvarchar(600), @message nvarchar(2000);
          WITH used (id, depth) AS (
            SELECT id, 0 FROM (VALUES (OBJECT_ID(%s)), (OBJECT_ID(%s)), (OBJECT_ID(%s))) own (id)
            UNION ALL
            SELECT d.referencing_id, u.depth + 1 FROM used u
            JOIN sys.sql_expression_dependencies d ON d.referenced_id = u.id AND d.referenced_class = 1 AND d.referencing_class = 1 AND d.is_schema_bound_reference = 0
            JOIN sys.objects o ON o.object_id = d.referencing_id AND o.type IN ('V', 'IF'))
          INSERT INTO @users SELECT id, MAX(depth) FROM used WHERE depth > 0 GROUP BY id;
          WHILE EXISTS (SELECT 1 FROM @users)
          BEGIN
            SELECT TOP (1) @id = id FROM @users ORDER BY depth;
            SET @name = CONCAT(QUOTENAME(OBJECT_SCHEMA_NAME(@id)), N'.', QUOTENAME(OBJECT_NAME(@id)));
            BEGIN TRY
              EXEC sys.sp_refreshsqlmodule @name;
            END TRY
            BEGIN CATCH
              SET @message = CONCAT(@name, N' cannot follow the new columns. Edit or drop it first. ', ERROR_MESSAGE());
              THROW 50000, @message, 1;
            END CATCH;
            DELETE FROM @users WHERE id = @id;
          END\
          """;

  @Override
  public List<String> defineView(Sql sql, View view) throws SQLException {
    return defineUnlessSame(sql, view, "VIEW", view.name(), " AS " + view.query());
  }

  @Override
  public List<String> defineFunction(
      Sql sql, View view, String name, String parameter, String type, UnaryOperator<String> query)
      throws SQLException {
    String body =
        "(@%s %s) RETURNS TABLE AS RETURN (%s)"
            .formatted(parameter, type, query.apply("@" + parameter));
    return defineUnlessSame(sql, view, "FUNCTION", name, body);
  }

  @Override
  public List<String> extendView(Sql sql, String name, String query) throws SQLException {
    return define(sql, "VIEW", name, " AS " + query);
  }

  private static List<String> defineUnlessSame(
      Sql sql, View view, String kind, String name, String body) throws SQLException {
    // Not OBJECT_DEFINITION, which on Babelfish fails beyond 4,000 characters.
    String stored =
        "SELECT COALESCE(definition, '') FROM sys.sql_modules WHERE object_id = OBJECT_ID(?)";
    Optional<String> text = sql.first(stored, row -> row.getString(1), name);
    boolean hidden =
        text.isPresent() ? text.get().isEmpty() : !seesAllIn(sql, view.fact().name().schema());
    boolean same = hidden ? view.asRecorded() : text.orElse("").contains(body);
    return same && !view.stale() ? List.of() : define(sql, kind, name, body);
  }

  /**
   * Whether the login sees every object in the schema. If not, an object on which it has no right
   * looks like one that is missing.
   */
  private static boolean seesAllIn(Sql sql, String schema) throws SQLException {
    return sql.number(
            isBabelfish(sql)
                ? "SELECT CASE WHEN SCHEMA_ID(?) IS NULL OR USER_NAME() = N'dbo' THEN 1 ELSE 0 END"
                : "SELECT COALESCE((SELECT HAS_PERMS_BY_NAME(QUOTENAME(name), N'SCHEMA', N'VIEW"
                    + " DEFINITION') FROM sys.schemas WHERE name = ?), 1)",
            schema)
        == 1;
  }

  @Override
  public Optional<List<String>> columns(Sql sql, TableName view) throws SQLException {
    Optional<TableShape> shape = TableShape.find(sql, view);
    if (shape.isPresent()) {
      return Optional.of(shape.get().columns().stream().map(TableShape.Column::name).toList());
    }
    return seesAllIn(sql, view.schema()) ? Optional.of(List.of()) : Optional.empty();
  }

  @Override
  public List<String> rebindDependents(Sql sql, Views views) throws SQLException {
    // Babelfish refuses to drop a view that another is built on.
    return isBabelfish(sql)
        ? List.of()
        : List.of(
            SqlServerSetup.exec(
                REBIND.formatted(
                    Dialect.SQL_SERVER.literal(views.current()),
                    Dialect.SQL_SERVER.literal(views.asOf()),
                    Dialect.SQL_SERVER.literal(views.asOfAudit()))));
  }

  private static List<String> define(Sql sql, String kind, String name, String body)
      throws SQLException {
    String definition = kind + " " + name + body;
    String create = SqlServerSetup.exec("CREATE " + definition);
    if (isBabelfish(sql)) {
      return List.of("DROP %s IF EXISTS %s".formatted(kind, name), create);
    }
    // The script decides, since the login that prints it may not see what exists.
    return List.of(
        "IF OBJECT_ID(%s) IS NULL %s ELSE %s"
            .formatted(
                Dialect.SQL_SERVER.literal(name),
                create,
                SqlServerSetup.exec("ALTER " + definition)));
  }

  /**
   * Babelfish needs other statements in places. For one, it can alter neither views nor functions.
   */
  static boolean isBabelfish(Sql sql) throws SQLException {
    return sql.number("SELECT CAST(SERVERPROPERTY('Babelfish') AS int)") == 1;
  }

  @Override
  public String unlessRefused(String rows, List<ValueType> columns, String refusal) {
    // A function cannot THROW, but a failed conversion quotes its text. The second branch has it
    // evaluated even where the optimizer finds first that there are no rows. Its columns come from
    // the conversion too: with constants, a reader's filter would let the optimizer drop the
    // branch. So would an equality, which turns them into constants.
    String failure = "CAST(CAST(" + refusal + " AS nvarchar(1000)) AS int)";
    String select =
        columns.stream()
            .map(type -> type.kind() == ValueType.Kind.TEXT ? ValueType.text(1) : type)
            .map(
                type ->
                    "CAST(CAST(g.Failure AS nvarchar(1)) AS %s)"
                        .formatted(Dialect.SQL_SERVER.typeName(type)))
            .collect(joining(", "));
    return "%s\nWHERE %s IS NULL\nUNION ALL SELECT %s FROM (SELECT %s AS Failure) g WHERE g.Failure >= 0"
        .formatted(rows, failure, select, failure);
  }

  /** Rights to Tidemark's tables are granted on its schema, or come with a view's owner. */
  @Override
  public List<String> grantLike(Sql sql, String table, String other) {
    return List.of();
  }

  @Override
  public List<String> dependents(Sql sql, Views views) throws SQLException {
    return referring(
        sql,
        "referenced_id IN (OBJECT_ID(?), OBJECT_ID(?), OBJECT_ID(?))",
        views.current(),
        views.asOf(),
        views.asOfAudit());
  }

  @Override
  public List<String> holders(
      Sql sql, TableShape table, String column, ValueType wider, Views views) throws SQLException {
    List<String> holders =
        new ArrayList<>(
            referring(
                sql,
                "is_schema_bound_reference = 1 AND referenced_id = OBJECT_ID(?) AND referencing_id"
                    + " <> referenced_id AND COL_NAME(referenced_id, referenced_minor_id) = ?",
                table.quoted(),
                column));
    String type = Dialect.SQL_SERVER.typeName(wider).replaceFirst("\\(\\d.*", "");
    holders.addAll(sql.list(HOLDERS, row -> row.getString(1), type, table.quoted(), column));
    if (!isBabelfish(sql)) {
      holders.addAll(sql.list(STATISTICS, row -> row.getString(1), type, table.quoted(), column));
    }
    return holders;
  }

  /**
   * The objects that refer to ours. It finds none in other databases, or if the login may not ask.
   */
  private static List<String> referring(Sql sql, String condition, Object... values)
      throws SQLException {
    if (isBabelfish(sql)
        || sql.number(
                "SELECT HAS_PERMS_BY_NAME(N'sys.sql_expression_dependencies', N'OBJECT',"
                    + " N'SELECT')")
            == 0) {
      return List.of();
    }
    return sql.list(
        "SELECT DISTINCT CONCAT(OBJECT_SCHEMA_NAME(referencing_id), N'.',"
            + " OBJECT_NAME(referencing_id)) FROM sys.sql_expression_dependencies WHERE "
            + condition,
        row -> row.getString(1),
        values);
  }

  @Override
  public boolean dependentsBlock() {
    return false;
  }

  @Override
  public List<String> renameColumn(Views views, String old, String name) {
    return List.of();
  }

  @Override
  public Rework remake(Sql sql, Views views) throws SQLException {
    return new Rework(isBabelfish(sql) ? drop(views) : List.of(), List.of());
  }

  @Override
  public List<String> drop(Views views) {
    return List.of(
        "DROP FUNCTION IF EXISTS " + views.asOf(),
        "DROP FUNCTION IF EXISTS " + views.asOfAudit(),
        "DROP VIEW IF EXISTS " + views.current());
  }

  @Override
  public List<String> release(TableName table) {
    return List.of();
  }

  /** A policy is bound to the schema by default, and so keeps its tables from being dropped. */
  @Override
  public List<String> dropTable(Dialect dialect, TableName table) {
    String unbind =
        """
        DECLARE @unbind nvarchar(max) = (
          SELECT CONCAT(N'ALTER SECURITY POLICY ', QUOTENAME(OBJECT_SCHEMA_NAME(object_id)), N'.',
            QUOTENAME(OBJECT_NAME(object_id)), N' DROP FILTER PREDICATE ON ', %1$s)
          FROM sys.security_predicates WHERE target_object_id = OBJECT_ID(%1$s) AND predicate_type = 0);
        IF @unbind IS NOT NULL EXEC (@unbind)\
        """
            .formatted(dialect.literal(dialect.quote(table)));
    return List.of(
        "IF OBJECT_ID(N'sys.security_predicates') IS NOT NULL " + SqlServerSetup.exec(unbind),
        "DROP TABLE " + dialect.quote(table));
  }

  @Override
  public boolean isPadded(Sql sql, TableShape table, String column) {
    // No collation here tells such texts apart.
    return false;
  }
}
