package io.tidemark.warehouse.dialect;

import static java.util.stream.Collectors.joining;

import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Readers on PostgreSQL, whose functions read with the rights of their caller. */
final class PostgresReaders implements ReaderDialect {
  private static final Dialect SQL = Dialect.POSTGRES;

  /** Roles belong to the server, and another of its databases may have a pipeline of this name. */
  @Override
  public String roleFor(Sql sql, String pipeline) throws SQLException {
    // The database's underscores are replaced, or a_b with c and a with b_c would share a role.
    return "%s_%s_readers".formatted(sql.connection().getCatalog().replace('_', '/'), pipeline);
  }

  @Override
  public boolean hasRole(Sql sql, String role) throws SQLException {
    return sql.number("SELECT COUNT(*) FROM pg_roles WHERE rolname = ?", role) == 1;
  }

  @Override
  public boolean mayCreateRoles(Sql sql) throws SQLException {
    return sql.number(
            "SELECT (rolsuper OR rolcreaterole)::int FROM pg_roles WHERE rolname = CURRENT_USER")
        == 1;
  }

  @Override
  public boolean mayGrantIn(Sql sql, String schema) throws SQLException {
    return sql.number(
            "SELECT COUNT(*) FROM pg_namespace WHERE nspname = ? AND NOT has_schema_privilege(oid,"
                + " 'USAGE WITH GRANT OPTION')",
            schema)
        == 0;
  }

  @Override
  public boolean awaitsGrant(Sql sql, String role, Offered fact) throws SQLException {
    return sql.number(
            "SELECT COUNT(*) FROM pg_class WHERE oid = to_regclass(?) AND pg_has_role(relowner,"
                + " 'USAGE') AND NOT (has_table_privilege(?, oid, 'SELECT') AND"
                + " has_schema_privilege(?, relnamespace, 'USAGE'))",
            fact.views().current(),
            role,
            role)
        == 1;
  }

  @Override
  public List<String> grant(Sql sql, String role, Offered fact) {
    String tables =
        Stream.of(fact.fact(), fact.totals(), fact.history())
            .filter(Objects::nonNull)
            .map(SQL::quote)
            .collect(joining(", "));
    List<String> rights =
        new ArrayList<>(
            List.of(
                "USAGE ON SCHEMA tidemark, " + SQL.quote(fact.fact().schema()),
                "SELECT ON %s, %s, tidemark.Freshness, tidemark.Publish"
                    .formatted(fact.views().current(), tables),
                "EXECUTE ON FUNCTION %s(timestamptz), %s(bigint)"
                    .formatted(fact.views().asOf(), fact.views().asOfAudit())));
    READ_BY_VIEWS.forEach(
        (table, columns) -> rights.add("SELECT (%s) ON tidemark.%s".formatted(columns, table)));
    String create =
        "IF NOT EXISTS (SELECT FROM pg_roles WHERE rolname = %s) THEN CREATE ROLE %s NOLOGIN; END IF;"
            .formatted(SQL.literal(role), SQL.quote(role));
    return List.of(
        ifPermitted(
            Stream.concat(
                Stream.of(create),
                rights.stream().map(each -> "GRANT %s TO %s;".formatted(each, SQL.quote(role))))));
  }

  @Override
  public List<String> describe(
      Sql sql, TableName object, boolean isView, String text, Map<String, String> columns) {
    String name = SQL.quote(object);
    String oid = SQL.literal(name) + "::regclass";
    List<String> comments = new ArrayList<>();
    comments.add(
        comment(
            "obj_description(%s, 'pg_class')".formatted(oid),
            (isView ? "VIEW " : "TABLE ") + name,
            text));
    columns.forEach(
        (column, own) ->
            comments.add(
                comment(
                    "(SELECT col_description(attrelid, attnum) FROM pg_attribute WHERE attrelid = %s AND attname = %s)"
                        .formatted(oid, SQL.literal(column)),
                    "COLUMN " + name + "." + SQL.quote(column),
                    own)));
    return List.of(ifPermitted(comments.stream()));
  }

  private static String comment(String present, String target, String text) {
    return "IF COALESCE(starts_with(%s, %s), TRUE) THEN COMMENT ON %s IS %s; END IF;"
        .formatted(
            present, SQL.literal(OWN_DESCRIPTION), target, SQL.literal(OWN_DESCRIPTION + text));
  }

  private static String ifPermitted(Stream<String> statements) {
    return "DO "
        + SQL.literal(
            statements.collect(
                joining(
                    "\n  ",
                    "BEGIN\n  ",
                    "\nEXCEPTION WHEN insufficient_privilege THEN NULL; END")));
  }
}
