package io.tidemark.tsql;

import static java.util.stream.Collectors.joining;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.model.SqlType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Writes a typed expression as SQL that gives T-SQL's value on one kind of server. */
public abstract sealed class SqlWriter permits TsqlWriter, PostgresWriter {
  private final Function<Expr, String> column;

  /**
   * {@code column} writes the leaves: each column, each subquery, and the clock. For the clock it
   * must give a moment with its offset.
   */
  SqlWriter(Function<Expr, String> column) {
    this.column = column;
  }

  /** A stored column, in SQL that calls each input's hidden table {@code i0..}. */
  public static String stored(Expr column) {
    return (column.input() == Expr.NO_INPUT ? "" : "i" + column.input() + ".") + column.text();
  }

  /** Throws {@link io.tidemark.sql.Refused} if this server cannot compute T-SQL's value. */
  public String write(Expr expr) {
    return sql(expr);
  }

  /** A value as GROUP BY and an index must have it, so that equal texts are one. */
  public String grouped(Expr key) {
    return compared(key, key.type());
  }

  /**
   * Why this server, as a warehouse, cannot match SQL Server's result for the top node, if it
   * cannot.
   */
  public abstract Optional<String> obstacle(Expr node);

  /**
   * Whether this server can be {@linkplain Op#IN_DOUBT in doubt} of texts with several spellings.
   */
  public abstract boolean mayDoubt();

  /** Whether MIN and MAX of a text with several spellings always give the same one. */
  public abstract boolean repeatsExtremes();

  /** What both servers spell alike. Subclasses see each node first. */
  String sql(Expr expr) {
    return switch (expr.op()) {
      case REF, COLUMN, STORED, SUBQUERY -> column.apply(expr);
      case NUMBER -> expr.text().startsWith("-") ? "(" + expr.text() + ")" : expr.text();
      case STRING -> "'" + expr.text().replace("'", "''") + "'";
      case NULL -> "NULL";
      case DATEPART -> expr.text();
      case CALL -> expr.text() + "(" + list(expr.args(), ", ") + ")";
      case CAST -> "CAST(" + sql(expr.arg(0)) + " AS " + expr.type() + ")";
      case ARITHMETIC -> "(" + list(expr.args(), " " + expr.text() + " ") + ")";
      case NEGATE -> "(" + expr.text() + " " + sql(expr.arg(0)) + ")";
      case COMPARE -> "(" + side(expr, 0) + " " + expr.text() + " " + side(expr, 1) + ")";
      case AND, OR -> "(" + list(expr.args(), " " + expr.op() + " ") + ")";
      case NOT -> "(NOT " + sql(expr.arg(0)) + ")";
      case IS_NULL -> "(" + sql(expr.arg(0)) + " IS NULL)";
      case LIKE ->
          "("
              + list(expr.args().subList(0, 2), " LIKE ")
              + (expr.args().size() > 2 ? " ESCAPE " + sql(expr.arg(2)) : "")
              + ")";
      case IN ->
          IntStream.range(1, expr.args().size())
              .mapToObj(i -> side(expr, i))
              .collect(joining(", ", "(" + side(expr, 0) + " IN (", "))"));
      case CASE -> choice(expr.args());
      case COLLATE -> "(" + sql(expr.arg(0)) + " COLLATE " + expr.text() + ")";
      case AGGREGATE -> aggregate(expr);
      case IF_PRESENT, UNLESS -> sql(expr.arg(0));
      case OVER -> over(expr);
      case WINDOW ->
          windowFunction(expr.text())
              + "("
              + expr.args().stream().map(this::write).collect(joining(", "))
              + ")";
      case NOW ->
          "CAST(%s AT TIME ZONE '%s' AS %s)"
              .formatted(column.apply(expr), expr.text().replace("'", "''"), localTime());
      case UNMARKED, IN_DOUBT, SORT -> throw new IllegalArgumentException(expr.op().name());
    };
  }

  private String aggregate(Expr call) {
    Expr value = call.arg(0);
    if (call.args().size() == 2) {
      // The sum is checked too, since a booked late correction can leave a sum whose count is zero.
      return "CASE WHEN SUM(%s) <> 0 OR SUM(%s) <> 0 THEN SUM(%2$s) END"
          .formatted(column(call.arg(1)), column(value));
    } else if (call.picksAny()) {
      // Neither server has a MIN of these two.
      return value.type().name().matches("bit|uniqueidentifier")
          ? anyOf(column(value), value.type())
          : "MIN(" + (value.args().isEmpty() ? column(value) : sql(value)) + ")";
    }
    return call.text().endsWith("DISTINCT")
        ? call.text().replace(" ", "(") + " " + grouped(value) + ")"
        : call.text() + "(" + (value.is(Op.STORED) ? grouped(value) : sql(value)) + ")";
  }

  abstract String anyOf(String value, SqlType type);

  private String over(Expr window) {
    List<Expr> keys = window.args().subList(1, window.args().size());
    StringJoiner partition = new StringJoiner(", ", "PARTITION BY ", " ").setEmptyValue("");
    keys.stream()
        .filter(key -> !key.is(Op.SORT))
        .map(this::grouped)
        .distinct()
        .forEach(partition::add);
    // SQL Server refuses an ORDER BY that has the same key twice.
    Map<String, Boolean> descending = new LinkedHashMap<>();
    keys.stream()
        .filter(key -> key.is(Op.SORT))
        .forEach(
            key ->
                sortKeys(key.arg(0))
                    .forEach(term -> descending.putIfAbsent(term, key.text().equals("DESC"))));
    boolean aggregates =
        window.arg(0).text().matches("SUM|COUNT|MIN|MAX") && window.text().isEmpty();
    StringJoiner order =
        new StringJoiner(", ", "ORDER BY ", " ")
            .setEmptyValue(aggregates ? "" : "ORDER BY (SELECT NULL) ");
    descending.forEach((term, down) -> order.add(term + direction(down)));
    return sql(window.arg(0))
        + " OVER ("
        + (partition.toString() + order + window.text()).strip()
        + ")";
  }

  /** The terms that put a value in T-SQL's order. */
  abstract List<String> sortKeys(Expr value);

  /** The words after a sort term. They must put NULL below every value, as T-SQL does. */
  abstract String direction(boolean descending);

  abstract String windowFunction(String name);

  /** The type of a date with a time of day, to the millisecond. */
  abstract String localTime();

  /** One side of a comparison, as this server compares it. */
  public String side(Expr comparison, int index) {
    return compared(comparison.arg(index), comparedAs(comparison));
  }

  static SqlType comparedAs(Expr comparison) {
    return Types.common(comparison.args().stream().map(Expr::type).toList());
  }

  /**
   * One side of a comparison that is made in the type {@code as}, and under that type's collation.
   */
  abstract String compared(Expr value, SqlType as);

  String column(Expr leaf) {
    return column.apply(leaf);
  }

  String list(List<Expr> all, String separator) {
    return all.stream().map(this::sql).collect(joining(separator));
  }

  private String choice(List<Expr> args) {
    StringBuilder sql = new StringBuilder("CASE");
    for (int i = 0; i + 1 < args.size(); i += 2) {
      sql.append(" WHEN ").append(sql(args.get(i))).append(" THEN ").append(sql(args.get(i + 1)));
    }
    return sql + " ELSE " + sql(args.get(args.size() - 1)) + " END";
  }
}
