package io.tidemark.enable;

import static io.tidemark.enable.SqlServerSteps.id;
import static java.util.stream.Collectors.joining;

import io.tidemark.jdbc.Dialect;
import io.tidemark.model.TableName;
import java.util.List;

/**
 * The T-SQL that gives tables their capture instances. The server makes each choice as the script
 * runs, since the script may have been printed without it.
 */
record SqlServerCapture(EnableOptions options) {
  private static final Dialect SQL = Dialect.SQL_SERVER;
  private static final int MAX_INSTANCE_LENGTH = 100;

  /** Whether capturing the column {@code c} would limit what can be written to it. */
  private static final String LIMITED =
      "(@limit BETWEEN 0 AND 2147483646 AND c.is_computed = 0 AND (c.max_length = -1 OR"
          + " TYPE_NAME(c.system_type_id) IN (N'text', N'ntext', N'image')))";

  private static final String DECLARE_LIMIT =
      """
      DECLARE @limit int = ISNULL((
        SELECT CAST(value_in_use AS int) FROM sys.configurations WHERE name = N'max text repl size (B)'), 65536);\
      """;

  /** An index's INCLUDE columns have the key ordinal 0. */
  private static final String CHOOSE_KEY =
      """
      DECLARE @index sysname = (
        SELECT TOP (1) i.name FROM sys.indexes i
        WHERE i.object_id = @table AND i.is_unique = 1 AND i.has_filter = 0 AND i.is_disabled = 0
          AND NOT EXISTS (
            SELECT 1 FROM sys.index_columns k
            JOIN sys.columns c ON c.object_id = k.object_id AND c.column_id = k.column_id
            WHERE k.object_id = @table AND k.index_id = i.index_id AND k.key_ordinal > 0
              AND (c.is_nullable = 1 OR c.is_computed = 1))
        ORDER BY i.is_primary_key DESC, i.name);\
      """;

  /** SQL Server 2016 has no STRING_AGG. A list that stays NULL means all columns. */
  private static final String LIST_COLUMNS =
      """
      DECLARE @list nvarchar(max), @id int = 0;
      IF (SELECT COUNT(*) FROM @columns) < (SELECT COUNT(*) FROM sys.columns WHERE object_id = @table)
      BEGIN
        WHILE EXISTS (SELECT 1 FROM @columns WHERE id > @id)
        BEGIN
          SET @id = (SELECT MIN(id) FROM @columns WHERE id > @id);
          SET @list = CONCAT(@list + N', ', (SELECT QUOTENAME(name) FROM @columns WHERE id = @id));
        END;
        PRINT N'Large columns are left out, so that writes to them stay unlimited. Captured: ' + @list;
      END;\
      """;

  static Step protectWrites(List<WantedTable> tables) {
    return new Step(
        """
        Check that capturing large columns will not make the application's writes fail.
        A statement can write only `max text repl size` bytes to a captured (max), xml, text, ntext
        or image column, by default 65,536. More fails with error 7139.\
        """,
        """
        %s
        DECLARE @captured TABLE (table_id int, column_id int);
        IF OBJECT_ID(N'cdc.change_tables') IS NOT NULL
          INSERT INTO @captured SELECT t.source_object_id, k.column_id
          FROM cdc.change_tables t JOIN cdc.captured_columns k ON k.object_id = t.object_id;
        DECLARE @column nvarchar(300) = (
          SELECT MIN(CONCAT(OBJECT_NAME(c.object_id), N'.', c.name)) FROM sys.columns c
          WHERE %s
            AND NOT EXISTS (SELECT 1 FROM @captured WHERE table_id = c.object_id AND column_id = c.column_id)
            AND (%s));
        IF @column IS NOT NULL
        BEGIN
          RAISERROR (%s, 16, 1, @column, @limit);
          SET NOEXEC ON;
        END;
        """
            .formatted(
                DECLARE_LIMIT,
                LIMITED,
                tables.stream().map(SqlServerCapture::isNeeded).collect(joining("\n      OR ")),
                SQL.literal(
                    "With CDC on %s, writing more than %d bytes to it would fail with error 7139."
                        + " Nothing was changed. Take it out of the pipeline, or lift the limit:"
                        + " EXEC sys.sp_configure N'max text repl size', -1; RECONFIGURE; (on RDS"
                        + " and Cloud SQL, in the instance's settings). To accept the limit,"
                        + " capture the table yourself with sys.sp_cdc_enable_table.")));
  }

  /**
   * A condition for the columns that must be captured. If all are wanted and the table already has
   * an instance, only the used ones are required: an administrator has chosen which other large
   * columns to capture.
   */
  private static String isNeeded(WantedTable table) {
    return "c.object_id = %s AND (%s%s)"
        .formatted(
            id(table.name()),
            isUsed(table),
            table.allColumns()
                ? " OR NOT EXISTS (SELECT 1 FROM @captured WHERE table_id = c.object_id)"
                : "");
  }

  /** A computed column stands for those of its formula, which SQL Server stores in brackets. */
  private static String isUsed(WantedTable table) {
    return table.columns().isEmpty()
        ? "1 = 0"
        : """
        c.is_computed = 0 AND (c.name COLLATE Latin1_General_CI_AS IN (%1$s)
          OR EXISTS (SELECT 1 FROM sys.computed_columns f
            WHERE f.object_id = c.object_id AND f.name COLLATE Latin1_General_CI_AS IN (%1$s)
              AND CHARINDEX(QUOTENAME(c.name) COLLATE Latin1_General_CI_AS, f.definition) > 0))\
        """
            .formatted(table.columns().stream().map(SQL::literal).collect(joining(", ")));
  }

  Step capture(WantedTable table) {
    return new Step(
        EnableScript.CAPTURE_COMMENT.formatted(SQL.quote(table.name()))
            + " Large columns that the pipeline does not\n"
            + "use are left out while their size is limited. An unpartitioned table gets warning"
            + " 22857.",
        String.join(
            "\n",
            chooseColumns(table),
            CHOOSE_KEY,
            returnUnlessNeeded(table),
            LIST_COLUMNS,
            chooseName(table),
            SqlServerAgent.patiently(
                enable(
                    table.name(),
                    "capture_instance = @instance",
                    "@capture_instance = @instance, @index_name = @index, @captured_column_list ="
                        + " @list,\n"
                        + "    "))));
  }

  Step captureOwn(TableName table) {
    return new Step(
        "Capture %s, unless it is captured already.".formatted(SQL.quote(table)),
        SqlServerAgent.patiently(enable(table, "source_object_id = " + id(table), "")));
  }

  private static String chooseColumns(WantedTable table) {
    String capturedAlready =
        """
         OR EXISTS (
            SELECT 1 FROM cdc.change_tables t JOIN cdc.captured_columns k ON k.object_id = t.object_id
            WHERE t.source_object_id = @table AND k.column_id = c.column_id)\
        """;
    return """
    DECLARE @table int = %s;
    %s
    DECLARE @columns TABLE (id int, name sysname, is_used int);
    INSERT INTO @columns
    SELECT c.column_id, c.name, IIF(%s, 1, 0) FROM sys.columns c
    WHERE c.object_id = @table AND (%3$s
      OR NOT %s%s);\
    """
        .formatted(
            id(table.name()),
            DECLARE_LIMIT,
            isUsed(table),
            LIMITED,
            table.allColumns() ? capturedAlready : "");
  }

  private static String returnUnlessNeeded(WantedTable table) {
    return """
    DECLARE @instances TABLE (lacks_used int, lacks_other int, lacks_key int);
    INSERT INTO @instances
    SELECT
      (SELECT COUNT(*) FROM @columns WHERE is_used = 1
         AND id NOT IN (SELECT column_id FROM cdc.captured_columns WHERE object_id = t.object_id)),
      %s,
      (SELECT ISNULL(MAX(CAST(c.is_computed AS int)), 1) FROM cdc.index_columns k
       JOIN sys.columns c ON c.object_id = @table AND c.column_id = k.column_id WHERE k.object_id = t.object_id)
    FROM cdc.change_tables t WHERE t.source_object_id = @table;
    IF EXISTS (SELECT 1 FROM @instances WHERE lacks_used + lacks_other = 0 AND (lacks_key = 0 OR @index IS NULL))
      RETURN;
    IF (SELECT COUNT(*) FROM @instances) > 1
    BEGIN
      IF EXISTS (SELECT 1 FROM @instances WHERE lacks_used = 0)
        PRINT %s;
      ELSE
        RAISERROR (N'%%s', 16, 1, %s);
      RETURN;
    END;\
    """
        .formatted(
            table.allColumns()
                ? "(SELECT COUNT(*) FROM @columns\n"
                    + "   WHERE id NOT IN (SELECT column_id FROM cdc.captured_columns WHERE"
                    + " object_id = t.object_id))"
                : "0",
            SQL.literal(EnableScript.NO_BETTER_INSTANCE.formatted(table.name())),
            SQL.literal(
                EnableScript.NO_FREE_INSTANCE.formatted(
                    table.name(), String.join(", ", table.columns()))));
  }

  private static String chooseName(WantedTable table) {
    return """
    DECLARE @stem nvarchar(300) = %s;
    DECLARE @instance sysname = RTRIM(LEFT(@stem, %s));
    DECLARE @suffix int = 1;
    WHILE EXISTS (SELECT 1 FROM cdc.change_tables WHERE capture_instance = @instance)
      OR OBJECT_ID(N'cdc.' + QUOTENAME(@instance + N'_CT')) IS NOT NULL
    BEGIN
      SET @suffix = @suffix + 1;
      SET @instance = CONCAT(LEFT(@stem, %s), N'_', @suffix);
    END;\
    """
        .formatted(
            SQL.literal(table.defaultInstance()), MAX_INSTANCE_LENGTH, MAX_INSTANCE_LENGTH - 5);
  }

  private String enable(TableName table, String done, String choices) {
    return """
    IF NOT EXISTS (SELECT 1 FROM cdc.change_tables WHERE %s)
      EXEC sys.sp_cdc_enable_table
        @source_schema = %s, @source_name = %s, @role_name = %s,
        %s@supports_net_changes = 0, @allow_partition_switch = %s;\
    """
        .formatted(
            done,
            SQL.literal(table.schema()),
            SQL.literal(table.name()),
            SQL.literal(options.role()),
            choices,
            options.partitionSwitch() ? 1 : 0);
  }
}
