package io.tidemark.ir;

import io.tidemark.ir.Expr.Op;
import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.model.SqlType;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How a fact's rows follow from its inputs' totals, and its views from its rows. An input's keys
 * are the columns {@code k0..} and its measures {@code m0..}, and so are the fact's. The warehouse
 * stores a query's plan as JSON.
 *
 * @param branches each appends to the fact
 * @param view null if the views show the fact's own columns
 */
public record Node(
    List<Field> dimensions, List<Field> measures, List<Branch> branches, @Nullable Finish view) {
  /** The measure with which an input of a join counts its rows. */
  public static final String COUNT = "m0";

  /** How many characters of a column's name start those of its parts. Stored names depend on it. */
  private static final int NAME_PREFIX = 24;

  /** The longest name, in UTF-8, that every warehouse takes. */
  public static final int SAFE_NAME_BYTES = 63;

  /** What tells a stored column from the others that have its stem. */
  private static final Pattern NAME_ENDING = Pattern.compile("(_(Sum|Count|Of|Key))?(_\\d{1,4})?$");

  /** A branch with one input needs no expressions: that input has the fact's own columns. */
  public record Branch(JoinBlock join, List<Expr> dimensions, List<Measure> measures) {
    public static Branch of(int input) {
      return new Branch(JoinBlock.of(input), List.of(), List.of());
    }

    public boolean joins() {
      return join.inputs().size() > 1;
    }
  }

  /**
   * A value that counts once for each combination of source rows.
   *
   * @param summedIn the input whose rows the value already sums, or {@link Expr#NO_INPUT}
   */
  public record Measure(Expr value, int summedIn) {}

  /** The query's columns, as the UNION ALL of its SELECTs. */
  public record Finish(List<Field> columns, List<Part> selects) {}

  /** One SELECT over the fact's totals. */
  public record Part(
      List<Expr> values, @Nullable Expr where, List<Expr> groupBy, @Nullable Expr having) {}

  /**
   * For {@code from} and {@code join}: the first input has the measures, and each other is a
   * parent.
   */
  static Node ofStar(List<InputDefinition> inputs) {
    InputDefinition lines = inputs.get(0);
    List<Expr> equalities = new ArrayList<>();
    List<Expr> dimensions = new ArrayList<>();
    for (int i = 0; i < inputs.size(); i++) {
      InputDefinition input = inputs.get(i);
      for (int key = 0; key < input.keys().size(); key++) {
        if (key >= input.joinKeys().size()) {
          dimensions.add(key(inputs, i, key));
        } else if (i > 0) {
          // The lines have the keys of all parents in turn.
          Expr ofLine = key(inputs, 0, equalities.size());
          // One type, so that neither is converted: these keys match if they are stored alike.
          Expr ofParent = key(inputs, i, key).typed(ofLine.type());
          equalities.add(Expr.of(Op.COMPARE, "=", ofLine, ofParent).typed(SqlType.CONDITION));
        }
      }
    }
    List<Measure> measures =
        IntStream.range(0, lines.measures().size())
            .mapToObj(
                i ->
                    new Measure(
                        Expr.stored(0, "m" + i, SqlType.of(lines.measures().get(i).type().sum())),
                        0))
            .toList();
    JoinBlock join =
        new JoinBlock(IntStream.range(0, inputs.size()).boxed().toList(), List.of(), equalities);
    return new Node(
        inputs.stream().flatMap(input -> input.dimensions().stream()).toList(),
        lines.measures(),
        List.of(inputs.size() == 1 ? Branch.of(0) : new Branch(join, dimensions, measures)),
        null);
  }

  private static Expr key(List<InputDefinition> inputs, int input, int key) {
    return Expr.stored(input, "k" + key, SqlType.of(inputs.get(input).keys().get(key).type()));
  }

  /** The name of a stored column from which a query's column is computed. */
  public static String partName(String column, String part) {
    return column
            .codePoints()
            .limit(NAME_PREFIX)
            .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
        + "_"
        + part;
  }

  /** For a stored column's name that the warehouse would refuse. It keeps its ending. */
  public static String shortened(String name) {
    String stem = NAME_ENDING.matcher(name).replaceFirst("");
    String ending = name.substring(stem.length());
    while ((stem + ending).getBytes(StandardCharsets.UTF_8).length > SAFE_NAME_BYTES) {
      stem = stem.substring(0, stem.offsetByCodePoints(stem.length(), -1));
    }
    return stem + ending;
  }

  /**
   * The same part of another column, if this names a part of the first. Either may be shortened.
   */
  static List<String> samePartOf(String other, String column, String name) {
    String ending = name.substring(NAME_ENDING.matcher(name).replaceFirst("").length());
    if (ending.isEmpty()) {
      return List.of();
    }
    String own = partName(column, ending.substring(1));
    String others = partName(other, ending.substring(1));
    return name.equalsIgnoreCase(own) || name.equalsIgnoreCase(shortened(own))
        ? List.of(others, shortened(others))
        : List.of();
  }

  /** The dimension or measure that a view's expression refers to. */
  public Field stored(Expr column) {
    int index = Integer.parseInt(column.text().substring(1));
    return column.text().startsWith("k") ? dimensions.get(index) : measures.get(index);
  }

  public List<Branch> joiningBranches() {
    return branches.stream().filter(Branch::joins).toList();
  }

  /** Whether the warehouse keeps the input's totals in a hidden table. */
  public boolean hides(int input) {
    return joiningBranches().stream().anyMatch(branch -> branch.join().inputs().contains(input));
  }
}
