package io.tidemark.compile;

import io.tidemark.compile.Compiler.Compiled;
import io.tidemark.ir.Expr;
import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.ir.JoinBlock;
import io.tidemark.ir.Node;
import io.tidemark.ir.Rel;
import io.tidemark.model.SqlType;
import io.tidemark.model.SqlType.Family;
import io.tidemark.sql.Query;
import io.tidemark.sql.Refused;
import io.tidemark.sql.Syntax;
import io.tidemark.tsql.Types;
import io.tidemark.tsql.Typing;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * Cuts a flattened query at its outermost totals, into a {@link Node}. {@link Aggregation} finds
 * the columns that can be added up, and the finish that the views compute from them. {@link
 * Pushdown} gives each table's share of the joins below to the source.
 */
final class Cut {
  private static final String ERRORS = "Tidemark_Errors";

  private final Compilation compilation;
  private final Query query;
  private final FactColumns dimensions;
  private final FactColumns measures;
  private final List<JoinBlock> joins = new ArrayList<>();

  Cut(Compilation compilation, Query query) {
    this.compilation = compilation;
    this.query = query;
    Set<String> takenNames = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    takenNames.add("AuditID");
    dimensions = new FactColumns("k", takenNames, compilation.warehouse);
    measures = new FactColumns("m", takenNames, compilation.warehouse);
  }

  Compiled intoNode(Rel.Union outermost, boolean alwaysFinish) {
    requireListedColumns();
    List<Rel.Project> selects = outermost.inputs();
    List<Node.Part> parts = new ArrayList<>();
    Node.Part plain = null;
    for (int i = 0; i < selects.size(); i++) {
      Aggregation aggregation =
          Aggregation.of(compilation, selects.get(i), joins.size(), dimensions, measures)
              .orElse(null);
      if (aggregation == null) {
        continue;
      }
      plain = selects.size() > 1 || alwaysFinish ? null : aggregation.addIfPlainSums().orElse(null);
      if (plain == null) {
        requireFewColumns(selects.get(i));
        parts.add(aggregation.split(selects.size() == 1 ? 0 : i + 1));
      }
      joins.addAll(aggregation.joins());
      Compiler.requireFewTables(joins.stream(), selects.get(i).at());
    }
    selects.stream().findFirst().ifPresent(this::requireNames);
    List<TableTotals> inputs = new ArrayList<>();
    List<Node.Failure> failures = new ArrayList<>();
    List<Node.Branch> branches = pushDown(inputs, failures);
    parts.replaceAll(part -> part.failingAlso(failures));
    Optional<Node.Finish> finish =
        parts.isEmpty() || !compilation.obstacles.isEmpty()
            ? Optional.empty()
            : Optional.of(finish(selects, parts));
    if (!compilation.obstacles.isEmpty()) {
      return new Compiled(inputs, null, compilation.obstacles);
    }
    Node node =
        new Node(
            dimensions.fields(
                type -> type.summable() ? type : compilation.warehouse.storable(type)),
            measures.fields(type -> type),
            branches,
            finish.orElse(null),
            Optional.ofNullable(plain)
                .map(part -> part.failingAlso(failures))
                .filter(
                    part ->
                        !part.failures().isEmpty()
                            || part.values().stream().anyMatch(Expr::picksAny))
                .orElse(null));
    for (Field column : node.finish() == null ? node.fields() : List.<Field>of()) {
      node.origin(column)
          .ifPresent(key -> inputs.get(key.input()).names().putIfAbsent(key.text(), column.name()));
    }
    return new Compiled(inputs, node, List.of());
  }

  /** Each way in which a joined row can fail gets a measure that counts such rows. */
  private List<Node.Branch> pushDown(List<TableTotals> inputs, List<Node.Failure> failures) {
    Map<Node.Branch, Map<Expr, String>> failing = new LinkedHashMap<>();
    for (int i = 0; i < joins.size(); i++) {
      // Without them, its first table has been refused.
      if (!joins.get(i).required().isEmpty()) {
        Pushdown pushdown = new Pushdown(compilation, joins.get(i), inputs);
        failing.put(
            pushdown.split(
                dimensions.valuesIn(i, Typing::nullOf),
                measures.valuesIn(i, type -> Typing.cast(Typing.number(0), type))),
            pushdown.failures());
      }
    }
    List<String> reasons =
        failing.values().stream().flatMap(each -> each.values().stream()).distinct().toList();
    reasons.forEach(why -> failures.add(ViewPart.whileCounted(measures.addCount(ERRORS), why)));
    List<Node.Branch> branches = new ArrayList<>();
    failing.forEach(
        (branch, own) ->
            branches.add(
                counting(branch, reasons.stream().map(why -> countOf(own, why)).toList(), inputs)));
    return branches;
  }

  private static Expr countOf(Map<Expr, String> failures, String why) {
    Expr fails =
        Hazards.any(failures.keySet().stream().filter(each -> why.equals(failures.get(each))));
    return fails == null ? Typing.number(0) : Typing.onlyIf(fails, Typing.number(1));
  }

  private static Node.Branch counting(
      Node.Branch branch, List<Expr> counts, List<TableTotals> inputs) {
    if (!branch.joins()) {
      inputs.get(branch.join().inputs().get(0)).measures().addAll(counts);
      return branch;
    }
    List<Node.Measure> all = new ArrayList<>(branch.measures());
    counts.forEach(count -> all.add(new Node.Measure(count, Expr.NO_INPUT)));
    return new Node.Branch(branch.join(), branch.dimensions(), all);
  }

  private void requireListedColumns() {
    for (Query.Select select : query.body().selects()) {
      if (select.items().stream().anyMatch(item -> item.value().is(Syntax.Kind.STAR))) {
        compilation.refuse(
            select.at(),
            "The outermost SELECT cannot have *, because a new column of the source would change"
                + " the fact. List the columns.");
      }
    }
  }

  private static void requireFewColumns(Rel.Project select) {
    if (select.columns().size() > Compiler.MAX_COLUMNS) {
      throw new Refused(
          select.at(),
          "A query has at most %s columns. Split it into several facts."
              .formatted(Compiler.MAX_COLUMNS));
    }
  }

  private void requireNames(Rel.Project first) {
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (Rel.Column column : first.columns()) {
      if ((column.name().isEmpty() || !seen.add(column.name()))
          && !Compilation.isRefused(column.value())) {
        compilation.refuse(
            column.value().at(), "This column needs a name of its own. Add one with AS.");
      }
    }
  }

  /** Each column gets the type that T-SQL gives the UNION ALL. */
  private Node.Finish finish(List<Rel.Project> selects, List<Node.Part> parts) {
    List<Rel.Column> names = selects.get(0).columns();
    List<SqlType> types =
        IntStream.range(0, names.size())
            .mapToObj(
                i -> Types.common(parts.stream().map(part -> part.values().get(i).type()).toList()))
            .toList();
    List<Node.Part> typed = new ArrayList<>();
    for (Node.Part part : parts) {
      int at = selects.get(typed.size()).at();
      List<Expr> values =
          IntStream.range(0, types.size())
              .mapToObj(i -> inUnion(part.values().get(i), types.get(i), names.get(i).name(), at))
              .toList();
      typed.add(
          new Node.Part(values, part.where(), part.groupBy(), part.having(), part.failures()));
    }
    return new Node.Finish(
        IntStream.range(0, names.size())
            .mapToObj(
                i -> new Field(names.get(i).name(), "", types.get(i).valueType().orElseThrow()))
            .toList(),
        typed);
  }

  private Expr inUnion(Expr value, SqlType type, String name, int at) {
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
