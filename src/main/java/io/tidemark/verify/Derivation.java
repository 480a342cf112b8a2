package io.tidemark.verify;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.ir.Layer;
import io.tidemark.ir.Node;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Follows a column of a fact's views down through its steps and layers. */
final class Derivation {
  private final Node plan;
  private final List<Expr> nodes = new ArrayList<>();
  private final Set<List<Integer>> visited = new HashSet<>();

  private Derivation(Node plan) {
    this.plan = plan;
  }

  /** Every node of every expression that the column's value is computed from. */
  static List<Expr> of(Node plan, int column) {
    Derivation derivation = new Derivation(plan);
    Node.Finish finish = plan.finish();
    derivation.ofResult(
        Expr.NO_INPUT,
        plan,
        finish != null ? finish : new Node.Finish(List.of(), plan.parts(), List.of(), List.of()),
        column);
    return derivation.nodes;
  }

  private void ofResult(int input, Node node, Node.Finish finish, int column) {
    ofLevel(input, node, finish, finish.steps().size(), column);
  }

  private void ofLevel(int input, Node node, Node.Finish finish, int level, int column) {
    if (!visited.add(List.of(input, level, column))) {
      return;
    }
    for (Node.Part part :
        level == 0 ? finish.parts() : List.of(finish.steps().get(level - 1).select())) {
      for (Expr stored : noted(part.values().get(column))) {
        if (level > 0) {
          ofLevel(input, node, finish, level - 1, stored.storedIndex());
        } else {
          node.joiningBranches().forEach(branch -> ofJoin(branch, stored));
        }
      }
    }
  }

  private void ofJoin(Node.Branch branch, Expr total) {
    Expr value =
        total.text().startsWith("k")
            ? branch.dimensions().get(total.storedIndex())
            : branch.measures().get(total.storedIndex()).value();
    if (value.inputs().stream().noneMatch(Layer::fills)) {
      return;
    }
    for (Expr stored : noted(value)) {
      if (Layer.fills(stored.input()) && stored.text().startsWith("k")) {
        Layer layer = plan.layerOf(stored.input());
        layer.outputs().stream()
            .filter(output -> output.input() == stored.input())
            .forEach(
                output ->
                    ofResult(output.input(), layer.node(), output.finish(), stored.storedIndex()));
      }
    }
  }

  /**
   * Records an expression's nodes, and returns the stored columns that it reads. A window's
   * PARTITION BY and ORDER BY are left out, since they only choose the rows.
   */
  private List<Expr> noted(Expr value) {
    List<Expr> own = (value.is(Op.OVER) ? value.arg(0) : value).nodes().toList();
    nodes.addAll(own);
    return own.stream().filter(node -> node.is(Op.STORED)).toList();
  }
}
