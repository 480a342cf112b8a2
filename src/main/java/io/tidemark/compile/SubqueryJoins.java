package io.tidemark.compile;

import static java.util.Objects.requireNonNull;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.ir.Rel;
import io.tidemark.ir.Subquery;
import io.tidemark.tsql.Types;
import io.tidemark.tsql.Typing;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Joins the subqueries of some expressions to the rows that those are computed for. */
final class SubqueryJoins {
  private static final String SEVERAL_ROWS =
      "has a subquery that stands for one value, and gives several rows. Correct them in the"
          + " source, or aggregate them.";

  private final Compilation compilation;
  private final Rel outer;
  private final Map<List<Object>, Expr> joined = new HashMap<>();
  private Rel rows;

  SubqueryJoins(Compilation compilation, Rel outer) {
    this.compilation = compilation;
    this.outer = outer;
    this.rows = outer;
  }

  /** The outer rows, joined to every subquery so far. */
  Rel rows() {
    return rows;
  }

  /** Joins the expression's subqueries, and returns it as it reads {@link #rows}. */
  Expr in(Expr expr) {
    return in(expr, false);
  }

  /** Like {@link #in(Expr)}, for a condition in which false and unknown need not be told apart. */
  Expr inFilter(Expr condition) {
    return in(condition, true);
  }

  private Expr in(Expr expr, boolean onlyIfTrue) {
    if (!expr.is(Op.SUBQUERY)) {
      List<Expr> args = new ArrayList<>();
      for (Expr arg : expr.args()) {
        args.add(
            in(
                arg,
                expr.is(Op.CASE)
                    ? Typing.takesCondition(expr, args.size())
                    : onlyIfTrue && (expr.is(Op.AND) || expr.is(Op.OR))));
      }
      return expr.withArgs(args);
    }
    List<Object> key = List.of(expr, onlyIfTrue);
    Expr known = joined.get(key);
    if (known == null) {
      Expr use = expr.mapArgs(this::in);
      Subquery subquery = compilation.subquery(use);
      Use join =
          new Use(
              new Decorrelation(compilation, use.equals(expr) ? outer : rows, subquery.given(use)),
              subquery,
              use);
      known =
          switch (subquery.kind()) {
            case EXISTS -> join.exists(join.body);
            case ANY -> join.any(onlyIfTrue);
            case VALUE, ROWS -> join.value();
          };
      joined.put(key, known);
    }
    return known;
  }

  /** One subquery with its arguments. */
  private final class Use {
    private final Decorrelation decorrelation;
    private final Subquery subquery;
    private final Selection body;

    Use(Decorrelation decorrelation, Subquery subquery, Expr use) {
      this.decorrelation = decorrelation;
      this.subquery = subquery;
      Selection all = Selection.of(compilation, subquery.rows(), subquery.columns(), use.at());
      this.body = all.where(all.conditions().stream().flatMap(Conditions::factors).toList());
    }

    Expr value() {
      if (body.isOfGrandTotal()) {
        return Subqueries.onlyValue(join(body));
      }
      List<Expr> totals =
          totals(
              body, Aggregates.of(Expr.ANY, body.columns().get(0).value()), Aggregates.countRows());
      return Typing.of(
          Op.UNLESS,
          SEVERAL_ROWS,
          totals.get(0),
          Typing.of(Op.COMPARE, ">", totals.get(1), Typing.number(1)));
    }

    Expr exists(Selection some) {
      List<Expr> unequal =
          some.conditions().stream().filter(decorrelation::needsMoreThanKeys).toList();
      Optional<Expr> byRange =
          unequal.size() == 1
              ? decorrelation.innerFirst(unequal.get(0)).filter(Use::isDecidedByExtremes)
              : Optional.empty();
      if (byRange.isEmpty()) {
        return isTrue(isPositive(totals(some, Aggregates.countRows()).get(0)));
      }
      // Some value is above x exactly if the highest is, so MAX or MIN can stand for all rows.
      Expr test = byRange.get();
      Stream<String> ends =
          test.text().equals("<>")
              ? Stream.of("MIN", "MAX")
              : Stream.of(test.text().startsWith("<") ? "MIN" : "MAX");
      List<Expr> extremes =
          totals(
              some.where(
                  some.conditions().stream().filter(each -> !unequal.contains(each)).toList()),
              ends.map(end -> Aggregates.of(end, test.arg(0))).toArray(Expr[]::new));
      Expr other = decorrelation.outside(test.arg(1));
      return isTrue(
          requireNonNull(
              Conditions.any(
                  extremes.stream().map(end -> Typing.of(Op.COMPARE, test.text(), end, other)))));
    }

    private static boolean isDecidedByExtremes(Expr comparison) {
      return comparison.args().stream()
          .allMatch(side -> side.type().number() || Types.isTemporal(side.type()));
    }

    Expr any(boolean onlyIfTrue) {
      Expr test = compilation.typer.inlined(requireNonNull(subquery.test()), body.columns());
      Expr matches =
          exists(body.where(Stream.concat(body.conditions().stream(), Stream.of(test)).toList()));
      Expr left = decorrelation.outside(test.arg(0).withoutImplicitCast());
      Expr right = body.columns().get(0).value();
      if (onlyIfTrue
          || (Origins.isNeverNull(compilation, outer, left)
              && Origins.isNeverNull(compilation, body.base(), right))) {
        return matches;
      }
      // Without a match, a NULL on either side makes it unknown, unless there is no row at all.
      List<Expr> counts = totals(body, Aggregates.countRows(), Aggregates.countBig(right));
      Expr unknown =
          Typing.of(
              Op.OR,
              "",
              Typing.of(Op.COMPARE, ">", counts.get(0), counts.get(1)),
              Conditions.all(isPositive(counts.get(0)), Typing.of(Op.IS_NULL, "", left)));
      return Portable.isSet(
          Typing.of(
              Op.CASE,
              "",
              matches,
              Typing.number(1),
              unknown,
              Typing.of(Op.NULL, ""),
              Typing.number(0)));
    }

    /**
     * Joins these aggregates of the rows, and returns references to them. Where there are no rows,
     * even a count is NULL.
     */
    private List<Expr> totals(Selection some, Expr... aggregates) {
      List<Rel.Column> columns =
          Stream.of(aggregates)
              .map(each -> compilation.newColumn("", each.placed(some.at())))
              .toList();
      Rel total =
          new Rel.Reduce(
              Conditions.filtered(some.base(), some.conditions()), List.of(), columns, some.at());
      join(new Selection(total, List.of(), List.of(), some.at()));
      return columns.stream().map(Rel.Column::ref).toList();
    }

    private Selection join(Selection total) {
      Selection result = decorrelation.joinTotal(rows, total);
      rows = result.base();
      return result;
    }
  }

  private static Expr isPositive(Expr count) {
    return Typing.of(Op.COMPARE, ">", count, Typing.number(0));
  }

  /** The condition, with false in place of unknown. */
  private static Expr isTrue(Expr condition) {
    return Conditions.isNotNull(Typing.onlyIf(condition, Typing.number(1)));
  }
}
