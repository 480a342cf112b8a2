package io.tidemark.warehouse.install;

import io.tidemark.ir.Expr;
import io.tidemark.ir.FactDefinition;
import io.tidemark.ir.InputDefinition;
import io.tidemark.ir.JoinBlock;
import io.tidemark.ir.Node;
import io.tidemark.jdbc.Dialect;
import io.tidemark.model.ValueType;
import io.tidemark.warehouse.dialect.SetupDialect;
import io.tidemark.warehouse.state.Column;
import io.tidemark.warehouse.state.StagingTable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The DDL of the tables in which a fact's joins keep their inputs' totals. */
record HiddenTables(Dialect dialect, List<String> statements) {
  /** An index key has at most 1,700 bytes on SQL Server, and about 2,700 on PostgreSQL. */
  private static final int INDEXED_CHARACTERS = 600;

  static List<String> create(
      Dialect dialect, FactDefinition fact, List<StagingTable> stagingTables) {
    HiddenTables tables = new HiddenTables(dialect, new ArrayList<>());
    for (Node.Branch branch : fact.plan().joiningBranches()) {
      for (int input : branch.join().inputs()) {
        StagingTable staging = stagingTables.get(input);
        tables.createTable(staging);
        lookups(branch.join(), input)
            .forEach(
                names ->
                    tables.indexJoin(
                        staging,
                        names.stream()
                            .map(name -> staging.keys().get(Integer.parseInt(name.substring(1))))
                            .toList(),
                        fact.inputs().get(input)));
      }
    }
    return tables.statements;
  }

  /**
   * For each other input, or expression of several, the keys of this one that are equated with it.
   */
  private static List<List<String>> lookups(JoinBlock join, int input) {
    Map<Set<Integer>, List<String>> byOthers = new LinkedHashMap<>();
    for (Expr condition : join.allConditions()) {
      for (int side = 0;
          condition.is(Expr.Op.COMPARE) && condition.text().equals("=") && side < 2;
          side++) {
        Expr key = condition.arg(side);
        Set<Integer> others = condition.arg(1 - side).inputs();
        if (key.is(Expr.Op.STORED)
            && key.input() == input
            && !others.isEmpty()
            && !others.contains(input)) {
          byOthers.computeIfAbsent(others, any -> new ArrayList<>()).add(key.text());
        }
      }
    }
    List<List<String>> lookups =
        byOthers.values().stream()
            .map(keys -> keys.stream().distinct().toList())
            .distinct()
            .toList();
    return lookups.stream()
        .filter(keys -> lookups.stream().noneMatch(other -> startsWith(other, keys)))
        .toList();
  }

  /** Whether an index on the first serves for the second too. */
  private static boolean startsWith(List<String> longer, List<String> keys) {
    return longer.size() > keys.size() && longer.subList(0, keys.size()).equals(keys);
  }

  private void createTable(StagingTable staging) {
    statements.add(
        "CREATE TABLE %s (%s, Version bigint NOT NULL)"
            .formatted(staging.hiddenName(), staging.columnDefinitions(dialect)));
    index(SetupDialect.of(dialect).mainIndex(), staging, "(" + StagingTable.HASH + ", Version)");
    index("INDEX", staging, "(Version)");
  }

  /** Leaves out texts that could outgrow the index, since that would fail a publish. */
  private void indexJoin(StagingTable staging, List<Column> keys, InputDefinition input) {
    List<Column> fitting = new ArrayList<>();
    int room = INDEXED_CHARACTERS;
    for (Column key : keys) {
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
      index("INDEX", staging, "(" + Column.names(fitting) + ")");
    }
  }

  private void index(String kind, StagingTable staging, String columns) {
    statements.add(
        "CREATE %s Hidden_%s_%s ON %s %s"
            .formatted(kind, staging.id(), statements.size(), staging.hiddenName(), columns));
  }
}
