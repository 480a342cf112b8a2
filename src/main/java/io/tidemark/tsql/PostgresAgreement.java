package io.tidemark.tsql;

import io.tidemark.ir.Expr;
import io.tidemark.model.SqlType;
import io.tidemark.model.SqlType.Family;
import java.util.Set;

/**
 * Whether PostgreSQL, given an expression as it was typed, gives T-SQL's value for every row. It
 * rounds {@code CAST(1.75 AS int)} up, for one. A "no" is always safe.
 */
public final class PostgresAgreement {
  /** Alike on both, or else unknown to PostgreSQL, so that they were always translated. */
  private static final Set<String> FUNCTIONS =
      Set.of(
          "COALESCE",
          "ABS",
          "UPPER",
          "LOWER",
          "ISNULL",
          "LEN",
          "YEAR",
          "MONTH",
          "DAY",
          "DATEPART",
          "DATEADD",
          "DATEDIFF",
          "DATEFROMPARTS",
          "EOMONTH");

  private PostgresAgreement() {}

  public static boolean holdsFor(Expr value) {
    return value.nodes().allMatch(PostgresAgreement::holdsAtTop);
  }

  private static boolean holdsAtTop(Expr node) {
    SqlType type = node.type();
    return switch (node.op()) {
      case COLUMN, NUMBER, STRING, NULL, DATEPART, AND, OR, NOT, IS_NULL, CASE -> true;
      // The two rank signs and the operators on bits differently.
      case NEGATE -> node.text().equals("-") && !node.arg(0).is(Expr.Op.ARITHMETIC);
      // T-SQL ignores trailing spaces.
      case COMPARE, IN -> node.args().stream().noneMatch(arg -> arg.type().is(Family.TEXT));
      // T-SQL rounds a decimal quotient, and any result that would have over 38 digits.
      case ARITHMETIC ->
          type.is(Family.INTEGER)
              ? node.text().matches("[-+*/%]")
              : type.is(Family.DECIMAL) && keepsEveryDecimal(node);
      case CAST ->
          node.args().size() == 1
              && (type.equals(SqlType.DATE)
                  ? !node.arg(0).type().name().equals("datetimeoffset")
                  : (type.is(Family.DECIMAL)
                          && node.arg(0).type().number()
                          && !node.arg(0).type().is(Family.FLOAT))
                      || (type.is(Family.INTEGER) && node.arg(0).type().is(Family.INTEGER)));
      case CALL ->
          FUNCTIONS.contains(node.text())
              || (node.text().matches("NULLIF|ROUND") && type.exactNumber());
      default -> false;
    };
  }

  private static boolean keepsEveryDecimal(Expr arithmetic) {
    int left = arithmetic.arg(0).type().scale();
    int right = arithmetic.arg(1).type().scale();
    int needed = arithmetic.text().equals("*") ? left + right : Math.max(left, right);
    return !arithmetic.text().equals("/") && arithmetic.type().scale() == needed;
  }
}
