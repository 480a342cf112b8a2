package io.tidemark.verify;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.ir.Node;
import io.tidemark.model.SqlType.Family;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Follows the steps of a fact's views, to find the columns that are the same however their ties are
 * broken. Cut down to those columns, any two correct results have the same rows, equally often.
 */
final class SettledColumns {
  /** The places of the columns that can depend on a tie, among those of the last step. */
  private Set<Integer> open = Set.of();

  /** Whether none of the columns that the last step has read could. */
  private boolean settledBefore = true;

  private List<Expr> values = List.of();

  private SettledColumns() {}

  /** Their places. Empty if even the number of rows can depend on a tie. */
  static Optional<List<Integer>> of(Node.Finish finish) {
    SettledColumns columns = new SettledColumns();
    for (Node.Step step : finish.steps()) {
      if (!columns.follow(step)) {
        return Optional.empty();
      }
    }
    return Optional.of(
        IntStream.range(0, finish.columns().size())
            .filter(i -> !columns.open.contains(i))
            .boxed()
            .toList());
  }

  private boolean follow(Node.Step step) {
    Node.Part select = step.select();
    Expr where = select.where();
    if (where != null && isOpen(where)) {
      Expr number = rowNumberIn(where);
      if (number == null) {
        return false;
      }
      // Which of the tied rows are kept is open, but they agree in all that they are ordered by.
      open = placesOf(values, value -> !value.equals(number) && !isKeyOf(number, value));
    }
    if (Stream.of(
            select.groupBy().stream(),
            Stream.ofNullable(select.having()),
            Stream.ofNullable(select.copies()))
        .flatMap(each -> each)
        .anyMatch(this::isOpen)) {
      return false;
    }
    settledBefore = open.isEmpty();
    open = placesOf(select.values(), this::isOpen);
    values = select.values();
    return true;
  }

  /** The ROW_NUMBER that is all a filter reads, if nothing but its own ties leaves it open. */
  private @Nullable Expr rowNumberIn(Expr filter) {
    List<Expr> read = columnsIn(filter).distinct().map(values::get).toList();
    return read.size() == 1
            && open.size() == 1
            && read.get(0).is(Op.OVER)
            && read.get(0).arg(0).text().equals("ROW_NUMBER")
            && settledBefore
        ? read.get(0)
        : null;
  }

  /** Texts do not count, since two that tie can be spelled differently. */
  private static boolean isKeyOf(Expr window, Expr value) {
    return !value.type().is(Family.TEXT)
        && window.args().stream()
            .filter(key -> !key.breaksTie())
            .anyMatch(key -> value.equals(key.is(Op.SORT) ? key.arg(0) : key));
  }

  private boolean isOpen(Expr expr) {
    return expr.nodes().anyMatch(Expr::breaksTie) || columnsIn(expr).anyMatch(open::contains);
  }

  private static Stream<Integer> columnsIn(Expr expr) {
    return expr.nodes().filter(node -> node.is(Op.STORED)).map(Expr::storedIndex);
  }

  private static Set<Integer> placesOf(List<Expr> all, Predicate<Expr> wanted) {
    Set<Integer> places = new HashSet<>();
    IntStream.range(0, all.size()).filter(i -> wanted.test(all.get(i))).forEach(places::add);
    return places;
  }
}
