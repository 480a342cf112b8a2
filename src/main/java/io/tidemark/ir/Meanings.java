package io.tidemark.ir;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.tidemark.ir.Expr.Op;
import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.ir.InputDefinition.UsedColumn;
import io.tidemark.model.SqlType;
import io.tidemark.sql.Canonical;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Describes what a fact's columns and rows stand for in the source, regardless of how its plan
 * numbers and names things. Equal descriptions mean the same, but unequal ones prove nothing.
 *
 * <p>The methods for rows, groups and joins only suit facts with one level. All closed facts are
 * such.
 */
public record Meanings(FactDefinition fact) {
  /** The meaning of the views' column with this index. */
  public Set<String> ofShown(int index) {
    Node.Finish finish = fact.plan().finish();
    if (finish == null) {
      int keys = fact.dimensions().size();
      String stored = index < keys ? "k" + index : "m" + (index - keys);
      String values = ofStored(stored, fact.plan().branches()).toString();
      return Set.of(index < keys ? values : "SUM(" + values + ")");
    }
    return fact.plan().hasOneLevel()
        ? inEachPart(part -> List.of(part.values().get(index)))
        : Set.of(ofWholePlan() + " " + index);
  }

  /**
   * With layers or steps, a column's meaning is not worked out. It counts as unchanged only if the
   * whole plan is.
   */
  private String ofWholePlan() {
    Stream<String> inputs =
        fact.inputs().stream()
            .flatMap(
                input ->
                    Stream.concat(
                            Stream.of(input.where()),
                            input.fields().stream().map(Field::expression))
                        .map(
                            expression ->
                                table(input)
                                    + " "
                                    + (expression.isEmpty()
                                        ? ""
                                        : fact.canonical(input, expression))));
    return Stream.concat(inputs, PlanChanges.shape(fact.plan()).stream()).collect(joining("\n"));
  }

  /** The meaning of a dimension in each branch. */
  public Set<String> ofDimension(int index) {
    return fact.plan().hasOneLevel()
        ? ofStored("k" + index, fact.plan().branches())
        : Set.of(ofWholePlan() + " k" + index);
  }

  /**
   * For each branch, the dimension's meaning together with the joins and filters that lead to it.
   */
  public List<Origin> originsOf(int dimension) {
    return fact.plan().branches().stream()
        .map(branch -> originIn(branch, "k" + dimension))
        .toList();
  }

  private Origin originIn(Node.Branch branch, String column) {
    Expr value = valueIn(branch, column);
    Set<Integer> read = branch.joins() ? inputsOf(value) : Set.of();
    return new Origin(
        overInputs(value),
        branch.join().allConditions().stream()
            .filter(condition -> !Collections.disjoint(inputsOf(condition), read))
            .map(this::overInputs)
            .collect(Collectors.toSet()),
        read.stream()
            .map(fact.inputs()::get)
            .filter(input -> !input.where().isEmpty())
            .flatMap(input -> Canonical.conjuncts(fact.canonical(input, input.where())).stream())
            .collect(Collectors.toSet()));
  }

  private static Set<Integer> inputsOf(Expr expr) {
    return expr.nodes()
        .filter(node -> node.is(Op.STORED))
        .map(Expr::input)
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  /**
   * The meaning of a stored column in each branch, together with that branch's tables and joins.
   */
  public Set<String> of(Field stored) {
    String column = columnOf(stored);
    return fact.plan().branches().stream()
        .map(branch -> ofJoin(branch.join()) + overInputs(valueIn(branch, column)))
        .collect(Collectors.toSet());
  }

  /** Which source rows it counts: its tables, filters and joins. */
  public List<String> ofRows() {
    return fact.plan().branches().stream().map(branch -> ofJoin(branch.join())).sorted().toList();
  }

  /** Which groups a query makes of those rows, and which of them it shows. */
  public List<Set<String>> ofGroups() {
    return fact.plan().finish() == null
        ? List.of()
        : List.of(
            inEachPart(Node.Part::groupBy),
            inEachPart(part -> Stream.ofNullable(part.having()).toList()));
  }

  public Set<String> ofJoinConditions() {
    return fact.plan().branches().stream()
        .flatMap(branch -> branch.join().allConditions().stream())
        .map(this::overInputs)
        .collect(Collectors.toSet());
  }

  /** Whether the other gives the same rows under the same names, whatever their order. */
  public boolean areThoseOf(Meanings other) {
    if (!fact.plan().hasOneLevel() || !other.fact.plan().hasOneLevel()) {
      return byName().equals(other.byName());
    }
    return fact.shownColumns().size() == other.fact.shownColumns().size()
        && byName().equals(other.byName())
        && ofRows().equals(other.ofRows())
        && ofGroups().equals(other.ofGroups())
        && origins().equals(other.origins());
  }

  /** The joins through which each column is read. They tell two uses of one table apart. */
  private Set<Origin> origins() {
    return fact.plan().branches().stream()
        .filter(Node.Branch::joins)
        .flatMap(branch -> fact.fields().stream().map(field -> originIn(branch, columnOf(field))))
        .filter(origin -> !origin.conditions().isEmpty())
        .collect(Collectors.toSet());
  }

  private String columnOf(Field stored) {
    return fact.dimensions().contains(stored)
        ? "k" + fact.dimensions().indexOf(stored)
        : "m" + fact.measures().indexOf(stored);
  }

  private Map<String, Set<String>> byName() {
    Map<String, Set<String>> all = new HashMap<>();
    for (int i = 0; i < fact.shownColumns().size(); i++) {
      all.put(fact.shownColumns().get(i).name().toLowerCase(Locale.ROOT), ofShown(i));
    }
    return all;
  }

  /** The input's key that a dimension copies in this branch. Empty if the warehouse computes it. */
  public Optional<Expr> keyBehind(int dimension, Node.Branch branch) {
    return Optional.of(valueIn(branch, "k" + dimension)).filter(value -> value.is(Op.STORED));
  }

  /** The {@link #keyBehind} each column of a bound. Empty unless one input has them all. */
  public List<Expr> keysOfOneInput(ClosedKeys bound, Node.Branch branch) {
    List<Expr> keys =
        bound.limits().stream()
            .flatMap(limit -> keyBehind(limit.index(), branch).stream())
            .toList();
    return keys.size() == bound.limits().size()
            && keys.stream().map(Expr::input).distinct().count() == 1
        ? keys
        : List.of();
  }

  /** The source columns that one of an input's expressions reads. */
  public static List<UsedColumn> columnsIn(
      FactDefinition fact, InputDefinition input, String expression) {
    List<String> words = Canonical.words(fact.canonical(input, expression));
    return input.columns().stream()
        .filter(column -> words.contains(column.name().toLowerCase(Locale.ROOT)))
        .toList();
  }

  private Set<String> inEachPart(Function<Node.Part, List<Expr>> expressions) {
    List<Node.Part> parts = requireNonNull(fact.plan().finish()).parts();
    Set<String> all = new TreeSet<>();
    for (int i = 0; i < parts.size(); i++) {
      List<Node.Branch> branches = branchesOf(parts.get(i), i);
      all.add(
          expressions.apply(parts.get(i)).stream()
              .map(expr -> written(expr, stored -> ofStored(stored.text(), branches).toString()))
              .sorted()
              .collect(joining(", ")));
    }
    return all;
  }

  /**
   * The branches of one SELECT of a UNION ALL. They share a value of the dimension that numbers the
   * SELECTs, and come in the SELECTs' order.
   */
  private List<Node.Branch> branchesOf(Node.Part part, int index) {
    Expr picks = part.where();
    if (picks == null) {
      return fact.plan().branches();
    }
    String numbering =
        picks.nodes().filter(node -> node.is(Op.STORED)).findFirst().orElseThrow().text();
    Map<String, List<Node.Branch>> byNumber = new LinkedHashMap<>();
    for (Node.Branch branch : fact.plan().branches()) {
      byNumber
          .computeIfAbsent(overInputs(valueIn(branch, numbering)), any -> new ArrayList<>())
          .add(branch);
    }
    return List.copyOf(byNumber.values()).get(index);
  }

  private Set<String> ofStored(String column, List<Node.Branch> branches) {
    return branches.stream()
        .map(branch -> overInputs(valueIn(branch, column)))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private static Expr valueIn(Node.Branch branch, String column) {
    int index = Integer.parseInt(column.substring(1));
    if (!branch.joins()) {
      return Expr.stored(branch.join().inputs().get(0), column, SqlType.UNKNOWN);
    }
    return column.startsWith("k")
        ? branch.dimensions().get(index)
        : branch.measures().get(index).value();
  }

  private String ofJoin(JoinBlock join) {
    return Stream.of(
            join.required().stream()
                .map(fact.inputs()::get)
                .map(
                    input ->
                        table(input)
                            + (input.where().isEmpty() ? "" : " " + on(input, input.where()))),
            join.optional().stream().map(part -> "LEFT " + ofJoin(part)),
            join.conditions().stream().map(this::overInputs))
        .flatMap(each -> each)
        .sorted()
        .collect(joining(", ", "(", ")"));
  }

  private String overInputs(Expr expr) {
    return written(
        expr,
        stored -> {
          InputDefinition input = fact.inputs().get(stored.input());
          return on(input, input.field(stored.text()).expression());
        });
  }

  private String on(InputDefinition input, String expression) {
    return (columnsIn(fact, input, expression).isEmpty() ? "" : table(input) + " ")
        + fact.canonical(input, expression);
  }

  private static String table(InputDefinition input) {
    return input.source().toString().toLowerCase(Locale.ROOT);
  }

  private static String written(Expr expr, Function<Expr, String> stored) {
    if (expr.is(Op.STORED)) {
      return stored.apply(expr);
    }
    if (expr.is(Op.NUMBER)) {
      return expr.text();
    }
    if (isItsArgument(expr)) {
      return written(expr.arg(0), stored);
    }
    if (expr.is(Op.AGGREGATE)) {
      return expr.text() + "(" + written(expr.arg(0), stored) + ")";
    }
    String name = expr.op() + " " + (expr.is(Op.CAST) ? expr.type() : expr.text());
    if (expr.is(Op.COMPARE)) {
      // Format 2 wrapped the keys of a join in UPPER if their collation ignores case. That is no
      // difference.
      return expr.args().stream()
          .map(arg -> written(arg, stored).replaceFirst("(?i)upper ?\\( ?(.*?) ?\\)$", "$1"))
          .collect(joining(", ", name + "(", ")"));
    }
    return expr.args().stream()
        .map(arg -> written(arg, stored))
        .collect(joining(", ", name + "(", ")"));
  }

  /**
   * Whether the compiler added this node, so that it has no meaning of its own. Format 2 put a
   * COALESCE around a sum, to give 0 for no rows.
   */
  private static boolean isItsArgument(Expr expr) {
    return expr.picksAny()
        || expr.castsImplicitly()
        || (expr.calls("COALESCE")
            && expr.arg(0).is(Op.AGGREGATE)
            && expr.arg(1).is(Op.CAST)
            && expr.arg(1).text().equals("CAST")
            && expr.arg(1).arg(0).text().equals("0"));
  }
}
