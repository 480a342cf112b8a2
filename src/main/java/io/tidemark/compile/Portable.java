package io.tidemark.compile;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.model.SqlType;
import io.tidemark.model.SqlType.Family;
import io.tidemark.tsql.Typing;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The operations that every warehouse computes with T-SQL's exact result. Only these may combine
 * tables in a publish, or totals in a view.
 */
final class Portable {
  private Portable() {}

  /** The same value in fewer kinds of operation. It changes only the top node. */
  static Expr spelledOut(Expr expr) {
    if (expr.is(Op.IN)) {
      List<Expr> equalities =
          expr.args().stream()
              .skip(1)
              .map(each -> Typing.of(Op.COMPARE, "=", expr.arg(0), each))
              .toList();
      return equalities.size() == 1
          ? equalities.get(0)
          : Expr.of(Op.OR, "", equalities).typed(SqlType.CONDITION);
    } else if (expr.calls("NULLIF")) {
      return Typing.of(
          Op.CASE,
          "",
          Typing.of(Op.COMPARE, "=", expr.arg(0), expr.arg(1)),
          Typing.nullOf(expr.type()),
          expr.arg(0));
    } else if (expr.calls("ISNULL")) {
      return Expr.of(Op.CALL, "COALESCE", expr.args()).typed(expr.type());
    } else if (expr.calls("DATEDIFF")
        && expr.args().size() == 3
        && expr.inputs().size() > 1
        && expr.arg(0).text().matches("year|quarter|month|dayofyear|day|week|hour|minute")) {
      // It counts boundaries, so each table can count its own from a fixed date.
      Expr origin = Expr.of(Op.STRING, "19000101").typed(new SqlType("varchar", 8, 0));
      return Typing.of(
          Op.ARITHMETIC,
          "-",
          Typing.of(Op.CALL, "DATEDIFF", expr.arg(0), origin, expr.arg(2)).placed(expr.at()),
          Typing.of(Op.CALL, "DATEDIFF", expr.arg(0), origin, expr.arg(1)).placed(expr.at()));
    } else if (expr.is(Op.CAST) && isDate(expr) && !expr.type().equals(SqlType.DATE)) {
      // To datetime, SQL Server reads such a text by the session's language, and to date it does
      // not.
      return Typing.cast(Typing.cast(expr.arg(0), SqlType.DATE), expr.type());
    }
    return expr;
  }

  /** What is wrong with the top node of a {@link #spelledOut} expression, if anything. */
  static Optional<String> obstacle(Expr expr) {
    boolean exact = expr.args().stream().allMatch(arg -> arg.type().exactNumber());
    return Optional.ofNullable(
        switch (expr.op()) {
          case NULL, AND, OR, NOT, IS_NULL, IF_PRESENT -> null;
          case NUMBER -> expr.type().exactNumber() ? null : "a float or binary literal";
          case STRING ->
              expr.type().name().startsWith("n")
                      || expr.text().chars().allMatch(c -> c >= ' ' && c <= '~')
                  ? null
                  : "a text that depends on the code page";
          case CASE -> isStorable(expr.type()) ? null : "CASE of the type " + expr.type();
          case COMPARE -> comparison(expr);
          case ARITHMETIC, NEGATE ->
              exact && expr.text().matches("[-+*/%]") ? null : expr.text() + " on " + expr.type();
          case CAST ->
              isExactCast(expr)
                  ? null
                  : "a conversion from " + expr.arg(0).type() + " to " + expr.type();
          case CALL ->
              (expr.calls("COALESCE") && isStorable(expr.type()))
                      || (exact && expr.text().matches("ROUND|ABS"))
                  ? null
                  : expr.text() + " of the type " + expr.type();
          default -> expr.op().name();
        });
  }

  private static boolean isStorable(SqlType type) {
    return type.valueType().isPresent() && (type.exactNumber() || !type.number());
  }

  private static @Nullable String comparison(Expr compare) {
    List<SqlType> types =
        compare.args().stream().filter(arg -> !arg.is(Op.NULL)).map(Expr::type).toList();
    for (SqlType type : types) {
      if (!isStorable(type)) {
        return "a comparison of " + type;
      } else if ((type.is(Family.TEXT) || type.name().equals("uniqueidentifier"))
          && !compare.text().matches("=|<>")) {
        return "the order of " + type;
      }
    }
    // A datetime counts in 1/300 s, which the warehouse has rounded to milliseconds.
    return types.contains(SqlType.DATETIME)
            && types.stream()
                .anyMatch(
                    type -> type.name().matches("datetime2|datetimeoffset") && type.scale() > 2)
        ? "a comparison of datetime with a finer type"
        : null;
  }

  private static boolean isExactCast(Expr cast) {
    SqlType from = cast.arg(0).type();
    SqlType to = cast.type();
    if (cast.args().size() > 1 || cast.text().equals("TRY_CAST") || !isStorable(to)) {
      return false;
    }
    return cast.arg(0).is(Op.NULL)
        || isDate(cast)
        || isWiderText(cast)
        || ((from.exactNumber() || from.is(Family.BIT)) && (to.exactNumber() || to.is(Family.BIT)))
        || (from.is(Family.MOMENT)
            && !from.name().equals("datetimeoffset")
            && to.equals(SqlType.DATE))
        || (from.equals(SqlType.DATE) && to.is(Family.MOMENT))
        || (from.name().equals(to.name())
            && from.scale() <= to.scale()
            && !from.is(Family.TEXT)
            && isStorable(from));
  }

  private static boolean isDate(Expr cast) {
    return cast.type().is(Family.MOMENT)
        && cast.args().size() == 1
        && cast.arg(0).is(Op.STRING)
        && isIsoDate(cast.arg(0).text());
  }

  private static boolean isIsoDate(String text) {
    try {
      return text.matches("\\d{4}-\\d\\d-\\d\\d|\\d{8}")
          && LocalDate.parse(text.replace("-", ""), DateTimeFormatter.BASIC_ISO_DATE).getYear() > 0;
    } catch (DateTimeParseException e) {
      return false;
    }
  }

  /** Such a cast changes no key. */
  static boolean isWiderText(Expr expr) {
    if (!expr.is(Op.CAST) || !expr.type().is(Family.TEXT) || !expr.arg(0).type().is(Family.TEXT)) {
      return false;
    }
    SqlType from = expr.arg(0).type();
    SqlType to = expr.type();
    return (to.size() == 0 || (from.size() != 0 && from.size() <= to.size()))
        && (to.name().startsWith("n") || !from.name().startsWith("n"));
  }

  /** Before its arguments go separate ways, so that none loses a conversion. */
  static Expr explicit(Expr arg) {
    return arg.is(Op.CAST) && arg.text().equals(Expr.IMPLICIT)
        ? Typing.cast(arg.arg(0), arg.type())
        : arg;
  }

  /**
   * A node whose arguments are ready, as the warehouse gets it. A division by zero gives NULL: a
   * publish also meets pairs of rows that never existed together, and they must cancel, not fail.
   */
  static Expr finished(Expr node) {
    if (mayDivideByZero(node)) {
      Expr divisor = node.arg(1);
      return node.withArgs(
          List.of(
              node.arg(0),
              Expr.of(Op.CALL, "NULLIF", divisor, Typing.number(0)).typed(divisor.type())));
    } else if (node.is(Op.STRING)) {
      return Expr.of(Op.STRING, node.text().replaceFirst(" +$", "")).typed(node.type());
    }
    return isWiderText(node) ? node.arg(0) : node;
  }

  /** Of the top node. */
  static boolean mayDivideByZero(Expr node) {
    if (!node.is(Op.ARITHMETIC) || !node.text().matches("[/%]")) {
      return false;
    }
    Expr divisor = node.arg(1);
    return divisor.calls("NULLIF")
        ? !divisor.arg(1).equals(Typing.number(0))
        : !(divisor.is(Op.NUMBER) && divisor.text().matches(".*[1-9].*"));
  }

  /** A condition as a value: 1, 0, or NULL for unknown. */
  static Expr flag(Expr condition) {
    return Typing.of(
        Op.CASE,
        "",
        condition,
        Typing.number(1),
        Typing.of(Op.NOT, "", condition),
        Typing.number(0),
        Typing.of(Op.NULL, ""));
  }

  static Expr isSet(Expr flag) {
    return Typing.of(Op.COMPARE, "=", flag, Typing.number(1));
  }
}
