package io.tidemark.delta;

import io.tidemark.ir.Expr;
import io.tidemark.ir.JoinBlock;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A path of equalities from an input inside an optional part to an input outside it. A changed row
 * can give a match to, or take one from, only the rows that this path leads to. Finding too many
 * rows is harmless.
 *
 * @param inputs from the changed input to the one outside
 * @param equalities those between each of these and the next
 */
record Reach(List<Integer> inputs, List<List<Expr>> equalities) {
  /** The shortest path. Empty if there is none, in which case any row may be affected. */
  static Optional<Reach> from(JoinBlock join, int changed, JoinBlock outOf) {
    Deque<Reach> ways = new ArrayDeque<>(List.of(new Reach(List.of(changed), List.of())));
    Set<Integer> seen = new HashSet<>(Set.of(changed));
    while (!ways.isEmpty()) {
      Reach way = ways.remove();
      if (!outOf.inputs().contains(way.end())) {
        return Optional.of(way);
      }
      // A matched row has met the ON of its own part, and of each part around that.
      List<Expr> holding =
          join.parts()
              .skip(1)
              .filter(part -> way.inputs.stream().anyMatch(part.inputs()::contains))
              .flatMap(part -> part.conditions().stream())
              .filter(
                  condition -> condition.equatesKeys() && condition.inputs().contains(way.end()))
              .toList();
      holding.stream()
          .flatMap(equality -> equality.inputs().stream())
          .filter(seen::add)
          .forEach(
              next ->
                  ways.add(
                      way.to(
                          next,
                          holding.stream()
                              .filter(equality -> equality.inputs().contains(next))
                              .toList())));
    }
    return Optional.empty();
  }

  int end() {
    return inputs.get(inputs.size() - 1);
  }

  private Reach to(int next, List<Expr> by) {
    Reach longer = new Reach(new ArrayList<>(inputs), new ArrayList<>(equalities));
    longer.inputs.add(next);
    longer.equalities.add(by);
    return longer;
  }
}
