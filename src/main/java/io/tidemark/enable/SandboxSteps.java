package io.tidemark.enable;

import static java.util.stream.Collectors.joining;

import io.tidemark.jdbc.Dialect;
import io.tidemark.model.TableName;
import io.tidemark.source.cdc.CaptureFence;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The script for the sandbox, which is PostgreSQL. */
final class SandboxSteps implements Steps {
  private static final Dialect SQL = Dialect.POSTGRES;
  private static final String RAISED_BY_SCRIPT = "P0001";
  private static final String NO_SUCH_ROUTINE = "42883";

  private final EnableOptions options;
  private final String role;

  SandboxSteps(EnableOptions options) {
    this.options = options;
    this.role = SQL.quote(options.role());
  }

  @Override
  public String howToRun() {
    return """
    This is the sandbox's form. Run it as postgres:
      psql -h 127.0.0.1 -p <port> -U postgres -d source -v ON_ERROR_STOP=1 -f <this file>\
    """;
  }

  @Override
  public String batchEnd() {
    return "";
  }

  @Override
  public Optional<String> advice(SQLException fault) {
    if (NO_SUCH_ROUTINE.equals(fault.getSQLState())) {
      return Optional.of(
          "If an earlier release has started this sandbox, stop it and start it with this release. "
              + EnableScript.RUN_AGAIN);
    }
    return Optional.of(EnableScript.RUN_AGAIN)
        .filter(again -> RAISED_BY_SCRIPT.equals(fault.getSQLState()));
  }

  @Override
  public String requireTables(List<TableName> tables) {
    return tables.stream().map(table -> "SELECT " + find(table) + ";").collect(joining("\n"));
  }

  /** The sandbox captures values of any size. */
  @Override
  public List<Step> protectWrites(List<WantedTable> tables) {
    return List.of();
  }

  @Override
  public List<Step> prepareDatabase() {
    return List.of(
        new Step(
            "Turn CDC on for the database.\nSnapshot isolation is always on here.",
            "CALL sys.sp_cdc_enable_db();"));
  }

  @Override
  public Step createRole() {
    return new Step(
        EnableScript.ROLE_COMMENT.formatted(role),
        block(ifNoRole(options.role(), "CREATE ROLE " + role)));
  }

  @Override
  public Step capture(WantedTable table) {
    TableName name = table.name();
    // PostgreSQL cuts names at 63 bytes, and an instance's functions have its name at their end.
    String body =
        """
        DECLARE
          source regclass := %1$s;
          named text[] := ARRAY(SELECT sys.fold(typed) FROM unnest(ARRAY[%2$s]::text[]) typed);
          used int[] := ARRAY(SELECT column_id FROM sys.columns WHERE object_id = source::int AND is_computed = 0
            AND (sys.fold(name) = ANY (named) OR name IN (
              SELECT column_name FROM information_schema.column_column_usage
              WHERE sys.fold(dependent_column) = ANY (named) AND (table_schema, table_name) = (
                SELECT nspname, relname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE c.oid = source))));
          wanted int[] := %3$s;
          row_key text := (
            SELECT c.relname FROM pg_index i JOIN pg_class c ON c.oid = i.indexrelid
            WHERE i.indrelid = source AND i.indisunique AND i.indpred IS NULL AND i.indexprs IS NULL
              AND NOT EXISTS (
                SELECT FROM pg_attribute WHERE attrelid = source AND (NOT attnotnull OR attgenerated <> '')
                  AND attnum IN (SELECT unnest(i.indkey::int2[]) LIMIT i.indnkeyatts))
            ORDER BY i.indisprimary DESC, c.relname LIMIT 1);
          stem text := %4$s;
          instance text := stem;
          suffix int := 1;
          instances int;
          usable boolean;
          serves boolean;
        BEGIN
          SELECT count(*), bool_or(ids @> used), bool_or(ids @> wanted AND (keyed OR row_key IS NULL))
          INTO instances, usable, serves
          FROM cdc.change_tables t,
            LATERAL (SELECT array_agg(column_id) AS ids FROM cdc.captured_columns WHERE object_id = t.object_id) a,
            LATERAL (SELECT coalesce(max(c.is_computed) = 0, false) AS keyed FROM cdc.index_columns k
                     JOIN sys.columns c ON c.object_id = source::int AND c.column_id = k.column_id
                     WHERE k.object_id = t.object_id) b
          WHERE t.source_object_id = source::int;
          IF serves THEN
            RETURN;
          ELSIF instances > 1 AND usable THEN
            RAISE NOTICE USING MESSAGE = %5$s;
            RETURN;
          ELSIF instances > 1 THEN
            RAISE EXCEPTION USING MESSAGE = %6$s;
          END IF;
          WHILE octet_length(instance) > 60 OR EXISTS (
            SELECT FROM cdc.change_tables t WHERE sys.fold('fn_cdc_get_all_changes_' || t.capture_instance)::name
                                                = sys.fold('fn_cdc_get_all_changes_' || instance)::name)
          LOOP
            WHILE octet_length(stem) > 36 LOOP
              stem := left(stem, -1);
            END LOOP;
            suffix := suffix + 1;
            instance := stem || '_' || suffix;
          END LOOP;
          CALL sys.sp_cdc_enable_table(%7$s, %8$s, %9$s, instance,
            index_name => row_key, supports_net_changes => 0, allow_partition_switch => %10$s);
        END;
        """
            .formatted(
                find(name),
                table.columns().stream().map(SQL::literal).collect(joining(", ")),
                table.allColumns()
                    ? "ARRAY(SELECT column_id FROM sys.columns WHERE object_id = source::int)"
                    : "used",
                SQL.literal(table.defaultInstance()),
                SQL.literal(EnableScript.NO_BETTER_INSTANCE.formatted(name)),
                SQL.literal(
                    EnableScript.NO_FREE_INSTANCE.formatted(
                        name, String.join(", ", table.columns()))),
                SQL.literal(name.schema()),
                SQL.literal(name.name()),
                SQL.literal(options.role()),
                options.partitionSwitch() ? 1 : 0);
    return new Step(EnableScript.CAPTURE_COMMENT.formatted(SQL.quote(name)), block(body));
  }

  @Override
  public Step captureOwn(TableName table) {
    return new Step(
        "Capture %s, unless it is captured already.".formatted(table),
        block(
            """
            IF NOT EXISTS (SELECT FROM cdc.change_tables WHERE source_object_id = %s::int) THEN
              CALL sys.sp_cdc_enable_table(%s, %s, %s, supports_net_changes => 0, allow_partition_switch => 0);
            END IF;
            """
                .formatted(
                    find(table),
                    SQL.literal(table.schema()),
                    SQL.literal(table.name()),
                    SQL.literal(options.role()))));
  }

  @Override
  public String createOwnSchema() {
    return "CREATE SCHEMA IF NOT EXISTS %s;".formatted(CaptureFence.MARKER_TABLE.schema());
  }

  @Override
  public AuthorSteps authors() {
    return new SandboxAuthorSteps();
  }

  @Override
  public String createMarker() {
    return """
    CREATE TABLE IF NOT EXISTS %2$s (Token bigint PRIMARY KEY);
    GRANT USAGE ON SCHEMA %1$s TO %3$s;
    GRANT SELECT, INSERT, DELETE ON %2$s TO %3$s;
    """
        .formatted(CaptureFence.MARKER_TABLE.schema(), CaptureFence.MARKER_TABLE, role);
  }

  /** A query is translated to one over the tables, so no view is read here. */
  @Override
  public List<Step> grantReading(List<TableName> tables, List<TableName> views) {
    return List.of(
        new Step(
            "Let the role read the tables, for loads.",
            tables.stream()
                .map(
                    table ->
                        "CALL sys.grant_select(%s, %s);"
                            .formatted(find(table), SQL.literal(options.role())))
                .collect(joining("\n"))));
  }

  @Override
  public String grantChanges() {
    return "CALL sys.grant_changes(%s, %s);"
        .formatted(SQL.literal(options.role()), SQL.literal(EnableOptions.SHARED_ROLE));
  }

  @Override
  public List<Step> admit(String login) {
    String quoted = SQL.quote(login);
    return List.of(
        new Step(
            "Add the pipeline's login %s to the role.\nIt is created if need be, with the sandbox's password."
                .formatted(quoted),
            block(
                ifNoRole(
                        login,
                        "EXECUTE format('CREATE ROLE %%I LOGIN PASSWORD %%L', %s, (SELECT rolpassword FROM pg_authid WHERE rolname = 'postgres'))"
                            .formatted(SQL.literal(login)))
                    + "GRANT %s TO %s;".formatted(role, quoted))));
  }

  @Override
  public String setRetention(Duration retention) {
    return "CALL sys.sp_cdc_change_job('cleanup', retention => %s);"
        .formatted(retention.toMinutes());
  }

  @Override
  public List<Step> runCapture(@Nullable Duration pollingInterval) {
    if (pollingInterval != null) {
      throw EnableScript.refuse(
          "The sandbox's polling is set when it starts. Leave --polling-interval out.");
    }
    return List.of(new Step("Start capture, unless it runs.", "CALL sys.sp_cdc_start_job();"));
  }

  private static String ifNoRole(String name, String create) {
    return "IF NOT EXISTS (SELECT FROM pg_roles WHERE rolname = %s) THEN\n  %s;\nEND IF;\n"
        .formatted(SQL.literal(name), create);
  }

  static String find(TableName table) {
    return "sys.find_table(%s, %s)"
        .formatted(SQL.literal(table.schema()), SQL.literal(table.name()));
  }

  private static String block(String body) {
    // A name in the body may itself hold the quote.
    String quote = "$$";
    while (body.contains(quote)) {
      quote = "$x" + quote.substring(1);
    }
    return "DO " + quote + " BEGIN\n" + body.indent(2) + "END " + quote + ";";
  }
}
