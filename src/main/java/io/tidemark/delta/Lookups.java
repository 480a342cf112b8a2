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
 * Predicts how the warehouse gets from a change of one input to the rows that {@link JoinDelta}
 * joins it to. It follows {@link JoinOrder}, but like the server's optimizer it reads every table
 * that an {@link Index} leads to before it scans one.
 *
 * @param keys gives an input's keys, with the source's types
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
   * The further reads that a change of an optional input causes.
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
        .mapToObj(i -> step(way.get(i), way.subList(0, i), reach.equalities().get(i - 1)))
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

  /** The scans that a change of the input causes. */
  public List<Step> scans(int changed) {
    Stream<Step> besides =
        detours(changed).stream()
            .flatMap(each -> Stream.concat(each.toAffected().stream(), each.toJoined().stream()));
    return Stream.concat(toJoined(changed).stream(), besides).filter(Step::scans).toList();
  }

  /**
   * Chooses the first step that has an index. If none has, a table of the current part must be
   * scanned, and one with a join condition is better than a cross join.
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
    List<List<String>> indexes =
        Index.of(dialect, join, input, keys.apply(input)).stream().map(Index::columns).toList();
    // The keys that are left without a long text may be the same in all rows.
    boolean covered =
        columns.stream().allMatch(key -> indexes.stream().anyMatch(each -> each.contains(key)));
    List<String> index =
        indexes.stream()
            .filter(each -> covered && columns.contains(each.get(0)))
            .max(Comparator.comparing(each -> each.stream().takeWhile(columns::contains).count()))
            .orElse(List.of());
    int from =
        read.stream()
            .filter(other -> compares(conditions, input, other))
            .findFirst()
            .orElse(read.get(0));
    return new Step(input, from, known, index);
  }

  /**
   * The conditions that can narrow a search of the input. An ON counts only for inputs in its own
   * part, since it drops no row outside it.
   */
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
