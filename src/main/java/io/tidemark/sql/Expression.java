package io.tidemark.sql;

import io.tidemark.ir.Expr;
import io.tidemark.sql.SqlToken.Kind;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Scalar SQL over one row, in the source's dialect. Making one throws IllegalArgumentException,
 * with the cause and the fix, if the text is anything else or its value for a row could change.
 */
public record Expression(String text) implements Serializable {
  /** A run of these is one operator, such as {@code <>}. */
  private static final Set<String> JOINING_SIGNS = Set.of("<", ">", "=", "!", "|");

  public Expression {
    new SqlScan(text);
  }

  /** The expression that is just the column with this unquoted name. */
  public static Expression column(String name) {
    return new Expression(Names.bracket(name));
  }

  /** The unquoted names of the columns that it reads, each spelling once, in order. */
  public List<String> names() {
    SqlScan scan = new SqlScan(text);
    return IntStream.range(0, scan.tokens().size())
        .filter(scan::isColumn)
        .mapToObj(index -> scan.tokens().get(index).unquoted())
        .distinct()
        .toList();
  }

  /** As T-SQL, without types. Throws {@link Refused} for syntax that only PostgreSQL has. */
  public Expr parse() {
    return QueryParser.expression(text);
  }

  /** The text without comments, and with what {@code column} makes of each column's name. */
  public String sql(UnaryOperator<String> column) {
    SqlScan scan = new SqlScan(text);
    StringBuilder sql = new StringBuilder();
    boolean afterSign = true;
    for (int i = 0; i < scan.tokens().size(); i++) {
      SqlToken token = scan.tokens().get(i);
      boolean sign = token.kind() == Kind.SYMBOL;
      // Without its brackets, the column in [a]AND[b] would run into the keyword.
      if (i > 0 && (token.spaced() || (!sign && !afterSign))) {
        sql.append(' ');
      }
      sql.append(scan.isColumn(i) ? column.apply(token.unquoted()) : token.text());
      afterSign = sign;
    }
    return sql.toString();
  }

  /**
   * A form that ignores white space, comments, quoting and letter case outside string literals.
   * Warehouses store it, so changing the form makes every definition look changed.
   */
  public String canonical() {
    SqlScan scan = new SqlScan(text);
    StringBuilder canonical = new StringBuilder();
    for (int i = 0; i < scan.tokens().size(); i++) {
      SqlToken token = scan.tokens().get(i);
      if (i > 0 && !(token.isAny(JOINING_SIGNS) && scan.tokens().get(i - 1).isAny(JOINING_SIGNS))) {
        canonical.append(' ');
      }
      if (token.kind() == Kind.STRING) {
        canonical.append(token.text().replaceFirst("^N", "n"));
      } else {
        String folded = token.unquoted().toLowerCase(Locale.ROOT);
        canonical.append(scan.isColumn(i) ? Names.bracket(folded) : folded);
      }
    }
    return canonical.toString();
  }
}
