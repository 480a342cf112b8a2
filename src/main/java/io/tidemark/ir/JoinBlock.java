package io.tidemark.ir;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Any tree of inner and outer joins, in one form: all combinations of the required inputs' rows,
 * left-joined to each optional part in turn, and then filtered. The warehouse stores this as JSON.
 *
 * @param conditions the WHERE of the outermost block, or the ON of an optional part
 */
public record JoinBlock(List<Integer> required, List<JoinBlock> optional, List<Expr> conditions) {
  public static final JoinBlock EMPTY = new JoinBlock(List.of(), List.of(), List.of());

  public static JoinBlock of(int input) {
    return new JoinBlock(List.of(input), List.of(), List.of());
  }

  /** Itself and its optional parts, at any depth. */
  public Stream<JoinBlock> parts() {
    return Stream.concat(Stream.of(this), optional.stream().flatMap(JoinBlock::parts));
  }

  public List<Integer> inputs() {
    return parts().flatMap(part -> part.required.stream()).toList();
  }

  public List<Expr> allConditions() {
    return parts().flatMap(part -> part.conditions.stream()).toList();
  }

  public JoinBlock inner(JoinBlock other) {
    return new JoinBlock(
        both(required, other.required),
        both(optional, other.optional),
        both(conditions, other.conditions));
  }

  public JoinBlock left(JoinBlock other) {
    return new JoinBlock(required, both(optional, List.of(other)), conditions);
  }

  public JoinBlock where(List<Expr> more) {
    return new JoinBlock(required, optional, both(conditions, more));
  }

  /** The optional part that has the input, at any depth below it. */
  public JoinBlock partWith(int input) {
    return optional.stream()
        .filter(part -> part.inputs().contains(input))
        .findFirst()
        .orElseThrow();
  }

  /** The join, narrowed to the rows in which this input is matched. */
  public JoinBlock requiring(int input) {
    if (required.contains(input)) {
      return this;
    }
    JoinBlock part = partWith(input).requiring(input);
    List<JoinBlock> parts = new ArrayList<>(optional);
    int place = optional.indexOf(partWith(input));
    parts.remove(place);
    parts.addAll(place, part.optional);
    JoinBlock joined =
        new JoinBlock(both(required, part.required), parts, both(conditions, part.conditions));
    // An equality is never true of an unmatched row, so the part's ON can require further inputs.
    for (Expr equality : part.conditions.stream().filter(Expr::equatesKeys).toList()) {
      for (int other : equality.inputs().stream().filter(inputs()::contains).sorted().toList()) {
        joined = joined.requiring(other);
      }
    }
    return joined;
  }

  JoinBlock renumbered(IntUnaryOperator number) {
    return new JoinBlock(
        required.stream().map(number::applyAsInt).toList(),
        optional.stream().map(part -> part.renumbered(number)).toList(),
        conditions.stream().map(condition -> condition.renumbered(number)).toList());
  }

  public JoinBlock mapConditions(UnaryOperator<Expr> change) {
    return new JoinBlock(
        required,
        optional.stream().map(part -> part.mapConditions(change)).toList(),
        conditions.stream().map(change).toList());
  }

  private static <T> List<T> both(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
