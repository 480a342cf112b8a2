package io.tidemark.warehouse.install;

import io.tidemark.delta.Index;
import io.tidemark.jdbc.Dialect;
import io.tidemark.warehouse.dialect.SetupDialect;
import io.tidemark.warehouse.state.Column;
import io.tidemark.warehouse.state.HiddenTable;
import java.util.ArrayList;
import java.util.List;

/**
 * The DDL of the tables in which a fact's joins keep their inputs' totals, and its layers their
 * rows.
 */
record HiddenTableDdl(Dialect dialect, List<String> statements) {
  static List<String> create(
      Dialect dialect, HiddenTable table, List<Index> indexes, boolean ofLayer) {
    HiddenTableDdl ddl = new HiddenTableDdl(dialect, new ArrayList<>());
    ddl.create(table, indexes);
    if (ofLayer) {
      ddl.index("INDEX", table, "(" + table.partition() + ")");
    }
    return ddl.statements;
  }

  private void create(HiddenTable table, List<Index> indexes) {
    statements.add(
        "CREATE TABLE %s (%s, Version bigint NOT NULL)"
            .formatted(table.name(), Column.definitions(dialect, table.columns())));
    index(SetupDialect.of(dialect).mainIndex(), table, "(KeyHash, Version)");
    index("INDEX", table, "(Version)");
    SetupDialect setup = SetupDialect.of(dialect);
    for (Index index : indexes) {
      List<String> terms = new ArrayList<>();
      for (String term : index.terms()) {
        terms.add(
            index.columns().contains(term)
                ? term
                : setup.indexable(table.name(), term, "c" + statements.size(), statements::add));
      }
      index(
          "INDEX", table, (index.hashed() ? "USING hash (" : "(") + String.join(", ", terms) + ")");
    }
  }

  private void index(String kind, HiddenTable table, String columns) {
    statements.add(
        "CREATE %s %s_%s ON %s %s"
            .formatted(kind, table.name().name(), statements.size(), table.name(), columns));
  }
}
