package io.tidemark.sql;

import static io.tidemark.sql.SqlFunctions.words;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.model.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.schema.Column;

/**
 * Reads one call of the {@link Skeleton}. Some arguments are types or dateparts, and not values.
 */
record Calls(
    Skeleton skeleton, ExpressionParser values, SqlToken name, List<Expression> arguments) {
  /** Only a sum or a difference takes one, and makes a DATEADD of it. */
  static final String INTERVAL = "INTERVAL";

  private static final Set<String> AGGREGATES = words("SUM AVG MIN MAX COUNT COUNT_BIG");

  /** Each full name, with its short forms. */
  private static final List<String> DATEPARTS =
      List.of(
          "year yy yyyy",
          "quarter qq q",
          "month mm m",
          "dayofyear dy y",
          "day dd d",
          "week wk ww",
          "weekday dw w",
          "hour hh",
          "minute mi n",
          "second ss s",
          "millisecond ms",
          "microsecond mcs",
          "nanosecond ns",
          "tzoffset tz",
          "iso_week isowk isoww");

  Expr parse(boolean distinct, boolean star) {
    String function = name.upper();
    if (name.isAny(AGGREGATES)) {
      count(1, 1);
      Expr argument =
          star && function.startsWith("COUNT") && !distinct ? Expr.of(Op.NUMBER, "1") : value(0);
      return Expr.of(Op.AGGREGATE, distinct ? function + " DISTINCT" : function, argument);
    } else if (distinct) {
      throw refuse("DISTINCT belongs in an aggregate such as COUNT. Remove it.");
    }
    return switch (function) {
      case "CAST", "TRY_CAST" -> Expr.of(Op.CAST, function, count(2, 2).value(0)).typed(type(1));
      case "CONVERT", "TRY_CONVERT" ->
          Expr.of(Op.CAST, function.replace("CONVERT", "CAST"), count(2, 3).valuesFrom(1))
              .typed(type(0));
      case "DATE", "TIME", "TIMESTAMP" ->
          Expr.of(Op.CAST, "CAST", count(1, 1).value(0))
              .typed(
                  function.equals("DATE")
                      ? SqlType.DATE
                      : new SqlType(function.equals("TIME") ? "time" : "datetime2", 0, 6));
      case "DECIMAL", "NUMERIC" -> count(1, 1).number(0);
      case INTERVAL -> Expr.of(Op.CALL, INTERVAL, count(2, 2).datepart(1), number(0));
      case "IIF" -> Expr.of(Op.CASE, "", count(3, 3).valuesFrom(0));
      default -> scalar(function.equals("EXTRACT") ? "DATEPART" : function);
    };
  }

  private Expr scalar(String function) {
    if (name.isAny(SqlFunctions.OVER_MANY_ROWS)) {
      throw refuse(
          function + " cannot be kept up by adding changes. Use SUM, COUNT, AVG, MIN or MAX.");
    }
    List<Expr> args = new ArrayList<>();
    try {
      SqlFunctions.requireAllowed(name);
      if (SqlFunctions.DATEPART_FIRST.contains(function)) {
        args.add(count(2, 4).datepart(0));
        SqlFunctions.requireFixedDatepart(function, word(arguments.get(0)));
      }
    } catch (IllegalArgumentException e) {
      throw refuse(String.valueOf(e.getMessage()));
    }
    args.addAll(valuesFrom(args.size()));
    return Expr.of(Op.CALL, function, args);
  }

  private Calls count(int least, int most) {
    if (arguments.size() < least || arguments.size() > most) {
      throw refuse(
          name.upper()
              + " has the wrong number of arguments. Look for a missing comma or parenthesis.");
    }
    return this;
  }

  private Expr value(int index) {
    return values.parse(arguments.get(index));
  }

  private List<Expr> valuesFrom(int first) {
    return arguments.stream().skip(first).map(values::parse).toList();
  }

  /** The number in the quotes of a literal such as {@code DECIMAL '1.5'}. */
  private Expr number(int index) {
    Expr quoted = value(index);
    if (!quoted.is(Op.STRING) || !quoted.text().matches("-?\\d+(\\.\\d+)?")) {
      throw refuse(
          name.upper()
              + " must be followed by a number in quotes. In T-SQL, write CAST or DATEADD.");
    }
    return Expr.of(Op.NUMBER, quoted.text()).placed(quoted.at());
  }

  private Expr datepart(int index) {
    String typed = word(arguments.get(index)).unquoted().toLowerCase(Locale.ROOT);
    return DATEPARTS.stream()
        .map(names -> List.of(names.split(" ")))
        .filter(names -> names.contains(typed))
        .findFirst()
        .map(names -> Expr.of(Op.DATEPART, names.get(0)))
        .orElseThrow(
            () ->
                refuse(
                    typed
                        + " is not a datepart. Write year, quarter, month, day, hour or the"
                        + " like."));
  }

  private SqlType type(int index) {
    Expression typed = arguments.get(index);
    List<Integer> sizes = new ArrayList<>();
    if (typed instanceof Function sized && sized.getParameters() != null) {
      for (Expression parameter : sized.getParameters()) {
        SqlToken size =
            parameter.toString().matches("n?\\d+") ? skeleton.token(parameter.toString()) : name;
        if (!size.is("MAX") && !size.text().matches("\\d{1,4}")) {
          throw refuse("A type's size is a whole number, as in decimal(19,4).");
        }
        sizes.add(size.is("MAX") ? 0 : Integer.parseInt(size.text()));
      }
    }
    SqlToken word =
        typed instanceof Function sized
            ? skeleton.token(sized.getMultipartName().get(0))
            : word(typed);
    return TypeNames.of(word.unquoted(), sizes)
        .orElseThrow(
            () ->
                new Refused(
                    word.at(),
                    word.text()
                        + " with these sizes is not a built-in type of T-SQL. Write one such as"
                        + " int, decimal(19,4), nvarchar(50) or date."));
  }

  private SqlToken word(Expression argument) {
    if (argument instanceof Column column && column.getTable() == null) {
      return skeleton.token(column.getColumnName());
    }
    throw refuse(
        name.upper()
            + " takes a type or a datepart as a plain word. Check the order of its arguments.");
  }

  private Refused refuse(String message) {
    return new Refused(name.at(), message);
  }
}
