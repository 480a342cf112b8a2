package io.tidemark.delta;

import static io.tidemark.delta.HiddenRows.RETIRED;
import static java.util.stream.Collectors.joining;

import io.tidemark.delta.JoinQuery.Sign;
import io.tidemark.ir.JoinBlock;
import io.tidemark.jdbc.Fragment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/**
 * Computes the change of a join from the changes of its inputs. It reads those from the hidden
 * tables, between {@link HiddenRows#add} and {@link HiddenRows#fold}.
 *
 * <p><b>Rule.</b> There is one term for each changed input: its changes, joined to the earlier
 * inputs as they are now, and to the later ones as they were before. For two inputs that is {@code
 * change(A) * old(B) + new(A) * change(B)}. An optional input also decides which rows are {@link
 * Unmatched}, so the rows that it can affect are added as they are after, and subtracted as they
 * were before.
 *
 * <p><b>State.</b> A hidden table for each input.
 *
 * <p><b>Cost.</b> In proportion to the joined rows that a change affects, unless {@link Lookups}
 * shows a scan.
 *
 * @param changed the inputs that have changes under the version
 */
public record JoinDelta(JoinQuery join, long version, List<Integer> changed) {
  /** Queries for signed rows, which together are the join's change. */
  public List<Fragment> changes() {
    List<Fragment> terms = new ArrayList<>();
    for (int input : changed) {
      IntFunction<List<Fragment>> only =
          other ->
              other == input
                  ? List.of(Fragment.of("i%s.Version = %s", input, version))
                  : inTermOf(input, other);
      terms.add(join.over(block().requiring(input)).rows(input, Sign.PLUS, only));
      Unmatched.affectedBy(block(), input).forEach(rows -> terms.add(unmatched(rows, input)));
    }
    return terms;
  }

  /**
   * The same change, computed as the whole join after the changes minus the whole join before them.
   */
  public List<Fragment> byDifference() {
    int first = JoinOrder.start(block());
    return List.of(
        join.rows(first, Sign.PLUS, input -> changed.contains(input) ? after(input) : List.of()),
        join.rows(first, Sign.MINUS, input -> changed.contains(input) ? before(input) : List.of()));
  }

  private Fragment unmatched(Unmatched affected, int input) {
    JoinBlock part = affected.part();
    Fragment onThisSide =
        Fragment.of(
            "((%s = 1 AND %s) OR (%s = -1 AND %s))",
            JoinQuery.SIDE, after(input).get(0), JoinQuery.SIDE, before(input).get(0));
    Fragment hasNoMatch =
        join.lacks(
            part,
            JoinOrder.start(affected.rows(), part),
            other -> other == input ? List.of(onThisSide) : inTermOf(input, other));
    IntFunction<List<Fragment>> only =
        other -> {
          if (part.inputs().contains(other)) {
            return List.of(Fragment.of("1 = 0"));
          }
          List<Fragment> conditions = new ArrayList<>(inTermOf(input, other));
          if (other == affected.first()) {
            conditions.add(hasNoMatch);
          } else if (affected.reached().contains(other)) {
            conditions.add(JoinQuery.hasPickedHash(other));
          }
          return conditions;
        };
    return join.over(affected.rows())
        .rows(
            affected.first(),
            affected.reach().map(reach -> hashes(reach, affected.reached())),
            Sign.EACH,
            only);
  }

  /**
   * A query for the rows of some inputs that the reach leads to. It gives their hashes, since keys
   * may be NULL. It passes through rows of any version.
   */
  private Fragment hashes(Reach reach, List<Integer> inputs) {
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
        "SELECT DISTINCT %s FROM %s WHERE r%s.Version = %s",
        inputs.stream().map("r%1$s.KeyHash AS h%1$s"::formatted).collect(joining(", ")),
        from,
        start,
        version);
  }

  /** The conditions that pick another input's old or new rows, for the term of a changed input. */
  private List<Fragment> inTermOf(int input, int other) {
    if (!changed.contains(other)) {
      return List.of();
    }
    return changed.indexOf(other) > changed.indexOf(input) ? before(other) : after(other);
  }

  private List<Fragment> before(int input) {
    return List.of(Fragment.of("i%s.Version < %s", input, version));
  }

  private List<Fragment> after(int input) {
    return block().required().contains(input)
        ? List.of()
        : List.of(Fragment.of("i%s.Version NOT IN (%s, %s)", input, RETIRED, version));
  }

  private JoinBlock block() {
    return join.branch().join();
  }
}
