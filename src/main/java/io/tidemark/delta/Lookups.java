package io.tidemark.delta;

import io.tidemark.ir.Expr;
import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.ir.JoinBlock;
import io.tidemark.jdbc.Dialect;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * How the warehouse can get from a change of one input to the rows that {@link JoinDelta} joins it
 * to. It follows {@link JoinOrder}, but like the server's optimizer it puts a scan off while an
 * {@link Index} leads further.
 *
 * @param keys gives an input's keys, with the types that their values have
 */
public record Lookups(Dialect dialect, JoinBlock join, IntFunction<List<Field>> keys) {
  /**
   * One hidden table is read.
   *
   * @param from the input, read before it, that leads to it
   * @param known the equalities that give keys of it from the inputs before
   * @param index the columns of the index that those suit, or none for a scan
   */
  public record Step(int input, int from, List<Equality> known, List<String> index) {
    public boolean scans() {
      return index.isEmpty();
    }
  }

  /**
   * What an optional input's change costs besides.
   *
   * @param toAffected from the change to the rows that may gain a first match or lose their last
   * @param toJoined from those to all the other inputs
   */
  public record Detour(List<Step> toAffected, List<Step> toJoined) {}

  /** From the changed rows to all the other inputs. */
  public List<Step> toJoined(int changed) {
    return toAll(join.requiring(changed), changed);
  }

  /** None for a required input. */
  public List<Detour> detours(int changed) {
    return Unmatched.affectedBy(join, changed).stream()
        .map(each -> new Detour(toAffected(each, changed), toAll(each.rows(), each.first())))
        .toList();
  }

  private List<Step> toAffected(Unmatched affected, int changed) {
    Reach reach = affected.reach().orElse(null);
    if (reach == null) {
      return List.of(new Step(affected.first(), changed, List.of(), List.of()));
    }
    List<Integer> way = reach.inputs();
    return IntStream.range(1, way.size())
        .mapToObj(i -> step(way.get(i), List.of(way.get(i - 1)), reach.equalities().get(i - 1)))
        .toList();
  }

  private List<Step> toAll(JoinBlock rows, int first) {
    List<Integer> left = JoinOrder.all(rows, first);
    List<Integer> read = new ArrayList<>(List.of(left.remove(0)));
    List<Step> steps = new ArrayList<>();
    while (!left.isEmpty()) {
      Step next =
          next(
              rows,
              left.stream().map(input -> step(input, read, conditionsOn(rows, input))).toList());
      steps.add(next);
      read.add(next.input());
      left.removeAll(read);
    }
    return steps;
  }

  /** Those that a change of the input makes. */
  public List<Step> scans(int changed) {
    Stream<Step> besides =
        detours(changed).stream()
            .flatMap(each -> Stream.concat(each.toAffected().stream(), each.toJoined().stream()));
    return Stream.concat(toJoined(changed).stream(), besides).filter(Step::scans).toList();
  }

  /**
   * The first that has an index. If none has, one of the part whose turn it is must be scanned, and
   * one that a condition narrows is better than one that multiplies the rows.
   */
  private static Step next(JoinBlock rows, List<Step> choices) {
    List<Integer> due =
        rows.parts()
            .map(JoinBlock::required)
            .filter(part -> part.contains(choices.get(0).input()))
            .findFirst()
            .orElseThrow();
    return Stream.concat(
            choices.stream().filter(step -> !step.scans()),
            choices.stream()
                .filter(
                    step ->
                        due.contains(step.input())
                            && compares(
                                conditionsOn(rows, step.input()), step.input(), step.from())))
        .findFirst()
        .orElse(choices.get(0));
  }

  private Step step(int input, List<Integer> read, List<Expr> conditions) {
    List<Equality> known =
        Equality.among(conditions)
            .filter(each -> each.finds(input) && read.containsAll(each.value().inputs()))
            .toList();
    List<String> columns = known.stream().map(each -> each.key().text()).toList();
    List<String> index =
        Index.of(dialect, join, input, keys.apply(input)).stream()
            .map(Index::columns)
            .filter(each -> columns.contains(each.get(0)))
            .max(Comparator.comparing(each -> each.stream().takeWhile(columns::contains).count()))
            .orElse(List.of());
    int from =
        read.stream()
            .filter(other -> compares(conditions, input, other))
            .findFirst()
            .orElse(read.get(0));
    return new Step(input, from, known, index);
  }

  /** An ON leaves out no row from outside its own part, so it cannot narrow a search for those. */
  private static List<Expr> conditionsOn(JoinBlock rows, int input) {
    return rows.parts()
        .filter(part -> part.inputs().contains(input))
        .flatMap(part -> part.conditions().stream())
        .toList();
  }

  private static boolean compares(List<Expr> conditions, int one, int other) {
    return conditions.stream().anyMatch(each -> each.inputs().containsAll(List.of(one, other)));
  }
}
