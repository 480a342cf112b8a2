package io.tidemark.check;

import static java.util.stream.Collectors.joining;

import io.tidemark.delta.Equality;
import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.ir.JoinBlock;
import io.tidemark.ir.Layer;
import io.tidemark.ir.Node;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.Findings;
import io.tidemark.model.TableName;
import io.tidemark.source.cdc.DeclaredKeys;
import io.tidemark.source.cdc.InputQuery;
import io.tidemark.source.plan.PlannedFact;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Warns of joins that are kept exactly as written, and may not be what their author meant. */
record JoinCheck(Findings findings, TableName fact, List<JoinedInput> inputs, JoinBlock join) {
  static void run(Sql sql, Findings findings, PlannedFact fact) throws SQLException {
    List<JoinedInput> inputs = new ArrayList<>();
    for (InputQuery input : fact.inputs()) {
      inputs.add(new JoinedInput(input, DeclaredKeys.unique(sql, input.table())));
    }
    for (Node.Branch branch : fact.definition().plan().allJoins()) {
      // The catalog says nothing of a layer's keys.
      if (branch.join().inputs().stream().noneMatch(Layer::fills)) {
        JoinCheck check = new JoinCheck(findings, fact.definition().table(), inputs, branch.join());
        check.multipliedRows();
        check.droppedRows();
      }
    }
  }

  /**
   * Warns of joins that can multiply rows. None do if a row of some table leads to at most one row
   * of every other. Judging each pair of tables alone would miss two children of one parent, and
   * would wrongly blame the last join of a cycle.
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
              .map(Equality::key)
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

  /** The first candidate that {@linkplain #determined determines} the most inputs. */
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
              .map(Equality::key)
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

  /**
   * Warns of inner joins that drop rows whose key is NULL. A parent row that is only looked up by
   * its unique key is not missed, so it gets no warning.
   */
  private void droppedRows() {
    for (JoinBlock part : join.parts().toList()) {
      List<Expr> inner =
          part.conditions().stream()
              .filter(each -> each.equatesKeys() && part.required().containsAll(each.inputs()))
              .toList();
      Equality.among(inner)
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

  private Stream<Equality> equalities() {
    return Equality.among(join.allConditions());
  }

  private TableName name(int input) {
    return inputs.get(input).name();
  }
}
