package io.tidemark.compile;

import static io.tidemark.compile.Compilation.REFUSED;
import static io.tidemark.compile.Compilation.isRefused;
import static io.tidemark.ir.Node.partName;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.ir.Node;
import io.tidemark.ir.Rel;
import io.tidemark.model.SqlType;
import io.tidemark.model.SqlType.Family;
import io.tidemark.sql.Refused;
import io.tidemark.tsql.Types;
import io.tidemark.tsql.Typing;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Splits a SELECT that aggregates into additive columns of a node, and what its finish computes
 * from them. AVG is a sum and a count. The argument of MIN, MAX or DISTINCT is a further dimension.
 */
final class Aggregation {
  private final Compilation compilation;
  private final Selection select;
  private final Rel.Reduce totals;
  private final NodeColumns.Branches branches;
  private final int firstBranch;
  private final FactColumns dimensions;
  private final FactColumns measures;
  private final List<Expr> groupBy = new ArrayList<>();
  private final ViewPart view;

  /** The SELECT's base is a reduce, whose rows are those of the branches. */
  Aggregation(
      Compilation compilation, Selection select, NodeColumns.Branches branches, ViewPart view) {
    this.compilation = compilation;
    this.select = select;
    this.totals = (Rel.Reduce) select.base();
    this.branches = branches;
    this.firstBranch = branches.first();
    this.dimensions = branches.node().dimensions();
    this.measures = branches.node().measures();
    this.view = view;
  }

  /**
   * Adds the SELECT's columns as they are, if the fact's netted rows are already its result: its
   * keys, and then {@code COALESCE(SUM(x), 0)} for each measure, having some {@code SUM(x) <> 0}.
   * Such a fact needs neither a count of rows nor a finish. Returns how it would be regrouped.
   */
  Optional<Node.Part> addIfPlainSums() {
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
        || sums.stream().anyMatch(sum -> sum.type().is(Family.FLOAT))
        || !keys.stream().allMatch(key -> isKey(key) || !hasSpellings(key))
        || !totals.keys().stream().allMatch(key -> keys.contains(key.value()))
        || select.columns().stream().anyMatch(item -> item.name().equalsIgnoreCase("AuditID"))) {
      return Optional.empty();
    }
    List<Expr> shown = new ArrayList<>();
    List<Expr> notZero = new ArrayList<>();
    for (int i = 0; i < items.size(); i++) {
      boolean key = i < keys.size();
      Expr value = key ? keys.get(i) : sums.get(i - keys.size());
      String name = select.columns().get(i).name();
      List<Expr> values =
          compilation
              .attempt(
                  () ->
                      key ? storable(inBranches(value)) : summable(value, inBranches(value.arg(0))))
              .orElse(List.of(REFUSED));
      if (values.contains(REFUSED)) {
        continue;
      }
      Expr column = (key ? dimensions : measures).addAsNamed(values, firstBranch, name);
      if (key) {
        shown.add(compilation.orRefused(() -> grouped(column, values, name)));
      } else {
        shown.add(Expr.of(Op.AGGREGATE, "SUM", column));
        notZero.add(ViewPart.isNotZero(shown.get(shown.size() - 1)));
      }
    }
    return Optional.of(
        new Node.Part(
            shown,
            null,
            List.copyOf(groupBy),
            Conditions.any(notZero.stream()),
            view.failures(),
            null));
  }

  /** The SUM, if the node applies this function or operator to one and to zero. */
  private static Expr sumOrZero(Expr node, Op op, String text) {
    List<Expr> args = node.args().stream().map(Expr::withoutImplicitCast).toList();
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
          : !item.contains(Op.AGGREGATE) || (isSumOrZero(item) && item.type().is(Family.FLOAT))) {
        finish(item, column.name(), true, false);
      }
    }
    for (Rel.Column key : totals.keys()) {
      compilation.attempt(() -> group(inBranches(key.value()), key.name()));
    }
    List<Expr> overTotals =
        select.columns().stream()
            .map(column -> finish(writtenOut(column.value()), column.name(), false, false))
            .toList();
    Expr condition = having();
    Expr having =
        condition == null
            ? null
            : view.of(finish(condition, "Having", false, false), "HAVING", null);
    List<Expr> values =
        IntStream.range(0, overTotals.size())
            .mapToObj(i -> view.of(overTotals.get(i), select.columns().get(i).name(), having))
            .toList();
    // It keeps a group whose sums are all zero.
    branches.countRows();
    boolean aggregates =
        !groupBy.isEmpty()
            || having != null
            || values.stream().anyMatch(value -> value.contains(Op.AGGREGATE));
    return new Node.Part(
        values,
        branches.rowsOf(number),
        List.copyOf(groupBy),
        // Constants alone would not make one row of the totals.
        aggregates ? having : Conditions.allOrTrue(List.of()),
        view.failures(),
        null);
  }

  private @Nullable Expr having() {
    Expr condition = select.condition();
    return condition == null ? null : writtenOut(condition);
  }

  /** With the keys and aggregates themselves in place of the references to them. */
  private Expr writtenOut(Expr overTotals) {
    return overTotals.is(Op.REF)
        ? totals.columns().stream()
            .filter(column -> column.isReadBy(overTotals))
            .findFirst()
            .orElseThrow()
            .value()
            .placed(overTotals.at())
        : overTotals.mapArgs(this::writtenOut);
  }

  /** The expression over the fact's totals. A column that is all of an item gets its name. */
  private Expr finish(Expr expr, String name, boolean whole, boolean spacesCount) {
    if (expr.is(Op.AGGREGATE)) {
      return compilation.orRefused(
          () -> aggregate(expr, name, whole, spacesCount).placed(expr.at()));
    }
    if (expr.contains(Op.AGGREGATE) || waitsForHaving(expr)) {
      boolean inArgs = Spellings.spacesCount(expr, spacesCount);
      Expr node =
          expr.mapArgs(
              arg ->
                  isSumOrZero(expr) && arg.contains(Op.AGGREGATE)
                      ? compilation.orRefused(() -> sumOrZero(arg.withoutImplicitCast(), name, whole))
                      : finish(arg.withoutImplicitCast(), name, false, inArgs));
      return node.args().contains(REFUSED) ? REFUSED : compilation.typer.typed(node);
    }
    List<Expr> values = inBranches(expr);
    if (values.contains(REFUSED)) {
      return REFUSED;
    }
    if (expr.isConstant() && (totals.keys().isEmpty() || PlainRows.isLiteral(expr))) {
      return expr;
    }
    boolean condition = expr.type().equals(SqlType.CONDITION);
    return compilation.orRefused(
        () -> {
          Expr key =
              ofKeys(
                      expr,
                      condition ? each(values, Portable::flag) : values,
                      whole ? name : partName(name, "Key"),
                      spacesCount && expr.type().is(Family.TEXT))
                  .placed(expr.at());
          return condition ? Portable.isSet(key) : key;
        });
  }

  /** The source would compute it for every group, and fail for one that HAVING leaves out. */
  private boolean waitsForHaving(Expr ofKeys) {
    return !select.conditions().isEmpty()
        && !isKey(ofKeys)
        && !ofKeys.isConstant()
        && Hazards.mayFail(withPlainKeys(ofKeys))
        && Portable.obstacle(Portable.spelledOut(ofKeys), compilation.warehouseWriter()).isEmpty();
  }

  private Expr withPlainKeys(Expr expr) {
    return expr.replaced(
        node -> isKey(node) ? Expr.stored(Expr.NO_INPUT, "k0", node.type()) : null);
  }

  /** The value of an expression that follows from the group's keys. The source computes it. */
  private Expr ofKeys(Expr expr, List<Expr> values, String name, boolean withSpaces) {
    if (withSpaces) {
      return anyOf(withSpaces(values, name));
    }
    // Grouping by it too splits no group, unless the spellings of a key give it several values.
    return isKey(expr) || !hasSpellings(expr)
        ? group(values, name)
        : anyOf(dimension(values, name));
  }

  private boolean isKey(Expr expr) {
    return totals.keys().stream().anyMatch(key -> key.value().equals(expr));
  }

  private boolean hasSpellings(Expr expr) {
    return totals.keys().stream()
        .map(Rel.Column::value)
        .filter(key -> key.type().is(Family.TEXT) && !Spellings.areFixed(inBranches(key)))
        .anyMatch(key -> Spellings.showIn(expr, key, false));
  }

  private static Expr anyOf(Expr value) {
    return Expr.of(Op.AGGREGATE, Expr.ANY, value).typed(value.type());
  }

  private Expr withSpaces(List<Expr> texts, String name) {
    return Spellings.unmarked(
        dimension(each(texts, Spellings::marked), name),
        Types.common(texts.stream().map(Expr::type).toList()));
  }

  private Expr group(List<Expr> values, String name) {
    return values.contains(REFUSED) ? REFUSED : grouped(dimension(values, name), values, name);
  }

  /** Groups by a dimension, and returns what a group shows for it. */
  private Expr grouped(Expr dimension, List<Expr> values, String name) {
    Collations.requireOne(dimension.type(), values.get(0));
    Expr key =
        Spellings.areFixed(values) ? dimension.typed(dimension.type().collated(null)) : dimension;
    if (!groupBy.contains(key)) {
      groupBy.add(key);
      view.groupsBy(key, name);
    }
    return key.type().folds() ? anyOf(key) : dimension;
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
    if (!values.contains(REFUSED)) {
      Aggregates.requireNumber(call.text(), call, type);
    }
    return values;
  }

  private Expr aggregate(Expr call, String name, boolean whole, boolean spacesCount) {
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
    if (call.picksAny()) {
      String of = partName(name, "Of");
      return anyOf(
          spacesCount && type.is(Family.TEXT) ? withSpaces(values, of) : dimension(values, of));
    } else if (function.matches("MIN|MAX")) {
      return extreme(call, function, partName(name, "Of"), spacesCount);
    }
    Expr sum;
    Expr count;
    if (call.text().endsWith("DISTINCT")) {
      Collations.requireOne(type, call);
      Expr key = dimension(values, partName(name, "Of"));
      key = Spellings.areFixed(values) ? key.typed(key.type().collated(null)) : key;
      count = Expr.of(Op.AGGREGATE, "COUNT DISTINCT", key).typed(counted);
      sum =
          function.startsWith("COUNT")
              ? count
              : Expr.of(Op.AGGREGATE, "SUM DISTINCT", key).typed(Types.ofSum(type));
    } else if (function.startsWith("COUNT")) {
      return orZero(count(values, whole ? name : partName(name, "Count"), counted));
    } else if (function.equals("AVG")) {
      sum = sum(values, name, false, this::orZero);
      count = orZero(count(values, partName(name, "Count"), counted));
    } else {
      return sum(values, name, whole, total -> nullWithoutValues(total, values, name));
    }
    return function.equals("AVG") ? Hazards.average(sum, count) : sum;
  }

  private Expr extreme(Expr call, String function, String name, boolean spacesCount) {
    List<Expr> values = inBranches(call.arg(0));
    SqlType type = Types.common(values.stream().map(Expr::type).toList());
    if (!type.number() && !Types.isTemporal(type) && !type.is(Family.TEXT)) {
      throw new Refused(
          call.at(),
          "%s of %s is not supported. Cast it to a number or a text, or put the column in GROUP BY."
              .formatted(function, type));
    }
    Collations.requireOne(type, call);
    Expr value =
        spacesCount && type.is(Family.TEXT) ? withSpaces(values, name) : dimension(values, name);
    return Expr.of(Op.AGGREGATE, function, value).typed(type);
  }

  /** Whether it is COALESCE or ISNULL of a SUM and 0, which needs no count of the sum's values. */
  private static boolean isSumOrZero(Expr node) {
    return !isRefused(sumOrZero(node, Op.CALL, node.calls("ISNULL") ? "ISNULL" : "COALESCE"));
  }

  private Expr sumOrZero(Expr call, String name, boolean whole) {
    List<Expr> values = summable(call, inBranches(call.arg(0)));
    return values.contains(REFUSED) ? REFUSED : sum(values, name, whole, this::orZero);
  }

  private Expr sum(List<Expr> values, String name, boolean whole, UnaryOperator<Expr> ifEmpty) {
    SqlType type = Types.common(values.stream().map(Expr::type).toList());
    String column = whole ? name : partName(name, "Sum");
    if (!type.is(Family.FLOAT)) {
      return ifEmpty.apply(total(values, column, Types.ofSum(type)));
    }
    Expr total = total(each(values, FloatSums::inFixedPoint), column, FloatSums.FIXED_POINT);
    List<Expr> misfits =
        each(values, value -> Typing.onlyIf(FloatSums.doesNotFit(value), Typing.number(1)));
    view.fail(
        ViewPart.whileCounted(
            measures.with(misfits, firstBranch, partName(name, "Errors")), Reasons.ofFloat(name)));
    return Typing.cast(ifEmpty.apply(total), SqlType.FLOAT);
  }

  private Expr nullWithoutValues(Expr sum, List<Expr> values, String name) {
    boolean alwaysHasOne =
        IntStream.range(0, values.size())
            .allMatch(i -> Nulls.isNever(values.get(i), column -> isNeverNull(column, i)));
    return alwaysHasOne
        ? sum
        : sum.withArgs(
            List.of(sum.arg(0), count(values, partName(name, "Count"), SqlType.BIGINT).arg(0)));
  }

  private boolean isNeverNull(Expr column, int branch) {
    return branches.joins().get(branch).required().contains(column.input())
        && !compilation.column(column).nullable();
  }

  private Expr count(List<Expr> values, String name, SqlType type) {
    return total(each(values, Aggregation::oneUnlessNull), name, type);
  }

  private static Expr oneUnlessNull(Expr value) {
    Expr one = Typing.number(1);
    return value.is(Op.NUMBER) ? one : Typing.onlyIf(Conditions.isNotNull(value), one);
  }

  private Expr total(List<Expr> values, String name, SqlType type) {
    List<Expr> typed =
        each(values, value -> value.is(Op.NULL) ? Typing.nullOf(SqlType.INT) : value);
    return Expr.of(Op.AGGREGATE, "SUM", measures.with(typed, firstBranch, name)).typed(type);
  }

  /** Without GROUP BY there is a row even if the fact has none. */
  private Expr orZero(Expr sum) {
    return totals.keys().isEmpty()
        ? Expr.of(Op.CALL, "COALESCE", sum, Typing.cast(Typing.number(0), sum.type()))
            .typed(sum.type())
        : sum;
  }

  private List<Expr> inBranches(Expr expr) {
    return branches.valuesOf(expr);
  }

  private static List<Expr> each(List<Expr> values, UnaryOperator<Expr> change) {
    return values.stream().map(change).toList();
  }
}
