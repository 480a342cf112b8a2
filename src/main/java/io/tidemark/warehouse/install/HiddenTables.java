package io.tidemark.warehouse.install;

import io.tidemark.jdbc.Dialect;
import io.tidemark.model.FactDefinition;
import io.tidemark.model.InputDefinition;
import io.tidemark.model.ValueType;
import io.tidemark.warehouse.dialect.SetupDialect;
import io.tidemark.warehouse.dialect.StagingTable;
import io.tidemark.warehouse.publish.JoinedFact;
import java.util.ArrayList;
import java.util.List;

/** The DDL of the tables in which a {@link JoinedFact} keeps its inputs' totals. */
record HiddenTables(Dialect dialect, List<String> statements) {
  /** An index key has at most 1,700 bytes on SQL Server, and about 2,700 on PostgreSQL. */
  private static final int INDEXED_CHARACTERS = 600;

  static List<String> create(
      Dialect dialect, FactDefinition fact, List<StagingTable> stagingTables) {
    HiddenTables tables = new HiddenTables(dialect, new ArrayList<>());
    for (int input = 0; input < stagingTables.size(); input++) {
      StagingTable staging = stagingTables.get(input);
      tables.createTable(staging);
      for (int parent = 1; parent < stagingTables.size(); parent++) {
        if (input == 0 || input == parent) {
          tables.indexJoin(
              staging,
              JoinedFact.joinKeys(fact, stagingTables, input, parent),
              fact.inputs().get(input));
        }
      }
    }
    return tables.statements;
  }

  private void createTable(StagingTable staging) {
    statements.add(
        "CREATE TABLE %s (%s, Version bigint NOT NULL)"
            .formatted(staging.hiddenName(), staging.columnDefinitions(dialect)));
    index(SetupDialect.of(dialect).mainIndex(), staging, "(" + StagingTable.HASH + ", Version)");
    index("INDEX", staging, "(Version)");
  }

  /** Leaves out texts that could outgrow the index, since that would fail a publish. */
  private void indexJoin(
      StagingTable staging, List<StagingTable.Column> keys, InputDefinition input) {
    List<StagingTable.Column> fitting = new ArrayList<>();
    int room = INDEXED_CHARACTERS;
    for (StagingTable.Column key : keys) {
      ValueType declared = input.keys().get(staging.keys().indexOf(key)).type();
      if (declared.kind() != ValueType.Kind.TEXT) {
        fitting.add(key);
      } else if (declared.size() > 0 && declared.size() <= room) {
        fitting.add(key);
        room -= declared.size();
      } else {
        SetupDialect.of(dialect)
            .longTextIndex(key.name())
            .ifPresent(how -> index("INDEX", staging, how));
      }
    }
    if (!fitting.isEmpty()) {
      index("INDEX", staging, "(" + StagingTable.names(fitting) + ")");
    }
  }

  private void index(String kind, StagingTable staging, String columns) {
    statements.add(
        "CREATE %s Hidden_%s_%s ON %s %s"
            .formatted(kind, staging.id(), statements.size(), staging.hiddenName(), columns));
  }
}
