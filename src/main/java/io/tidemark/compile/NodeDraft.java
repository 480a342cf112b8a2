package io.tidemark.compile;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.ir.JoinBlock;
import io.tidemark.ir.Layer;
import io.tidemark.ir.Node;
import io.tidemark.ir.Rel;
import io.tidemark.model.SqlType;
import io.tidemark.tsql.Typing;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Makes one node. {@link PlainSums}, {@link Aggregation} or {@link PlainRows} finds the columns
 * that can be added up, and {@link Pushdown} gives each input its share of the joins below.
 */
final class NodeDraft {
  private static final String ERRORS = "Tidemark_Errors";

  private final Compilation compilation;
  private final Inputs inputs;
  private final boolean isLayer;
  private final NodeColumns columns;
  private final List<Integer> places = new ArrayList<>();

  /** Each branch, with the reason for each condition under which a joined row fails. */
  private final Map<Node.Branch, Map<Expr, String>> branches = new LinkedHashMap<>();

  /** Like {@link #branches}, for those that only count the failures of a layer. */
  private final Map<Node.Branch, Map<Expr, String>> ofLayers = new LinkedHashMap<>();

  private final List<String> reasons = new ArrayList<>();

  NodeDraft(Compilation compilation, Inputs inputs, boolean isLayer) {
    this.compilation = compilation;
    this.inputs = inputs;
    this.isLayer = isLayer;
    this.columns = new NodeColumns(compilation);
  }

  /**
   * How a SELECT's result follows from the totals.
   *
   * @param plain whether it is just those totals, and so needs no finish
   */
  record Added(Node.Part part, boolean plain) {}

  /** Adds a SELECT. {@code number} is its place in a UNION ALL, from 1, or 0 if there is none. */
  Added add(Selection select, int number, boolean mayBePlain) {
    ReadingTime.requireNotIn(select.project());
    NodeColumns.Branches own = columns.add(select);
    own.joins().forEach(any -> places.add(select.at()));
    ViewPart view = new ViewPart(compilation, isLayer);
    if (!(select.base() instanceof Rel.Reduce)) {
      return new Added(new PlainRows(compilation, select, own).split(number, view), false);
    }
    boolean readsLayers =
        own.joins().stream()
            .flatMap(join -> join.inputs().stream())
            .anyMatch(compilation::isDerived);
    Optional<Node.Part> plain =
        mayBePlain && !readsLayers
            ? new PlainSums(compilation, select, own, view).split()
            : Optional.empty();
    return new Added(
        plain.orElseGet(() -> new Aggregation(compilation, select, own, view).split(number)),
        plain.isPresent());
  }

  /** For the only SELECT of a fact with a key. */
  Node.Part addKeyed(Selection select) {
    NodeColumns.Branches own = columns.add(select);
    own.joins().forEach(any -> places.add(select.at()));
    return new KeyedRows(compilation, select, own).split();
  }

  /** Call it after all SELECTs have been added. Returns the inputs that layers must fill. */
  List<Integer> pushDown() {
    for (int i = 0; i < columns.joins().size(); i++) {
      JoinBlock join = columns.joins().get(i);
      // A join has no required input if its first table has been refused.
      if (!join.required().isEmpty()) {
        Pushdown pushdown = new Pushdown(compilation, join, inputs, places.get(i));
        branches.put(pushdown.split(dimensionsIn(i), measuresIn(i), isLayer), pushdown.failures());
      }
    }
    return branches.keySet().stream()
        .flatMap(branch -> branch.join().inputs().stream())
        .filter(Layer::fills)
        .toList();
  }

  /**
   * Adds a branch that counts a layer's failing rows, whose only key is the number of their reason.
   * The counts go into a row of the fact whose dimensions are all NULL.
   */
  void countFailuresOf(int input, List<String> why) {
    Map<Expr, String> failures = new LinkedHashMap<>();
    Expr number = Expr.stored(input, "k0", SqlType.INT);
    why.forEach(
        each ->
            failures.put(Typing.of(Op.COMPARE, "=", number, Typing.number(failures.size())), each));
    List<Node.Measure> zeros =
        measuresIn(-1).stream().map(zero -> new Node.Measure(zero, Expr.NO_INPUT)).toList();
    ofLayers.put(new Node.Branch(JoinBlock.of(input), dimensionsIn(-1), zeros), failures);
  }

  private List<Expr> dimensionsIn(int branch) {
    return columns.dimensions().valuesIn(branch, Typing::nullOf);
  }

  private List<Expr> measuresIn(int branch) {
    return columns.measures().valuesIn(branch, type -> Typing.cast(Typing.number(0), type));
  }

  /** Adds a measure for each reason for which a joined row of this node can fail. */
  List<Node.Failure> failuresOfRows() {
    return counted(branches);
  }

  /**
   * Adds a measure for each reason for which a layer can fail. Call it after {@link
   * #failuresOfRows}.
   */
  List<Node.Failure> failuresOfLayers() {
    return counted(ofLayers);
  }

  private List<Node.Failure> counted(Map<Node.Branch, Map<Expr, String>> failing) {
    List<String> own =
        failing.values().stream().flatMap(each -> each.values().stream()).distinct().toList();
    reasons.addAll(own);
    return own.stream()
        .map(why -> ViewPart.whileCounted(columns.measures().addCount(ERRORS), why))
        .toList();
  }

  /** Call it last. */
  Node node(Node.@Nullable Finish finish, Node.@Nullable Part regrouping, List<Layer> layers) {
    List<Node.Branch> all = new ArrayList<>();
    for (Map<Node.Branch, Map<Expr, String>> each : List.of(branches, ofLayers)) {
      each.forEach(
          (branch, own) ->
              all.add(counting(branch, reasons.stream().map(why -> countOf(own, why)).toList())));
    }
    return new Node(
        columns
            .dimensions()
            .fields(type -> type.summable() ? type : compilation.warehouse.storable(type)),
        columns.measures().fields(type -> type),
        all,
        finish,
        regrouping,
        layers);
  }

  private static Expr countOf(Map<Expr, String> failures, String why) {
    Expr fails =
        Conditions.any(failures.keySet().stream().filter(each -> why.equals(failures.get(each))));
    return fails == null ? Typing.number(0) : Typing.onlyIf(fails, Typing.number(1));
  }

  private Node.Branch counting(Node.Branch branch, List<Expr> counts) {
    if (!branch.joins()) {
      inputs.get(branch.join().inputs().get(0)).measures().addAll(counts);
      return branch;
    }
    List<Node.Measure> all = new ArrayList<>(branch.measures());
    counts.forEach(count -> all.add(new Node.Measure(count, Expr.NO_INPUT)));
    return new Node.Branch(branch.join(), branch.dimensions(), all);
  }
}
