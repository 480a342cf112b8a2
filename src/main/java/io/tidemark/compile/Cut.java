package io.tidemark.compile;

import io.tidemark.compile.Compiler.Compiled;
import io.tidemark.ir.Expr;
import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.ir.Node;
import io.tidemark.ir.Rel;
import io.tidemark.model.SqlType;
import io.tidemark.model.SqlType.Family;
import io.tidemark.sql.Refused;
import io.tidemark.tsql.Types;
import io.tidemark.tsql.Typing;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Cuts a query into a {@link Node}. {@link Steps} takes off the top what the views must compute
 * over all rows, {@link NodeDraft} makes the fact's totals of what is below, and {@link Layers}
 * makes a node of each part further down that is not linear.
 */
final class Cut {
  private final Compilation compilation;
  private final Inputs inputs;

  Cut(Compilation compilation) {
    this.compilation = compilation;
    this.inputs = new Inputs(compilation);
  }

  Compiled intoNode(Rel.Union outermost, boolean alwaysFinish) {
    Steps steps = new Steps(compilation, false);
    List<Selection> selects =
        outermost.inputs().stream()
            .map(input -> Selection.of(compilation, input))
            .flatMap(
                each -> members(outermost.inputs().size() == 1 ? steps.peel(each) : each).stream())
            .toList();
    NodeDraft draft = new NodeDraft(compilation, inputs, false);
    boolean alone = selects.size() == 1;
    List<NodeDraft.Added> added = new ArrayList<>();
    for (Selection select : selects) {
      added.add(
          draft.add(
              select,
              alone ? 0 : added.size() + 1,
              alone && !alwaysFinish && steps.all().isEmpty()));
    }
    boolean plain = added.get(0).plain();
    if (!plain) {
      requireFewColumns(outermost.inputs().get(0));
    }
    Layers layers = new Layers(compilation, inputs, draft);
    layers.fill(draft.pushDown());
    List<Node.Failure> failures = draft.failuresOfRows();
    List<Node.Part> parts = added.stream().map(each -> each.part().failingAlso(failures)).toList();
    Node.Finish finish =
        plain || !compilation.obstacles.isEmpty()
            ? null
            : finish(
                outermost.inputs().get(0).columns(),
                inOneType(selects, parts),
                steps.all(),
                draft.failuresOfLayers());
    if (!compilation.obstacles.isEmpty()) {
      return new Compiled(inputs.ofSource(), null, compilation.obstacles);
    }
    Node.Part first = parts.get(0);
    boolean regroups =
        plain && (!first.failures().isEmpty() || first.values().stream().anyMatch(Expr::picksAny));
    Node node = draft.node(finish, regroups ? first : null, layers.all());
    for (Field column : plain ? node.fields() : List.<Field>of()) {
      node.origin(column)
          .ifPresent(key -> inputs.get(key.input()).names().putIfAbsent(key.text(), column.name()));
    }
    return new Compiled(inputs.ofSource(), node, List.of());
  }

  /**
   * For a fact with a key. Its history needs the finished rows during the publish, so nothing is
   * left to the views: whatever is not linear becomes a layer.
   */
  Compiled intoKeyedNode(Rel.Union outermost, List<String> key) {
    Rel.Project first = outermost.inputs().get(0);
    if (ReadingTime.isIn(outermost)) {
      throw new Refused(
          first.at(),
          "A fact with a key cannot read the clock, since its rows would change with no version to"
              + " say so. Select the date, and compare it in a view of your own.");
    }
    requireFewColumns(first);
    List<Rel.Column> columns =
        Unions.columns(outermost).stream()
            .map(each -> compilation.newColumn(each.name(), each.value()))
            .toList();
    NodeDraft draft = new NodeDraft(compilation, inputs, false);
    Node.Part part =
        draft.addKeyed(Selection.of(compilation, outermost, columns, first.at()).asRows());
    Layers layers = new Layers(compilation, inputs, draft);
    layers.fill(draft.pushDown());
    List<Node.Part> parts = List.of(part.failingAlso(draft.failuresOfRows()));
    if (!compilation.obstacles.isEmpty()) {
      return new Compiled(inputs.ofSource(), null, compilation.obstacles);
    }
    List<Field> shown =
        KeyedRows.shown(columns, finish(columns, parts, List.of(), List.of()).columns());
    Node.Finish finish =
        new Node.Finish(
            shown,
            parts,
            List.of(),
            draft.failuresOfLayers(),
            KeyedRows.placesOf(key, shown, first.at()));
    return new Compiled(inputs.ofSource(), draft.node(finish, null, layers.all()), List.of());
  }

  /**
   * Splits a UNION ALL into its SELECTs if any of them aggregates. Their totals can then be kept in
   * the fact itself, which saves a layer for each.
   */
  private List<Selection> members(Selection select) {
    if (!(select.base() instanceof Rel.Union union)) {
      return List.of(select);
    }
    List<Selection> all =
        Unions.typed(compilation, union).stream()
            .flatMap(
                input -> members(Selection.of(compilation, select.over(input).project())).stream())
            .toList();
    return all.stream().anyMatch(each -> each.base() instanceof Rel.Reduce) ? all : List.of(select);
  }

  private static void requireFewColumns(Rel.Project select) {
    if (select.columns().size() > Compiler.MAX_COLUMNS) {
      throw new Refused(
          select.at(),
          "A query has at most %s columns. Split it into several facts."
              .formatted(Compiler.MAX_COLUMNS));
    }
  }

  static Node.Finish finish(
      List<Rel.Column> named,
      List<Node.Part> parts,
      List<Node.Step> steps,
      List<Node.Failure> refusals) {
    List<Node.Part> last = steps.isEmpty() ? parts : List.of(steps.get(steps.size() - 1).select());
    return new Node.Finish(
        IntStream.range(0, named.size())
            .mapToObj(
                i -> new Field(named.get(i).name(), "", typeOf(last, i).valueType().orElseThrow()))
            .toList(),
        parts,
        steps,
        refusals);
  }

  private static SqlType typeOf(List<Node.Part> parts, int column) {
    return Types.common(parts.stream().map(part -> part.values().get(column).type()).toList());
  }

  /** Each column gets the type that T-SQL gives the UNION ALL. */
  private List<Node.Part> inOneType(List<Selection> selects, List<Node.Part> parts) {
    List<Rel.Column> names = selects.get(0).columns();
    List<Node.Part> typed = new ArrayList<>();
    for (Node.Part part : parts) {
      int at = selects.get(typed.size()).at();
      typed.add(
          part.withValues(
              IntStream.range(0, names.size())
                  .mapToObj(
                      i -> inUnion(part.values().get(i), typeOf(parts, i), names.get(i).name(), at))
                  .toList()));
    }
    return typed;
  }

  private Expr inUnion(Expr value, SqlType type, String name, int at) {
    Pushdown.requireStorable(value.typed(type));
    if (value.type().equals(type) || (value.type().is(Family.TEXT) && type.is(Family.TEXT))) {
      return value;
    }
    Expr cast = Portable.spelledOut(Typing.cast(value, type));
    if (Portable.obstacle(cast, compilation.warehouseWriter()).isPresent()) {
      compilation.refuse(
          at,
          "%s is %s in this SELECT, and %s in the UNION ALL. Cast it to one type in each."
              .formatted(name, value.type(), type));
    }
    return cast;
  }
}
