package io.tidemark.compile;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.tsql.Typing;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Works out when an expression is NULL, above all where an outer join finds no row. A false "no" is
 * safe here: it only makes the plan do more work.
 */
final class Nulls {
  /** Functions that give NULL if any argument is NULL. */
  private static final Set<String> STRICT =
      Set.of(
          "YEAR MONTH DAY DATEPART DATENAME DATEADD DATEDIFF DATEDIFF_BIG DATETRUNC DATEFROMPARTS UPPER LOWER LEFT RIGHT SUBSTRING LEN LTRIM RTRIM TRIM REPLACE REVERSE ABS ROUND FLOOR CEILING SIGN"
              .split(" "));

  /** Functions that give NULL if their first argument is NULL. */
  private static final Set<String> STRICT_IN_FIRST =
      Set.of("NULLIF", "EOMONTH", "STUFF", "AT TIME ZONE");

  private Nulls() {}

  /** Whether the expression is never NULL. {@code column} says the same of a column. */
  static boolean isNever(Expr expr, Predicate<Expr> column) {
    List<Expr> values =
        IntStream.range(0, expr.args().size())
            .filter(i -> !Typing.takesCondition(expr, i))
            .mapToObj(expr::arg)
            .toList();
    Predicate<Expr> never = value -> isNever(value, column);
    return switch (expr.op()) {
      case NUMBER, STRING, DATEPART -> true;
      case COLUMN -> column.test(expr);
      case NEGATE, ARITHMETIC, COLLATE, CASE -> values.stream().allMatch(never);
      case CAST -> !expr.text().equals("TRY_CAST") && values.stream().allMatch(never);
      case CALL ->
          (expr.calls("COALESCE") || expr.calls("ISNULL"))
              ? values.stream().anyMatch(never)
              : STRICT.contains(expr.text()) && values.stream().allMatch(never);
      default -> false;
    };
  }

  /** Whether it is NULL, or for a condition unknown, wherever the input has no row. */
  static boolean isNullWithout(Expr expr, int input) {
    return switch (expr.op()) {
      case NULL -> true;
      case COLUMN -> expr.input() == input;
      case IF_PRESENT -> expr.input() == input || isNullWithout(expr.arg(0), input);
      case CAST, NEGATE, COLLATE, NOT, IN, LIKE, UNLESS -> isNullWithout(expr.arg(0), input);
      case ARITHMETIC, COMPARE -> any(expr, input);
      case AND, OR -> all(expr, input);
      case CASE -> isNullCase(expr, input);
      case CALL -> isNullCall(expr, input);
      default -> false;
    };
  }

  private static boolean isNullCase(Expr choice, int input) {
    int otherwise = choice.args().size() - 1;
    for (int when = 0; when < otherwise; when += 2) {
      if (!failsWithout(choice.arg(when), input) && !isNullWithout(choice.arg(when + 1), input)) {
        return false;
      }
    }
    return isNullWithout(choice.arg(otherwise), input);
  }

  private static boolean isNullCall(Expr call, int input) {
    if (call.calls("COALESCE") || call.calls("ISNULL")) {
      return all(call, input);
    } else if (STRICT_IN_FIRST.contains(call.text())) {
      return !call.args().isEmpty() && isNullWithout(call.arg(0), input);
    }
    return STRICT.contains(call.text()) && any(call, input);
  }

  /** Whether the condition is false or unknown wherever the input has no row. */
  static boolean failsWithout(Expr condition, int input) {
    return switch (condition.op()) {
      case AND -> condition.args().stream().anyMatch(arg -> failsWithout(arg, input));
      case OR -> condition.args().stream().allMatch(arg -> failsWithout(arg, input));
      case NOT ->
          isNullWithout(
              condition.arg(0).is(Op.IS_NULL) ? condition.arg(0).arg(0) : condition, input);
      default -> isNullWithout(condition, input);
    };
  }

  private static boolean any(Expr expr, int input) {
    return expr.args().stream().anyMatch(arg -> isNullWithout(arg, input));
  }

  private static boolean all(Expr expr, int input) {
    return expr.args().stream().allMatch(arg -> isNullWithout(arg, input));
  }
}
