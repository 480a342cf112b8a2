package io.tidemark.load;

import io.tidemark.ir.Expr;
import io.tidemark.jdbc.Dialect;
import io.tidemark.model.TableName;
import io.tidemark.sql.Refused;
import io.tidemark.sql.Step;
import io.tidemark.sql.Syntax;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Adds columns to a table, with their defaults and formulas. */
record Columns(Loading loading, TableName table) {
  /**
   * A table for the names of defaults, which have none in PostgreSQL. And a function that stands
   * for a default that was left out, so that a row fails and does not get NULL.
   */
  static final String HELPERS =
      """
      CREATE TABLE IF NOT EXISTS sys.default_names (owner oid, name text, column_name text);
      CREATE OR REPLACE FUNCTION sys.missing_default(name text) RETURNS text LANGUAGE plpgsql AS $$
      BEGIN RAISE EXCEPTION 'The default of % was left out. Give the column a value.', name; END $$\
      """;

  void add(List<Step.Part> parts) throws SQLException {
    ColumnTypes types = new ColumnTypes(loading.sql);
    List<String> notNull = new ArrayList<>();
    List<Step.Computed> beforeTheirColumns = new ArrayList<>();
    for (Step.Part part : parts) {
      if (part instanceof Step.Column column) {
        loading.alter(table, "ADD " + types.definition(column));
        fit(column.name(), types.fitting(column));
        if (types.isNotNull(column)) {
          notNull.add(column.name());
        }
      } else if (part instanceof Step.Computed computed) {
        try {
          addComputed(computed);
        } catch (Refused e) {
          beforeTheirColumns.add(computed);
        }
      }
    }
    for (Step.Computed computed : beforeTheirColumns) {
      addComputed(computed);
    }
    for (Step.Part part : parts) {
      if (part instanceof Step.Default value) {
        setDefault(value);
        boolean isNew =
            parts.stream()
                .anyMatch(
                    each ->
                        each instanceof Step.Column column
                            && column.name().equalsIgnoreCase(value.column()));
        if (isNew
            && (value.withValues()
                || notNull.stream().anyMatch(value.column()::equalsIgnoreCase))) {
          loading.sql.change(
              "UPDATE %s SET %s = DEFAULT"
                  .formatted(SandboxNames.table(table), SandboxNames.name(value.column())));
        }
      }
    }
    for (String name : notNull) {
      loading.alter(table, "ALTER " + SandboxNames.name(name) + " SET NOT NULL");
    }
  }

  /** Returns whether the table had a default of this name. */
  boolean dropDefault(String name) throws SQLException {
    List<String> columns =
        loading.sql.list(
            "DELETE FROM sys.default_names WHERE owner = to_regclass(?) AND name = lower(?)"
                + " RETURNING column_name",
            row -> row.getString(1),
            SandboxNames.table(table),
            name);
    for (String column : columns) {
      loading.alter(table, "ALTER " + SandboxNames.name(column) + " DROP DEFAULT");
    }
    return !columns.isEmpty();
  }

  /**
   * Adds a trigger that passes each new value of the column through the expression, unless that is
   * empty.
   */
  private void fit(String column, String expression) throws SQLException {
    if (!expression.isEmpty()) {
      String function = nextFunction();
      String value = "NEW." + SandboxNames.name(column);
      String body =
          "BEGIN %s := %s; RETURN NEW; END"
              .formatted(value, expression.replace(ColumnTypes.VALUE, value));
      loading.define(
          ("CREATE FUNCTION %1$s() RETURNS trigger LANGUAGE plpgsql AS %2$s; CREATE TRIGGER %3$s"
                  + " BEFORE INSERT OR UPDATE OF %3$s ON %4$s FOR EACH ROW EXECUTE FUNCTION %1$s()")
              .formatted(
                  function,
                  Dialect.POSTGRES.literal(body),
                  SandboxNames.name(column),
                  SandboxNames.table(table)));
    }
  }

  private void setDefault(Step.Default value) throws SQLException {
    String name = loading.to(table).column(value.column()).name();
    String type = typeOf(SandboxNames.name(name));
    String label = table.name() + "." + value.column();
    Optional<String> translated = translate(name, value.value());
    if (translated.isEmpty()) {
      loading.leftOut.add("default", label);
    }
    String sql =
        translated.orElse(
            "CAST(sys.missing_default(%s) AS %s)".formatted(Dialect.POSTGRES.literal(label), type));
    loading.alter(
        table,
        "ALTER %s SET DEFAULT %s".formatted(SandboxNames.name(name), plain(sql, type, List.of())));
    loading.sql.update(
        "INSERT INTO sys.default_names VALUES (to_regclass(?), lower(?), ?)",
        SandboxNames.table(table),
        value.name(),
        name);
  }

  private Optional<String> translate(String column, @Nullable Syntax value) {
    try {
      return Optional.ofNullable(value).map(typed -> loading.to(table).of(column, typed));
    } catch (Refused e) {
      return Optional.empty();
    }
  }

  private String nextFunction() throws SQLException {
    return "sys.formula_"
        + loading.sql.number("SELECT COUNT(*) FROM pg_proc WHERE proname LIKE 'formula%'");
  }

  private void addComputed(Step.Computed column) throws SQLException {
    Expr formula = loading.to(table).bind(column.formula());
    String sql = loading.translation().write(formula);
    List<String> used =
        formula.nodes().filter(node -> node.is(Expr.Op.COLUMN)).map(Expr::text).distinct().toList();
    Step.Type type = ColumnTypes.of(formula.type());
    String definition =
        new ColumnTypes(loading.sql)
            .definition(new Step.Column(column.name(), type, null, true, null));
    loading.alter(
        table,
        "ADD %s GENERATED ALWAYS AS (%s) STORED"
            .formatted(definition, plain(sql, typeOf(sql), used)));
  }

  /** PostgreSQL allows no subquery in a default or a formula, so one goes into a function. */
  private String plain(String value, String type, List<String> columns) throws SQLException {
    if (!value.contains("SELECT ")) {
      return value;
    }
    StringJoiner parameters = new StringJoiner(", ", "(", ")");
    for (String column : columns) {
      parameters.add(SandboxNames.name(column) + " " + typeOf(SandboxNames.name(column)));
    }
    String function = nextFunction();
    loading.define(
        "CREATE FUNCTION %s%s RETURNS %s LANGUAGE sql %s AS %s"
            .formatted(
                function,
                parameters,
                type,
                columns.isEmpty() ? "VOLATILE" : "IMMUTABLE",
                Dialect.POSTGRES.literal("SELECT " + value)));
    return function + SandboxNames.list(columns);
  }

  private String typeOf(String value) throws SQLException {
    return loading
        .sql
        .first(
            "SELECT CAST(pg_typeof((SELECT %s FROM %s LIMIT 0)) AS text)"
                .formatted(value, SandboxNames.table(table)),
            row -> row.getString(1))
        .orElseThrow();
  }
}
