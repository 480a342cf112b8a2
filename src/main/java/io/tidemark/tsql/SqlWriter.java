package io.tidemark.tsql;

import static java.util.stream.Collectors.joining;

import io.tidemark.ir.Expr;
import java.util.List;
import java.util.function.Function;

/** Writes a typed expression as SQL that gives T-SQL's value on one kind of server. */
public abstract sealed class SqlWriter permits TsqlWriter, PostgresWriter {
  private final Function<Expr, String> column;

  /** {@code column} writes each column, of a source table or stored. */
  SqlWriter(Function<Expr, String> column) {
    this.column = column;
  }

  /** A stored column, in SQL that calls each input's hidden table {@code i0..}. */
  public static String stored(Expr column) {
    return (column.input() == Expr.NO_INPUT ? "" : "i" + column.input() + ".") + column.text();
  }

  /** Throws {@link io.tidemark.sql.Refused} for what it cannot give T-SQL's value for. */
  public String write(Expr expr) {
    return sql(expr);
  }

  /** What both servers spell alike. Subclasses see each node first. */
  String sql(Expr expr) {
    return switch (expr.op()) {
      case REF, COLUMN, STORED -> column.apply(expr);
      case NUMBER -> expr.text().startsWith("-") ? "(" + expr.text() + ")" : expr.text();
      case STRING -> "'" + expr.text().replace("'", "''") + "'";
      case NULL -> "NULL";
      case DATEPART -> expr.text();
      case CALL -> expr.text() + "(" + list(expr.args(), ", ") + ")";
      case CAST -> "CAST(" + sql(expr.arg(0)) + " AS " + expr.type() + ")";
      case ARITHMETIC -> "(" + list(expr.args(), " " + expr.text() + " ") + ")";
      case NEGATE -> "(" + expr.text() + " " + sql(expr.arg(0)) + ")";
      case COMPARE ->
          "(" + compared(expr.arg(0)) + " " + expr.text() + " " + compared(expr.arg(1)) + ")";
      case AND, OR -> "(" + list(expr.args(), " " + expr.op() + " ") + ")";
      case NOT -> "(NOT " + sql(expr.arg(0)) + ")";
      case IS_NULL -> "(" + sql(expr.arg(0)) + " IS NULL)";
      case LIKE ->
          "("
              + list(expr.args().subList(0, 2), " LIKE ")
              + (expr.args().size() > 2 ? " ESCAPE " + sql(expr.arg(2)) : "")
              + ")";
      case IN ->
          expr.args().stream()
              .skip(1)
              .map(this::compared)
              .collect(joining(", ", "(" + compared(expr.arg(0)) + " IN (", "))"));
      case CASE -> choice(expr.args());
      case COLLATE -> "(" + sql(expr.arg(0)) + " COLLATE " + expr.text() + ")";
      case AGGREGATE ->
          expr.text().replace(" DISTINCT", "")
              + (expr.text().endsWith("DISTINCT") ? "(DISTINCT " : "(")
              + column.apply(expr.arg(0))
              + ")";
      case IF_PRESENT -> sql(expr.arg(0));
    };
  }

  /** One side of a comparison. */
  abstract String compared(Expr value);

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
