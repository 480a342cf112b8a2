package io.tidemark.compile;

import static io.tidemark.compile.Compilation.REFUSED;
import static io.tidemark.compile.Compilation.isRefused;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.ir.Node;
import io.tidemark.model.SqlType;
import io.tidemark.tsql.Typing;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites the expressions of one SELECT over totals for the warehouse, and collects the conditions
 * under which that SELECT must fail.
 */
final class ViewPart {
  private final Compilation compilation;
  private final boolean inLayer;
  private final Hazards hazards;
  private final List<Node.Failure> found = new ArrayList<>();

  /** {@code inLayer} says that a publish computes it, so that none of its expressions may fail. */
  ViewPart(Compilation compilation, boolean inLayer) {
    this.compilation = compilation;
    this.inLayer = inLayer;
    this.hazards = new Hazards(compilation.warehouseWriter(), inLayer ? same -> same : null);
  }

  /** Has the views fail while a measure that counts failing rows is not zero. */
  static Node.Failure whileCounted(Expr measure, String why) {
    Expr count = Expr.of(Op.AGGREGATE, "SUM", measure);
    return new Node.Failure(isNotZero(count), why, false);
  }

  static Expr isNotZero(Expr total) {
    return Expr.of(Op.COMPARE, "<>", total, Typing.number(0)).typed(SqlType.CONDITION);
  }

  void fail(Node.Failure failure) {
    if (found.stream().noneMatch(each -> each.condition().equals(failure.condition()))) {
      found.add(failure);
    }
  }

  void groupsBy(Expr key, String name) {
    if (key.type().folds()) {
      fail(hazards.doubtOf(key), null, Reasons.ofDoubt(name), false);
    }
  }

  List<Node.Failure> failures() {
    return List.copyOf(found);
  }

  /**
   * Rewrites an expression for the warehouse, and notes how it can fail.
   *
   * @param having the condition on the groups that it is computed for, if any
   */
  Expr of(Expr overTotals, String name, @Nullable Expr having) {
    Expr node = portable(overTotals, false);
    if (node.nodes().anyMatch(Compilation::isRefused)) {
      return REFUSED;
    }
    fail(Hazards.overflowOfTotals(node), null, Reasons.ofOverflow(name), true);
    fail(hazards.doubt(node), having, Reasons.ofDoubt(name), false);
    fail(
        hazards.invalid(node),
        having,
        inLayer ? Reasons.ofRows(name) : Reasons.ofDivision(name),
        false);
    fail(hazards.overflow(node), having, Reasons.ofOverflow(name), true);
    hazards.refusals(node, name).forEach((condition, why) -> fail(condition, having, why, false));
    return inLayer && !node.type().equals(SqlType.CONDITION)
        ? hazards.valueUnlessTooLarge(node)
        : hazards.value(node);
  }

  private void fail(@Nullable Expr condition, @Nullable Expr having, String why, boolean ofRange) {
    if (condition != null) {
      fail(
          new Node.Failure(
              having == null ? condition : Conditions.all(having, condition), why, ofRange));
    }
  }

  private Expr portable(Expr node, boolean spacesCount) {
    // These need no check. Even the sum of an unbounded decimal is exact, unlike arithmetic on it.
    if (node.is(Op.STORED)
        || node.is(Op.UNMARKED)
        || node.is(Op.DATEPART)
        || isRefused(node)
        || Hazards.isCountOfAverage(node)
        || node.is(Op.AGGREGATE)
        || (node.calls("COALESCE")
            && node.arg(0).is(Op.AGGREGATE)
            && node.arg(1).equals(Typing.cast(Typing.number(0), node.type())))) {
      return node;
    }
    Expr plain = Portable.spelledOut(node);
    Optional<String> obstacle =
        Portable.obstacle(plain, hazards.warehouse())
            .or(
                () ->
                    Optional.of(plain.text() + " below the outermost SELECT")
                        .filter(any -> inLayer && !OperandLimits.isKnown(plain)));
    if (obstacle.isPresent()) {
      compilation.refuse(
          node.at(),
          "This is over totals, a window or the clock, so the warehouse computes it, and cannot match the source's result for %s. Apply that when you query the fact."
              .formatted(obstacle.get()));
      return REFUSED;
    }
    boolean inArgs = Spellings.spacesCount(plain, spacesCount);
    Expr ready = plain.mapArgs(arg -> portable(Portable.explicit(arg), inArgs));
    return compilation.orRefused(() -> Portable.finished(ready, spacesCount));
  }
}
