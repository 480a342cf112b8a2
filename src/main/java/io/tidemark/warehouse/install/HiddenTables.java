package io.tidemark.warehouse.install;

import io.tidemark.jdbc.Dialect;
import io.tidemark.model.FactDefinition;
import io.tidemark.model.InputDefinition;
import io.tidemark.model.ValueType;
import io.tidemark.warehouse.dialect.StagingTable;
import io.tidemark.warehouse.publish.JoinedFact;
import java.util.ArrayList;
import java.util.List;

/** The DDL of the tables in which a {@link JoinedFact} keeps its inputs' totals. */
final class HiddenTables {
  /** An index key has at most 1,700 bytes on SQL Server, and about 2,700 on PostgreSQL. */
  private static final int INDEXED_CHARACTERS = 600;

  private final Dialect dialect;
  private final List<String> statements = new ArrayList<>();

  private HiddenTables(Dialect dialect) {
    this.dialect = dialect;
  }

  static List<String> create(Dialect dialect, FactDefinition fact, List<StagingTable> stages) {
    HiddenTables tables = new HiddenTables(dialect);
    for (int input = 0; input < stages.size(); input++) {
      StagingTable stage = stages.get(input);
      tables.createTable(stage);
      for (int parent = 1; parent < stages.size(); parent++) {
        if (input == 0 || input == parent) {
          tables.indexJoin(
              stage, JoinedFact.joinKeys(fact, stages, input, parent), fact.inputs().get(input));
        }
      }
    }
    return tables.statements;
  }

  private void createTable(StagingTable stage) {
    statements.add(
        "CREATE TABLE %s (%s, Version bigint NOT NULL)"
            .formatted(stage.hiddenTable(), stage.columnDefinitions(dialect)));
    // SQL Server does not free the pages that deletes empty in a table without a clustered index.
    String kind = dialect == Dialect.SQL_SERVER ? "CLUSTERED INDEX" : "INDEX";
    index(kind, stage, "(" + StagingTable.HASH + ", Version)");
    index("INDEX", stage, "(Version)");
  }

  /** Leaves out texts that could outgrow the index, since that would fail a publish. */
  private void indexJoin(
      StagingTable stage, List<StagingTable.Column> keys, InputDefinition input) {
    List<StagingTable.Column> fitting = new ArrayList<>();
    int room = INDEXED_CHARACTERS;
    for (StagingTable.Column key : keys) {
      ValueType declared = input.keys().get(stage.keys().indexOf(key)).type();
      if (declared.kind() != ValueType.Kind.TEXT) {
        fitting.add(key);
      } else if (declared.size() > 0 && declared.size() <= room) {
        fitting.add(key);
        room -= declared.size();
      } else if (dialect == Dialect.POSTGRES) {
        index("INDEX", stage, "USING hash (" + key.name() + ")");
      }
    }
    if (!fitting.isEmpty()) {
      index("INDEX", stage, "(" + StagingTable.names(fitting) + ")");
    }
  }

  private void index(String kind, StagingTable stage, String columns) {
    statements.add(
        "CREATE %s Hidden_%s_%s ON %s %s"
            .formatted(kind, stage.id(), statements.size(), stage.hiddenTable(), columns));
  }
}
