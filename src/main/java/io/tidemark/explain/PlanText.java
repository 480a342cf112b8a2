package io.tidemark.explain;

import static java.util.stream.Collectors.joining;

import io.tidemark.check.HiddenSizes;
import io.tidemark.delta.Index;
import io.tidemark.delta.Lookups;
import io.tidemark.delta.Lookups.Step;
import io.tidemark.ir.FactDefinition;
import io.tidemark.ir.InputDefinition;
import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.ir.JoinBlock;
import io.tidemark.ir.Layer;
import io.tidemark.ir.Node;
import io.tidemark.ir.Node.Branch;
import io.tidemark.jdbc.Dialect;
import io.tidemark.model.Printable;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** A fact's plan as an indented tree, in the order that a change passes through it. */
public final class PlanText {
  private final FactDefinition fact;
  private final Node plan;
  private final Dialect warehouse;
  private final PlanNames names;
  private final StringBuilder text = new StringBuilder();

  private PlanText(FactDefinition fact, Dialect warehouse) {
    this.fact = fact;
    this.plan = fact.plan();
    this.warehouse = warehouse;
    this.names = new PlanNames(fact, column -> plan.stored(column).name());
  }

  /**
   * Each line ends with a line feed.
   *
   * @param rows how many the source table of each input has, by the input's number, where known
   */
  public static String of(FactDefinition fact, Dialect warehouse, Map<Integer, Long> rows) {
    PlanText tree = new PlanText(fact, warehouse);
    tree.line(0, fact.table().toString());
    tree.source();
    tree.kept(rows);
    tree.plan.layers().forEach(tree::layer);
    tree.line(1, "A publish appends");
    tree.branches(tree.plan);
    tree.views();
    return tree.text.toString();
  }

  private void source() {
    line(1, "The source computes");
    for (int i = 0; i < fact.inputs().size(); i++) {
      InputDefinition input = fact.inputs().get(i);
      line(2, names.table(i));
      if (!input.where().isEmpty()) {
        line(3, "where " + PlanNames.tidy(input.where()));
      }
      input.keys().forEach(key -> line(3, "by " + PlanNames.definition(key)));
      input.measures().stream()
          .map(PlanNames::definition)
          .forEach(sum -> line(3, sum.equals("1") ? "count rows" : "sum " + sum));
    }
  }

  private void kept(Map<Integer, Long> rows) {
    line(1, "The warehouse keeps");
    for (Branch branch : plan.allJoins()) {
      for (int input :
          branch.join().inputs().stream().filter(each -> !countsFailures(each)).toList()) {
        Long count = rows.get(input);
        line(
            2,
            (Layer.fills(input) ? "the totals and the rows of " : "the totals of ")
                + names.input(input)
                + (count == null ? "" : ": " + HiddenSizes.of(fact.inputs().get(input), count)));
        Index.of(warehouse, branch.join(), input, fact.keysOf(input))
            .forEach(index -> line(3, "index " + names.columns(input, index.columns())));
      }
    }
    line(2, "the fact table: a row for each key that a publish changes");
    list(3, "by ", plan.dimensions().stream().map(Field::name));
    list(3, "sum ", plan.measures().stream().map(Field::name));
  }

  private boolean countsFailures(int input) {
    return Layer.fills(input) && plan.layerOf(input).outputs().get(0).input() != input;
  }

  private void layer(Layer layer) {
    String name = names.input(layer.totals());
    if (layer.numbers() > 0) {
      line(1, "The load fills %s from the numbers 1 to %s".formatted(name, layer.numbers()));
    } else {
      line(1, "A publish adds to the totals of " + name);
      branches(layer.node());
      PlanNames own = names.over(column -> layer.node().stored(column).name());
      line(
          1,
          plan.hasPartitionOfAll(layer)
              ? "It then finishes %s again, by a SCAN of all its totals".formatted(name)
              : "It then finishes %s again%s%s"
                  .formatted(
                      name,
                      layer.splitsPartitions() ? ", reading all its values" : "",
                      layer.partition().isEmpty()
                          ? ""
                          : layer.partition().stream()
                              .map(own::compared)
                              .collect(joining(", ", ", for each changed (", ")"))));
    }
    Node.Finish finish = layer.outputs().get(0).finish();
    selects(layer.node(), finish.parts(), finish.steps(), finish.columns());
  }

  private void branches(Node node) {
    for (Branch branch : node.branches()) {
      int first = branch.join().inputs().get(0);
      if (countsFailures(first)) {
        line(2, "the number of rows on which %s fails".formatted(names.input(first)));
      } else {
        branch(node, branch);
      }
    }
  }

  private void branch(Node node, Branch branch) {
    JoinBlock join = branch.join();
    if (!branch.joins()) {
      line(2, "the change of %s, with no lookup".formatted(names.input(join.inputs().get(0))));
      return;
    }
    line(2, join.inputs().size() == 1 ? "the change of one table" : "the change of a join");
    join(3, "from ", "where ", join);
    for (int i = 0; i < branch.dimensions().size(); i++) {
      line(
          3,
          "by " + node.dimensions().get(i).name() + " = " + names.of(branch.dimensions().get(i)));
    }
    for (int i = 0; i < branch.measures().size(); i++) {
      line(
          3,
          "sum "
              + node.measures().get(i).name()
              + " = "
              + names.of(branch.measures().get(i).value()));
    }
    Lookups lookups = new Lookups(warehouse, join, fact::keysOf);
    for (int input :
        join.inputs().stream()
            .filter(each -> join.inputs().size() > 1 && !plan.isConstant(each))
            .toList()) {
      line(3, "when %s changes".formatted(names.input(input)));
      steps(4, lookups.toJoined(input));
      for (Lookups.Detour detour : lookups.detours(input)) {
        List<Step> way = detour.toAffected();
        line(
            4,
            "find the rows of %s that it can affect"
                .formatted(names.input(way.get(way.size() - 1).input())));
        steps(5, way);
        line(4, "join those that have no match now, minus those that had none");
        steps(5, detour.toJoined());
      }
    }
  }

  private void join(int depth, String verb, String clause, JoinBlock join) {
    list(depth, verb, join.required().stream().map(names::input));
    join.conditions().forEach(condition -> line(depth + 1, clause + names.of(condition)));
    join.optional().forEach(part -> join(depth + 1, "left join ", "on ", part));
  }

  private void steps(int depth, List<Step> steps) {
    for (Step step : steps) {
      String input = names.input(step.input());
      if (!step.scans()) {
        line(
            depth,
            "look up %s by its index %s"
                .formatted(input, names.columns(step.input(), step.index())));
      } else if (plan.isSmall(step.input())) {
        line(depth, "read the few rows of " + input);
      } else if (step.known().isEmpty()) {
        line(depth, "SCAN %s: no equality leads to it".formatted(input));
      } else {
        line(
            depth,
            "SCAN %s: no index has %s"
                .formatted(
                    input,
                    names.columns(
                        step.input(),
                        step.known().stream().map(each -> each.key().text()).distinct().toList())));
      }
    }
  }

  private void views() {
    if (plan.parts().isEmpty()) {
      line(1, "The views show the fact table's totals");
      return;
    } else if (plan.hasKey()) {
      line(1, "Each appended row begins or ends a version in " + fact.table() + "_History");
      list(2, "key ", plan.keyNames().stream());
      line(1, "The views show the fact table's rows");
      return;
    }
    line(1, "The views compute, from the fact table's totals");
    Node.Finish finish = plan.finish();
    selects(plan, plan.parts(), finish == null ? List.of() : finish.steps(), plan.shownColumns());
  }

  /** The columns between two steps are called c1, c2 and so on. */
  private void selects(
      Node node, List<Node.Part> parts, List<Node.Step> steps, List<Field> columns) {
    IntFunction<String> numbered = i -> "c" + (i + 1);
    IntFunction<String> named = i -> columns.get(i).name();
    String heading = "select";
    for (Node.Part part : parts) {
      select(
          heading,
          part,
          names.over(column -> node.stored(column).name()),
          steps.isEmpty() ? named : numbered);
      heading = "union all select";
    }
    for (int i = 0; i < steps.size(); i++) {
      select(
          "from that select",
          steps.get(i).select(),
          names.over(column -> numbered.apply(column.storedIndex())),
          i == steps.size() - 1 ? named : numbered);
    }
  }

  private void select(String heading, Node.Part select, PlanNames own, IntFunction<String> column) {
    line(2, heading);
    for (int i = 0; i < select.values().size(); i++) {
      String name = column.apply(i);
      String value = own.of(select.values().get(i));
      line(3, name.equals(value) ? name : name + " = " + value);
    }
    list(3, "where ", Stream.ofNullable(select.where()).map(own::of));
    list(3, "group by ", select.groupBy().stream().map(own::compared));
    list(3, "having ", Stream.ofNullable(select.having()).map(own::of));
    list(3, "as many times as ", Stream.ofNullable(select.copies()).map(own::of));
    select.failures().stream()
        .filter(failure -> !failure.ofRange())
        .forEach(failure -> line(3, "fail if " + own.of(failure.condition())));
  }

  /** No line for no items. */
  private void list(int depth, String start, Stream<String> items) {
    String all = items.collect(joining(", "));
    if (!all.isEmpty()) {
      line(depth, start + all);
    }
  }

  private void line(int depth, String line) {
    text.append("  ".repeat(depth)).append(Printable.of(line)).append('\n');
  }
}
