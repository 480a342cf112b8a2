package io.tidemark.compile;

import static io.tidemark.compile.Compilation.REFUSED;
import static io.tidemark.compile.Compilation.isRefused;
import static io.tidemark.ir.Node.partName;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.ir.JoinBlock;
import io.tidemark.ir.Node;
import io.tidemark.ir.Rel;
import io.tidemark.model.SqlType;
import io.tidemark.model.SqlType.Family;
import io.tidemark.sql.Names;
import io.tidemark.sql.Refused;
import io.tidemark.tsql.Types;
import io.tidemark.tsql.Typing;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Splits one outermost SELECT into additive columns of the fact table, and what its views compute
 * from them. AVG is a sum and a count. The argument of MIN, MAX or DISTINCT is a further dimension.
 */
final class Aggregation {

  private final Compilation compilation;
  private final Rel.Project select;
  private final Rel.Reduce totals;
  private final List<Rel.Project> branches;
  private final int firstBranch;
  private final FactColumns dimensions;
  private final FactColumns measures;
  private final List<Expr> groupBy = new ArrayList<>();
  private final Map<Expr, List<Expr>> inBranches = new HashMap<>();

  private Aggregation(
      Compilation compilation,
      Rel.Project select,
      Rel.Reduce totals,
      int firstBranch,
      FactColumns dimensions,
      FactColumns measures) {
    this.compilation = compilation;
    this.select = select;
    this.totals = totals;
    this.branches = ((Rel.Union) totals.input()).inputs();
    this.firstBranch = firstBranch;
    this.dimensions = dimensions;
    this.measures = measures;
  }

  /** Empty, with an obstacle noted, if the SELECT does not aggregate. */
  static Optional<Aggregation> of(
      Compilation compilation,
      Rel.Project select,
      int firstBranch,
      FactColumns dimensions,
      FactColumns measures) {
    Rel below = select.input() instanceof Rel.Filter having ? having.input() : select.input();
    if (below instanceof Rel.Reduce totals) {
      return Optional.of(
          new Aggregation(compilation, select, totals, firstBranch, dimensions, measures));
    }
    compilation.refuse(
        select.at(),
        "A fact holds totals, and this SELECT has no aggregate. Add SUM or COUNT, and GROUP BY"
            + " the other columns. For a row for each source row, group by its key too.");
    return Optional.empty();
  }

  List<JoinBlock> joins() {
    return branches.stream().map(branch -> ((Rel.Joins) branch.input()).block()).toList();
  }

  /**
   * Adds the SELECT's columns as they are, if the fact's netted rows are already its result: its
   * keys, and then {@code COALESCE(SUM(x), 0)} for each measure, having some {@code SUM(x) <> 0}.
   * Such a fact needs neither a count of rows nor a finish.
   */
  boolean addIfPlainSums() {
    List<Expr> items = select.columns().stream().map(item -> writtenOut(item.value())).toList();
    List<Expr> keys = items.stream().takeWhile(item -> !item.contains(Op.AGGREGATE)).toList();
    List<Expr> sums = new ArrayList<>();
    items.stream()
        .skip(keys.size())
        .forEach(item -> sums.add(sumOrZero(item, Op.CALL, "COALESCE")));
    Expr having = having();
    if (having == null
        || sums.contains(REFUSED)
        || !(having.is(Op.OR) ? having.args() : List.of(having))
            .stream().map(test -> sumOrZero(test, Op.COMPARE, "<>")).toList().equals(sums)
        || !totals.keys().stream().allMatch(key -> keys.contains(key.value()))
        || select.columns().stream().anyMatch(item -> item.name().equalsIgnoreCase("AuditID"))) {
      return false;
    }
    for (int i = 0; i < items.size(); i++) {
      boolean key = i < keys.size();
      Expr value = key ? keys.get(i) : sums.get(i - keys.size());
      String name = select.columns().get(i).name();
      compilation
          .attempt(
              () -> key ? storable(inBranches(value)) : summable(value, inBranches(value.arg(0))))
          .filter(values -> !values.contains(REFUSED))
          .ifPresent(values -> (key ? dimensions : measures).addAsNamed(values, firstBranch, name));
    }
    return true;
  }

  /** The SUM, if the node applies this function or operator to one and to zero. */
  private static Expr sumOrZero(Expr node, Op op, String text) {
    List<Expr> args = node.args().stream().map(Typer::asTyped).toList();
    boolean fits =
        node.is(op)
            && node.text().equals(text)
            && args.size() == 2
            && args.get(0).is(Op.AGGREGATE)
            && args.get(0).text().equals("SUM")
            && args.get(1).equals(Typing.number(0));
    return fits ? args.get(0) : REFUSED;
  }

  /**
   * Adds the columns that the SELECT needs, and returns how its result follows from them.
   *
   * @param number its place in a UNION ALL, from 1, which keeps its rows apart; 0 if there is none
   */
  Node.Part split(int number) {
    // The query's own columns come first in the fact table, and under their own names.
    for (Rel.Column column : select.columns()) {
      Expr item = writtenOut(column.value());
      if (item.is(Op.AGGREGATE)
          ? item.text().matches("SUM|COUNT(_BIG)?")
          : !item.contains(Op.AGGREGATE)) {
        finish(item, column.name(), true);
      }
    }
    for (Rel.Column key : totals.keys()) {
      compilation.attempt(() -> group(inBranches(key.value()), key.name()));
    }
    List<Expr> values =
        select.columns().stream()
            .map(column -> inView(finish(writtenOut(column.value()), column.name(), false)))
            .toList();
    Expr condition = having();
    Expr having = condition == null ? null : inView(finish(condition, "Having", false));
    // It keeps a group whose sums are all zero.
    measures.withOwn(same(Typing.number(1)), firstBranch, "SourceRows");
    if (groupBy.isEmpty()
        && values.stream().noneMatch(value -> value.contains(Op.AGGREGATE))
        && having == null
        && compilation.obstacles.isEmpty()) {
      compilation.refuse(
          select.at(), "This SELECT gives only constants. Add an aggregate or a column.");
    }
    return new Node.Part(values, rowsOf(number), List.copyOf(groupBy), having);
  }

  private @Nullable Expr having() {
    return select.input() instanceof Rel.Filter having ? writtenOut(having.condition()) : null;
  }

  /** With the keys and aggregates themselves in place of the references to them. */
  private Expr writtenOut(Expr overTotals) {
    return overTotals.is(Op.REF)
        ? Stream.concat(totals.keys().stream(), totals.aggregates().stream())
            .filter(column -> column.ref().equals(overTotals))
            .findFirst()
            .orElseThrow()
            .value()
            .placed(overTotals.at())
        : overTotals.mapArgs(this::writtenOut);
  }

  static boolean isConstant(Expr value) {
    return !value.contains(Op.COLUMN) && !value.contains(Op.REF);
  }

  private @Nullable Expr rowsOf(int number) {
    return number == 0
        ? null
        : Typing.of(
            Op.COMPARE,
            "=",
            dimensions.withOwn(same(Typing.number(number)), firstBranch, "Branch"),
            Typing.number(number));
  }

  /** The expression over the fact's totals. A column that is all of an item gets its name. */
  private Expr finish(Expr expr, String name, boolean whole) {
    if (expr.is(Op.AGGREGATE)) {
      return compilation.orRefused(() -> aggregate(expr, name, whole).placed(expr.at()));
    }
    if (expr.contains(Op.AGGREGATE)) {
      Expr node = expr.mapArgs(arg -> finish(Typer.asTyped(arg), name, false));
      return node.args().contains(REFUSED)
          ? REFUSED
          : compilation.orRefused(() -> Typing.typed(node));
    }
    List<Expr> values = inBranches(expr);
    if (values.contains(REFUSED)) {
      return REFUSED;
    }
    if (isConstant(expr) && (totals.keys().isEmpty() || expr.args().isEmpty())) {
      return expr;
    }
    // It follows from the group's keys, so grouping by it too splits no group.
    boolean condition = expr.type().equals(SqlType.CONDITION);
    return compilation.orRefused(
        () -> {
          Expr key =
              group(
                      condition ? each(values, Portable::flag) : values,
                      whole ? name : partName(name, "Key"))
                  .placed(expr.at());
          return condition ? Portable.isSet(key) : key;
        });
  }

  private Expr group(List<Expr> values, String name) {
    if (values.contains(REFUSED)) {
      return REFUSED;
    }
    Expr key = dimension(values, name);
    if (!groupBy.contains(key)) {
      groupBy.add(key);
    }
    return key;
  }

  private Expr dimension(List<Expr> values, String name) {
    return dimensions.with(storable(values), firstBranch, name);
  }

  private static List<Expr> storable(List<Expr> values) {
    return values.contains(REFUSED)
        ? values
        : each(values, value -> Pushdown.requireStorable(Typing.requireValue(value)));
  }

  private static List<Expr> summable(Expr call, List<Expr> values) {
    SqlType type = Types.common(values.stream().map(Expr::type).toList());
    if (!values.contains(REFUSED) && !type.exactNumber() && !type.is(Family.DECIMAL)) {
      throw new Refused(
          call.at(),
          "%s of %s cannot be kept exact%s. Cast its argument, as in CAST(%s AS decimal(19,4))."
              .formatted(
                  call.text().replace(" DISTINCT", ""),
                  type,
                  type.is(Family.FLOAT) ? ", because a sum of floats depends on their order" : "",
                  call.arg(0).is(Op.COLUMN) ? Names.bracket(call.arg(0).text()) : "value"));
    }
    return values;
  }

  private Expr inView(Expr node) {
    // The sum of an unbounded decimal is exact too, although arithmetic on it is not.
    if (node.is(Op.STORED)
        || isRefused(node)
        || node.is(Op.AGGREGATE)
        || (node.calls("COALESCE")
            && node.arg(0).is(Op.AGGREGATE)
            && node.arg(1).equals(Typing.cast(Typing.number(0), node.type())))) {
      return node;
    }
    Expr plain = Portable.spelledOut(node);
    Optional<String> obstacle =
        Portable.obstacle(plain)
            .or(
                () ->
                    Optional.of("a comparison of text")
                        .filter(
                            any -> plain.is(Op.COMPARE) && plain.arg(0).type().is(Family.TEXT)));
    if (obstacle.isPresent()) {
      compilation.refuse(
          node.at(),
          "This is over totals, so the warehouse computes it, and cannot match the source's result for %s. Over totals use comparisons, CASE, COALESCE, ROUND and + - * / on exact numbers. Apply anything else when you query the fact."
              .formatted(obstacle.get()));
      return REFUSED;
    }
    return Portable.finished(plain.mapArgs(arg -> inView(Portable.explicit(arg))));
  }

  private Expr aggregate(Expr call, String name, boolean whole) {
    List<Expr> values = inBranches(call.arg(0));
    if (values.contains(REFUSED)) {
      return REFUSED;
    }
    String function = call.text().replace(" DISTINCT", "");
    SqlType type = Types.common(values.stream().map(Expr::type).toList());
    SqlType counted = Types.ofSum(function.equals("COUNT_BIG") ? SqlType.BIGINT : SqlType.INT);
    if (function.matches("SUM|AVG")) {
      summable(call, values);
    }
    if (function.matches("MIN|MAX")) {
      if (!type.number() && !type.is(Family.MOMENT) && !type.name().equals("time")) {
        throw new Refused(
            call.at(),
            "%s of %s is not supported, because the warehouse orders it differently than the source. Put the column in GROUP BY instead."
                .formatted(function, type));
      }
      return Expr.of(Op.AGGREGATE, function, dimension(values, partName(name, "Of"))).typed(type);
    }
    Expr sum;
    Expr count;
    if (call.text().endsWith("DISTINCT")) {
      Expr key =
          dimension(
              type.is(Family.TEXT)
                  ? each(
                      values, text -> new Collations(compilation).comparable(List.of(text)).get(0))
                  : values,
              partName(name, "Of"));
      count = Expr.of(Op.AGGREGATE, "COUNT DISTINCT", key).typed(counted);
      sum =
          function.startsWith("COUNT")
              ? count
              : Expr.of(Op.AGGREGATE, "SUM DISTINCT", key).typed(Types.ofSum(type));
    } else if (function.startsWith("COUNT")) {
      return total(
          each(values, Aggregation::oneUnlessNull),
          whole ? name : partName(name, "Count"),
          counted);
    } else {
      sum = total(values, whole ? name : partName(name, "Sum"), Types.ofSum(type));
      count =
          function.equals("AVG")
              ? total(each(values, Aggregation::oneUnlessNull), partName(name, "Count"), counted)
              : sum;
    }
    return function.equals("AVG") ? Typing.of(Op.ARITHMETIC, "/", sum, count) : sum;
  }

  private static Expr oneUnlessNull(Expr value) {
    Expr one = Typing.number(1);
    return value.is(Op.NUMBER)
        ? one
        : Typing.of(
            Op.CASE,
            "",
            Typing.of(Op.NOT, "", Typing.of(Op.IS_NULL, "", value)),
            one,
            Typing.of(Op.NULL, ""));
  }

  /** Without GROUP BY there is a row even if the fact has none, and its sums are then 0. */
  private Expr total(List<Expr> values, String name, SqlType type) {
    List<Expr> typed =
        each(values, value -> value.is(Op.NULL) ? Typing.nullOf(SqlType.INT) : value);
    Expr sum = Expr.of(Op.AGGREGATE, "SUM", measures.with(typed, firstBranch, name)).typed(type);
    return totals.keys().isEmpty()
        ? Expr.of(Op.CALL, "COALESCE", sum, Typing.cast(Typing.number(0), type)).typed(type)
        : sum;
  }

  /** What an expression below the totals is in each branch. */
  private List<Expr> inBranches(Expr expr) {
    return inBranches.computeIfAbsent(
        expr,
        same ->
            branches.stream()
                .map(branch -> compilation.typer.inlined(expr, branch.columns()))
                .toList());
  }

  private List<Expr> same(Expr value) {
    return Collections.nCopies(branches.size(), value);
  }

  private static List<Expr> each(List<Expr> values, UnaryOperator<Expr> change) {
    return values.stream().map(change).toList();
  }
}
