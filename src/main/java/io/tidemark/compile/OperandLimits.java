package io.tidemark.compile;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.model.SqlType;
import io.tidemark.model.SqlType.Family;
import io.tidemark.tsql.Types;
import io.tidemark.tsql.Typing;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * For which operands an operation fails, such as SQRT for a negative number. {@link Hazards} needs
 * this for each operation that a publish computes.
 */
final class OperandLimits {
  /** The functions that never fail, or for which {@link #failsWhen} knows when they do. */
  private static final Set<String> KNOWN =
      Set.of(
          ("COALESCE NULLIF CHOOSE GREATEST LEAST ABS SIGN ROUND FLOOR CEILING SQRT SQUARE LOG"
                  + " LOG10 SIN COS TAN ATAN YEAR MONTH DAY DATEPART DATENAME DATETRUNC DATEADD"
                  + " DATEDIFF DATEDIFF_BIG DATEFROMPARTS EOMONTH FORMAT LEN DATALENGTH LEFT RIGHT"
                  + " SUBSTRING LTRIM RTRIM TRIM UPPER LOWER REPLACE REPLICATE REVERSE CHARINDEX"
                  + " PATINDEX STUFF CONCAT CONCAT_WS SPACE ASCII CHAR UNICODE NCHAR STR")
              .split(" "));

  private OperandLimits() {}

  /** Whether a publish can tell when the top node would fail. */
  static boolean isKnown(Expr node) {
    if (!node.is(Op.CALL)) {
      return !(node.is(Op.ARITHMETIC) && node.type().is(Family.MOMENT));
    }
    return KNOWN.contains(node.text())
        && !(node.calls("LOG") && node.args().size() > 1)
        && !(node.calls("DATEADD") && node.arg(0).text().matches(".+second"));
  }

  /** Rewrites the top node to give NULL, or a number of a wider type, where it would fail. */
  static Expr harmless(Expr written) {
    Expr node = isTried(written) ? written : Overflows.withOperandsInRange(written);
    Expr wide = Overflows.inWiderType(node);
    if (wide != null) {
      return harmless(Typing.cast(wide, node.type()));
    } else if (Overflows.isNarrowOperation(node)) {
      return Overflows.widened(node);
    } else if (isTried(node)) {
      return new Expr(Op.CAST, "TRY_CAST", node.args(), node.type(), node.input(), node.at());
    } else if (isLongSpan(node)) {
      return harmless(Typing.cast(asBig(node), SqlType.INT));
    }
    Limit limit = limitOf(node);
    if (limit == null) {
      return node;
    }
    List<Expr> args = new ArrayList<>(node.args());
    Expr argument = node.arg(limit.argument());
    args.set(limit.argument(), Typing.onlyIf(limit.holds(), argument).typed(argument.type()));
    return node.withArgs(args);
  }

  /**
   * The condition under which the top node fails, other than by a zero divisor or as a {@linkplain
   * Overflows#isNarrowOperation narrow operation}.
   */
  static @Nullable Expr failsWhen(Expr node) {
    Expr wide = Overflows.inWiderType(node);
    if (wide != null) {
      return failsWhen(Typing.cast(wide, node.type()));
    } else if (isTried(node)) {
      return Conditions.all(
          Conditions.isNotNull(node.arg(0)), Typing.of(Op.IS_NULL, "", harmless(node)));
    } else if (isLongSpan(node)) {
      return isBeyond(asBig(node), SqlType.INT);
    }
    Limit limit = limitOf(node);
    if (limit == null) {
      return null;
    }
    // A function gives NULL for a NULL before it looks at its other arguments.
    Stream<Expr> given =
        node.args().stream().filter(arg -> arg.contains(Op.STORED)).map(Conditions::isNotNull);
    return Conditions.all(
        Stream.concat(given, Stream.of(Typing.of(Op.NOT, "", limit.holds()))).toList());
  }

  /**
   * The condition that the value is outside the type's range. The default case is int, and also a
   * sum of ints, whose type is a bigint with an int's digits.
   */
  static Expr isBeyond(Expr value, SqlType type) {
    List<String> range =
        switch (type.name()) {
          case "tinyint" -> List.of("0", "255");
          case "smallint" -> List.of("-32768", "32767");
          case "smallmoney" -> List.of("-214748.3648", "214748.3647");
          case "money" -> List.of("-922337203685477.5808", "922337203685477.5807");
          default -> List.of("-2147483648", "2147483647");
        };
    return Typing.of(Op.NOT, "", between(value, number(range.get(0)), number(range.get(1))));
  }

  private static boolean isTried(Expr node) {
    if (!node.is(Op.CAST) || node.text().equals("TRY_CAST") || !node.contains(Op.STORED)) {
      return false;
    }
    SqlType from = node.arg(0).type();
    SqlType to = node.type();
    if (from.is(Family.TEXT)) {
      return !to.is(Family.TEXT);
    } else if (to.is(Family.TEXT)) {
      // A number can be too long for the text. It needs room for a sign, a point and a leading
      // zero.
      return from.exactNumber()
          && to.size() != 0
          && to.size() < from.size() + (from.scale() == 0 ? 1 : 3);
    }
    return to.exactNumber()
        && from.number()
        && !to.equals(FloatSums.FIXED_POINT)
        && !holds(to, from);
  }

  private static boolean holds(SqlType to, SqlType from) {
    if (to.family() == from.family() && !to.is(Family.DECIMAL)) {
      return to.size() >= from.size();
    }
    // An int has ten digits, but not every number of ten, so all types but decimal count one less.
    // Rounding away decimals can add a digit, as from 9.9 to 10.
    int room = to.size() - to.scale() - (to.is(Family.DECIMAL) ? 0 : 1);
    return from.exactNumber()
        && !to.equals(SqlType.TINYINT)
        && room >= from.size() - from.scale() + (to.scale() < from.scale() ? 1 : 0);
  }

  private static boolean isLongSpan(Expr node) {
    return node.calls("DATEDIFF") && node.arg(0).text().matches("minute|.*second");
  }

  private static Expr asBig(Expr span) {
    return Typing.typed(Expr.of(Op.CALL, "DATEDIFF_BIG", span.args()));
  }

  /**
   * The condition that a node needs in order not to fail, and the argument to set to NULL
   * otherwise.
   */
  private record Limit(int argument, Expr holds) {}

  private static @Nullable Limit limitOf(Expr node) {
    if (!node.contains(Op.STORED)) {
      return null;
    } else if (node.is(Op.CAST)) {
      return narrowsTime(node)
          ? new Limit(
              0,
              between(
                  Typing.cast(node.arg(0), SqlType.DATE),
                  firstDay(node.type()),
                  lastDay(node.type())))
          : null;
    }
    int last = node.args().size() - 1;
    return switch (node.is(Op.CALL) ? node.text() : "") {
      case "LEFT", "RIGHT", "SUBSTRING" ->
          node.arg(last).is(Op.NUMBER) ? null : new Limit(last, compare(node.arg(last), ">=", "0"));
      case "SQRT" -> new Limit(0, compare(node.arg(0), ">=", "0"));
      case "LOG", "LOG10" -> new Limit(0, compare(node.arg(0), ">", "0"));
      case "DATEADD" ->
          node.type().is(Family.MOMENT)
              ? new Limit(
                  1, staysInRange(node.arg(0).text(), node.arg(1), node.arg(2), node.type()))
              : null;
      case "EOMONTH" ->
          last == 0
              ? null
              : new Limit(1, staysInRange("month", node.arg(1), node.arg(0), SqlType.DATE));
      case "DATEFROMPARTS" -> new Limit(2, isDate(node.arg(0), node.arg(1), node.arg(2)));
      default -> null;
    };
  }

  private static boolean narrowsTime(Expr cast) {
    SqlType from = cast.arg(0).type();
    return Types.isOldDatetime(cast.type())
        && from.is(Family.MOMENT)
        && !from.name().equals("smalldatetime")
        && !from.equals(cast.type());
  }

  private static Expr staysInRange(String part, Expr steps, Expr from, SqlType type) {
    boolean weeks = part.equals("week");
    Expr unit = Expr.of(Op.DATEPART, weeks || part.equals("weekday") ? "day" : part);
    Expr count =
        weeks
            ? Typing.of(Op.ARITHMETIC, "*", Typing.cast(steps, SqlType.BIGINT), number("7"))
            : steps;
    return between(
        count,
        Typing.of(Op.CALL, "DATEDIFF_BIG", unit, from, firstDay(type)),
        Typing.of(Op.CALL, "DATEDIFF_BIG", unit, from, lastDay(type)));
  }

  private static Expr isDate(Expr year, Expr month, Expr day) {
    Expr isMonth =
        Conditions.all(
            between(year, number("1"), number("9999")), between(month, number("1"), number("12")));
    Expr first =
        Typing.of(Op.CALL, "DATEFROMPARTS", year, month, Typing.onlyIf(isMonth, number("1")));
    Expr days = Typing.of(Op.CALL, "DAY", Typing.of(Op.CALL, "EOMONTH", first));
    return Conditions.all(isMonth, between(day, number("1"), days));
  }

  private static Expr firstDay(SqlType type) {
    return date(
        switch (type.name()) {
          case "smalldatetime" -> "19000101";
          case "datetime" -> "17530101";
          default -> "00010101";
        });
  }

  private static Expr lastDay(SqlType type) {
    return date(type.name().equals("smalldatetime") ? "20790606" : "99991231");
  }

  private static Expr date(String digits) {
    return Typing.cast(
        Expr.of(Op.STRING, digits).typed(new SqlType("varchar", digits.length(), 0)), SqlType.DATE);
  }

  private static Expr between(Expr value, Expr least, Expr most) {
    return Conditions.all(
        Typing.of(Op.COMPARE, ">=", value, least), Typing.of(Op.COMPARE, "<=", value, most));
  }

  private static Expr compare(Expr value, String sign, String number) {
    return Typing.of(Op.COMPARE, sign, value, number(number));
  }

  private static Expr number(String digits) {
    return Typing.of(Op.NUMBER, digits);
  }
}
