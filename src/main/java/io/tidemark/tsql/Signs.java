package io.tidemark.tsql;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.model.SqlType;
import io.tidemark.model.SqlType.Family;
import java.util.ArrayList;
import java.util.List;

/**
 * Places a minus that was typed before a product. T-SQL negates the whole product: {@code x * -1 *
 * y} is {@code x * -(1 * y)}. Earlier releases stored plans that negate only the first factor, and
 * multiply from the left. That form is kept wherever the types show that it has the same value, so
 * that those facts need no rebuild.
 */
public final class Signs {
  private Signs() {}

  /** For {@code -a * b}. Takes the negation, whose text has the product's operators. */
  static Expr beforeProduct(Expr negation) {
    Expr whole = negation(negation);
    List<Expr> steps = steps(negation);
    if (steps.isEmpty()) {
      return whole;
    }
    Expr moved = continued(Typing.of(Op.NEGATE, "-", steps.get(0).arg(0)), steps);
    // A negated tinyint has more digits, which can cost a wide product some of its decimals.
    return moved.type().scale() == whole.type().scale() ? moved : whole;
  }

  /** For {@code x * -a * b}. Takes the outer product. */
  static Expr insideProduct(Expr product) {
    Expr left = product.arg(0);
    Expr whole = Typing.of(Op.ARITHMETIC, "*", left, negation(product.arg(1)));
    List<Expr> steps = steps(product.arg(1));
    if (steps.isEmpty() || !whole.type().exactNumber()) {
      return whole;
    }
    Expr first = steps.get(0).arg(0);
    Expr negated =
        first.is(Op.NUMBER) && first.text().matches("[0-9.]+")
            ? Typing.typed(Expr.of(Op.NUMBER, "-" + first.text()).placed(first.at()))
            : Typing.of(Op.NEGATE, "-", first);
    Expr moved = continued(Typing.of(Op.ARITHMETIC, "*", left, negated), steps);
    // The factors can be regrouped only if no step rounds. A product of two amounts of money would.
    int decimals =
        left.type().scale()
            + first.type().scale()
            + steps.stream().mapToInt(step -> step.arg(1).type().scale()).sum();
    boolean exact = moved.type().scale() == decimals && whole.type().scale() == decimals;
    return exact && !left.type().is(Family.TEXT) ? moved : whole;
  }

  /**
   * Whether it is a minus as in {@code x * -a * b}, which is placed and typed only with the product
   * around it.
   */
  public static boolean isInsideProduct(Expr node) {
    return node.is(Op.NEGATE) && node.text().startsWith("*");
  }

  private static Expr negation(Expr marked) {
    return Typing.of(Op.NEGATE, "-", marked.arg(0));
  }

  /** The product's operations from the left, or none if its first factor cannot take a sign. */
  private static List<Expr> steps(Expr negation) {
    List<Expr> steps = new ArrayList<>();
    Expr rest = negation.arg(0);
    for (int i = negation.text().indexOf('-') + 1; i < negation.text().length(); i++) {
      if (!rest.is(Op.ARITHMETIC)) {
        return List.of();
      }
      steps.add(0, rest);
      rest = rest.arg(0);
    }
    boolean converted = rest.castsImplicitly();
    return !converted && (rest.type().number() || rest.type().equals(SqlType.UNKNOWN))
        ? steps
        : List.of();
  }

  private static Expr continued(Expr start, List<Expr> steps) {
    Expr product = start;
    for (Expr step : steps) {
      product = Typing.of(Op.ARITHMETIC, step.text(), product, step.arg(1));
    }
    return product;
  }
}
