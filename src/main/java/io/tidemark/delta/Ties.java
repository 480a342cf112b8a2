package io.tidemark.delta;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.ir.Layer;
import io.tidemark.ir.Node;
import io.tidemark.jdbc.Dialect;
import io.tidemark.model.SqlType;
import io.tidemark.warehouse.state.HiddenTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Finds out whether a query's result depends on how ties are broken, as when the ORDER BY of a
 * ROW_NUMBER does not tell two different rows apart.
 *
 * <p><b>Rule.</b> There are such rows if a rank changes once the ties are broken, and the query
 * keeps that rank.
 *
 * <p><b>State.</b> None.
 *
 * <p><b>Cost.</b> That of the finish, for each such window.
 */
public final class Ties {
  private Ties() {}

  /** Queries that count such rows, for each window of a plan's layers that could have some. */
  public static List<String> inLayers(
      Dialect dialect, Node plan, Map<Integer, HiddenTable> hidden, String now) {
    List<String> all = new ArrayList<>();
    for (Layer layer : plan.layers()) {
      LayerQuery query = new LayerQuery(dialect, layer, hidden);
      all.addAll(
          counts(
              new StepQuery(dialect, null, null, now),
              layer.outputs().get(0).finish(),
              query.allTotals()));
    }
    return all;
  }

  /** The same for the windows that the views compute. */
  public static List<String> inViews(Dialect dialect, Node plan, String totals, String now) {
    Node.Finish finish = plan.finish();
    return finish == null
        ? List.of()
        : counts(new StepQuery(dialect, null, null, now), finish, totals);
  }

  private static List<String> counts(StepQuery steps, Node.Finish finish, String totals) {
    List<String> all = new ArrayList<>();
    for (int i = 0; i < finish.steps().size(); i++) {
      for (Expr window : finish.steps().get(i).select().values()) {
        Expr tie = window.args().stream().filter(Expr::breaksTie).findFirst().orElse(null);
        if (tie != null) {
          all.add(
              "SELECT COUNT(*) FROM (SELECT %s AS a, %s AS b FROM (%s) t) r WHERE a <> b%s"
                  .formatted(
                      steps.sql(rank(window, any -> true)),
                      steps.sql(rank(window, key -> !key.breaksTie())),
                      steps.rows(finish, i, totals),
                      tie.args().size() > 1 ? " AND b <= " + steps.sql(tie.arg(1)) : ""));
        }
      }
    }
    return all;
  }

  private static Expr rank(Expr window, Predicate<Expr> keys) {
    return Expr.of(
            Op.OVER,
            "",
            Stream.concat(
                    Stream.of(Expr.of(Op.WINDOW, "RANK")),
                    window.args().stream().skip(1).filter(keys))
                .toList())
        .typed(SqlType.BIGINT);
  }
}
