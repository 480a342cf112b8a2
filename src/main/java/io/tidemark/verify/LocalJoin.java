package io.tidemark.verify;

import io.tidemark.model.Key;
import io.tidemark.model.Row;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Joins the totals of a fact's inputs in this process, one parent after another. It shares nothing
 * with the join that the warehouse does, which it is there to check.
 *
 * <p>A line's key starts with the join keys that are still to be matched. Each step takes the first
 * parent's off, and adds that parent's dimensions at the end.
 */
final class LocalJoin {
  private final Workspace workspace;
  private final List<Step> steps = new ArrayList<>();
  private final Totals result;

  private record Step(int joinKeys, Totals lines, Totals parents) {}

  private record Parent(List<@Nullable Object> dimensions, BigDecimal count) {}

  /** Takes the number of join keys of each parent. With no parent, the lines are the result. */
  LocalJoin(Workspace workspace, List<Integer> joinKeys) {
    this.workspace = workspace;
    this.result = new Totals(workspace);
    for (int count : joinKeys) {
      ToIntFunction<Key> hash = key -> Key.of(key.values().subList(0, count)).hashCode();
      steps.add(new Step(count, new Totals(workspace, hash), new Totals(workspace, hash)));
    }
  }

  /** Where the rows of an input go: 0 for the lines, then each parent. */
  Totals input(int number) {
    return number == 0 ? linesOf(0) : steps.get(number - 1).parents();
  }

  /** Call it once, when the inputs have all their rows. */
  Totals finish() {
    for (int i = 0; i < steps.size(); i++) {
      Step step = steps.get(i);
      Totals out = linesOf(i + 1);
      Totals.inParts(
          step.lines(),
          step.parents(),
          (lines, parents) -> join(step.joinKeys(), lines, parents, out));
    }
    return result;
  }

  private Totals linesOf(int step) {
    return step < steps.size() ? steps.get(step).lines() : result;
  }

  /**
   * Parents that do not fit at once are joined block by block, since the sums come out the same.
   */
  private void join(int joinKeys, Totals.Part lines, Totals.Part parents, Totals out) {
    Map<List<@Nullable Object>, List<Parent>> block = new HashMap<>();
    long[] bytes = {0};
    parents.forEach(
        row -> {
          List<@Nullable Object> values = row.key().values();
          List<@Nullable Object> joinKey = values.subList(0, joinKeys);
          // As in SQL, NULL matches nothing.
          if (row.isZero() || joinKey.contains(null)) {
            return;
          }
          block
              .computeIfAbsent(joinKey, any -> new ArrayList<>(1))
              .add(new Parent(values.subList(joinKeys, values.size()), row.measure(0)));
          bytes[0] += 2 * Workspace.bytesOf(row);
          if (!workspace.holds(bytes[0])) {
            lines.forEach(line -> match(joinKeys, line, block, out));
            block.clear();
            bytes[0] = 0;
          }
        });
    if (!block.isEmpty()) {
      lines.forEach(line -> match(joinKeys, line, block, out));
    }
  }

  private static void match(
      int joinKeys, Row line, Map<List<@Nullable Object>, List<Parent>> parents, Totals out) {
    List<@Nullable Object> values = line.key().values();
    for (Parent parent : parents.getOrDefault(values.subList(0, joinKeys), List.of())) {
      List<@Nullable Object> key = new ArrayList<>(values.subList(joinKeys, values.size()));
      key.addAll(parent.dimensions());
      BigDecimal[] measures = new BigDecimal[line.measureCount()];
      Arrays.setAll(measures, i -> line.measure(i).multiply(parent.count()));
      out.accept(new Row(Key.of(key), measures));
    }
  }
}
