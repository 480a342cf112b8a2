package io.tidemark.model;

import java.util.List;
import java.util.stream.Stream;

/**
 * Any tree of inner and outer joins, in one form: all combinations of the required inputs' rows,
 * left-joined to each optional part in turn, and then filtered. The warehouse stores this as JSON.
 *
 * @param conditions of the outermost join its WHERE, and of an optional part its ON
 */
public record Join(List<Integer> required, List<Join> optional, List<Expr> conditions) {
  public static Join of(int input) {
    return new Join(List.of(input), List.of(), List.of());
  }

  /** Itself and its optional parts, at any depth. */
  public Stream<Join> parts() {
    return Stream.concat(Stream.of(this), optional.stream().flatMap(Join::parts));
  }

  public List<Integer> inputs() {
    return parts().flatMap(part -> part.required.stream()).toList();
  }

  public List<Expr> allConditions() {
    return parts().flatMap(part -> part.conditions.stream()).toList();
  }

  public Join inner(Join other) {
    return new Join(
        both(required, other.required),
        both(optional, other.optional),
        both(conditions, other.conditions));
  }

  public Join left(Join other) {
    return new Join(required, both(optional, List.of(other)), conditions);
  }

  public Join where(List<Expr> more) {
    return new Join(required, optional, both(conditions, more));
  }

  private static <T> List<T> both(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
