package io.tidemark.ir;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.tidemark.model.SqlType;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A T-SQL expression with its names bound and its types known.
 *
 * @param text its meaning depends on the {@link Op}, where it is described
 * @param input the table that a column belongs to; otherwise {@link #NO_INPUT}
 * @param at its offset in the query's text, for messages. It is neither stored nor compared.
 */
public record Expr(
    Op op, String text, List<Expr> args, SqlType type, int input, @JsonIgnore int at) {
  public static final int NO_INPUT = -1;

  /** A short query can stand for a far larger tree, so trees are bounded as they are built. */
  public static final int MAX_NODES = 20_000;

  public static final int MAX_DEPTH = 150;

  /** The text of a cast that T-SQL makes by itself. */
  public static final String IMPLICIT = "IMPLICIT";

  /**
   * An aggregate that picks any one of a group's values, as when its key is spelled both 'a' and
   * 'A'.
   */
  public static final String ANY = "ANY";

  /** The text of a sort key that only decides among rows whose order SQL leaves open. */
  public static final String TIE = "TIE";

  private static final Set<Op> VARYING = Set.of(Op.COLUMN, Op.REF, Op.SUBQUERY, Op.OVER, Op.NOW);

  public enum Op {
    /** A column that a {@link Rel} below has computed, by its id. */
    REF,
    /** A column of a source table. */
    COLUMN,
    /** A column of a hidden table or, without an input, of the fact's totals. */
    STORED,
    /** As it was typed: an integer, a decimal, a float, money or binary. */
    NUMBER,
    /** Without its quotes. */
    STRING,
    NULL,
    /** The first argument of DATEADD and its like, by its full name in lower case. */
    DATEPART,
    /** A function, in upper case. */
    CALL,
    /** CAST, TRY_CAST or {@link #IMPLICIT}. A second argument is CONVERT's style. */
    CAST,
    /** One of {@code + - * / % & | ^}. */
    ARITHMETIC,
    /** {@code -} or {@code ~}. */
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
    /**
     * SUM, AVG, MIN, MAX, COUNT or COUNT_BIG, and perhaps " DISTINCT" after it; or {@link #ANY}. A
     * second argument of SUM counts its values, and the sum is NULL without any.
     */
    AGGREGATE,
    /** Its argument, or NULL where an outer join has found no row of its input. */
    IF_PRESENT,
    /** A stored text without its last character, which was added to keep its trailing spaces. */
    UNMARKED,
    /**
     * Whether the warehouse cannot be sure of SQL Server's result for its argument: a comparison of
     * texts, an aggregate of them, or a text that is grouped by.
     */
    IN_DOUBT,
    /**
     * Its text is the number of a {@link Subquery}, and its arguments are the parameters' values.
     */
    SUBQUERY,
    /**
     * A {@link #WINDOW}, its partition's keys, and then its {@link #SORT}s. The text is the frame.
     */
    OVER,
    /** A function or an aggregate over a window, in upper case. */
    WINDOW,
    /** ASC, DESC or {@link #TIE}. */
    SORT,
    /** The time at which a fact is read, in the zone that the text names. */
    NOW,
    /** A value, and the condition under which SQL Server fails instead. The text says why. */
    UNLESS
  }

  /** An untyped node, placed at its first argument. */
  public static Expr of(Op op, String text, List<Expr> args) {
    return new Expr(op, text, args, SqlType.UNKNOWN, NO_INPUT, args.isEmpty() ? 0 : args.get(0).at);
  }

  public static Expr of(Op op, String text, Expr... args) {
    return of(op, text, List.of(args));
  }

  public static Expr stored(int input, String column, SqlType type) {
    return new Expr(Op.STORED, column, List.of(), type, input, 0);
  }

  public Expr arg(int index) {
    return args.get(index);
  }

  /** The number of a {@link Op#STORED} key or measure. */
  public int storedIndex() {
    return Integer.parseInt(text.substring(1));
  }

  public boolean is(Op other) {
    return op == other;
  }

  public boolean calls(String function) {
    return op == Op.CALL && text.equals(function);
  }

  public boolean picksAny() {
    return op == Op.AGGREGATE && text.equals(ANY);
  }

  public boolean breaksTie() {
    return op == Op.SORT && text.equals(TIE);
  }

  /** Whether it has the same value in every row, and at every time. */
  @JsonIgnore
  public boolean isConstant() {
    return nodes().noneMatch(node -> VARYING.contains(node.op));
  }

  /** Whether it is a conversion that T-SQL makes by itself, and the user did not write. */
  public boolean castsImplicitly() {
    return op == Op.CAST && text.equals(IMPLICIT);
  }

  public Expr withoutImplicitCast() {
    return castsImplicitly() ? arg(0) : this;
  }

  public Expr typed(SqlType other) {
    return new Expr(op, text, args, other, input, at);
  }

  public Expr placed(int offset) {
    return new Expr(op, text, args, type, input, offset);
  }

  public Expr onInput(int other) {
    return new Expr(op, text, args, type, other, at);
  }

  /** With another number for the input of each of its columns. */
  Expr renumbered(IntUnaryOperator number) {
    return replaced(
        each -> each.input == NO_INPUT ? null : each.onInput(number.applyAsInt(each.input)));
  }

  public Expr withArgs(List<Expr> others) {
    return new Expr(op, text, others, type, input, at);
  }

  public Expr mapArgs(UnaryOperator<Expr> change) {
    return withArgs(args.stream().map(change).toList());
  }

  /** Replaces each outermost node for which the change returns a value. No node is typed again. */
  public Expr replaced(Function<Expr, @Nullable Expr> change) {
    Expr other = change.apply(this);
    return other != null ? other : mapArgs(arg -> arg.replaced(change));
  }

  /** Itself and all below it. */
  public Stream<Expr> nodes() {
    Stream.Builder<Expr> all = Stream.builder();
    addTo(all);
    return all.build();
  }

  private void addTo(Stream.Builder<Expr> all) {
    all.add(this);
    args.forEach(arg -> arg.addTo(all));
  }

  /**
   * Check each new node with this. It is quick as long as the arguments have passed the same check.
   */
  public boolean tooLarge() {
    return sizeWrittenOut() > MAX_NODES || depth() > MAX_DEPTH;
  }

  /** The size once IN and NULLIF have been rewritten, which repeats their first argument. */
  private long sizeWrittenOut() {
    long size = 1;
    for (int i = 0; i < args.size(); i++) {
      size +=
          args.get(i).sizeWrittenOut()
              * (i > 0 ? 1 : op == Op.IN ? args.size() - 1 : calls("NULLIF") ? 2 : 1);
    }
    return size;
  }

  private int depth() {
    return 1 + args.stream().mapToInt(Expr::depth).max().orElse(0);
  }

  public boolean contains(Op other) {
    return nodes().anyMatch(node -> node.is(other));
  }

  /** The inputs that its value depends on, in order. */
  public Set<Integer> inputs() {
    return nodes()
        .map(Expr::input)
        .filter(each -> each != NO_INPUT)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** Whether it only equates a stored column of one input with one of another. */
  public boolean equatesKeys() {
    return op == Op.COMPARE
        && text.equals("=")
        && arg(0).is(Op.STORED)
        && arg(1).is(Op.STORED)
        && arg(0).input != arg(1).input;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Expr that
        && op == that.op
        && input == that.input
        && text.equals(that.text)
        && type.equals(that.type)
        && args.equals(that.args);
  }

  @Override
  public int hashCode() {
    return Objects.hash(op, text, args, type, input);
  }
}
