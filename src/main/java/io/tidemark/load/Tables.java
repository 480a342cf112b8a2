package io.tidemark.load;

import io.tidemark.ir.Expr;
import io.tidemark.jdbc.Dialect;
import io.tidemark.model.TableName;
import io.tidemark.sql.Refused;
import io.tidemark.sql.Step;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** Runs the statements that define a script's tables and views. */
record Tables(Loading loading) {
  void create(Step.CreateTable step) throws SQLException {
    String table = Spelled.table(step.table());
    if (!step.unlessThere() || loading.sql.number("SELECT COUNT(to_regclass(?))", table) == 0) {
      // Part by part, since a default or a formula is bound to the columns before it.
      loading.define("CREATE TABLE " + table + " ()");
      add(new Step.AddToTable(step.table(), step.parts(), true));
    }
  }

  void add(Step.AddToTable step) throws SQLException {
    TableName table = step.table();
    List<Step.Part> parts = step.parts();
    for (Step.Part part : parts) {
      if (part instanceof Step.Column column) {
        alter(table, "ADD " + new ColumnTypes(loading.sql).definition(column));
      } else if (part instanceof Step.Computed computed) {
        addComputed(table, computed);
      }
    }
    for (Step.Part part : parts) {
      if (part instanceof Step.Default value) {
        setDefault(table, value);
      } else if (part instanceof Step.Key key) {
        alter(
            table,
            named(key.name())
                + (key.primary() ? "PRIMARY KEY " : "UNIQUE ")
                + Spelled.list(key.columns()));
      } else if (part instanceof Step.LeftOutPart other) {
        loading.leftOut.add(other.kind(), other.name());
      }
    }
    // Last, since a table may refer to its own key.
    for (Step.Part part : parts) {
      if (part instanceof Step.ForeignKey key) {
        alter(
            table,
            "%sFOREIGN KEY %s REFERENCES %s %s%s%s"
                .formatted(
                    named(key.name()),
                    Spelled.list(key.columns()),
                    Spelled.table(key.parent()),
                    key.parentColumns().isEmpty() ? "" : Spelled.list(key.parentColumns()),
                    key.actions(),
                    step.checksRows() ? "" : " NOT VALID"));
      }
    }
  }

  private static String named(String constraint) {
    return constraint.isEmpty() || !Dialect.POSTGRES.takesName(constraint)
        ? "ADD "
        : "ADD CONSTRAINT " + Spelled.name(constraint) + " ";
  }

  private void setDefault(TableName table, Step.Default value) throws SQLException {
    Assignment to = loading.to(table);
    String name = to.column(value.column()).name();
    String sql;
    try {
      sql = to.of(name, value.value());
    } catch (Refused e) {
      loading.leftOut.add("default", table.name() + "." + value.column());
      return;
    }
    String type = typeOf(table, Spelled.name(name));
    alter(
        table,
        "ALTER %s SET DEFAULT %s"
            .formatted(Spelled.name(name), plain(table, sql, type, List.of())));
  }

  private void addComputed(TableName table, Step.Computed column) throws SQLException {
    Expr formula = loading.to(table).bind(column.formula());
    String sql = loading.translation().write(formula);
    List<String> used =
        formula.nodes().filter(node -> node.is(Expr.Op.COLUMN)).map(Expr::text).distinct().toList();
    Step.Type type = ColumnTypes.of(formula.type());
    String definition =
        new ColumnTypes(loading.sql)
            .definition(new Step.Column(column.name(), type, null, true, null));
    alter(
        table,
        "ADD %s GENERATED ALWAYS AS (%s) STORED"
            .formatted(definition, plain(table, sql, typeOf(table, sql), used)));
  }

  /** PostgreSQL allows no subquery in a default or a formula, so one goes into a function. */
  private String plain(TableName table, String value, String type, List<String> columns)
      throws SQLException {
    if (!value.contains("SELECT ")) {
      return value;
    }
    StringJoiner parameters = new StringJoiner(", ", "(", ")");
    for (String column : columns) {
      parameters.add(Spelled.name(column) + " " + typeOf(table, Spelled.name(column)));
    }
    String function =
        "sys.formula_"
            + loading.sql.number("SELECT COUNT(*) FROM pg_proc WHERE proname LIKE 'formula%'");
    loading.define(
        "CREATE FUNCTION %s%s RETURNS %s LANGUAGE sql %s AS %s"
            .formatted(
                function,
                parameters,
                type,
                columns.isEmpty() ? "VOLATILE" : "IMMUTABLE",
                Dialect.POSTGRES.literal("SELECT " + value)));
    return function + Spelled.list(columns);
  }

  private String typeOf(TableName table, String value) throws SQLException {
    return loading
        .sql
        .first(
            "SELECT CAST(pg_typeof((SELECT %s FROM %s LIMIT 0)) AS text)"
                .formatted(value, Spelled.table(table)),
            row -> row.getString(1))
        .orElseThrow();
  }

  void drop(Step.DropFromTable step) throws SQLException {
    // A check or a default that was left out is not there to drop.
    alter(
        step.table(),
        (step.isColumn() ? "DROP COLUMN " : "DROP CONSTRAINT IF EXISTS ")
            + Spelled.name(step.name()));
  }

  void drop(Step.Drop step) throws SQLException {
    for (TableName name : step.names()) {
      // SQL Server lets a view outlive what it reads, and PostgreSQL does not.
      loading.define(
          "DROP %s %s%s CASCADE"
              .formatted(step.kind(), step.ifThere() ? "IF EXISTS " : "", Spelled.table(name)));
    }
  }

  void check(Step.CheckKeys step) throws SQLException {
    loading.sql.execute(
        "ALTER TABLE %s %s TRIGGER ALL"
            .formatted(Spelled.table(step.table()), step.on() ? "ENABLE" : "DISABLE"));
  }

  /** A fact that names the view reads its T-SQL from the comment. */
  void create(Step.CreateView step) throws SQLException {
    String query;
    try {
      query = loading.translation().query(step.text());
    } catch (Refused e) {
      loading.leftOut.add("view", "%s (%s)".formatted(step.view().name(), e.getMessage()));
      return;
    }
    String view = Spelled.table(step.view());
    List<String> columns = new ArrayList<>();
    loading.sql.describe(
        "SELECT * FROM (" + query + ") q LIMIT 0",
        result -> {
          for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
            columns.add(result.getMetaData().getColumnLabel(i));
          }
          return true;
        });
    loading.define(
        "DROP VIEW IF EXISTS %1$s; CREATE VIEW %1$s %2$s AS %3$s; COMMENT ON VIEW %1$s IS %4$s"
            .formatted(view, Spelled.list(columns), query, Dialect.POSTGRES.literal(step.text())));
  }

  private void alter(TableName table, String change) throws SQLException {
    loading.define("ALTER TABLE " + Spelled.table(table) + " " + change);
  }
}
