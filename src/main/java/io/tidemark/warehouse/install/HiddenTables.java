package io.tidemark.warehouse.install;

import io.tidemark.delta.Index;
import io.tidemark.ir.FactDefinition;
import io.tidemark.ir.Node;
import io.tidemark.jdbc.Dialect;
import io.tidemark.warehouse.dialect.SetupDialect;
import io.tidemark.warehouse.state.HiddenTable;
import io.tidemark.warehouse.state.StagingTable;
import java.util.ArrayList;
import java.util.List;

/** The DDL of the tables in which a fact's joins keep their inputs' totals. */
record HiddenTables(Dialect dialect, List<String> statements) {
  static List<String> create(
      Dialect dialect, FactDefinition fact, List<StagingTable> stagingTables) {
    HiddenTables tables = new HiddenTables(dialect, new ArrayList<>());
    for (Node.Branch branch : fact.plan().joiningBranches()) {
      for (int input : branch.join().inputs()) {
        tables.create(
            stagingTables.get(input).hidden().orElseThrow(),
            Index.of(dialect, branch.join(), input, fact.inputs().get(input).keys()));
      }
    }
    return tables.statements;
  }

  private void create(HiddenTable table, List<Index> indexes) {
    statements.add(
        "CREATE TABLE %s (%s, Version bigint NOT NULL)"
            .formatted(table.name(), table.columnDefinitions(dialect)));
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
