package io.tidemark.compile;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.model.SqlType;
import io.tidemark.tsql.SqlWriter;
import io.tidemark.tsql.Typing;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Splits an expression that the warehouse computes into a value that cannot fail, and the
 * conditions under which SQL Server would fail. A publish must not simply fail, because it also
 * pairs rows that never existed together. So failures are counted like any other measure, and those
 * of such pairs cancel out. The views fail while the count is not zero.
 *
 * <p>A method returns null in place of a condition that can never be true.
 *
 * @param source gives the source's expression for a stored column. It is null in a view, where a
 *     function is allowed to fail by itself.
 */
record Hazards(SqlWriter warehouse, @Nullable UnaryOperator<Expr> source) {
  /** Marks a node that the compiler has made, since no place in a query's text is negative. */
  private static final int OWN_PLACE = -1;

  static boolean mayDivideByZero(Expr node) {
    if (!node.is(Op.ARITHMETIC) || !node.text().matches("[/%]")) {
      return false;
    }
    Expr divisor = node.arg(1);
    return divisor.calls("NULLIF")
        ? !divisor.arg(1).equals(Typing.number(0))
        : !(divisor.is(Op.NUMBER) && divisor.text().matches("[^eE]*[1-9].*"));
  }

  /** Whether a part of it can fail for some values of its columns, other than by an overflow. */
  static boolean mayFail(Expr expr) {
    return expr.replaced(
            node ->
                node.is(Op.COLUMN) || node.is(Op.REF)
                    ? Expr.stored(Expr.NO_INPUT, "k0", node.type())
                    : null)
        .nodes()
        .filter(node -> Overflows.inWiderType(node) == null)
        .anyMatch(node -> mayDivideByZero(node) || OperandLimits.failsWhen(node) != null);
  }

  static Expr unlessZero(Expr divisor) {
    return Expr.of(Op.CALL, "NULLIF", divisor, Typing.number(0)).typed(divisor.type());
  }

  /** The sum divided by the count, or NULL if the count is zero. */
  static Expr average(Expr sum, Expr count) {
    return Typing.of(Op.ARITHMETIC, "/", sum, unlessZero(count).placed(OWN_PLACE));
  }

  /** Whether it is the divisor of an {@link #average}, which needs no rewriting for a view. */
  static boolean isCountOfAverage(Expr node) {
    return node.calls("NULLIF") && node.at() == OWN_PLACE;
  }

  /**
   * A form of the expression that cannot fail, and has the same value wherever the original does
   * not.
   */
  Expr value(Expr expr) {
    Expr node = expr.mapArgs(this::value);
    if (expr.is(Op.UNLESS)) {
      return node.arg(0);
    }
    if (dividesByZero(expr)) {
      return node.withArgs(List.of(node.arg(0), unlessZero(node.arg(1))));
    }
    return source == null ? node : OperandLimits.harmless(node);
  }

  /**
   * The condition that a divisor is zero, or that a function or a cast cannot take its argument.
   */
  @Nullable Expr invalid(Expr expr) {
    return anywhere(
        expr,
        node -> {
          Expr plain = node.mapArgs(this::value);
          if (dividesByZero(node)) {
            return Conditions.all(
                Typing.of(Op.COMPARE, "=", plain.arg(1), Typing.number(0)),
                Conditions.isNotNull(plain.arg(0)));
          }
          return source == null ? null : OperandLimits.failsWhen(plain);
        });
  }

  /**
   * The conditions under which the expression has no result for another cause than its arithmetic,
   * each with its reason. {@code name} is what a reason calls the expression.
   */
  Map<Expr, String> refusals(Expr expr, String name) {
    Map<Expr, String> all = new LinkedHashMap<>();
    if (warehouse.mayDoubt()) {
      Optional.ofNullable(anywhere(expr, node -> SurrogatePairs.countIn(node, this::value)))
          .ifPresent(condition -> all.put(condition, Reasons.ofPairs(name)));
    }
    for (String why :
        expr.nodes().filter(node -> node.is(Op.UNLESS)).map(Expr::text).distinct().toList()) {
      Optional.ofNullable(
              anywhere(
                  expr,
                  node ->
                      node.is(Op.UNLESS) && node.text().equals(why) ? value(node.arg(1)) : null))
          .ifPresent(condition -> all.put(condition, why));
    }
    return all;
  }

  /**
   * Like {@link #value}, but NULL on an overflow, so that it can be stored in a column of its type.
   */
  Expr valueUnlessTooLarge(Expr expr) {
    Expr overflow = overflow(expr);
    return overflow == null
        ? value(expr)
        : Typing.of(Op.CASE, "", overflow, Typing.of(Op.NULL, ""), value(expr)).typed(expr.type());
  }

  /** NULLIF(x, 0) has been rewritten as a CASE by now, so that form must be recognized too. */
  private static boolean dividesByZero(Expr node) {
    return mayDivideByZero(node) && !isSparedZero(node.arg(1));
  }

  private static boolean isSparedZero(Expr divisor) {
    if (!divisor.is(Op.CASE) || divisor.args().size() != 3 || !divisor.arg(0).is(Op.COMPARE)) {
      return false;
    }
    Expr test = divisor.arg(0);
    return test.text().equals("=")
        && test.arg(0).equals(divisor.arg(2))
        && test.arg(1).is(Op.NUMBER)
        && test.arg(1).text().matches("[0.]+")
        && divisor.arg(1).contains(Op.NULL)
        && divisor.arg(1).nodes().allMatch(part -> part.is(Op.NULL) || part.is(Op.CAST));
  }

  /**
   * The condition that a result does not fit its T-SQL type, though the warehouse can compute it.
   */
  @Nullable Expr overflow(Expr expr) {
    return anywhere(
        expr, node -> mayOverflow(node) ? OperandLimits.isBeyond(value(node), node.type()) : null);
  }

  private boolean mayOverflow(Expr node) {
    // Portable splits DATEDIFF into two spans from a fixed date, whose difference always fits.
    boolean ofSpans =
        source != null
            && node.text().equals("-")
            && node.args().stream()
                .allMatch(arg -> arg.is(Op.STORED) && source.apply(arg).calls("DATEDIFF"));
    return Overflows.isNarrowOperation(node) && !ofSpans;
  }

  /**
   * The condition that a SUM does not fit its type. SQL Server then fails even if a CASE leaves the
   * sum unused.
   */
  static @Nullable Expr overflowOfTotals(Expr expr) {
    return Conditions.any(
        expr.nodes()
            .filter(node -> node.is(Op.AGGREGATE) && node.text().startsWith("SUM"))
            .filter(node -> Overflows.hasRange(node.type()))
            .map(
                node ->
                    OperandLimits.isBeyond(node.withArgs(node.args().subList(0, 1)), node.type()))
            .distinct());
  }

  /** The condition that the warehouse cannot tell how SQL Server would compare two texts. */
  @Nullable Expr doubt(Expr expr) {
    return anywhere(
        expr,
        node -> {
          boolean compares =
              node.is(Op.COMPARE)
                  || node.is(Op.LIKE)
                  || (node.is(Op.AGGREGATE) && !node.picksAny());
          return compares
                  && node.contains(Op.STORED)
                  && node.args().stream().anyMatch(arg -> arg.type().folds())
              ? doubtOf(value(node))
              : null;
        });
  }

  @Nullable Expr doubtOf(Expr node) {
    return warehouse.mayDoubt() ? Expr.of(Op.IN_DOUBT, "", node).typed(SqlType.CONDITION) : null;
  }

  /**
   * The condition that some part of the node meets {@code own}, and is evaluated at all: a CASE, an
   * AND or an OR around it may skip it.
   */
  private @Nullable Expr anywhere(Expr node, Function<Expr, @Nullable Expr> own) {
    List<@Nullable Expr> ofArgs = new ArrayList<>();
    node.args().forEach(arg -> ofArgs.add(anywhere(arg, own)));
    Expr inAny = Conditions.any(ofArgs.stream());
    if (inAny == null) {
      return own.apply(node);
    } else if (node.is(Op.CASE) || node.calls("COALESCE")) {
      return inTheArmTaken(node, ofArgs);
    } else if (node.is(Op.AND) || node.is(Op.OR)) {
      // SQL Server may stop at any term that decides the result.
      Expr decided =
          Conditions.any(
              IntStream.range(0, ofArgs.size())
                  .filter(i -> ofArgs.get(i) == null)
                  .mapToObj(i -> value(node.arg(i)))
                  .map(term -> node.is(Op.OR) ? term : Typing.of(Op.NOT, "", term)));
      return decided == null ? inAny : Conditions.all(inAny, Typing.isNotTrue(decided));
    }
    return Conditions.any(Stream.of(inAny, own.apply(node)));
  }

  private Expr inTheArmTaken(Expr choice, List<@Nullable Expr> ofArgs) {
    int step = choice.is(Op.CASE) ? 2 : 1;
    int last = ofArgs.size() - 1;
    Expr one = Typing.number(1);
    List<Expr> arms = new ArrayList<>();
    for (int i = 0; ofArgs.subList(i, last + 1).stream().anyMatch(Objects::nonNull); i += step) {
      Optional.ofNullable(ofArgs.get(i)).ifPresent(fails -> Collections.addAll(arms, fails, one));
      if (i == last) {
        break;
      }
      Expr taken = step == 2 ? value(choice.arg(i)) : Conditions.isNotNull(value(choice.arg(i)));
      Expr ofResult = step == 2 ? ofArgs.get(i + 1) : null;
      if (ofResult != null) {
        Collections.addAll(arms, Conditions.all(taken, ofResult), one);
      }
      Collections.addAll(arms, taken, Typing.number(0));
    }
    arms.add(Typing.of(Op.NULL, ""));
    return Portable.isSet(Typing.typed(Expr.of(Op.CASE, "", arms)));
  }
}
