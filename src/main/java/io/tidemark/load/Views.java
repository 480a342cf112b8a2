package io.tidemark.load;

import io.tidemark.jdbc.Dialect;
import io.tidemark.model.TableName;
import io.tidemark.source.cdc.SourceDialect;
import io.tidemark.sql.Refused;
import io.tidemark.sql.Step;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Creates and drops a script's views. */
record Views(Loading loading) {
  boolean has(TableName name) throws SQLException {
    return SourceDialect.of(loading.sql.dialect()).isView(loading.sql, name);
  }

  /** The view's T-SQL is stored as its comment, where a fact that names the view finds it. */
  void create(Step.CreateView step) throws SQLException {
    if (step.unlessThere() && has(step.view())) {
      return;
    }
    String query;
    try {
      query = loading.translation().query(step.text());
    } catch (Refused e) {
      loading.leftOut.add("view", "%s (%s)".formatted(step.view().name(), e.getMessage()));
      dropWithDependents("VIEW IF EXISTS", step.view());
      return;
    }
    String view = SandboxNames.table(step.view());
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
            .formatted(
                view, SandboxNames.list(columns), query, Dialect.POSTGRES.literal(step.text())));
  }

  /**
   * Drops a table or a view, and reports the views that go with it. SQL Server would leave those in
   * place, but PostgreSQL cannot.
   */
  void dropWithDependents(String kind, TableName name) throws SQLException {
    List<TableName> lost = new ArrayList<>(all());
    loading.define("DROP %s %s CASCADE".formatted(kind, SandboxNames.table(name)));
    lost.removeAll(all());
    lost.removeIf(name::matches);
    for (TableName view : lost) {
      loading.leftOut.add(
          "view", "%s (it was dropped with %s)".formatted(view.name(), name.name()));
    }
  }

  private List<TableName> all() throws SQLException {
    return SourceDialect.of(loading.sql.dialect()).views(loading.sql);
  }
}
