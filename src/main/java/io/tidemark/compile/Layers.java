package io.tidemark.compile;

import static java.util.Objects.requireNonNull;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.ir.Layer;
import io.tidemark.ir.Node;
import io.tidemark.ir.Rel;
import io.tidemark.model.SqlType;
import io.tidemark.model.ValueType;
import io.tidemark.tsql.Typing;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * Makes a {@link Layer} for each derived use. This runs after the use's reader has been cut, so a
 * layer computes only the values and conditions that {@link Pushdown} has asked of it.
 */
final class Layers {
  private final Compilation compilation;
  private final Inputs inputs;
  private final NodeDraft fact;
  private final List<Layer> all = new ArrayList<>();

  /** {@code fact} is the outermost node, which counts the failures of every layer. */
  Layers(Compilation compilation, Inputs inputs, NodeDraft fact) {
    this.compilation = compilation;
    this.inputs = inputs;
    this.fact = fact;
  }

  /** Each layer comes before those that read it. */
  List<Layer> all() {
    return all;
  }

  void fill(List<Integer> derived) {
    for (int input : derived) {
      Selection wanted = wantedOf(input);
      if (wanted.base() instanceof Rel.Numbers numbers) {
        ofNumbers(input, wanted, numbers);
      } else {
        ofRows(input, wanted);
      }
    }
  }

  private Selection wantedOf(int input) {
    Compilation.Derived derived = inputs.derived(input);
    TableTotals asked = inputs.get(input);
    List<Rel.Column> columns =
        asked.keys().stream()
            .map(key -> compilation.newColumn(Pushdown.quoted(key), inside(key, derived)))
            .toList();
    return new Selection(
        derived.rows(),
        columns,
        asked.conditions().stream().map(each -> inside(each, derived)).toList(),
        derived.at());
  }

  private static Expr inside(Expr expr, Compilation.Derived derived) {
    return expr.replaced(
        node ->
            node.is(Op.IF_PRESENT)
                ? inside(node.arg(0), derived)
                : node.is(Op.COLUMN)
                    ? requireNonNull(derived.columns().get(node.text()))
                        .ref()
                        .typed(node.type())
                        .placed(node.at())
                    : null);
  }

  private void ofRows(int input, Selection wanted) {
    ReadingTime.requireNotIn(wanted.project());
    Steps steps = new Steps(compilation, true);
    Selection select =
        wanted.base() instanceof Rel.Window window ? steps.ofWindow(wanted, window) : wanted;
    NodeDraft draft = new NodeDraft(compilation, inputs, true);
    // A window needs its input row by row, so a GROUP BY below it becomes a layer of its own.
    Node.Part part = draft.add(steps.all().isEmpty() ? select : select.asRows(), 0, false).part();
    fill(draft.pushDown());
    part = part.failingAlso(draft.failuresOfRows());
    if (compilation.obstacles.isEmpty()) {
      List<Expr> partition =
          steps.all().isEmpty()
              ? part.groupBy()
              : steps.partition().stream()
                  .map(part.values()::get)
                  .filter(key -> key.is(Op.STORED))
                  .toList();
      add(
          input,
          draft.node(null, null, List.of()),
          partition,
          0,
          Cut.finish(wanted.columns(), List.of(part), steps.all(), List.of()));
    }
  }

  private void ofNumbers(int input, Selection wanted, Rel.Numbers numbers) {
    Expr number = Expr.stored(Expr.NO_INPUT, "k0", SqlType.INT);
    Selection select = wanted.map(expr -> expr.replaced(node -> node.is(Op.REF) ? number : null));
    ViewPart view = new ViewPart(compilation, true);
    Expr condition = select.condition();
    Expr having = condition == null ? null : view.of(condition, "VALUES", null);
    List<Expr> values =
        select.columns().stream()
            .map(column -> view.of(column.value(), column.name(), having))
            .toList();
    if (compilation.obstacles.isEmpty()) {
      Node.Part part = new Node.Part(values, null, List.of(number), having, view.failures(), null);
      Node node =
          new Node(
              List.of(new Field("Number", "", ValueType.INT)),
              List.of(new Field("SourceRows", "", ValueType.INT)),
              List.of(),
              null,
              null);
      add(
          input,
          node,
          List.of(),
          numbers.count(),
          Cut.finish(wanted.columns(), List.of(part), List.of(), List.of()));
    }
  }

  private void add(int input, Node node, List<Expr> partition, int numbers, Node.Finish finish) {
    List<Node.Step> levels = new ArrayList<>(List.of(new Node.Step(finish.parts().get(0), true)));
    levels.addAll(finish.steps());
    List<Node.Step> harmless =
        levels.stream()
            .map(each -> new Node.Step(each.select().failingOnly(List.of()), each.groups()))
            .toList();
    List<Layer.Output> outputs =
        new ArrayList<>(List.of(new Layer.Output(input, finish(finish.columns(), harmless))));
    for (int i = 0; i < levels.size(); i++) {
      if (!levels.get(i).select().failures().isEmpty()) {
        outputs.add(failing(harmless.subList(0, i), levels.get(i)));
      }
    }
    all.add(new Layer(inputs.newTable(), node, partition, numbers, outputs));
  }

  /**
   * An output for the rows on which one level would fail. Each has the number of its first reason.
   */
  private Layer.Output failing(List<Node.Step> below, Node.Step level) {
    Node.Part select = level.select();
    List<Expr> arms = new ArrayList<>();
    select
        .failures()
        .forEach(
            failure ->
                Collections.addAll(arms, failure.condition(), Typing.number(arms.size() / 2)));
    arms.add(Typing.of(Op.NULL, ""));
    Expr reason = Typing.typed(Expr.of(Op.CASE, "", arms));
    Expr fails = Conditions.any(select.failures().stream().map(Node.Failure::condition));
    Node.Part failing =
        new Node.Part(
            List.of(reason),
            level.groups() ? null : fails,
            select.groupBy(),
            level.groups() ? fails : null,
            List.of(),
            null);
    int input = inputs.newTable();
    fact.countFailuresOf(input, select.failures().stream().map(Node.Failure::why).toList());
    return new Layer.Output(
        input,
        finish(
            List.of(new Field("Reason", "", ValueType.INT)),
            Stream.concat(below.stream(), Stream.of(new Node.Step(failing, level.groups())))
                .toList()));
  }

  private static Node.Finish finish(List<Field> columns, List<Node.Step> levels) {
    return new Node.Finish(
        columns,
        List.of(levels.get(0).select()),
        List.copyOf(levels.subList(1, levels.size())),
        List.of());
  }
}
