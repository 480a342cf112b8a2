package io.tidemark.ir;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import io.tidemark.ir.Expr.Op;
import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.model.SqlType;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a fact's rows follow from its inputs' totals, and its views from its rows. An input's keys
 * are the columns {@code k0..} and its measures {@code m0..}, and so are the fact's. The warehouse
 * stores a query's plan as JSON.
 *
 * @param branches each appends to the fact
 * @param finish null if the views show the fact's own columns
 * @param regrouping without a finish, the SELECT that the views still need to merge spellings or to
 *     check for failures; otherwise null
 * @param layers all the layers below it, each before those that read it
 */
public record Node(
    List<Field> dimensions,
    List<Field> measures,
    List<Branch> branches,
    @JsonAlias("view") @Nullable Finish finish,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Part regrouping,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
        List<Layer> layers) {
  /** Without layers. */
  public Node(
      List<Field> dimensions,
      List<Field> measures,
      List<Branch> branches,
      @Nullable Finish finish,
      @Nullable Part regrouping) {
    this(dimensions, measures, branches, finish, regrouping, List.of());
  }

  /** The measure with which an input of a join counts its rows. */
  public static final String COUNT = "m0";

  /** How many characters of a column's name start those of its parts. Stored names depend on it. */
  private static final int NAME_PREFIX = 24;

  /** The longest name, in UTF-8, that every warehouse takes. */
  public static final int SAFE_NAME_BYTES = 63;

  /**
   * The suffix that tells the stored parts of one column apart, as in Price_Sum and Price_Count_2.
   */
  private static final Pattern NAME_ENDING =
      Pattern.compile("(_(Sum|Count|Of|Key|Errors))?(_\\d{1,4})?$");

  /**
   * One join whose rows go into the node. A branch without expressions has one input, whose keys
   * and measures are the node's columns.
   */
  public record Branch(JoinBlock join, List<Expr> dimensions, List<Measure> measures) {
    public static Branch of(int input) {
      return new Branch(JoinBlock.of(input), List.of(), List.of());
    }

    /** Its conditions, its dimensions and its measures. */
    public Stream<Expr> expressions() {
      return Stream.of(
              join.allConditions().stream(),
              dimensions.stream(),
              measures.stream().map(Measure::value))
          .flatMap(each -> each);
    }

    /** Whether it reads hidden tables, even if only one. */
    public boolean joins() {
      return !measures.isEmpty();
    }
  }

  /**
   * A value that counts once for each combination of source rows.
   *
   * @param summedIn the input whose rows the value already sums, or {@link Expr#NO_INPUT}
   */
  public record Measure(Expr value, int summedIn) {}

  /**
   * The query's columns: the UNION ALL of its SELECTs over the totals, and then each step in turn.
   *
   * @param refusals conditions over all the totals, under which every row of the views fails
   * @param key the places of the columns that tell its rows apart, or none. With a key, each row of
   *     the totals is one of the result, and a publish that would make it fail is refused.
   */
  public record Finish(
      List<Field> columns,
      @JsonAlias("selects") List<Part> parts,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
          List<Step> steps,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
          List<Failure> refusals,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
          List<Integer> key) {
    /** Without a key. */
    public Finish(List<Field> columns, List<Part> parts, List<Step> steps, List<Failure> refusals) {
      this(columns, parts, steps, refusals, List.of());
    }

    /** Whether it gives just one row for each group of the totals. */
    public boolean onlyGroups() {
      return steps.isEmpty() && parts.stream().allMatch(part -> part.copies() == null);
    }

    /** Its parts, and then the SELECT of each step. */
    public List<Part> selects() {
      return Stream.concat(parts.stream(), steps.stream().map(Step::select)).toList();
    }
  }

  /** A SELECT over the rows before it, whose columns are {@code k0..}. */
  public record Step(Part select, boolean groups) {}

  /**
   * One SELECT over the fact's totals.
   *
   * @param failures none in a plan of format 2
   * @param copies how many rows a group stands for; null for one
   */
  public record Part(
      List<Expr> values,
      @Nullable Expr where,
      List<Expr> groupBy,
      @Nullable Expr having,
      @JsonSetter(nulls = Nulls.AS_EMPTY) List<Failure> failures,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Expr copies) {
    public Part failingAlso(List<Failure> more) {
      return failingOnly(Stream.concat(more.stream(), failures.stream()).toList());
    }

    public Part failingOnly(List<Failure> others) {
      return new Part(values, where, groupBy, having, others, copies);
    }

    public Part withValues(List<Expr> others) {
      return new Part(others, where, groupBy, having, failures, copies);
    }

    /** With each of its expressions changed. */
    public Part map(UnaryOperator<Expr> change) {
      return new Part(
          values.stream().map(change).toList(),
          where == null ? null : change.apply(where),
          groupBy.stream().map(change).toList(),
          having == null ? null : change.apply(having),
          failures.stream()
              .map(each -> new Failure(change.apply(each.condition()), each.why(), each.ofRange()))
              .toList(),
          copies == null ? null : change.apply(copies));
    }

    /** All its expressions, except the conditions of its failures. */
    public Stream<Expr> expressions() {
      return Stream.of(
              values.stream(),
              Stream.ofNullable(where),
              groupBy.stream(),
              Stream.ofNullable(having),
              Stream.ofNullable(copies))
          .flatMap(each -> each);
    }
  }

  /**
   * The views fail while a group meets the condition.
   *
   * @param why what follows the fact's name in the message
   * @param ofRange whether it only looks for a total that has outgrown its type
   */
  public record Failure(Expr condition, String why, boolean ofRange) {}

  /** The SELECTs that its views run over its totals, if any. */
  public List<Part> parts() {
    return finish != null ? finish.parts() : regrouping != null ? List.of(regrouping) : List.of();
  }

  /** Whether it groups or joins texts under a collation that takes several spellings for equal. */
  public boolean followsACollation() {
    return regrouping != null
        || branches.stream()
            .flatMap(branch -> branch.join().allConditions().stream())
            .flatMap(Expr::nodes)
            .anyMatch(node -> node.type().folds());
  }

  /** Whether the warehouse only appends its rows, and shows their sums by the stored keys. */
  public boolean comparesNothing() {
    return parts().isEmpty() && joiningBranches().isEmpty();
  }

  /** Replaces the columns' names and types. What fills them stays the same. */
  public Node withFields(List<Field> otherDimensions, List<Field> otherMeasures) {
    return new Node(otherDimensions, otherMeasures, branches, finish, regrouping, layers);
  }

  public List<Field> fields() {
    return Stream.concat(dimensions.stream(), measures.stream()).toList();
  }

  /**
   * The input's key or measure that this column copies. Empty if it is computed, or has several
   * branches.
   */
  public Optional<Expr> origin(Field column) {
    Branch only = branches.get(0);
    boolean key = dimensions.contains(column);
    int index = (key ? dimensions : measures).indexOf(column);
    Expr value =
        !only.joins()
            ? Expr.stored(only.join().required().get(0), (key ? "k" : "m") + index, SqlType.UNKNOWN)
            : key ? only.dimensions().get(index) : only.measures().get(index).value();
    return Optional.of(value).filter(any -> branches.size() == 1 && value.is(Op.STORED));
  }

  /** The dimensions that tell the rows of its views apart, or none. */
  public List<Field> key() {
    return finish == null ? List.of() : finish.key().stream().map(dimensions::get).toList();
  }

  public List<String> keyNames() {
    return key().stream().map(Field::name).toList();
  }

  public boolean hasKey() {
    return !key().isEmpty();
  }

  /** Whether its key is these columns, in any order. */
  public boolean hasKey(List<String> names) {
    return key().size() == names.size()
        && key().stream().allMatch(each -> names.stream().anyMatch(each.name()::equalsIgnoreCase));
  }

  /** The columns of its views. */
  public List<Field> shownColumns() {
    return finish == null ? ownColumns() : finish.columns();
  }

  /**
   * The query's columns in a fact without a finish. Its counts of failures come after them, and are
   * left out.
   */
  private List<Field> ownColumns() {
    return regrouping == null ? fields() : fields().subList(0, regrouping.values().size());
  }

  /**
   * Whether the warehouse only matches keys and adds sums, so that a wider source type changes no
   * result.
   */
  public boolean computesNothing() {
    return finish == null
        && ownColumns().stream().allMatch(column -> origin(column).isPresent())
        && branches.get(0).join().allConditions().stream().allMatch(Expr::equatesKeys);
  }

  /** Applies the change to its own columns, and to those of its finish. */
  Node mapFields(UnaryOperator<Field> change) {
    UnaryOperator<List<Field>> all = fields -> fields.stream().map(change).toList();
    return new Node(
        all.apply(dimensions),
        all.apply(measures),
        branches,
        finish == null
            ? null
            : new Finish(
                all.apply(finish.columns()),
                finish.parts(),
                finish.steps(),
                finish.refusals(),
                finish.key()),
        regrouping,
        layers);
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

  /** Cuts a stored column's name to a length that every warehouse takes, and keeps its suffix. */
  public static String shortened(String name) {
    String stem = NAME_ENDING.matcher(name).replaceFirst("");
    String ending = name.substring(stem.length());
    while ((stem + ending).getBytes(StandardCharsets.UTF_8).length > SAFE_NAME_BYTES) {
      stem = stem.substring(0, stem.offsetByCodePoints(stem.length(), -1));
    }
    return stem + ending;
  }

  /**
   * If the stored name belongs to a part of the column, that part's suffix, such as _Sum. The name
   * may have been shortened or numbered.
   */
  static Optional<String> partOf(String column, String name) {
    String ending = name.substring(NAME_ENDING.matcher(name).replaceFirst("").length());
    return Optional.of(ending)
        .filter(any -> !ending.isEmpty())
        .map(any -> partName(column, ending.substring(1)))
        .filter(own -> name.equalsIgnoreCase(own) || name.equalsIgnoreCase(shortened(own)))
        .map(any -> ending.replaceFirst("_\\d+$", ""));
  }

  /** The dimension or measure that a view's expression refers to. */
  public Field stored(Expr column) {
    int index = column.storedIndex();
    return column.text().startsWith("k") ? dimensions.get(index) : measures.get(index);
  }

  public List<Branch> joiningBranches() {
    return branches.stream().filter(Branch::joins).toList();
  }

  /** Its layers' nodes, and last itself. */
  public List<Node> allNodes() {
    return Stream.concat(layers.stream().map(Layer::node), Stream.of(this)).toList();
  }

  /** The branches that read hidden tables, also in its layers. */
  public List<Branch> allJoins() {
    return allNodes().stream().flatMap(node -> node.joiningBranches().stream()).toList();
  }

  /** The SELECTs over totals, in its layers and in its views. */
  public List<Part> allSelects() {
    return Stream.concat(
            layers.stream()
                .flatMap(layer -> layer.outputs().stream())
                .flatMap(output -> output.finish().selects().stream()),
            (finish == null ? parts() : finish.selects()).stream())
        .toList();
  }

  /** Whether it is one GROUP BY over joined source tables, with no layer and no step. */
  public boolean hasOneLevel() {
    return layers.isEmpty() && (finish == null || finish.onlyGroups());
  }

  /**
   * Whether a row of the views depends on the totals of other keys, through a window or a layer's
   * failure.
   */
  public boolean readsAcrossGroups() {
    return finish != null
        && !hasKey()
        && (!finish.refusals().isEmpty()
            || finish.selects().stream()
                .flatMap(Part::expressions)
                .anyMatch(each -> each.contains(Op.OVER)));
  }

  /** The layer that fills a hidden table. */
  public Layer layerOf(int input) {
    return layers.stream()
        .filter(
            layer ->
                layer.totals() == input
                    || layer.outputs().stream().anyMatch(output -> output.input() == input))
        .findFirst()
        .orElseThrow();
  }

  /** The name by which messages and plans show the layer. */
  public String nameOfLayer(int input) {
    return "layer " + (layers.indexOf(layerOf(input)) + 1);
  }

  /** Whether an input's rows never change. */
  public boolean isConstant(int input) {
    return Layer.fills(input) && layerOf(input).numbers() > 0;
  }

  /**
   * Whether one of a layer's partitions can have totals of all its rows, so that every change
   * finishes those again. A ROLLUP has such a partition: the number of the grouping set decides
   * whether a key is NULL.
   */
  public boolean hasPartitionOfAll(Layer layer) {
    return layer.splitsPartitions()
        && layer.node().branches().stream()
            .anyMatch(
                branch ->
                    layer.partition().stream()
                        .map(key -> branch.dimensions().get(key.storedIndex()))
                        .map(key -> key.is(Expr.Op.CASE) ? key.arg(0) : key)
                        .allMatch(key -> key.inputs().stream().allMatch(this::isConstant)));
  }

  /** Whether the number of an input's rows does not grow with the source. */
  public boolean isSmall(int input) {
    return Layer.fills(input) && layerOf(input).staysSmall();
  }

  /** Whether the warehouse keeps the input's totals in a hidden table. */
  public boolean hides(int input) {
    return joinOf(input).isPresent();
  }

  /** The join that reads a hidden table. */
  public Optional<JoinBlock> joinOf(int input) {
    return allJoins().stream()
        .map(Branch::join)
        .filter(join -> join.inputs().contains(input))
        .findFirst();
  }
}
