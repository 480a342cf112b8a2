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
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A chain of equalities from an input inside an optional part to inputs outside it. A changed row
 * can give a match to, or take one from, only the rows that it leads to. Finding too many rows is
 * harmless.
 *
 * @param inputs in the order in which they are reached, from the changed one
 * @param equalities for each input after the first, those between it and the inputs before it
 */
record Reach(List<Integer> inputs, List<List<Expr>> equalities) {
  /** The shortest way out. Empty if there is none, in which case any row may be affected. */
  static Optional<Reach> from(JoinBlock join, int changed, JoinBlock outOf) {
    // A matched row has met the ON of its own part, and of each part around that.
    return new Reach(List.of(changed), List.of())
        .toNearest(
            input -> !outOf.inputs().contains(input),
            way ->
                join.parts()
                    .skip(1)
                    .filter(part -> way.inputs.stream().anyMatch(part.inputs()::contains))
                    .flatMap(part -> part.conditions().stream()));
  }

  /**
   * Goes on to the other inputs that the part's ON equates with one on the way. One equality alone
   * may hold for nearly all rows, as that of a company does.
   *
   * @param rows the join around the part, in which the end of this reach is required
   */
  Reach toAllOf(JoinBlock part, JoinBlock rows) {
    List<Expr> on = part.conditions().stream().filter(Expr::equatesKeys).toList();
    Reach whole = this;
    for (int other : rows.required()) {
      if (!whole.inputs.contains(other)
          && on.stream().anyMatch(each -> links(each, other, inputs))) {
        // Through the join's own equalities, or the two ends would be paired in every way.
        whole =
            whole
                .toNearest(input -> input == other, any -> equalitiesOfRequired(rows))
                .orElse(whole.to(other))
                .alsoBy(on);
      }
    }
    return whole;
  }

  private static Stream<Expr> equalitiesOfRequired(JoinBlock rows) {
    return rows.conditions().stream().filter(each -> rows.required().containsAll(each.inputs()));
  }

  private Optional<Reach> toNearest(
      Predicate<Integer> isWanted, Function<Reach, Stream<Expr>> conditionsOf) {
    Deque<Reach> ways = new ArrayDeque<>(List.of(this));
    Set<Integer> seen = new HashSet<>(inputs);
    while (!ways.isEmpty()) {
      Reach way = ways.remove();
      if (isWanted.test(way.end())) {
        return Optional.of(way);
      }
      List<Expr> holding = conditionsOf.apply(way).filter(Expr::equatesKeys).toList();
      holding.stream()
          .flatMap(equality -> equality.inputs().stream())
          .filter(next -> holding.stream().anyMatch(each -> links(each, next, way.inputs)))
          .filter(seen::add)
          .forEach(next -> ways.add(way.to(next).alsoBy(holding)));
    }
    return Optional.empty();
  }

  private static boolean links(Expr equality, int input, List<Integer> others) {
    return equality.inputs().contains(input)
        && equality.inputs().stream().anyMatch(other -> other != input && others.contains(other));
  }

  int end() {
    return inputs.get(inputs.size() - 1);
  }

  private Reach to(int next) {
    Reach longer = new Reach(new ArrayList<>(inputs), new ArrayList<>(equalities));
    longer.inputs.add(next);
    longer.equalities.add(List.of());
    return longer;
  }

  /** Adds those of the equalities that link the end to an input before it. */
  private Reach alsoBy(List<Expr> more) {
    List<List<Expr>> all = new ArrayList<>(equalities);
    int last = all.size() - 1;
    all.set(
        last,
        Stream.concat(
                all.get(last).stream(), more.stream().filter(each -> links(each, end(), inputs)))
            .distinct()
            .toList());
    return new Reach(inputs, all);
  }
}
