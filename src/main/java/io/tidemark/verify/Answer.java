package io.tidemark.verify;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Node;
import io.tidemark.model.Key;
import io.tidemark.model.Row;
import io.tidemark.model.SqlType;
import io.tidemark.source.cdc.Progress;
import io.tidemark.spill.Totals;
import io.tidemark.spill.Workspace;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A query's result, as a count for each distinct row. It need not fit in memory.
 *
 * @param testsFloats whether a filter of the query tests floats. Rounding noise can then keep a row
 *     on one side only, where its floats should have cancelled out.
 */
record Answer(List<ResultColumn> columns, boolean testsFloats, Totals rows) {
  private static final int MOST_LISTED = 50;

  /** Stands in a row's key for a number that is only compared approximately. */
  private static final String ABOUT = "~";

  Answer(Node plan, Workspace workspace) {
    this(
        ResultColumn.of(plan),
        plan.allSelects().stream()
            .flatMap(
                part ->
                    Stream.concat(
                        Stream.ofNullable(part.having()), Stream.ofNullable(part.where())))
            .flatMap(Expr::nodes)
            .anyMatch(node -> node.type().is(SqlType.Family.FLOAT)),
        new Totals(workspace));
  }

  /** Takes a row whose first columns are the result's. */
  void add(ResultSet row) throws SQLException {
    List<@Nullable Object> key = new ArrayList<>();
    List<BigDecimal> measures = new ArrayList<>(List.of(BigDecimal.ONE));
    for (ResultColumn column : columns) {
      Object value = column.read(row, key.size() + 1);
      if (column.isApproximate()) {
        boolean finite = value != null && !(value instanceof Double real && !Double.isFinite(real));
        measures.add(finite ? new BigDecimal(String.valueOf(value)) : BigDecimal.ZERO);
        value = finite ? ABOUT : value;
      }
      key.add(value);
    }
    rows.accept(new Row(Key.of(key), measures.toArray(BigDecimal[]::new)));
  }

  /** Compares this result with what the fact shows, and empties both. */
  AnswerOutcome compare(Answer shown, Progress progress) {
    return compare(shown, progress, any -> {});
  }

  /**
   * Like {@link #compare}, but a difference counts as one of ties if the results agree in the
   * columns at these places.
   */
  AnswerOutcome compareTied(
      Answer shown, List<Integer> settled, Workspace workspace, Progress progress) {
    Totals surplus = new Totals(workspace);
    AnswerOutcome outcome =
        compare(
            shown,
            progress,
            difference -> {
              List<@Nullable Object> all = difference.key().values();
              List<@Nullable Object> key = new ArrayList<>();
              settled.forEach(place -> key.add(all.get(place)));
              BigDecimal count = difference.source().get(0).subtract(difference.facts().get(0));
              surplus.accept(new Row(Key.of(key), new BigDecimal[] {count}));
            });
    long unexplained =
        Difference.between(surplus, new Totals(workspace), any -> true, progress, any -> {})
            .differing();
    return outcome.differing() > 0 && unexplained == 0 ? outcome.asTied() : outcome;
  }

  private AnswerOutcome compare(Answer shown, Progress progress, Consumer<Difference> out) {
    List<AnswerOutcome.Stray> strays = new ArrayList<>();
    long[] differing = {0};
    Difference.Counts counts =
        Difference.between(
            rows,
            shown.rows,
            any -> true,
            progress,
            difference -> {
              if (!agrees(difference)) {
                differing[0]++;
                out.accept(difference);
                if (strays.size() < MOST_LISTED) {
                  addStrays(difference, strays);
                }
              }
            });
    return new AnswerOutcome(
        new Difference.Counts(counts.compared(), differing[0]), strays, null, false);
  }

  private boolean agrees(Difference difference) {
    BigDecimal count = difference.source().get(0).max(difference.facts().get(0));
    List<ResultColumn> sized = columns.stream().filter(ResultColumn::isApproximate).toList();
    return (difference.source().get(0).compareTo(difference.facts().get(0)) == 0
            || (testsFloats && !sized.isEmpty()))
        && IntStream.range(0, sized.size())
            .allMatch(
                i ->
                    sized
                        .get(i)
                        .agrees(
                            difference.source().get(i + 1), difference.facts().get(i + 1), count));
  }

  private void addStrays(Difference difference, List<AnswerOutcome.Stray> strays) {
    int surplus = difference.source().get(0).compareTo(difference.facts().get(0));
    if (surplus >= 0) {
      strays.add(new AnswerOutcome.Stray(valuesOf(difference.key(), difference.source()), true));
    }
    if (surplus <= 0) {
      strays.add(new AnswerOutcome.Stray(valuesOf(difference.key(), difference.facts()), false));
    }
  }

  private List<@Nullable Object> valuesOf(Key key, List<BigDecimal> measures) {
    List<@Nullable Object> values = key.values();
    int measure = 0;
    for (int i = 0; i < values.size(); i++) {
      if (columns.get(i).isApproximate()) {
        measure++;
        values.set(i, ABOUT.equals(values.get(i)) ? measures.get(measure) : values.get(i));
      }
    }
    return values;
  }
}
