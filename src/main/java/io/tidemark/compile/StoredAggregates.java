package io.tidemark.compile;

import static io.tidemark.compile.Compilation.REFUSED;
import static io.tidemark.compile.Compilation.isRefused;
import static io.tidemark.ir.Node.partName;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.model.SqlType;
import io.tidemark.model.SqlType.Family;
import io.tidemark.sql.Refused;
import io.tidemark.tsql.Types;
import io.tidemark.tsql.Typing;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Turns each call of an aggregate into columns that can be added up. AVG is a sum and a count. The
 * argument of MIN, MAX or DISTINCT becomes a further dimension, so that deleting one value leaves
 * the others to choose from.
 */
record StoredAggregates(
    Compilation compilation, GroupKeys keys, NodeColumns.Branches branches, ViewPart view) {
  /**
   * Adds the columns that an aggregate needs, and returns its value over them.
   *
   * @param whole whether it is all of an item, whose name its column then gets
   * @param spacesCount whether the trailing spaces of a text go into the result
   */
  Expr of(Expr call, String name, boolean whole, boolean spacesCount) {
    List<Expr> values = branches.valuesOf(call.arg(0));
    if (values.contains(REFUSED)) {
      return REFUSED;
    }
    String function = call.text().replace(" DISTINCT", "");
    SqlType type = Types.common(values.stream().map(Expr::type).toList());
    SqlType counted = Types.ofSum(function.equals("COUNT_BIG") ? SqlType.BIGINT : SqlType.INT);
    if (function.matches("SUM|AVG")) {
      summable(call, values);
    }
    if (call.picksAny()) {
      String of = partName(name, "Of");
      return GroupKeys.anyOf(
          spacesCount && type.is(Family.TEXT)
              ? keys.withSpaces(values, of)
              : keys.dimension(values, of));
    } else if (function.matches("MIN|MAX")) {
      return extreme(call, function, partName(name, "Of"), spacesCount);
    }
    Expr sum;
    Expr count;
    if (call.text().endsWith("DISTINCT")) {
      Collations.requireOne(type, call);
      Expr key = keys.dimension(values, partName(name, "Of"));
      key = Spellings.areFixed(values) ? key.typed(key.type().collated(null)) : key;
      count = Expr.of(Op.AGGREGATE, "COUNT DISTINCT", key).typed(counted);
      sum =
          function.startsWith("COUNT")
              ? count
              : Expr.of(Op.AGGREGATE, "SUM DISTINCT", key).typed(Types.ofSum(type));
    } else if (function.startsWith("COUNT")) {
      return orZero(count(values, whole ? name : partName(name, "Count"), counted));
    } else if (function.equals("AVG")) {
      sum = sum(values, name, false, this::orZero);
      count = orZero(count(values, partName(name, "Count"), counted));
    } else {
      return sum(values, name, whole, total -> nullWithoutValues(total, values, name));
    }
    return function.equals("AVG") ? Hazards.average(sum, count) : sum;
  }

  private Expr extreme(Expr call, String function, String name, boolean spacesCount) {
    List<Expr> values = branches.valuesOf(call.arg(0));
    SqlType type = Types.common(values.stream().map(Expr::type).toList());
    if (!type.number() && !Types.isTemporal(type) && !type.is(Family.TEXT)) {
      throw new Refused(
          call.at(),
          "%s of %s is not supported. Cast it to a number or a text, or put the column in GROUP BY."
              .formatted(function, type));
    }
    Collations.requireOne(type, call);
    Expr value =
        spacesCount && type.is(Family.TEXT)
            ? keys.withSpaces(values, name)
            : keys.dimension(values, name);
    return Expr.of(Op.AGGREGATE, function, value).typed(type);
  }

  /** Whether it is like COALESCE(SUM(x), 0), which needs no count to tell NULL from zero. */
  static boolean isSumOrZero(Expr node) {
    return !isRefused(sumBesideZero(node, Op.CALL, node.calls("ISNULL") ? "ISNULL" : "COALESCE"));
  }

  /** The SUM, if the node is this function or operator of a SUM and 0. Otherwise REFUSED. */
  static Expr sumBesideZero(Expr node, Op op, String text) {
    List<Expr> args = node.args().stream().map(Expr::withoutImplicitCast).toList();
    boolean fits =
        node.is(op)
            && node.text().equals(text)
            && args.size() == 2
            && args.get(0).is(Op.AGGREGATE)
            && args.get(0).text().equals("SUM")
            && args.get(1).equals(Typing.number(0));
    return fits ? args.get(0) : REFUSED;
  }

  /** Like {@link #of}, for the SUM inside a node that {@link #isSumOrZero}. */
  Expr sumOrZero(Expr call, String name, boolean whole) {
    List<Expr> values = summable(call, branches.valuesOf(call.arg(0)));
    return values.contains(REFUSED) ? REFUSED : sum(values, name, whole, this::orZero);
  }

  static List<Expr> summable(Expr call, List<Expr> values) {
    SqlType type = Types.common(values.stream().map(Expr::type).toList());
    if (!values.contains(REFUSED)) {
      Aggregates.requireNumber(call.text(), call, type);
    }
    return values;
  }

  private Expr sum(List<Expr> values, String name, boolean whole, UnaryOperator<Expr> ifEmpty) {
    SqlType type = Types.common(values.stream().map(Expr::type).toList());
    String column = whole ? name : partName(name, "Sum");
    if (!type.is(Family.FLOAT)) {
      return ifEmpty.apply(total(values, column, Types.ofSum(type)));
    }
    Expr total =
        total(values.stream().map(FloatSums::inFixedPoint).toList(), column, FloatSums.FIXED_POINT);
    List<Expr> misfits =
        values.stream()
            .map(value -> Typing.onlyIf(FloatSums.doesNotFit(value), Typing.number(1)))
            .toList();
    view.fail(
        ViewPart.whileCounted(
            branches.node().measures().with(misfits, branches.first(), partName(name, "Errors")),
            Reasons.ofFloat(name)));
    return Typing.cast(ifEmpty.apply(total), SqlType.FLOAT);
  }

  /** A SUM of only NULLs is NULL. To tell that from zero, its values are counted too. */
  private Expr nullWithoutValues(Expr sum, List<Expr> values, String name) {
    boolean alwaysHasOne =
        IntStream.range(0, values.size())
            .allMatch(i -> Nulls.isNever(values.get(i), column -> isNeverNull(column, i)));
    return alwaysHasOne
        ? sum
        : sum.withArgs(
            List.of(sum.arg(0), count(values, partName(name, "Count"), SqlType.BIGINT).arg(0)));
  }

  private boolean isNeverNull(Expr column, int branch) {
    return branches.joins().get(branch).required().contains(column.input())
        && !compilation.column(column).nullable();
  }

  private Expr count(List<Expr> values, String name, SqlType type) {
    return total(values.stream().map(StoredAggregates::oneUnlessNull).toList(), name, type);
  }

  private static Expr oneUnlessNull(Expr value) {
    Expr one = Typing.number(1);
    return value.is(Op.NUMBER) ? one : Typing.onlyIf(Conditions.isNotNull(value), one);
  }

  private Expr total(List<Expr> values, String name, SqlType type) {
    List<Expr> typed =
        values.stream()
            .map(value -> value.is(Op.NULL) ? Typing.nullOf(SqlType.INT) : value)
            .toList();
    return Expr.of(
            Op.AGGREGATE, "SUM", branches.node().measures().with(typed, branches.first(), name))
        .typed(type);
  }

  /** A grand total has its one row even if the fact is empty, and its sums would then be NULL. */
  private Expr orZero(Expr sum) {
    return keys.isEmpty()
        ? Expr.of(Op.CALL, "COALESCE", sum, Typing.cast(Typing.number(0), sum.type()))
            .typed(sum.type())
        : sum;
  }
}
