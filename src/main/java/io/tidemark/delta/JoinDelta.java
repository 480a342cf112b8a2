package io.tidemark.delta;

import static io.tidemark.delta.HiddenRows.RETIRED;
import static java.util.stream.Collectors.joining;

import io.tidemark.jdbc.Fragment;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/**
 * What its inputs' changes do to a join. Once {@link HiddenRows#add} has added those, a publish
 * runs {@link #prepare}, reads {@link #changes}, and runs {@link #fold}.
 *
 * <p><b>Rule.</b> The join's change is the sum, over the inputs, of what that input's changes do
 * with the earlier inputs as they are now and the later ones as they were before. For a required
 * input that is the join of its changes alone. An optional one also decides which rows are
 * unmatched, so the rows that it can affect are joined after and before, and subtracted.
 *
 * <p><b>State.</b> A hidden table for each input.
 *
 * <p><b>Cost.</b> In proportion to the joined rows that a change affects, unless {@link Lookups}
 * shows a scan.
 *
 * @param changed the inputs that have changes under the version
 */
public record JoinDelta(JoinQuery join, long version, List<Integer> changed) {
  public List<Fragment> prepare() {
    return changed.stream()
        .filter(input -> !isRequired(input))
        .flatMap(input -> kept(input).retire().stream())
        .toList();
  }

  /** Queries for signed rows, which together are the join's change. */
  public List<Fragment> changes() {
    return changed.stream()
        .flatMap(
            input ->
                isRequired(input)
                    ? Stream.of(join.rows(input, "", other -> rowsOf(other, input, true)))
                    : Stream.of(affected(input, true), affected(input, false)))
        .toList();
  }

  /** The statements that leave one row for each changed key. */
  public List<Fragment> fold() {
    return changed.stream()
        .flatMap(
            input -> (isRequired(input) ? kept(input).fold() : kept(input).dropRetired()).stream())
        .toList();
  }

  /**
   * The join of the rows that an optional input's changes can affect: after them, or negated
   * before.
   */
  private Fragment affected(int input, boolean after) {
    Optional<Reach> reach = Reach.from(join.branch().join(), input);
    int first = reach.map(Reach::end).orElse(JoinOrder.start(join.branch().join()));
    IntFunction<List<Fragment>> only =
        other -> {
          List<Fragment> conditions = new ArrayList<>(rowsOf(other, input, after));
          reach.filter(any -> other == first).ifPresent(way -> conditions.add(isReached(way)));
          return conditions;
        };
    return join.rows(first, after ? "" : "-", only);
  }

  /** By hash, since the row's key may have NULLs. The rows on the way are of any version. */
  private Fragment isReached(Reach reach) {
    int start = reach.inputs().get(0);
    StringBuilder from = new StringBuilder(join.table(start).name() + " r" + start);
    for (int step = 1; step < reach.inputs().size(); step++) {
      int input = reach.inputs().get(step);
      from.append(" JOIN %s r%s ON ".formatted(join.table(input).name(), input))
          .append(
              reach.equalities().get(step - 1).stream()
                  .map(join.dialect().writer(key -> "r" + key.input() + "." + key.text())::write)
                  .collect(joining(" AND ")));
    }
    return Fragment.of(
        "i%s.KeyHash IN (SELECT r%s.KeyHash FROM %s WHERE r%s.Version = %s)",
        reach.end(), reach.end(), from, start, version);
  }

  /** Picks an input's rows as they are in the term of a changed input, before or after it. */
  private List<Fragment> rowsOf(int input, int inTermOf, boolean after) {
    if (!changed.contains(input)) {
      return List.of();
    }
    if (input == inTermOf && isRequired(input)) {
      return List.of(Fragment.of("i%s.Version = %s", input, version));
    }
    if (input == inTermOf ? !after : changed.indexOf(input) > changed.indexOf(inTermOf)) {
      return List.of(Fragment.of("i%s.Version < %s", input, version));
    }
    return isRequired(input)
        ? List.of()
        : List.of(Fragment.of("i%s.Version NOT IN (%s, %s)", input, RETIRED, version));
  }

  private boolean isRequired(int input) {
    return join.branch().join().required().contains(input);
  }

  private HiddenRows kept(int input) {
    return new HiddenRows(join.table(input), version);
  }
}
