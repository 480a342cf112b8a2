package io.tidemark.warehouse;

import io.tidemark.model.Increment;
import io.tidemark.model.IncrementId;
import io.tidemark.model.StagedRows;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One publishing transaction: increments that follow one another, and their staged rows. Either all
 * are plain changes, or there is one rebuild.
 */
record Publication(List<Increment> increments, List<StagedRows> staged) {
  private static final long ROWS_TO_GO_ALONE = 50_000;

  /**
   * A rebuild is published by itself, since it has an audit row of its own. So is a large
   * increment, which alone may need no second netting. A gap in the numbers also ends a
   * publication, so that one range picks its staged rows.
   */
  static List<Publication> split(List<Increment> increments, List<StagedRows> staged) {
    Map<IncrementId, Long> rowsOf =
        staged.stream()
            .collect(Collectors.toMap(StagedRows::increment, StagedRows::rows, Long::sum));
    Predicate<Increment> alone =
        increment ->
            increment.isRebuild() || rowsOf.getOrDefault(increment.id(), 0L) >= ROWS_TO_GO_ALONE;
    List<Publication> publications = new ArrayList<>();
    int start = 0;
    for (int end = 1; end <= increments.size(); end++) {
      if (end == increments.size()
          || alone.test(increments.get(end))
          || alone.test(increments.get(start))
          || increments.get(end).id().number() != increments.get(end - 1).id().number() + 1) {
        List<Increment> part = increments.subList(start, end);
        Set<IncrementId> ids = part.stream().map(Increment::id).collect(Collectors.toSet());
        publications.add(
            new Publication(
                part, staged.stream().filter(rows -> ids.contains(rows.increment())).toList()));
        start = end;
      }
    }
    return publications;
  }

  Increment first() {
    return increments.get(0);
  }

  Increment last() {
    return increments.get(increments.size() - 1);
  }

  long rows() {
    return staged.stream().mapToLong(StagedRows::rows).sum();
  }

  long rows(Stage stage) {
    return in(stage).mapToLong(StagedRows::rows).sum();
  }

  boolean hasOneRowPerKey(Stage stage) {
    return in(stage).reduce(StagedRows::plus).map(StagedRows::onePerKey).orElse(false);
  }

  boolean isBulk() {
    return last().isRebuild() || rows() >= ROWS_TO_GO_ALONE;
  }

  /** The condition that picks its rows from a staging table. */
  Query condition() {
    return condition(first().id().number(), last().id().number());
  }

  Query condition(long firstNumber, long lastNumber) {
    return Query.of(
        "Run = %s AND Increment BETWEEN %s AND %s", first().id().run(), firstNumber, lastNumber);
  }

  List<Long> abandoned() {
    return increments.stream().flatMap(increment -> increment.abandoned().stream()).toList();
  }

  private Stream<StagedRows> in(Stage stage) {
    return staged.stream().filter(rows -> rows.input() == stage.id() && rows.rows() > 0);
  }
}
