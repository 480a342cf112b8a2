package io.tidemark.warehouse.dialect;

import static java.util.stream.Collectors.joining;

import io.tidemark.cli.demo.View;
import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.TableName;
import io.tidemark.model.ValueType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Views on PostgreSQL, which replaces one only if its columns stay. */
final class PostgresViews implements ViewDialect {
  private static final String REFUSE =
      """
      BEGIN
        RAISE EXCEPTION '%', message USING ERRCODE = 'invalid_parameter_value';
      END \
      """;

  /**
   * A query for dependent objects. Its {@code %s} is a condition on {@code d}, which can use the
   * oids in {@code own}. A column among the results is a generated column.
   */
  private static final String DEPENDENTS =
      """
      WITH own AS (SELECT to_regclass(?)::oid AS rel, ARRAY[to_regprocedure(?)::oid, to_regprocedure(?)::oid] AS procs)
      SELECT DISTINCT CASE WHEN r.oid IS NULL THEN pg_describe_object(d.classid, d.objid, d.objsubid)
                           ELSE pg_describe_object('pg_class'::regclass, r.ev_class, 0) END
      FROM own, pg_depend d LEFT JOIN pg_rewrite r ON d.classid = 'pg_rewrite'::regclass AND r.oid = d.objid
      WHERE (d.deptype = 'n' OR (d.classid = 'pg_class'::regclass AND d.objsubid > 0)) AND (r.oid IS NULL OR r.ev_class IS DISTINCT FROM own.rel)
        AND NOT (d.classid = 'pg_proc'::regclass AND array_position(own.procs, d.objid) IS NOT NULL)
        AND (%s) ORDER BY 1\
      """;

  /**
   * A query for GRANT statements. It is formatted with the object's kind, and a query for its ACLs.
   */
  private static final String GRANTS =
      """
      SELECT format('GRANT %%s%%s ON %1$s %%s TO %%s%%s', g.privilege_type, o.part, ?,
                    CASE g.grantee WHEN 0 THEN 'PUBLIC' ELSE g.grantee::regrole::text END,
                    CASE WHEN g.is_grantable THEN ' WITH GRANT OPTION' END)
      FROM (%2$s) o, aclexplode(o.acl) g ORDER BY 1\
      """;

  @Override
  public Optional<List<String>> columns(Sql sql, TableName view) throws SQLException {
    return Optional.of(
        sql.list(
            """
            SELECT a.attname FROM pg_attribute a JOIN pg_class c ON c.oid = a.attrelid JOIN pg_namespace n ON n.oid = c.relnamespace
            WHERE n.nspname = ? AND c.relname = ? AND a.attnum > 0 AND NOT a.attisdropped ORDER BY a.attnum\
            """,
            row -> row.getString(1),
            view.schema(),
            view.name()));
  }

  @Override
  public List<String> rebindDependents(Sql sql, Views views) {
    // The server spells a view's columns out when it is made.
    return List.of();
  }

  @Override
  public List<String> defineView(Sql sql, View view) throws SQLException {
    List<String> statements = new ArrayList<>();
    boolean asReader =
        new PostgresAccessSetup().hasRowSecurity(sql, view.fact())
            || new PostgresAccessSetup().hasRowSecurity(sql, view.read());
    String table = view.read().quoted();
    if (asReader && !hasFunction(sql, rowsOf(table), "TABLE " + table)) {
      statements.add(
          "CREATE OR REPLACE FUNCTION %s RETURNS SETOF %s LANGUAGE sql STABLE PARALLEL SAFE AS %s"
              .formatted(rowsOf(table), table, Dialect.POSTGRES.literal("TABLE " + table)));
    }
    String query = guarded(view, asReader);
    if (view.stale() || !statements.isEmpty() || !hasView(sql, view, query, asReader)) {
      statements.addAll(
          view.exists()
              ? extendView(sql, view.name(), query)
              : List.of(replace(view.name(), query)));
    }
    if (!hasFunction(sql, "tidemark.Refuse(text)", REFUSE)) {
      statements.add(
          "CREATE OR REPLACE FUNCTION tidemark.Refuse(message text) RETURNS int\n"
              + "LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE AS $$%s$$".formatted(REFUSE));
    }
    return statements;
  }

  /**
   * The view's query, made to fail for a reader who would get past a policy through it.
   *
   * <p>A view reads with its owner's rights, which no policy binds. So with {@code asReader} it
   * reads through a function, which has the caller's. A policy can be added at any time, hence the
   * guard. It fails by a cast, since a call of {@code tidemark.Refuse} would need a right.
   */
  private static String guarded(View view, boolean asReader) {
    String table = view.read().quoted();
    String onFact = isBound(view.fact());
    String onRead = isBound(view.read());
    String from = "FROM " + table + " f";
    if (!view.query().contains(from)) {
      throw new IllegalStateException("The query of " + view.name() + " lacks " + from);
    }
    String rows =
        asReader
            ? view.query().replace(from, "FROM " + rowsOf("NULL::" + table) + " f")
            : view.query();
    return "SELECT * FROM (%s) g WHERE (SELECT CAST(CASE WHEN %s THEN %s END AS int)) IS NULL"
        .formatted(
            rows,
            asReader
                ? onFact + " AND NOT " + onRead
                : Stream.of(onFact, onRead).distinct().collect(joining(" OR ")),
            Dialect.POSTGRES.literal(
                view.fact().name()
                    + " has row-level security that this view would bypass. Run `tidemark init`,"
                    + " and then `tidemark check`."));
  }

  private static String isBound(TableShape table) {
    return "row_security_active(%s::regclass)".formatted(Dialect.POSTGRES.literal(table.quoted()));
  }

  /** One name serves every table, since the argument's type picks the function. */
  private static String rowsOf(String argument) {
    return "tidemark.RowsOf(" + argument + ")";
  }

  @Override
  public List<String> release(TableName table) {
    return List.of("DROP FUNCTION IF EXISTS " + rowsOf(Dialect.POSTGRES.quote(table)));
  }

  @Override
  public List<String> extendView(Sql sql, String name, String query) throws SQLException {
    return Stream.concat(Stream.of(replace(name, query)), options(sql, name).stream()).toList();
  }

  private static String replace(String view, String query) {
    return "CREATE OR REPLACE VIEW " + view + " AS " + query;
  }

  /**
   * The statements that restore a view's options, such as {@code security_invoker}. A new
   * definition loses them.
   */
  private static List<String> options(Sql sql, String view) throws SQLException {
    return sql.list(
        "SELECT array_to_string(reloptions, ', ') FROM pg_class WHERE oid = to_regclass(?) AND"
            + " reloptions IS NOT NULL",
        row -> "ALTER VIEW %s SET (%s)".formatted(view, row.getString(1)),
        view);
  }

  /**
   * Whether the view already has this query. The server rewords a view's text, so the two plans are
   * compared, or else the record of the last {@code init} is trusted.
   */
  private static boolean hasView(Sql sql, View view, String query, boolean asReader)
      throws SQLException {
    String mayRead =
        "SELECT (has_table_privilege(?, 'SELECT') AND has_table_privilege(?, 'SELECT'))::int";
    if (sql.number(mayRead, view.name(), view.read().quoted()) == 1) {
      return plan(sql, view.name()).equals(plan(sql, "(" + query + ")"));
    }
    String text =
        sql.first("SELECT pg_get_viewdef(to_regclass(?))", row -> row.getString(1), view.name())
            .orElseThrow();
    return view.asRecorded()
        && text.contains("row_security_active(")
        && text.contains("rowsof(") == asReader;
  }

  private static List<String> plan(Sql sql, String rows) throws SQLException {
    String explain = "EXPLAIN (VERBOSE, COSTS OFF) SELECT * FROM " + rows + " v";
    // With compute_query_id, as under pg_stat_statements, the last line has a hash of the query.
    return sql.list(explain, row -> row.getString(1)).stream()
        .filter(line -> !line.startsWith("Query Identifier"))
        .toList();
  }

  @Override
  public List<String> defineFunction(
      Sql sql, View view, String name, String parameter, String type, UnaryOperator<String> query)
      throws SQLException {
    String signature = name + "(" + type + ")";
    String body = query.apply("$1");
    if (!view.stale() && hasFunction(sql, signature, body)) {
      return List.of();
    }
    return List.of(
        "CREATE OR REPLACE FUNCTION %s RETURNS SETOF %s LANGUAGE sql STABLE AS %s"
            .formatted(signature, view.name(), Dialect.POSTGRES.literal(body)));
  }

  private static boolean hasFunction(Sql sql, String signature, String body) throws SQLException {
    String count = "SELECT COUNT(*) FROM pg_proc WHERE oid = to_regprocedure(?) AND prosrc = ?";
    return sql.number(count, signature, body) == 1;
  }

  @Override
  public String unlessRefused(String rows, List<ValueType> columns, String refusal) {
    return rows + "\nWHERE (SELECT tidemark.Refuse(" + refusal + ")) IS NULL";
  }

  @Override
  public String viewUnlessRefused(String rows, List<ValueType> columns, String refusal) {
    return rows + "\nWHERE (SELECT CAST(" + refusal + " AS int)) IS NULL";
  }

  @Override
  public List<String> grantLike(Sql sql, String table, String other) throws SQLException {
    String lists = "SELECT relacl AS acl, '' AS part FROM pg_class WHERE oid = to_regclass(?)";
    return sql.list(GRANTS.formatted("TABLE", lists), row -> row.getString(1), table, other);
  }

  @Override
  public List<String> dependents(Sql sql, Views views) throws SQLException {
    return dependents(
        sql,
        views,
        """
        (d.refclassid = 'pg_class'::regclass AND d.refobjid = own.rel)
        OR (d.refclassid = 'pg_proc'::regclass AND d.refobjid = ANY (own.procs))
        OR (d.refclassid = 'pg_type'::regclass AND d.refobjid = (SELECT reltype FROM pg_class WHERE oid = own.rel))\
        """);
  }

  @Override
  public List<String> holders(
      Sql sql, TableShape table, String column, ValueType wider, Views views) throws SQLException {
    return dependents(
        sql,
        views,
        """
        d.refclassid = 'pg_class'::regclass AND d.classid <> 'pg_constraint'::regclass AND (d.refobjid, d.refobjsubid) IN
          (SELECT attrelid, attnum FROM pg_attribute WHERE attrelid = to_regclass(?) AND attname = ?)\
        """,
        table.quoted(),
        column);
  }

  private static List<String> dependents(Sql sql, Views views, String condition, String... values)
      throws SQLException {
    return sql.list(
        DEPENDENTS.formatted(condition),
        row -> row.getString(1),
        Stream.of(List.of(views.current()), signatures(views), List.of(values))
            .flatMap(List::stream)
            .toArray());
  }

  private static List<String> signatures(Views views) {
    return List.of(views.asOf() + "(timestamptz)", views.asOfAudit() + "(bigint)");
  }

  @Override
  public boolean dependentsBlock() {
    return true;
  }

  @Override
  public List<String> renameColumn(Views views, String old, String name) {
    return List.of(
        "ALTER TABLE %s RENAME COLUMN %s TO %s"
            .formatted(views.current(), Dialect.POSTGRES.quote(old), Dialect.POSTGRES.quote(name)));
  }

  @Override
  public Rework remake(Sql sql, Views views) throws SQLException {
    String view = views.current();
    List<String> after = new ArrayList<>();
    // Default privileges would give back what an administrator has revoked.
    PostgresAccessSetup.granteesByDefault(sql, "r")
        .forEach(role -> after.add("REVOKE ALL ON %s FROM %s".formatted(view, role)));
    after.addAll(owner(sql, "VIEW", view, "relowner FROM pg_class WHERE oid = to_regclass(?)"));
    after.addAll(
        grants(
            sql,
            "TABLE",
            view,
            "SELECT relacl AS acl, '' AS part FROM pg_class WHERE oid = to_regclass(?)"));
    for (String function : signatures(views)) {
      String own = " FROM pg_proc WHERE oid = to_regprocedure(?)";
      after.addAll(owner(sql, "FUNCTION", function, "proowner" + own));
      // A function without an ACL may be called by anyone, as a new one may, so it needs nothing.
      if (sql.number("SELECT COUNT(proacl)" + own, function) == 1) {
        after.add("REVOKE ALL ON FUNCTION " + function + " FROM PUBLIC");
        after.addAll(grants(sql, "FUNCTION", function, "SELECT proacl AS acl, '' AS part" + own));
      }
    }
    List<String> ofColumns =
        grants(
            sql,
            "TABLE",
            view,
            "SELECT attacl AS acl, format(' (%I)', attname) AS part FROM"
                + " pg_attribute WHERE attrelid = to_regclass(?)");
    // The column may be one that the edit removes.
    ofColumns.forEach(
        grant ->
            after.add(
                "DO "
                    + Dialect.POSTGRES.literal(
                        "BEGIN " + grant + "; EXCEPTION WHEN undefined_column THEN NULL; END")));
    return new Rework(drop(views), after);
  }

  private static List<String> owner(Sql sql, String kind, String name, String query)
      throws SQLException {
    return sql.list(
        "SELECT o::regrole::text FROM (SELECT %s) t (o) WHERE pg_get_userbyid(o) <> CURRENT_USER"
            .formatted(query),
        row -> "ALTER %s %s OWNER TO %s".formatted(kind, name, row.getString(1)),
        name);
  }

  private static List<String> grants(Sql sql, String kind, String name, String lists)
      throws SQLException {
    return sql.list(GRANTS.formatted(kind, lists), row -> row.getString(1), name, name);
  }

  @Override
  public List<String> drop(Views views) {
    return Stream.concat(
            signatures(views).stream().map(function -> "DROP FUNCTION IF EXISTS " + function),
            Stream.of("DROP VIEW IF EXISTS " + views.current()))
        .toList();
  }

  @Override
  public boolean isPadded(Sql sql, TableShape table, String column) throws SQLException {
    return sql.number(
            "SELECT (EXISTS (SELECT FROM %s WHERE CAST(%s AS text) COLLATE \"C\" LIKE '%% '))::int"
                .formatted(table.quoted(), table.quoted(column)))
        == 1;
  }
}
