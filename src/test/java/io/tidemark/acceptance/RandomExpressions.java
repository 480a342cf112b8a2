package io.tidemark.acceptance;

import static io.tidemark.acceptance.Spelling.either;
import static io.tidemark.acceptance.Spelling.inOracle;

import io.tidemark.acceptance.RandomSchema.Kind;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Values and conditions over some operands, in {@link Spelling}'s marked text. A decimal has at
 * most three places and is far from 38 digits, so T-SQL rounds it only where a cast says so. The
 * oracle has each text as a {@code bpchar}, which keeps trailing spaces and compares without them.
 */
record RandomExpressions(Dice dice, List<Operand> operands) {
  /** The oracle's + for texts. */
  static final String PLUS =
      "CREATE FUNCTION dbo.plus(bpchar, bpchar) RETURNS bpchar STRICT IMMUTABLE LANGUAGE sql AS"
          + " 'SELECT CAST(concat($1, $2) AS bpchar)'";

  static String text(String value) {
    return inOracle("CAST(? AS bpchar)", value);
  }

  /**
   * A column or a total.
   *
   * @param ofOneTable whether the source can evaluate it, and so any function of it
   */
  record Operand(String sql, Kind kind, boolean ofOneTable) {}

  Operand operand() {
    return dice.pick(operands);
  }

  List<Operand> operands(Kind kind) {
    return operands.stream().filter(operand -> operand.kind() == kind).toList();
  }

  Kind numberKind() {
    return dice.oneIn(2) ? Kind.INTEGER : Kind.DECIMAL;
  }

  String constant(Kind kind) {
    String literal = RandomSchema.literal(dice, kind);
    return switch (kind) {
      case DATE -> "CAST(" + literal + " AS date)";
      case BIT -> "CAST(" + dice.below(2) + " AS " + either("bit", "boolean") + ")";
      case TEXT -> text(literal);
      default -> literal;
    };
  }

  String value(Kind kind, int depth) {
    if (depth == 0 || dice.oneIn(4)) {
      return dice.oneIn(6) ? constant(kind) : leaf(kind);
    }
    return around(leaf(kind), kind, depth);
  }

  private String leaf(Kind kind) {
    return operands(kind).isEmpty() ? constant(kind) : dice.pick(operands(kind)).sql();
  }

  /** A value of the same kind, which has {@code inner} in it. */
  String around(String inner, Kind kind, int depth) {
    String other = value(kind, depth - 1);
    boolean number = kind == Kind.INTEGER || kind == Kind.DECIMAL;
    return switch (dice.below(number ? 12 : 6)) {
      case 0 -> "COALESCE(%s, %s)".formatted(inner, constant(kind));
      case 1 -> "COALESCE(%s, %s)".formatted(inner, other);
      case 2 -> "NULLIF(%s, %s)".formatted(inner, other);
      case 3 -> "CASE WHEN %s THEN %s END".formatted(condition(depth - 1), inner);
      case 4 -> "CASE WHEN %s THEN %s ELSE %s END".formatted(condition(depth - 1), other, inner);
      case 5 -> kind == Kind.TEXT ? textFunction(inner) : shortCase(inner, other);
      case 6, 7 -> "(%s %s %s)".formatted(other, dice.pick("+", "-"), inner);
      default -> kind == Kind.INTEGER ? integer(inner, depth) : decimal(inner, depth);
    };
  }

  private String shortCase(String first, String second) {
    return "CASE %s WHEN 1 THEN %s WHEN %s THEN %s END"
        .formatted(leaf(Kind.INTEGER), first, leaf(Kind.INTEGER), second);
  }

  private String textFunction(String fallback) {
    List<Operand> texts = operands(Kind.TEXT).stream().filter(Operand::ofOneTable).toList();
    if (texts.isEmpty()) {
      return "COALESCE(%s, %s)".formatted(fallback, constant(Kind.TEXT));
    }
    String text = dice.pick(texts).sql();
    String function =
        switch (dice.below(5)) {
          case 0 -> text("CONCAT(" + text + ", 'b')");
          case 1 -> text("CONCAT('a', " + text + ")");
          case 2 -> text("LEFT(" + text + ", 1)");
          case 3 -> text("LOWER(RTRIM(" + text + "))");
          default ->
              either("(", "dbo.plus(") + text + either(" + ", ", ") + dice.pick(texts).sql() + ")";
        };
    return dice.pick("COALESCE(%s, %s)", "NULLIF(%s, %s)").formatted(function, fallback);
  }

  private String integer(String inner, int depth) {
    String other = leaf(Kind.INTEGER);
    return switch (dice.below(8)) {
      case 0, 1 -> "(%s * %s)".formatted(inner, other);
      case 2 -> "(%s %s NULLIF(%s, 0))".formatted(inner, dice.pick("/", "%"), other);
      case 3 -> "CASE WHEN %2$s <> 0 THEN %1$s / %2$s END".formatted(inner, other);
      case 4 -> "CASE WHEN %2$s = 0 THEN %1$s WHEN 2 / %2$s > 0 THEN 3 END".formatted(inner, other);
      // A sign takes in the rest of its product.
      case 6 ->
          "(%s * %s%s * %s / 2%s)"
              .formatted(inner, signed("-", "-("), dice.pick("1", "3"), other, signed("", ")"));
      case 5 -> dice.pick("ABS(%s)", "(- %s)").formatted(inner);
      default ->
          "(%s + CAST(%s AS int))"
              .formatted(inner, inOracle("trunc(?)", value(Kind.DECIMAL, depth - 1)));
    };
  }

  private static String signed(String tsql, String oracle) {
    return Spelling.onlyAsDocumented(tsql, oracle);
  }

  /** It fails for a zero. Over one table that would stop the job, so it takes two if there are. */
  Optional<String> division() {
    List<Operand> columns =
        operands(Kind.INTEGER).stream().filter(each -> each.sql().matches("t\\d+\\.\\w+")).toList();
    return dice
        .several(
            4,
            4,
            () ->
                columns.isEmpty()
                    ? List.<String>of()
                    : dice.several(2, 2, () -> dice.pick(columns).sql()))
        .stream()
        .filter(pair -> pair.stream().map(each -> each.split("\\.", -1)[0]).distinct().count() == 2)
        .map(pair -> String.join(dice.pick(" / ", " % "), pair))
        .findFirst();
  }

  private String decimal(String inner, int depth) {
    String other = value(numberKind(), depth - 1);
    return switch (dice.below(6)) {
      case 0, 1 -> "CAST(%s * %s AS decimal(15,2))".formatted(inner, other);
      // T-SQL cuts the quotient at six places or more, which does not change how it rounds to two.
      case 2 -> "CAST(%s / NULLIF(%s, 0) AS decimal(15,2))".formatted(inner, other);
      case 3 -> "ROUND(%s, 1)".formatted(inner);
      case 4 -> "COALESCE(%s, %s)".formatted(inner, other);
      default -> "(%s - %s)".formatted(inner, other);
    };
  }

  /** With all its places, which are 3 + 9 + 1 by T-SQL's rule for these types. */
  String quotient() {
    String dividend = "CAST(%s AS decimal(15,3))".formatted(value(numberKind(), 1));
    String divisor = "NULLIF(CAST(%s AS decimal(9,1)), 0)".formatted(value(numberKind(), 0));
    return Spelling.cutOff(
        inOracle("CAST(? AS numeric(60,30))", dividend) + " / " + divisor, 26, 13);
  }

  String condition(int depth) {
    if (depth > 0 && dice.oneIn(2)) {
      return dice.oneIn(4)
          ? "NOT (%s)".formatted(condition(depth - 1))
          : "(%s %s %s)"
              .formatted(condition(depth - 1), dice.pick("AND", "OR", "OR"), condition(depth - 1));
    }
    Operand operand = operand();
    Kind kind = operand.kind();
    String value = depth > 0 && dice.oneIn(2) ? around(operand.sql(), kind, depth) : operand.sql();
    String not = dice.pick("", "NOT ");
    return switch (dice.below(8)) {
      case 0, 1 -> value + " IS " + not + "NULL";
      case 2 -> "%s %sIN (%s)".formatted(value, not, list(kind));
      case 3, 4 -> value + comparison(kind) + literal(kind);
      case 5 ->
          isOrdered(kind)
              ? "%s %sBETWEEN %s AND %s".formatted(value, not, leaf(kind), value(kind, 0))
              : value + " <> " + leaf(kind);
      default -> value + comparison(kind) + value(comparableTo(kind), depth);
    };
  }

  private String literal(Kind kind) {
    return kind == Kind.BIT
        ? either("1", "true")
        : kind == Kind.TEXT ? constant(kind) : RandomSchema.literal(dice, kind);
  }

  private String list(Kind kind) {
    Stream<String> more = dice.oneIn(8) ? Stream.of("NULL") : Stream.of(value(kind, 0));
    return String.join(
        ", ", Stream.concat(dice.several(1, 2, () -> constant(kind)).stream(), more).toList());
  }

  Kind comparableTo(Kind kind) {
    return (kind == Kind.INTEGER || kind == Kind.DECIMAL) && dice.oneIn(4) ? numberKind() : kind;
  }

  String comparison(Kind kind) {
    return isOrdered(kind)
        ? dice.pick(" = ", " <> ", " < ", " <= ", " > ", " >= ")
        : dice.pick(" = ", " <> ");
  }

  static boolean isOrdered(Kind kind) {
    return kind != Kind.TEXT && kind != Kind.BIT;
  }

  /** A sum has 38 digits, so T-SQL would drop places of whatever it meets. */
  Operand total() {
    Kind kind = numberKind();
    String total = aggregate(kind);
    return new Operand(
        kind == Kind.INTEGER ? total : "CAST(" + total + " AS decimal(15,3))", kind, false);
  }

  String aggregate(Kind kind) {
    boolean integer = kind == Kind.INTEGER;
    String distinct = dice.oneIn(4) ? "DISTINCT " : "";
    String argument = "(" + distinct + value(kind, dice.below(3)) + ")";
    String total =
        switch (dice.below(integer ? 8 : 5)) {
          case 0 -> inOracle(integer ? "trunc(?)" : "trunc(?, 6)", "AVG" + argument);
          case 1 -> dice.pick("MIN", "MAX") + argument;
          case 2, 3, 4 -> "SUM" + argument;
          case 5 -> "COUNT(*)";
          default -> "COUNT(%s%s)".formatted(dice.pick("", "DISTINCT "), key(operand()));
        };
    // PostgreSQL's total of integers may be a decimal, and would then divide as one.
    return integer ? inOracle("CAST(? AS bigint)", total) : total;
  }

  String key(Operand column) {
    return dice.oneIn(2) ? column.sql() : around(column.sql(), column.kind(), dice.between(1, 2));
  }
}
