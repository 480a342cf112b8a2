package io.tidemark.tsql;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.model.SqlType;
import io.tidemark.model.SqlType.Family;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * For PostgreSQL, as the sandbox and as a warehouse. Its decimals have no limit, so each result is
 * rounded or cut to its T-SQL type. A bit is a boolean.
 */
public final class PostgresWriter extends SqlWriter {
  private static final int MAX_LENGTH = 1_000_000;

  public PostgresWriter(Function<Expr, String> column) {
    super(column);
  }

  /**
   * A text or a time is cast to its type, since PostgreSQL would otherwise lose its length or leave
   * it untyped.
   */
  @Override
  public String write(Expr expr) {
    boolean plain = expr.is(Op.COLUMN) || expr.is(Op.STORED) || expr.is(Op.REF);
    boolean sized =
        expr.type().is(Family.TEXT)
            || (expr.type().is(Family.MOMENT) && !expr.is(Op.CAST) && !expr.contains(Op.STORED));
    return plain ? column(expr) : sized ? PostgresCasts.as(sql(expr), expr.type()) : sql(expr);
  }

  /** An argument, converted as T-SQL does where it wants that type. */
  String as(Expr value, SqlType type) {
    Expr converted = Typing.converted(value, type);
    boolean untyped = converted.is(Op.NULL) || converted.is(Op.STRING);
    boolean otherSize =
        type.is(Family.INTEGER)
            && !converted.type().name().equals(type.name())
            && !value.contains(Op.STORED);
    return untyped || otherSize ? PostgresCasts.as(sql(converted), type) : sql(converted);
  }

  /**
   * T-SQL ignores trailing spaces, so texts are trimmed. Stored keys have none and are left bare,
   * so that an index can be used.
   */
  @Override
  String compared(Expr value, SqlType as) {
    if (as.folds()) {
      return PostgresComparison.key(text(value), as, value.contains(Op.STORED));
    }
    return value.type().is(Family.TEXT) && !value.is(Op.STORED)
        ? "RTRIM(" + sql(value) + ")"
        : value.is(Op.STORED) ? column(value) : sql(value);
  }

  /** The value where a function wants an int. Every stored integer is a bigint. */
  String integer(Expr value) {
    String sql = as(value, SqlType.INT);
    return value.contains(Op.STORED) ? PostgresCasts.as(sql, SqlType.INT) : sql;
  }

  /** The value where a text is wanted. */
  String text(Expr value) {
    return as(value, TextLengths.asText(value.type()));
  }

  @Override
  String anyOf(String value, SqlType type) {
    return PostgresCasts.as("MIN(CAST(" + value + " AS text))", type);
  }

  @Override
  List<String> sortKeys(Expr value) {
    SqlType type = value.type();
    if (type.folds()) {
      return List.of(
          PostgresCollation.of(type).order(text(value)),
          PostgresComparison.key(text(value), type, false));
    }
    return List.of(type.is(Family.TEXT) ? grouped(value) + " COLLATE \"C\"" : grouped(value));
  }

  @Override
  String direction(boolean descending) {
    return descending ? " DESC NULLS LAST" : " NULLS FIRST";
  }

  @Override
  String windowFunction(String name) {
    return name;
  }

  @Override
  String localTime() {
    return "timestamp(3)";
  }

  @Override
  public Optional<String> obstacle(Expr node) {
    try {
      sql(node);
    } catch (Untranslated e) {
      return Optional.of(e.what());
    }
    return new PostgresComparison(node, this).obstacle();
  }

  @Override
  public boolean repeatsExtremes() {
    return true;
  }

  @Override
  public boolean mayDoubt() {
    return true;
  }

  @Override
  String sql(Expr expr) {
    SqlType type = expr.type();
    String sql = unrounded(expr);
    if (sql.length() > MAX_LENGTH) {
      throw new Untranslated(expr, "so large an expression");
    }
    boolean typed =
        expr.is(Op.COLUMN)
            || expr.is(Op.STORED)
            || expr.is(Op.CAST)
            || expr.is(Op.IF_PRESENT)
            || expr.is(Op.WINDOW);
    // PostgreSQL sums integers to a decimal, which would then divide as one.
    return type.exactNumber()
            && !typed
            && (!type.is(Family.INTEGER) || expr.is(Op.AGGREGATE) || expr.is(Op.OVER))
        ? PostgresCasts.as(sql, type)
        : sql;
  }

  private String unrounded(Expr expr) {
    SqlType type = expr.type();
    return switch (expr.op()) {
      case COLUMN -> sourceColumn(expr);
      case REF, SUBQUERY, OVER -> padded(super.sql(expr), type);
      case UNMARKED -> "left(" + column(expr.arg(0)) + ", -1)";
      case IN_DOUBT -> new PostgresComparison(expr.arg(0), this).isInDoubt();
      case AGGREGATE ->
          expr.text().matches("MIN|MAX") && type.folds()
              ? new PostgresComparison(expr, this).extreme()
              : super.sql(expr);
      case STRING -> Template.quoted(expr.text());
      case NUMBER -> number(expr);
      case CAST -> new PostgresCasts(expr, sql(expr.arg(0))).sql();
      case ARITHMETIC -> arithmetic(expr);
      case NEGATE -> negation(expr);
      case COMPARE ->
          comparedAs(expr).folds()
              ? new PostgresComparison(expr, this).sql()
              : super.sql(inOneType(expr));
      case IN -> super.sql(inOneType(expr));
      case CALL -> PostgresFunctions.write(expr, this);
      case LIKE -> new PostgresComparison(expr, this).like();
      case COLLATE -> sql(expr.arg(0));
      default -> super.sql(expr);
    };
  }

  /**
   * Resets a column's collation. The writer imitates it instead, since PostgreSQL has no LIKE under
   * a collation that ignores case.
   */
  private String sourceColumn(Expr column) {
    SqlType type = column.type();
    String name =
        type.collation() == null ? column(column) : "(" + column(column) + " COLLATE \"default\")";
    return padded(name, type);
  }

  /** PostgreSQL drops the padding of a char(n) whenever it converts one. */
  private static String padded(String sql, SqlType type) {
    return Types.isPadded(type) ? "RPAD(CAST(%s AS text), %s)".formatted(sql, type.size()) : sql;
  }

  private String negation(Expr expr) {
    return switch (expr.type().name()) {
      case "bit" -> "(NOT " + sql(expr.arg(0)) + ")";
      // A minus makes a tinyint a smallint, so this is ~. A tinyint has no sign, so only its eight
      // bits flip.
      case "tinyint" -> PostgresCasts.as("(255 - " + sql(expr.arg(0)) + ")", expr.type());
      default -> super.sql(expr);
    };
  }

  /**
   * Converts the sides of a comparison as T-SQL does. Left alone, PostgreSQL would widen a real,
   * use the session's zone, and take a datetime's .997 as exact.
   */
  private static Expr inOneType(Expr comparison) {
    SqlType top = Types.highest(comparison.args().stream().map(Expr::type).toList());
    return comparison.mapArgs(
        arg -> {
          SqlType type = arg.type();
          boolean differs =
              top.name().matches("real|datetimeoffset")
                  ? !type.name().equals(top.name())
                  : top.name().equals("datetime2")
                      && top.scale() > 2
                      && type.equals(SqlType.DATETIME);
          return differs
              ? Typing.converted(
                  arg,
                  top.is(Family.FLOAT) ? top : new SqlType(top.name(), 0, Types.DATETIME2.scale()))
              : arg;
        });
  }

  private String number(Expr literal) {
    return switch (literal.type().family()) {
      case MONEY -> literal.text().substring(1);
      case FLOAT -> PostgresCasts.as(literal.text(), literal.type());
      case OTHER ->
          "decode('%s%s', 'hex')"
              .formatted(literal.text().length() % 2 == 1 ? "0" : "", literal.text().substring(2));
      default -> super.sql(literal);
    };
  }

  private String arithmetic(Expr expr) {
    SqlType type = expr.type();
    String a = type.is(Family.FLOAT) ? as(expr.arg(0), type) : sql(expr.arg(0));
    String b = type.is(Family.FLOAT) ? as(expr.arg(1), type) : sql(expr.arg(1));
    String sign = expr.text();
    if (type.is(Family.TEXT)) {
      return "(" + a + " || " + b + ")";
    } else if (type.is(Family.BIT)) {
      return PostgresCasts.as(
          "(CAST(%s AS int) %s CAST(%s AS int))".formatted(a, sign.replace('^', '#'), b), type);
    } else if (type.is(Family.MOMENT)) {
      return PostgresTimes.narrowed(
          "(%s %s (%s - %s))"
              .formatted(
                  PostgresTimes.widened(PostgresCasts.as(a, type), type, true),
                  sign,
                  PostgresTimes.widened(PostgresCasts.as(b, type), type, true),
                  PostgresTimes.DAY_ZERO),
          type);
    } else if (sign.equals("/") && type.exactNumber() && !type.is(Family.INTEGER)) {
      // T-SQL cuts a quotient off at its scale, and rounds every other result.
      return "(div(%s * 1e%s, %s) * 1e-%s)".formatted(a, type.scale(), b, type.scale());
    }
    return "(" + String.join(" " + sign.replace('^', '#') + " ", List.of(a, b)) + ")";
  }
}
