package io.tidemark.compile;

import static io.tidemark.compile.Compilation.REFUSED;
import static io.tidemark.compile.Compilation.isRefused;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.model.SqlType;
import io.tidemark.model.SqlType.Family;
import io.tidemark.sql.Refused;
import io.tidemark.sql.SqlFunctions;
import io.tidemark.sql.Syntax;
import io.tidemark.sql.Syntax.Kind;
import io.tidemark.tsql.Types;
import io.tidemark.tsql.Typing;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Binds a call with OVER. */
record WindowCalls(Compilation compilation, ValueBinder values) {
  private static final String BOUND =
      "(UNBOUNDED PRECEDING|UNBOUNDED FOLLOWING|CURRENT ROW|\\d{1,9} PRECEDING|\\d{1,9} FOLLOWING)";
  private static final Pattern FRAME =
      Pattern.compile("(ROWS|RANGE) BETWEEN %1$s AND %1$s".formatted(BOUND));

  Expr bind(Syntax over) {
    Syntax call = over.arg(0);
    String function = call.text();
    List<Expr> args = call.args().stream().map(this::value).toList();
    List<Expr> keys = new ArrayList<>();
    for (Syntax key : over.args().subList(1, over.args().size())) {
      Expr value = value(key.is(Kind.SORT) ? key.arg(0) : key);
      keys.add(
          key.is(Kind.SORT) && !isRefused(value) ? Typing.of(Op.SORT, key.text(), value) : value);
    }
    if (args.contains(REFUSED) || keys.contains(REFUSED)) {
      return REFUSED;
    }
    boolean ordered = keys.stream().anyMatch(key -> key.is(Op.SORT));
    String frame = frame(over, call.is(Kind.AGGREGATE) || function.endsWith("_VALUE"), ordered);
    if (!call.is(Kind.AGGREGATE)) {
      if (!call.is(Kind.CALL) || !SqlFunctions.WINDOW.contains(function)) {
        throw new Refused(
            call.at(),
            "OVER follows an aggregate, or a function such as ROW_NUMBER. Remove it here.");
      } else if (!ordered) {
        throw new Refused(over.at(), function + " needs an order. Add ORDER BY inside OVER.");
      }
      return over(ranking(Expr.of(Op.WINDOW, function, args).placed(call.at())), keys, frame);
    } else if (function.endsWith("DISTINCT")) {
      throw new Refused(
          call.at(), "T-SQL has no DISTINCT with OVER. Count in a subquery, and join to that.");
    }
    if (!function.equals("AVG")) {
      return over(aggregate(function, args.get(0), call.at()), keys, frame);
    }
    return Hazards.average(
        over(aggregate("SUM", args.get(0), call.at()), keys, frame),
        over(aggregate("COUNT", args.get(0), call.at()), keys, frame));
  }

  private Expr value(Syntax typed) {
    return values.value(typed, ValueBinder.Clause.GROUPS);
  }

  static Expr over(Expr function, List<Expr> keys, String frame) {
    return Expr.of(Op.OVER, frame, Stream.concat(Stream.of(function), keys.stream()).toList())
        .typed(function.type());
  }

  static Expr aggregate(String function, Expr value, int at) {
    Expr call = Aggregates.of(function, value).placed(at);
    if (function.equals("SUM")) {
      Aggregates.requireNumber(function, call, Types.ofColumn(value.type()));
    } else if (!function.startsWith("COUNT")
        && !call.type().number()
        && !Types.isTemporal(call.type())
        && !call.type().is(Family.TEXT)) {
      throw new Refused(
          at,
          "%s of %s is not supported. Cast it to a number or a text."
              .formatted(function, call.type()));
    }
    return Expr.of(Op.WINDOW, function.replace("_BIG", ""), value).typed(call.type()).placed(at);
  }

  private Expr ranking(Expr call) {
    String function = call.text();
    int count = call.args().size();
    boolean shifts = function.matches("LAG|LEAD");
    if (shifts ? count < 1 || count > 3 : count != (function.matches("NTILE|.*_VALUE") ? 1 : 0)) {
      throw new Refused(
          call.at(),
          function
              + " has the wrong number of arguments. Look for a missing comma or parenthesis.");
    }
    if (function.equals("NTILE")) {
      requireCount(call.arg(0), "0*[1-9]\\d{0,8}");
    } else if (shifts && count > 1) {
      requireCount(call.arg(1), "\\d{1,9}");
    }
    if (!shifts && !function.endsWith("_VALUE")) {
      return call.typed(
          function.matches("PERCENT_RANK|CUME_DIST") ? SqlType.FLOAT : SqlType.BIGINT);
    }
    SqlType type = Types.ofColumn(call.arg(0).type());
    List<Expr> args = new ArrayList<>(call.args());
    if (count == 3) {
      args.set(2, Unions.asType(compilation, args.get(2), type));
    }
    return call.withArgs(args).typed(type);
  }

  private static void requireCount(Expr count, String digits) {
    if (!count.is(Op.NUMBER) || !count.text().matches(digits)) {
      throw new Refused(
          count.at(), "A fact needs a plain count here. Write a whole number, such as 4.");
    }
  }

  /**
   * The frame in its full form, with BETWEEN. Empty for a whole partition, or a function that takes
   * no frame.
   */
  private static String frame(Syntax over, boolean takesOne, boolean ordered) {
    if (over.text().isEmpty()) {
      return takesOne && ordered ? "RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW" : "";
    }
    String text =
        over.text().contains("BETWEEN")
            ? over.text()
            : over.text().replaceFirst(" (.*)", " BETWEEN $1 AND CURRENT ROW");
    Matcher frame = FRAME.matcher(text);
    if (!takesOne) {
      throw new Refused(
          over.at(), over.arg(0).text() + " takes neither ROWS nor RANGE. Remove that.");
    } else if (!frame.matches()
        || frame.group(2).equals("UNBOUNDED FOLLOWING")
        || frame.group(3).equals("UNBOUNDED PRECEDING")
        || side(frame.group(2)) > side(frame.group(3))
        || text.matches("RANGE.*\\d.*")) {
      throw new Refused(
          over.at(),
          "T-SQL has no such frame. Write one like ROWS BETWEEN 2 PRECEDING AND CURRENT ROW.");
    }
    return text;
  }

  private static int side(String bound) {
    return bound.endsWith("PRECEDING") ? -1 : bound.endsWith("FOLLOWING") ? 1 : 0;
  }
}
