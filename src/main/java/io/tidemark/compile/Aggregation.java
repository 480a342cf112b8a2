package io.tidemark.compile;

import static io.tidemark.ir.Node.partName;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.ir.Node;
import io.tidemark.model.SqlType;
import io.tidemark.model.SqlType.Family;
import io.tidemark.sql.Refused;
import io.tidemark.sql.Select;
import io.tidemark.tsql.Types;
import io.tidemark.tsql.Typing;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Splits one outermost SELECT into additive columns of the fact table, and what its views compute
 * from them. AVG is a sum and a count. The argument of MIN, MAX or DISTINCT is a further dimension.
 */
final class Aggregation {

  private final Binder binder;
  private final List<Scope> branches;
  private final int firstBranch;
  private final FactColumns dimensions;
  private final FactColumns measures;
  private final List<List<Expr>> groupKeys = new ArrayList<>();
  private final List<Expr> groupBy = new ArrayList<>();

  Aggregation(
      Binder binder,
      List<Scope> branches,
      int firstBranch,
      FactColumns dimensions,
      FactColumns measures) {
    this.binder = binder;
    this.branches = branches;
    this.firstBranch = firstBranch;
    this.dimensions = dimensions;
    this.measures = measures;
  }

  /**
   * Adds the columns that the SELECT needs.
   *
   * @param names of its columns
   * @param number its place in a UNION ALL, from 1, which keeps its rows apart; 0 if there is none
   */
  Node.Part split(Select select, List<String> names, int number) {
    List<Expr> items = select.values().map(Select.Value::value).toList();
    for (Expr key : groupKeys(select, items)) {
      groupKeys.add(bound(key));
    }
    // The query's own columns come first in the fact table, and under their own names.
    for (int i = 0; i < items.size(); i++) {
      Expr item = items.get(i);
      if (item.is(Op.AGGREGATE)
          ? item.text().matches("SUM|COUNT(_BIG)?")
          : !item.contains(Op.AGGREGATE)) {
        finish(item, names.get(i), true);
      }
    }
    groupKeys(select, items)
        .forEach(key -> group(bound(key), key.is(Op.NAME) ? key.text() : "Group"));
    List<Expr> values = new ArrayList<>();
    for (int i = 0; i < items.size(); i++) {
      values.add(inView(Typing.requireValue(finish(items.get(i), names.get(i), false))));
    }
    Expr having =
        select.having() == null
            ? null
            : inView(Typing.requireCondition(finish(select.having(), "Having", false)));
    // It keeps a group whose sums are all zero.
    measures.withOwn(same(Typing.number(1)), firstBranch, "SourceRows");
    if (groupBy.isEmpty()
        && values.stream().noneMatch(value -> value.contains(Op.AGGREGATE))
        && having == null) {
      throw new Refused(
          select.at(), "This SELECT gives only constants. Add an aggregate or a column.");
    }
    return new Node.Part(values, rowsOf(number), List.copyOf(groupBy), having);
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

  private static List<Expr> groupKeys(Select select, List<Expr> items) {
    if (!select.aggregates()) {
      throw new Refused(
          select.at(),
          "A fact holds totals, and this SELECT has no aggregate. Add SUM or COUNT, and GROUP BY"
              + " the other columns. For a row for each source row, group by its key too.");
    }
    if (select.distinct()) {
      if (!select.groupBy().isEmpty()
          || select.having() != null
          || items.stream().anyMatch(item -> item.contains(Op.AGGREGATE))) {
        throw new Refused(
            select.at(),
            "DISTINCT over groups is not supported. Remove it, and select every column of GROUP"
                + " BY.");
      }
      return items.stream().filter(item -> item.contains(Op.NAME)).toList();
    }
    for (Expr key : select.groupBy()) {
      if (!key.contains(Op.NAME)) {
        throw new Refused(
            key.at(),
            "In T-SQL each entry of GROUP BY has a column, and none is a position. Repeat the"
                + " expression.");
      }
    }
    return select.groupBy();
  }

  /** The expression over the fact's totals. A column that is all of an item gets its name. */
  private Expr finish(Expr parsed, String name, boolean whole) {
    if (parsed.is(Op.AGGREGATE)) {
      return aggregate(parsed, name, whole).placed(parsed.at());
    }
    if (parsed.contains(Op.AGGREGATE)) {
      return Typing.typed(parsed.mapArgs(arg -> finish(arg, name, false)));
    }
    List<Expr> values = bound(parsed);
    if (!parsed.contains(Op.NAME) && (groupKeys.isEmpty() || values.get(0).args().isEmpty())) {
      return values.get(0);
    }
    requireGrouped(parsed);
    // It follows from the group's keys, so grouping by it too splits no group.
    boolean condition = values.get(0).type().equals(SqlType.CONDITION);
    Expr key =
        group(
                condition ? each(values, Portable::flag) : values,
                whole ? name : partName(name, "Key"))
            .placed(parsed.at());
    return condition ? Portable.isSet(key) : key;
  }

  private Expr group(List<Expr> values, String name) {
    Expr key = dimension(values, name);
    if (!groupBy.contains(key)) {
      groupBy.add(key);
    }
    return key;
  }

  private Expr dimension(List<Expr> values, String name) {
    return dimensions.with(
        each(values, value -> Pushdown.requireStorable(Typing.requireValue(value))),
        firstBranch,
        name);
  }

  private void requireGrouped(Expr parsed) {
    if (!groupKeys.contains(bound(parsed))) {
      if (parsed.is(Op.NAME)) {
        throw new Refused(
            parsed.at(),
            parsed.text()
                + " is neither in GROUP BY nor inside an aggregate. Put it in one of them.");
      }
      parsed.args().forEach(this::requireGrouped);
    }
  }

  private Expr inView(Expr node) {
    // The sum of an unbounded decimal is exact too, although arithmetic on it is not.
    if (node.is(Op.STORED)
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
      throw new Refused(
          node.at(),
          "This is over totals, so the warehouse computes it, and cannot match the source's result for %s. Over totals use comparisons, CASE, COALESCE, ROUND and + - * / on exact numbers. Apply anything else when you query the fact."
              .formatted(obstacle.get()));
    }
    return Portable.finished(plain.mapArgs(arg -> inView(Portable.explicit(arg))));
  }

  private Expr aggregate(Expr parsed, String name, boolean whole) {
    List<Expr> values = each(bound(parsed.arg(0)), Typing::requireValue);
    String function = parsed.text().replace(" DISTINCT", "");
    SqlType type = Types.common(values.stream().map(Expr::type).toList());
    SqlType counted = Types.ofSum(function.equals("COUNT_BIG") ? SqlType.BIGINT : SqlType.INT);
    if (function.matches("SUM|AVG") && !(type.exactNumber() || type.is(Family.DECIMAL))) {
      throw new Refused(
          parsed.at(),
          "%s of %s cannot be kept exact%s. Cast its argument, as in CAST(value AS decimal(19,4))."
              .formatted(
                  function,
                  type,
                  type.is(Family.FLOAT) ? ", because a sum of floats depends on their order" : ""));
    }
    if (function.matches("MIN|MAX")) {
      if (!type.number() && !type.is(Family.MOMENT) && !type.name().equals("time")) {
        throw new Refused(
            parsed.at(),
            "%s of %s is not supported, because the warehouse orders it differently than the source. Put the column in GROUP BY instead."
                .formatted(function, type));
      }
      return Expr.of(Op.AGGREGATE, function, dimension(values, partName(name, "Of"))).typed(type);
    }
    Expr sum;
    Expr count;
    if (parsed.text().endsWith("DISTINCT")) {
      Expr key =
          dimension(
              type.is(Family.TEXT)
                  ? each(values, text -> new Collations(binder).comparable(List.of(text)).get(0))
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
    return groupKeys.isEmpty()
        ? Expr.of(Op.CALL, "COALESCE", sum, Typing.cast(Typing.number(0), type)).typed(type)
        : sum;
  }

  private List<Expr> bound(Expr parsed) {
    return branches.stream().map(scope -> binder.bind(parsed, scope)).toList();
  }

  private List<Expr> same(Expr value) {
    return Collections.nCopies(branches.size(), value);
  }

  private static List<Expr> each(List<Expr> values, UnaryOperator<Expr> change) {
    return values.stream().map(change).toList();
  }
}
