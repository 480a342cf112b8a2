package io.tidemark.delta;

import io.tidemark.ir.JoinBlock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The rows of a join for which a change of one input can give an optional part its first match, or
 * take away its last.
 *
 * @param rows the join, narrowed to where all the parts around that one are matched
 */
record Unmatched(JoinBlock rows, JoinBlock part, Optional<Reach> reach) {
  /** One for each part whose match can depend on the input. None for a required input. */
  static List<Unmatched> affectedBy(JoinBlock join, int changed) {
    List<Unmatched> all = new ArrayList<>();
    for (JoinBlock around = join;
        !around.required().contains(changed);
        around = around.partWith(changed)) {
      JoinBlock part = around.partWith(changed);
      Optional<Reach> reach = Reach.from(join, changed, part);
      JoinBlock matched = join.requiring(around.required().get(0));
      JoinBlock rows = reach.map(way -> matched.requiring(way.end())).orElse(matched);
      // If narrowing the join has made the part required, no row is unmatched.
      if (rows.optional().contains(part)
          && (part.required().contains(changed) || filtersOnOptional(part))) {
        all.add(new Unmatched(rows, part, reach.map(way -> way.toAllOf(part, rows))));
      }
    }
    return all;
  }

  /**
   * Whether the part's ON reads its own optional parts. If not, their changes cannot decide whether
   * it matches.
   */
  private static boolean filtersOnOptional(JoinBlock part) {
    return part.conditions().stream()
        .flatMap(condition -> condition.inputs().stream())
        .anyMatch(input -> part.inputs().contains(input) && !part.required().contains(input));
  }

  /** The inputs outside the part whose rows the reach picks. */
  List<Integer> reached() {
    return reach.stream()
        .flatMap(way -> way.inputs().stream())
        .filter(input -> !part.inputs().contains(input))
        .toList();
  }

  /** The input to start from. */
  int first() {
    return reach.map(Reach::end).orElse(JoinOrder.start(rows));
  }
}
