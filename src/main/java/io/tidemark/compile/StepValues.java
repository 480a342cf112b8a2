package io.tidemark.compile;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.ir.Node;
import io.tidemark.model.SqlType;
import io.tidemark.model.SqlType.Family;
import io.tidemark.tsql.Typing;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Splits expressions between a step and the level below it. As much as possible is computed below.
 *
 * @param isOwn whether a leaf exists only in the step
 * @param below gives the column in which the step finds a value, given its name
 */
record StepValues(
    Compilation compilation, Predicate<Expr> isOwn, BiFunction<Expr, String, Expr> below) {
  /**
   * The step for a SELECT. {@code own} gives the value of a leaf that exists only in the step, and
   * is told whether its trailing spaces count.
   */
  Node.Step step(Selection select, ViewPart view, BiFunction<Expr, Boolean, Expr> own) {
    List<Expr> values =
        select.columns().stream()
            .map(column -> split(column.value(), column.name(), true, false, own))
            .toList();
    Expr condition = select.condition();
    Expr where =
        condition == null
            ? null
            : view.of(split(condition, "Where", false, false, own), "WHERE", null);
    List<Expr> finished =
        IntStream.range(0, values.size())
            .mapToObj(i -> view.of(values.get(i), select.columns().get(i).name(), where))
            .toList();
    return new Node.Step(
        new Node.Part(finished, where, List.of(), null, view.failures(), null), false);
  }

  Node.Step step(Selection select, ViewPart view) {
    return step(select, view, (ref, spaces) -> ref);
  }

  private Expr split(
      Expr expr,
      String name,
      boolean whole,
      boolean spacesCount,
      BiFunction<Expr, Boolean, Expr> own) {
    if (isOwn.test(expr)) {
      return own.apply(expr, spacesCount && expr.type().is(Family.TEXT));
    } else if (expr.nodes().noneMatch(isOwn) && goesBelow(expr)) {
      return read(
          expr,
          whole ? name : expr.is(Op.COLUMN) ? expr.text() : Node.partName(name, "Key"),
          spacesCount);
    } else if (expr.is(Op.IF_PRESENT)) {
      Expr isThere =
          Conditions.isNotNull(
              Typing.of(Op.IF_PRESENT, "", Typing.number(1)).onInput(expr.input()));
      return split(Typing.onlyIf(isThere, expr.arg(0)), name, false, spacesCount, own);
    }
    boolean inArgs = Spellings.spacesCount(expr, spacesCount);
    return expr.mapArgs(arg -> split(Portable.explicit(arg), name, false, inArgs, own));
  }

  /**
   * What can fail stays in the step if it can, since below it would also be computed for rows that
   * the step leaves out.
   */
  private boolean goesBelow(Expr expr) {
    if (expr.args().isEmpty() || expr.is(Op.IF_PRESENT)) {
      return expr.is(Op.REF) || expr.is(Op.COLUMN) || expr.is(Op.IF_PRESENT);
    }
    boolean mayStay = expr.isConstant() || Hazards.mayFail(expr);
    return !mayStay
        || Portable.obstacle(Portable.spelledOut(expr), compilation.warehouseWriter()).isPresent();
  }

  private Expr read(Expr expr, String name, boolean spacesCount) {
    if (expr.type().equals(SqlType.CONDITION)) {
      return Portable.isSet(below.apply(Portable.flag(expr), name));
    }
    return spacesCount && expr.type().is(Family.TEXT)
        ? Spellings.unmarked(below.apply(Spellings.marked(expr), name), expr.type())
        : below.apply(expr, name);
  }
}
