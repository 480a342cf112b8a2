package io.tidemark.sql;

import io.tidemark.model.SqlType;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An expression, with its names as they were typed. Short forms are written out: {@code x BETWEEN 1
 * AND 2} is two comparisons, IIF is a CASE, and CONVERT is a cast.
 *
 * @param text its meaning depends on the {@link Kind}, where it is described
 * @param type that of a cast or a string; otherwise unknown
 * @param query null except in a {@link Kind#SUBQUERY}
 */
public record Syntax(
    Kind kind,
    String text,
    List<Syntax> args,
    SqlType type,
    Query.@Nullable Body query,
    Place place)
    implements Place.Placed {
  static final String AT_TIME_ZONE = "AT TIME ZONE";

  public enum Kind {
    /** A column, unquoted. Its argument, if any, is the name of its table. */
    NAME,
    /** As it was typed: an integer, a decimal, a float, money or binary. */
    NUMBER,
    /** Without its quotes. */
    STRING,
    NULL,
    /** The first argument of DATEADD and its like, by its full name in lower case. */
    DATEPART,
    /** A function or AT TIME ZONE, in upper case. A user's function has a dot in its name. */
    CALL,
    /** CAST or TRY_CAST. A second argument is CONVERT's style. */
    CAST,
    /** One of {@code + - * / % & | ^}. */
    ARITHMETIC,
    /**
     * {@code -} or {@code ~}. T-SQL's minus negates the whole product that follows it. If no
     * parentheses said so, the text has that product's operators too: "-/%" for {@code -a / b % c},
     * and "*-*" for {@code x * -a * b}. Typing removes them, and may move the sign onto {@code a}.
     */
    NEGATE,
    /** One of {@code = <> < <= > >=}. */
    COMPARE,
    AND,
    OR,
    NOT,
    IS_NULL,
    /** The text, the pattern, and perhaps an escape character. */
    LIKE,
    /** The value, and then the list. */
    IN,
    /** Each condition with its result, and last the result of ELSE. */
    CASE,
    /** The collation's name. */
    COLLATE,
    /** SUM, AVG, MIN, MAX, COUNT or COUNT_BIG, and perhaps " DISTINCT" after it. */
    AGGREGATE,
    /** All columns, in a select list. Its argument, if any, is the name of their table. */
    STAR,
    /** An entry of ORDER BY: ASC or DESC. */
    SORT,
    /** CURRENT_TIMESTAMP or another function that is called without parentheses, as typed. */
    KEYWORD,
    /**
     * Empty for a scalar subquery, or EXISTS. Or a comparison such as {@code > ALL}, whose left
     * side is the argument. {@code x IN (SELECT ...)} is {@code = ANY}.
     */
    SUBQUERY,
    /**
     * The call, its PARTITION BY expressions, and then its {@link #SORT}s. The text is the frame,
     * such as {@code ROWS UNBOUNDED PRECEDING}.
     */
    OVER,
    /** The call, and then its {@link #SORT}s. */
    WITHIN_GROUP,
    /** ROLLUP, CUBE, GROUPING SETS, or empty for a list in parentheses. */
    GROUPING
  }

  /** A node that is placed at its first argument. */
  public static Syntax of(Kind kind, String text, List<Syntax> args) {
    Place place = args.isEmpty() ? Place.START : args.get(0).place;
    return new Syntax(kind, text, List.copyOf(args), SqlType.UNKNOWN, null, place);
  }

  public static Syntax of(Kind kind, String text, Syntax... args) {
    return of(kind, text, List.of(args));
  }

  static Syntax subquery(String text, Query.Body query, Syntax... args) {
    return new Syntax(Kind.SUBQUERY, text, List.of(args), SqlType.UNKNOWN, query, Place.START);
  }

  public Syntax arg(int index) {
    return args.get(index);
  }

  public boolean is(Kind other) {
    return kind == other;
  }

  /** Whether it multiplies, divides or takes a remainder. */
  boolean isProduct() {
    return kind == Kind.ARITHMETIC && "*/%".contains(text);
  }

  public Syntax typed(SqlType other) {
    return new Syntax(kind, text, args, other, query, place);
  }

  public Syntax placed(int at) {
    return new Syntax(kind, text, args, type, query, new Place(at));
  }

  public Syntax mapArgs(UnaryOperator<Syntax> change) {
    return new Syntax(kind, text, args.stream().map(change).toList(), type, query, place);
  }

  /** Itself and all below it, but neither what is inside a subquery nor the table of a name. */
  public Stream<Syntax> nodes() {
    Stream.Builder<Syntax> all = Stream.builder();
    addTo(all);
    return all.build();
  }

  private void addTo(Stream.Builder<Syntax> all) {
    all.add(this);
    if (kind != Kind.NAME && kind != Kind.STAR) {
      args.forEach(arg -> arg.addTo(all));
    }
  }

  public boolean contains(Kind other) {
    return nodes().anyMatch(node -> node.is(other));
  }
}
