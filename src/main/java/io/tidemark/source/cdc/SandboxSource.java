package io.tidemark.source.cdc;

import io.tidemark.ir.Expr;
import io.tidemark.jdbc.Condition;
import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.TableName;
import io.tidemark.sql.Refused;
import io.tidemark.sql.SqlToken;
import io.tidemark.tsql.PostgresAgreement;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/** The sandbox as a source. */
final class SandboxSource implements SourceDialect {
  private static final Dialect SQL = Dialect.POSTGRES;

  @Override
  public List<Platform> platforms() {
    return List.of(Platform.SANDBOX);
  }

  @Override
  public Platform platform(Sql sql) {
    return Platform.SANDBOX;
  }

  @Override
  public CaptureJobs jobs(Sql sql) throws SQLException {
    return CaptureJobs.read(sql, "cdc.cdc_jobs", true);
  }

  @Override
  public Condition tablesLike(Sql sql, TableName typed) {
    return new Condition(
        "upper(t.name COLLATE \"und-x-icu\") = upper(? COLLATE \"und-x-icu\")",
        List.of(typed.name()));
  }

  @Override
  public boolean isView(Sql sql, TableName typed) throws SQLException {
    return sql
        .list(
            "SELECT n.nspname, c.relname FROM pg_class c JOIN pg_namespace n ON n.oid ="
                + " c.relnamespace WHERE c.relkind IN ('v', 'm')",
            row -> new TableName(row.getString(1), row.getString(2)))
        .stream()
        .anyMatch(typed::matches);
  }

  @Override
  public List<TableName> views(Sql sql) throws SQLException {
    return sql.list(
        "SELECT schemaname, viewname FROM pg_views WHERE schemaname NOT IN ('pg_catalog',"
            + " 'information_schema', 'sys', 'cdc', 'cdc_capture') ORDER BY 1, 2",
        row -> new TableName(row.getString(1), row.getString(2)));
  }

  /**
   * If the view's comment holds a query, that is taken as its T-SQL. This serves views whose
   * PostgreSQL definition does not read as T-SQL.
   */
  @Override
  public Optional<String> textOfView(Sql sql, TableName typed) throws SQLException {
    return sql.first(
        "SELECT CASE WHEN d ~* '^\\s*(SELECT|WITH|CREATE VIEW)\\s' THEN d ELSE"
            + " pg_get_viewdef(c.oid, true) END FROM pg_class c JOIN pg_namespace n ON n.oid ="
            + " c.relnamespace, obj_description(c.oid, 'pg_class') d WHERE c.relkind = 'v' AND"
            + " lower(n.nspname) = lower(?) AND lower(c.relname) = lower(?)",
        row -> row.getString(1),
        typed.schema(),
        typed.name());
  }

  @Override
  public List<String> columnsOfView(Sql sql, TableName typed) throws SQLException {
    return sql.list(
        """
        SELECT attname FROM pg_attribute JOIN pg_class c ON c.oid = attrelid JOIN pg_namespace n ON n.oid = c.relnamespace
        WHERE lower(n.nspname) = lower(?) AND lower(c.relname) = lower(?) AND attnum > 0 ORDER BY attnum\
        """,
        row -> row.getString(1),
        typed.schema(),
        typed.name());
  }

  @Override
  public Optional<String> timeZone(Sql sql) throws SQLException {
    return sql.first("SELECT current_setting('log_timezone')", row -> row.getString(1));
  }

  @Override
  public Optional<ZoneOffset> offsetOf(Sql sql, String zone) {
    return Optional.empty();
  }

  @Override
  public Optional<String> synonymFor(Sql sql, TableName typed) {
    return Optional.empty();
  }

  @Override
  public String primaryKeyQuery() {
    return """
    SELECT k.id FROM pg_constraint c, unnest(c.conkey) WITH ORDINALITY k (id, place)
    WHERE c.conrelid::int = ? AND c.contype = 'p' ORDER BY k.place\
    """;
  }

  @Override
  public String uniqueIndexesQuery() {
    return """
    SELECT i.indexrelid::int, k.id FROM pg_index i, unnest(i.indkey::int2[]) WITH ORDINALITY k (id, place)
    WHERE i.indrelid::int = ? AND i.indisunique AND i.indisvalid AND i.indpred IS NULL
      AND k.place <= i.indnkeyatts\
    """;
  }

  @Override
  public String referrersQuery() {
    return "SELECT COUNT(*) FROM pg_constraint WHERE confrelid::int = ? AND conrelid <> confrelid";
  }

  @Override
  public String foreignKeysQuery() {
    return """
    SELECT c.oid::int, c.confrelid::int, k.own, k.parent, c.convalidated::int
    FROM pg_constraint c, unnest(c.conkey, c.confkey) WITH ORDINALITY k (own, parent, place)
    WHERE c.conrelid::int = ? AND c.contype = 'f' AND c.conparentid = 0 ORDER BY c.oid, k.place\
    """;
  }

  /** A generated column's formula is a cast in PostgreSQL's syntax, and its value cannot change. */
  @Override
  public List<String> namesInFormula(String formula) {
    if (!formula.startsWith("CAST(")) {
      return SourceDialect.super.namesInFormula(formula);
    }
    List<SqlToken> tokens = SqlToken.split(formula);
    // T-SQL's tokens take an array's brackets for a name, and would miss the columns inside them.
    if (tokens.stream().anyMatch(token -> token.text().startsWith("["))) {
      throw new Refused(0, "It has an array, which T-SQL lacks.");
    }
    return IntStream.range(1, tokens.size() - 1)
        .filter(i -> tokens.get(i).isName() && !tokens.get(i + 1).is("("))
        // What follows these is a type.
        .filter(i -> !tokens.get(i - 1).is("::") && !tokens.get(i - 1).is("AS"))
        .mapToObj(i -> tokens.get(i).unquoted())
        .toList();
  }

  @Override
  public boolean speaksTsql() {
    return false;
  }

  @Override
  public String defaultCollation(Sql sql) {
    return "C";
  }

  @Override
  public boolean readsAsTsql(String typed, Expr value) {
    return PostgresAgreement.holdsFor(typed, value);
  }

  @Override
  public String sample(String percent) {
    return " TABLESAMPLE SYSTEM (" + percent + ")";
  }

  /** The sandbox's clock is in the zone of its log. */
  @Override
  public Optional<ZoneOffset> offsetAt(Sql sql, Instant moment) throws SQLException {
    return sql.first(
        "SELECT CAST(EXTRACT(epoch FROM (t AT TIME ZONE current_setting('log_timezone'))"
            + " - (t AT TIME ZONE 'UTC')) AS int) FROM CAST(? AS timestamptz) t",
        row -> ZoneOffset.ofTotalSeconds(row.getInt(1)),
        moment.toString());
  }

  @Override
  public String commitTimeParameter() {
    return "CAST(? AS timestamp)";
  }

  @Override
  public String collation(SourceColumn column) {
    return "";
  }

  @Override
  public String textParameter(SourceColumn column, String type) {
    return "CAST(? AS " + type + ")";
  }

  @Override
  public String tableInSnapshot(String snapshot, TableName table) {
    String schema = snapshot.toLowerCase(Locale.ROOT) + "." + table.schema();
    return SQL.quote(new TableName(schema, table.name()));
  }

  @Override
  public String createSnapshot(Sql sql, String name) {
    return "CALL sys.sp_create_snapshot(" + SQL.literal(name) + ");";
  }

  @Override
  public String purgeFormat() {
    return "CALL sys.sp_cdc_cleanup_change_table(%s, decode('%s', 'hex'), %s);";
  }

  @Override
  public boolean isReadOnly(Sql sql) throws SQLException {
    return sql.number("SELECT current_setting('transaction_read_only')::boolean::int") == 1;
  }

  @Override
  public String unquoted(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  @Override
  public boolean hasRight(Sql sql, TableName table, String right) throws SQLException {
    // By object id, since looking a name up fails without the use of its schema.
    return sql.number(
            "SELECT (has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, ?))::int"
                + " FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace"
                + " WHERE n.nspname = ? AND c.relname = ?",
            right,
            table.schema(),
            table.name())
        == 1;
  }

  @Override
  public BlindSpots.RowFilter rowFilter(Sql sql, int objectId) throws SQLException {
    return sql.number("SELECT row_security_active(CAST(? AS oid))::int", objectId) == 1
        ? BlindSpots.RowFilter.APPLIES
        : BlindSpots.RowFilter.NONE;
  }

  @Override
  public String unfilledColumnsQuery() {
    return "SELECT column_id FROM sys.unfilled_columns WHERE object_id = ? ORDER BY column_id";
  }

  /** A PostgreSQL database has one encoding. */
  @Override
  public List<Integer> foreignTextColumns(Sql sql, int objectId) {
    return List.of();
  }

  @Override
  public boolean mayUnmask(Sql sql, List<TableName> tables) {
    return false;
  }
}
