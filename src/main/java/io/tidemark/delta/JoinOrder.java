package io.tidemark.delta;

import io.tidemark.ir.Expr;
import io.tidemark.ir.JoinBlock;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * The order in which a join's inputs are written. With many tables an optimizer stops searching and
 * keeps the written order, so each input comes after one that it is joined to by a key.
 */
final class JoinOrder {
  private JoinOrder() {}

  /** The input to start from, when no change leads to one. */
  static int start(JoinBlock join) {
    return join.required().get(0);
  }

  /** The input to start an optional part of the join from. */
  static int start(JoinBlock join, JoinBlock part) {
    return nearest(part, join.required());
  }

  /** The required inputs. The optional parts follow them, each in turn. */
  static List<Integer> required(JoinBlock join, int first) {
    List<Integer> placed = new ArrayList<>(List.of(first));
    while (placed.size() < join.required().size()) {
      placed.add(nearest(join, placed));
    }
    return placed;
  }

  static List<Integer> all(JoinBlock join, int first) {
    List<Integer> all = required(join, first);
    join.optional().forEach(part -> all.addAll(all(part, start(join, part))));
    return all;
  }

  private static int nearest(JoinBlock join, List<Integer> placed) {
    List<Integer> left = join.required().stream().filter(input -> !placed.contains(input)).toList();
    return left.stream()
        .filter(
            input ->
                join.conditions().stream()
                    .filter(Expr::equatesKeys)
                    .map(Expr::inputs)
                    .anyMatch(pair -> pair.contains(input) && !Collections.disjoint(pair, placed)))
        .findFirst()
        .orElse(left.get(0));
  }
}
