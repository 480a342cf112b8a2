package io.tidemark.check;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toSet;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.ir.JoinBlock;
import io.tidemark.ir.Node;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.Findings;
import io.tidemark.model.TableName;
import io.tidemark.source.cdc.InputQuery;
import io.tidemark.source.plan.PlannedFact;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Warns of joins that are kept exactly as written, and may not be what their author meant. */
record JoinCheck(Findings findings, TableName fact, List<JoinedInput> inputs, JoinBlock join) {

  /** One way to read an equality: where the value is known, so is the stored key. */
  private record Equated(Expr key, Expr value) {}

  static void run(Sql sql, Findings findings, PlannedFact fact) throws SQLException {
    List<JoinedInput> inputs = new ArrayList<>();
    for (InputQuery input : fact.inputs()) {
      inputs.add(new JoinedInput(input, uniqueKeys(sql, input.table().objectId())));
    }
    for (Node.Branch branch : fact.definition().plan().joiningBranches()) {
      JoinCheck check = new JoinCheck(findings, fact.definition().table(), inputs, branch.join());
      check.multipliedRows();
      check.droppedRows();
      check.scans();
    }
  }

  private static List<Set<Integer>> uniqueKeys(Sql sql, int objectId) throws SQLException {
    return List.copyOf(
        sql
            .list(
                CheckDialect.of(sql.dialect()).uniqueKeys(),
                row -> Map.entry(row.getLong(1), row.getInt(2)),
                objectId)
            .stream()
            .collect(groupingBy(Map.Entry::getKey, mapping(Map.Entry::getValue, toSet())))
            .values());
  }

  /**
   * Nothing is multiplied if a row of one table leads to at most one row of each other. Judging
   * each pair alone would miss two children of one parent, and fault the last edge of a cycle.
   */
  private void multipliedRows() {
    int root = farthestReaching(join.inputs().stream(), Set.of());
    Set<Integer> single = determined(Set.of(), root);
    while (single.size() < join.inputs().size()) {
      Set<Integer> known = single;
      int many =
          farthestReaching(join.inputs().stream().filter(input -> !known.contains(input)), known);
      String columns =
          equalities()
              .map(Equated::key)
              .filter(key -> key.input() == many)
              .map(inputs.get(many)::nameOf)
              .distinct()
              .collect(joining(", "));
      findings.warning(
          ("%s: the join to %s%s is not on a unique key, so it can multiply rows: a row of %s"
               + " counts once for each match. Unless that is meant, or the data allows only one,"
               + " join on a whole unique key.")
              .formatted(
                  fact, name(many), columns.isEmpty() ? "" : " (" + columns + ")", name(root)));
      single = determined(known, many);
    }
  }

  /** The first of the candidates from which the most inputs follow. */
  private int farthestReaching(Stream<Integer> candidates, Set<Integer> known) {
    return candidates
        .min(Comparator.comparingInt(input -> -determined(known, input).size()))
        .orElseThrow();
  }

  /** The inputs that have at most one row, given one row of each of these. */
  private Set<Integer> determined(Set<Integer> given, int another) {
    Set<Integer> single = new HashSet<>(given);
    single.add(another);
    Set<Expr> knownKeys = new HashSet<>();
    for (boolean grew = true; grew; ) {
      List<Expr> found =
          equalities()
              .filter(
                  each ->
                      each.value()
                          .nodes()
                          .filter(node -> node.is(Op.STORED))
                          .allMatch(key -> single.contains(key.input()) || knownKeys.contains(key)))
              .map(Equated::key)
              .toList();
      grew = knownKeys.addAll(found);
      for (int input : join.inputs()) {
        if (inputs
            .get(input)
            .isUniqueOn(found.stream().filter(key -> key.input() == input).toList())) {
          grew |= single.add(input);
        }
      }
    }
    return single;
  }

  /** A row that is looked up by a unique key is no loss if that key is NULL. */
  private void droppedRows() {
    for (JoinBlock part : join.parts().toList()) {
      part.conditions().stream()
          .filter(each -> each.equatesKeys() && part.required().containsAll(each.inputs()))
          .flatMap(JoinCheck::bothWays)
          .filter(each -> inputs.get(each.key().input()).allowsNull(each.key()))
          .filter(each -> !isUnique(each.key()) || isUnique(each.value()))
          .forEach(
              each ->
                  findings.warning(
                      ("%s: the inner join to %s drops the rows of %s whose %s is NULL. To keep"
                              + " them, use a LEFT JOIN in a query. If that is meant, add the"
                              + " condition `%4$s IS NOT NULL`.")
                          .formatted(
                              fact,
                              name(each.value().input()),
                              name(each.key().input()),
                              inputs.get(each.key().input()).nameOf(each.key()))));
    }
  }

  private boolean isUnique(Expr key) {
    return inputs.get(key.input()).isUniqueOn(List.of(key));
  }

  private void scans() {
    for (Expr condition : join.allConditions()) {
      List<Integer> used = List.copyOf(condition.inputs());
      used.stream()
          .filter(input -> !reachedByEqualities(used.get(0)).contains(input))
          .forEach(
              input ->
                  findings.warning(
                      ("%s: no equality of two columns joins %s to %s, so a change to one scans"
                              + " all that is kept of the other. If both are large, add one.")
                          .formatted(fact, name(input), name(used.get(0)))));
    }
  }

  private Set<Integer> reachedByEqualities(int start) {
    Set<Integer> reached = new HashSet<>(Set.of(start));
    for (boolean grew = true; grew; ) {
      grew = false;
      for (Expr condition : join.allConditions()) {
        if (condition.equatesKeys() && condition.inputs().stream().anyMatch(reached::contains)) {
          grew |= reached.addAll(condition.inputs());
        }
      }
    }
    return reached;
  }

  private Stream<Equated> equalities() {
    return join.allConditions().stream()
        .filter(each -> each.is(Op.COMPARE) && each.text().equals("="))
        .flatMap(JoinCheck::bothWays);
  }

  private static Stream<Equated> bothWays(Expr equality) {
    return Stream.of(
            new Equated(equality.arg(0), equality.arg(1)),
            new Equated(equality.arg(1), equality.arg(0)))
        .filter(each -> each.key().is(Op.STORED) && each.key().text().startsWith("k"));
  }

  private TableName name(int input) {
    return inputs.get(input).name();
  }
}
