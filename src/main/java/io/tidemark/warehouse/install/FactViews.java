package io.tidemark.warehouse.install;

import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.TableName;
import io.tidemark.warehouse.dialect.TableShape;
import io.tidemark.warehouse.publish.FactTable;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/**
 * What analysts read beside a fact table. These are dropped only when their columns change, since
 * grants and users' own views hang on them.
 */
final class FactViews {
  private static final String CURRENT = "_Current";
  private static final String AS_OF = "_AsOf";
  private static final String AS_OF_AUDIT = "_AsOfAudit";

  private static final String REFUSE =
      """

      BEGIN
        RAISE EXCEPTION '%', message USING ERRCODE = 'invalid_parameter_value';
      END \
      """;

  private final Sql sql;
  private final Script script;
  private final Dialect dialect;
  private final TableName table;
  private boolean dropped;

  FactViews(Sql sql, Script script, TableName table) {
    this.sql = sql;
    this.script = script;
    this.dialect = sql.dialect();
    this.table = table;
  }

  /** PostgreSQL alters no column that a view uses. */
  void drop() throws SQLException {
    if (!dropped && current().isPresent()) {
      script.add("DROP FUNCTION IF EXISTS " + name(AS_OF));
      script.add("DROP FUNCTION IF EXISTS " + name(AS_OF_AUDIT));
      script.add("DROP VIEW " + name(CURRENT));
      script.note(
          "The columns of %s have changed, so %s, %s and %s are made anew. Grant rights on them again."
              .formatted(table, CURRENT, AS_OF, AS_OF_AUDIT));
      dropped = true;
    }
  }

  void create(FactTable fact, String pipeline) throws SQLException {
    List<String> wanted =
        fact.definition().fields().stream()
            .map(field -> fact.shape().nameOf(field.name()))
            .toList();
    if (current().filter(view -> !hasColumns(view, wanted)).isPresent()) {
      drop();
    }
    String totals = fact.namedTotals("1 = 1");
    FactHistory history = new FactHistory(fact, pipeline);
    if (dialect == Dialect.SQL_SERVER) {
      String function = "(%s) RETURNS TABLE AS RETURN (%s)";
      define("VIEW", CURRENT, " AS " + totals);
      define("FUNCTION", AS_OF, function.formatted("@time datetimeoffset", history.asOf("@time")));
      define("FUNCTION", AS_OF_AUDIT, function.formatted("@id bigint", history.asOfAudit("@id")));
    } else {
      if (dropped || !isPostgresView(totals, fact.shape())) {
        script.add("CREATE OR REPLACE VIEW " + name(CURRENT) + " AS " + totals);
      }
      if (!isPostgresFunction("tidemark.Refuse", "text", REFUSE)) {
        script.add(
            "CREATE OR REPLACE FUNCTION tidemark.Refuse(message text) RETURNS int\n"
                + "LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE AS $$"
                + REFUSE
                + "$$");
      }
      definePostgresFunction(AS_OF, "timestamptz", history.asOf("$1"));
      definePostgresFunction(AS_OF_AUDIT, "bigint", history.asOfAudit("$1"));
    }
  }

  /**
   * Whether the view has this query already, since replacing it would wait for its readers.
   * PostgreSQL rewords a view's text, so the two plans are compared.
   */
  private boolean isPostgresView(String query, TableShape fact) throws SQLException {
    if (current().isEmpty() || TableShape.locate(sql, table).isEmpty()) {
      return false;
    }
    String mayRead =
        "SELECT (has_table_privilege(?, 'SELECT') AND has_table_privilege(?, 'SELECT'))::int";
    return sql.number(mayRead, name(CURRENT), fact.quoted()) == 1
        && plan(name(CURRENT)).equals(plan("(" + query + ")"));
  }

  private List<String> plan(String rows) throws SQLException {
    return sql
        .list("EXPLAIN (VERBOSE, COSTS OFF) SELECT * FROM " + rows + " v", row -> row.getString(1))
        .stream()
        .filter(line -> !line.startsWith("Query Identifier"))
        .toList();
  }

  private boolean isPostgresFunction(String name, String parameter, String source)
      throws SQLException {
    return current().isPresent()
        && sql.number(
                "SELECT COUNT(*) FROM pg_proc WHERE oid = to_regprocedure(?) AND prosrc = ?",
                name + "(" + parameter + ")",
                source)
            == 1;
  }

  private void definePostgresFunction(String suffix, String parameter, String query)
      throws SQLException {
    if (dropped || !isPostgresFunction(name(suffix), parameter, query)) {
      script.add(
          "CREATE OR REPLACE FUNCTION %s(%s) RETURNS SETOF %s LANGUAGE sql STABLE AS %s"
              .formatted(name(suffix), parameter, name(CURRENT), dialect.literal(query)));
    }
  }

  private void define(String kind, String suffix, String body) throws SQLException {
    String definition = kind + " " + name(suffix) + body;
    if (dropped || !storedDefinition(suffix).contains(body)) {

      // The script decides, since the login that prints it may not see what exists.
      script.add(
          "IF OBJECT_ID(%s) IS NULL EXEC (%s) ELSE EXEC (%s)"
              .formatted(
                  dialect.literal(name(suffix)),
                  dialect.literal("CREATE " + definition),
                  dialect.literal("ALTER " + definition)));
    }
  }

  /** One that is right is left alone, since altering it would wait for its readers. */
  private String storedDefinition(String suffix) throws SQLException {
    return sql.first(
            "SELECT COALESCE(OBJECT_DEFINITION(OBJECT_ID(?)), '')",
            row -> row.getString(1),
            name(suffix))
        .orElseThrow();
  }

  private Optional<TableShape> current() throws SQLException {
    return TableShape.find(sql, table.withSuffix(CURRENT));
  }

  private static boolean hasColumns(TableShape view, List<String> names) {
    return view.columns().stream().map(TableShape.Column::name).toList().equals(names);
  }

  private String name(String suffix) {
    return dialect.quote(script.place(table.withSuffix(suffix)));
  }
}
