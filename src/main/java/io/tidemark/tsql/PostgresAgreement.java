package io.tidemark.tsql;

import io.tidemark.ir.Expr;
import io.tidemark.model.SqlType;
import io.tidemark.model.SqlType.Family;
import io.tidemark.sql.SqlToken;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Whether PostgreSQL, given an expression as it was typed, gives T-SQL's value for every row. It
 * does not for {@code CAST(1.75 AS int)}, which it rounds up. A false "no" is safe.
 */
public final class PostgresAgreement {
  /**
   * Functions that are alike on both servers, or that PostgreSQL lacks, so that they were always
   * translated.
   */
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

  private static final Set<String> MULTIPLYING = Set.of("*", "/", "%");
  private static final Set<String> UNSIZED = Set.of("DECIMAL", "NUMERIC", "DEC");

  private PostgresAgreement() {}

  /**
   * It needs the typed text too, since the tree shows neither unary plus signs nor which sizes were
   * left out.
   */
  public static boolean holdsFor(String typed, Expr value) {
    List<SqlToken> tokens = SqlToken.split(typed);
    // Without a size, T-SQL's decimal has no fraction, and PostgreSQL's keeps all of it.
    if (follows(tokens, UNSIZED, Set.of(")")) || follows(tokens, MULTIPLYING, Set.of("+"))) {
      return false;
    }
    // In T-SQL, a / -b * c means a / -(b * c).
    boolean regrouped =
        follows(tokens, MULTIPLYING, Set.of("-"))
            && value
                .nodes()
                .anyMatch(node -> node.is(Expr.Op.NEGATE) && node.arg(0).is(Expr.Op.ARITHMETIC));
    return !regrouped && value.nodes().allMatch(PostgresAgreement::holdsAtTop);
  }

  private static boolean follows(List<SqlToken> tokens, Set<String> first, Set<String> second) {
    return IntStream.range(1, tokens.size())
        .anyMatch(i -> tokens.get(i - 1).isAny(first) && tokens.get(i).isAny(second));
  }

  private static boolean holdsAtTop(Expr node) {
    SqlType type = node.type();
    return switch (node.op()) {
      case COLUMN, NUMBER, STRING, NULL, DATEPART, AND, OR, NOT, IS_NULL, CASE -> true;
      case NEGATE -> node.text().equals("-");
      // T-SQL ignores trailing spaces.
      case COMPARE, IN -> node.args().stream().noneMatch(arg -> arg.type().is(Family.TEXT));
      // T-SQL rounds a decimal quotient, and any result that would have over 38 digits.
      case ARITHMETIC ->
          type.is(Family.INTEGER)
              ? isRankedAlike(node)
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
              || (node.text().matches("NULLIF|ROUND") && keepsItsFamily(node));
      default -> false;
    };
  }

  /** In PostgreSQL ^ is a power, and + binds tighter than the operators on bits. */
  private static boolean isRankedAlike(Expr arithmetic) {
    Expr left = arithmetic.arg(0);
    boolean afterBits = left.is(Expr.Op.ARITHMETIC) && left.text().matches("[&|]");
    return !arithmetic.text().equals("^") && !(afterBits && arithmetic.text().matches("[-+]"));
  }

  /** PostgreSQL can make a decimal of an integer here, and then divides it with a fraction. */
  private static boolean keepsItsFamily(Expr call) {
    return call.type().is(Family.DECIMAL)
        || (call.text().equals("NULLIF")
            && call.args().stream().allMatch(arg -> arg.type().is(Family.INTEGER)));
  }

  private static boolean keepsEveryDecimal(Expr arithmetic) {
    int left = arithmetic.arg(0).type().scale();
    int right = arithmetic.arg(1).type().scale();
    int needed = arithmetic.text().equals("*") ? left + right : Math.max(left, right);
    return !arithmetic.text().equals("/") && arithmetic.type().scale() == needed;
  }
}
