package io.tidemark.explain;

import static java.util.stream.Collectors.joining;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.ir.FactDefinition;
import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.ir.Layer;
import io.tidemark.ir.Node;
import io.tidemark.model.Collation;
import io.tidemark.model.TableName;
import io.tidemark.model.ValueType;
import io.tidemark.sql.Names;
import io.tidemark.tsql.TsqlWriter;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Writes a plan's inputs and expressions with the user's names, in place of {@code i0.k1}.
 *
 * @param ofTotals gives the name of a stored column that is of no input
 */
record PlanNames(FactDefinition fact, Function<Expr, String> ofTotals) {
  private static final String QUOTED = "'[^']*'|\\[[^]]*]";
  private static final Pattern PLAIN_NAME = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_]*");

  PlanNames over(Function<Expr, String> other) {
    return new PlanNames(fact, other);
  }

  private Field field(int input, String column) {
    if (!Layer.fills(input)) {
      return fact.inputs().get(input).field(column);
    }
    return column.equals(Node.COUNT)
        ? new Field("1", "", ValueType.INT)
        : fact.keysOf(input).get(Integer.parseInt(column.substring(1)));
  }

  /** Its table's name, with a number if the fact uses that name several times. */
  String input(int input) {
    if (Layer.fills(input)) {
      return fact.plan().nameOfLayer(input);
    }
    String name = fact.inputs().get(input).source().name();
    List<Integer> namesakes =
        IntStream.range(0, fact.inputs().size())
            .filter(other -> fact.inputs().get(other).source().name().equalsIgnoreCase(name))
            .boxed()
            .toList();
    return namesakes.size() == 1 ? name : name + "#" + (namesakes.indexOf(input) + 1);
  }

  /** The table in full, and what the rest of the plan calls it if that differs. */
  String table(int input) {
    TableName table = fact.inputs().get(input).source();
    return table + (input(input).equals(table.name()) ? "" : " as " + input(input));
  }

  /** The expression that the source evaluates, after its name unless the two are the same. */
  static String definition(Field field) {
    String name = unwrapped(field.name());
    return letters(name).equalsIgnoreCase(letters(field.expression()))
        ? name
        : name + " = " + tidy(field.expression());
  }

  /**
   * Removes the spaces that older plans have inside parentheses and before commas, except in texts
   * and quoted names.
   */
  static String tidy(String canonical) {
    return unwrapped(canonical.strip().replaceAll("(" + QUOTED + ")|(?<=\\() | (?=[),])", "$1"));
  }

  /** Some stored columns of an input, as a list in parentheses. */
  String columns(int input, List<String> stored) {
    return stored.stream()
        .map(column -> unwrapped(field(input, column).name()))
        .collect(joining(", ", "(", ")"));
  }

  String of(Expr expr) {
    return unwrapped(new TsqlWriter(Expr::text).write(named(expr)));
  }

  /**
   * Turns stored columns into source columns with the user's names, so that the writer adds no
   * casts to them.
   */
  private Expr named(Expr expr) {
    return switch (expr.op()) {
      case STORED -> Expr.of(Op.COLUMN, stored(expr));
      case AGGREGATE -> Expr.of(Op.COLUMN, aggregate(expr));
      case UNMARKED -> Expr.of(Op.CALL, "WITHOUT_LAST", named(expr.arg(0)));
      case NOW -> Expr.of(Op.COLUMN, "the time in " + expr.text());
      case IN_DOUBT -> Expr.of(Op.CALL, "IN_DOUBT", Expr.of(Op.COLUMN, of(expr.arg(0))));
      case COMPARE, LIKE ->
          expr.withArgs(
              Stream.concat(
                      Stream.of(collated(expr.arg(0))),
                      expr.args().stream().skip(1).map(this::named))
                  .toList());
      default -> expr.mapArgs(this::named);
    };
  }

  /** With the collation in which it is compared, unless that is binary. */
  String compared(Expr value) {
    return unwrapped(new TsqlWriter(Expr::text).write(collated(value)));
  }

  private Expr collated(Expr value) {
    Collation collation = value.type().collation();
    return collation != null && collation.folds()
        ? Expr.of(Op.COLLATE, collation.name(), named(value))
        : named(value);
  }

  private String aggregate(Expr call) {
    String text = call.text();
    String value = call.picksAny() ? of(call.arg(0)) : compared(call.arg(0));
    return (text.endsWith("DISTINCT") ? text.replace(" ", "(") + " " : text + "(")
        + value
        + (call.args().size() == 1 ? ")" : " IF ANY " + of(call.arg(1)) + ")");
  }

  private String stored(Expr column) {
    if (column.input() == Expr.NO_INPUT) {
      String name = ofTotals.apply(column);
      return PLAIN_NAME.matcher(name).matches() ? name : Names.bracket(name);
    }
    String name = unwrapped(field(column.input(), column.text()).name());
    if (name.equals("1")) {
      // The count of an input's rows is shown as 1, without the input's name.
      return name;
    }
    return input(column.input())
        + "."
        + (PLAIN_NAME.matcher(name).matches() ? name : "(" + name + ")");
  }

  private static String letters(String sql) {
    return sql.replaceAll("[\\s\\[\\]()]", "");
  }

  /** Without a pair of parentheses around all of it. */
  private static String unwrapped(String sql) {
    // Parentheses in texts and quoted names do not count.
    String code = sql.replaceAll(QUOTED, "x");
    int depth = 0;
    for (int i = 0; i < code.length() - 1; i++) {
      depth += code.charAt(i) == '(' ? 1 : code.charAt(i) == ')' ? -1 : 0;
      if (depth == 0) {
        return sql;
      }
    }
    return depth == 0 ? sql : sql.substring(1, sql.length() - 1);
  }
}
