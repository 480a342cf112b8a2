package io.tidemark.compile;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.ir.JoinBlock;
import io.tidemark.ir.Node;
import io.tidemark.ir.Rel;
import io.tidemark.tsql.Types;
import io.tidemark.tsql.Typing;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Takes off the top of a SELECT what must be computed over its finished rows: windows, and all that
 * depends on the clock. Each becomes {@link Node.Step}s of the finish.
 */
final class Steps {
  private final Compilation compilation;
  private final boolean inLayer;
  private final Deque<Node.Step> steps = new ArrayDeque<>();
  private List<Integer> partition = List.of();

  Steps(Compilation compilation, boolean inLayer) {
    this.compilation = compilation;
    this.inLayer = inLayer;
  }

  /** In the order in which they run. */
  List<Node.Step> all() {
    return List.copyOf(steps);
  }

  /**
   * After {@link #ofWindow}: the places of the partition's keys among the columns that it has
   * returned.
   */
  List<Integer> partition() {
    return partition;
  }

  /** Makes steps of all that needs them, and returns the SELECT that the first step reads. */
  Selection peel(Selection select) {
    if (select.base() instanceof Rel.Window window) {
      return peel(ofWindow(select, window));
    } else if (select.expressions().anyMatch(ReadingTime::isIn)) {
      return peel(ofClock(select));
    } else if (!ReadingTime.isIn(select.base())) {
      return select;
    }
    NodeColumns columns = new NodeColumns(compilation);
    NodeColumns.Branches branches = columns.addAsOne(select);
    JoinBlock join = branches.joins().get(0);
    List<Expr> values =
        select.base() instanceof Rel.Reduce
            ? ofGroups(select, branches)
            : select.columns().stream()
                .map(column -> branches.valuesOf(column.value()).get(0))
                .toList();
    List<String> names =
        select.base() instanceof Rel.Reduce
            ? Stream.of(columns.dimensions(), columns.measures())
                .flatMap(each -> each.names().stream())
                .toList()
            : select.columns().stream().map(Rel.Column::name).toList();
    return ofClock(
        new Selection(
            new Rel.Joins(new JoinBlock(join.required(), join.optional(), List.of())),
            IntStream.range(0, values.size())
                .mapToObj(i -> compilation.newColumn(names.get(i), values.get(i)))
                .toList(),
            join.conditions(),
            select.at()));
  }

  /**
   * Adds a step for a GROUP BY that follows the clock. Returns the keys and the measures that the
   * step needs of each row.
   */
  private List<Expr> ofGroups(Selection select, NodeColumns.Branches branches) {
    Node.Part part =
        new Aggregation(compilation, select, branches, new ViewPart(compilation, inLayer)).split(0);
    List<Expr> values = new ArrayList<>(branches.node().dimensions().valuesIn(0, Typing::nullOf));
    int keys = values.size();
    for (Expr measure : branches.node().measures().valuesIn(0, Typing::nullOf)) {
      Expr zero = Typing.cast(Typing.number(0), Types.ofColumn(measure.type()));
      values.add(
          measure.is(Op.NUMBER)
              ? measure
              : compilation.typer.of(Op.CALL, "COALESCE", measure, zero));
    }
    steps.addFirst(
        new Node.Step(
            part.map(
                expr ->
                    expr.replaced(
                        node ->
                            node.is(Op.STORED) && node.text().startsWith("m")
                                ? Expr.stored(
                                    Expr.NO_INPUT, "k" + (keys + node.storedIndex()), node.type())
                                : null)),
            true));
    return values;
  }

  private Selection ofClock(Selection select) {
    Map<Boolean, List<Expr>> terms =
        select.conditions().stream()
            .flatMap(Conditions::conjuncts)
            .collect(partitioningBy(ReadingTime::isIn));
    StepColumns below = new StepColumns(compilation);
    StepValues values = new StepValues(compilation, node -> node.is(Op.NOW), below::of);
    steps.addFirst(
        values.step(
            select.where(requireNonNull(terms.get(true))), new ViewPart(compilation, inLayer)));
    return new Selection(
        select.base(), below.columns(), requireNonNull(terms.get(false)), select.at());
  }

  /** Adds the steps of a window, and returns the SELECT that they read. */
  Selection ofWindow(Selection select, Rel.Window window) {
    WindowSteps own = new WindowSteps(compilation, select, window);
    List<Node.Step> made = own.steps(new ViewPart(compilation, inLayer));
    for (int i = made.size() - 1; i >= 0; i--) {
      steps.addFirst(made.get(i));
    }
    partition = own.partition();
    return Selection.of(
        compilation,
        new Rel.Project(window.input(), window.columns(), window.at()),
        own.reads(),
        select.at());
  }
}
