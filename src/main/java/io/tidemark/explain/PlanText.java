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
import io.tidemark.ir.Node;
import io.tidemark.ir.Node.Branch;
import io.tidemark.jdbc.Dialect;
import io.tidemark.model.Printable;
import java.util.List;
import java.util.Map;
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
    this.names = new PlanNames(fact);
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
    tree.line(1, "A publish appends");
    tree.plan.branches().forEach(tree::branch);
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
    for (Branch branch : plan.joiningBranches()) {
      for (int input : branch.join().inputs()) {
        InputDefinition definition = fact.inputs().get(input);
        Long count = rows.get(input);
        line(
            2,
            "the totals of "
                + names.input(input)
                + (count == null ? "" : ": " + HiddenSizes.of(definition, count)));
        Index.of(warehouse, branch.join(), input, definition.keys())
            .forEach(index -> line(3, "index " + names.columns(input, index.columns())));
      }
    }
    line(2, "the fact table: a row for each key that a publish changes");
    list(3, "by ", plan.dimensions().stream().map(Field::name));
    list(3, "sum ", plan.measures().stream().map(Field::name));
  }

  private void branch(Branch branch) {
    JoinBlock join = branch.join();
    if (!branch.joins()) {
      line(2, "the change of %s, with no lookup".formatted(names.input(join.inputs().get(0))));
      return;
    }
    line(2, "the change of a join");
    join(3, "from ", "where ", join);
    for (int i = 0; i < branch.dimensions().size(); i++) {
      line(
          3,
          "by " + plan.dimensions().get(i).name() + " = " + names.of(branch.dimensions().get(i)));
    }
    for (int i = 0; i < branch.measures().size(); i++) {
      line(
          3,
          "sum "
              + plan.measures().get(i).name()
              + " = "
              + names.of(branch.measures().get(i).value()));
    }
    Lookups lookups = new Lookups(warehouse, join, input -> fact.inputs().get(input).keys());
    for (int input : join.inputs()) {
      line(3, "when %s changes".formatted(names.input(input)));
      List<Step> way = lookups.toAffected(input);
      if (way.isEmpty()) {
        steps(4, lookups.toJoined(input));
      } else {
        line(
            4,
            "find the rows of %s that it can affect"
                .formatted(names.input(way.get(way.size() - 1).input())));
        steps(5, way);
        line(4, "join those as they are now, minus as they were");
        steps(5, lookups.toJoined(input));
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
      } else if (step.known().isEmpty()) {
        line(depth, "SCAN %s: no equality leads to it".formatted(input));
      } else {
        line(
            depth,
            "SCAN %s: no index starts with %s"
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
    }
    line(1, "The views compute, from the fact table's totals");
    String heading = "select";
    for (Node.Part select : plan.parts()) {
      line(2, heading);
      heading = "union all select";
      for (int i = 0; i < select.values().size(); i++) {
        String name = plan.shownColumns().get(i).name();
        String value = names.of(select.values().get(i));
        line(3, name.equals(value) ? name : name + " = " + value);
      }
      list(3, "where ", Stream.ofNullable(select.where()).map(names::of));
      list(3, "group by ", select.groupBy().stream().map(names::compared));
      list(3, "having ", Stream.ofNullable(select.having()).map(names::of));
      select.failures().stream()
          .filter(failure -> !failure.ofRange())
          .forEach(failure -> line(3, "fail if " + names.of(failure.condition())));
    }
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
