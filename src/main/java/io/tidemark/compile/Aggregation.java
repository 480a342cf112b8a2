package io.tidemark.compile;

import static io.tidemark.compile.Compilation.REFUSED;
import static io.tidemark.ir.Node.partName;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.ir.Node;
import io.tidemark.ir.Rel;
import io.tidemark.model.SqlType;
import io.tidemark.model.SqlType.Family;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Splits a SELECT that aggregates into the columns that a node stores, and the expressions that its
 * finish computes from them. {@link GroupKeys} stores the keys, and {@link StoredAggregates} the
 * aggregates.
 */
final class Aggregation {
  private final Compilation compilation;
  private final Selection select;
  private final NodeColumns.Branches branches;
  private final ViewPart view;
  private final GroupKeys keys;
  private final StoredAggregates calls;

  /**
   * Where in an item an expression stands.
   *
   * @param spacesCount whether a text's trailing spaces go into a result
   * @param guarded whether a CASE or a COALESCE around it can keep it from being evaluated
   */
  private record Site(boolean spacesCount, boolean guarded) {
    static final Site PLAIN = new Site(false, false);

    Site ofArgument(Expr node, int index) {
      return new Site(
          Spellings.spacesCount(node, spacesCount), guarded || Guards.isGuarded(node, index));
    }
  }

  /**
   * The SELECT's base must be a {@link Rel.Reduce}, and the branches are the rows that it reads.
   */
  Aggregation(
      Compilation compilation, Selection select, NodeColumns.Branches branches, ViewPart view) {
    this.compilation = compilation;
    this.select = select;
    this.branches = branches;
    this.view = view;
    this.keys = new GroupKeys(select.reduce().keys(), branches, view);
    this.calls = new StoredAggregates(compilation, keys, branches, view);
  }

  /**
   * Adds the columns that the SELECT needs, and returns how its result follows from them.
   *
   * @param number its place in a UNION ALL, from 1, which keeps its rows apart; 0 if there is none
   */
  Node.Part split(int number) {
    // The query's own columns come first in the fact table, and under their own names.
    for (Rel.Column column : select.columns()) {
      Expr item = select.writtenOut(column.value());
      if (item.is(Op.AGGREGATE)
          ? item.text().matches("SUM|COUNT(_BIG)?")
          : !item.contains(Op.AGGREGATE)
              || (StoredAggregates.isSumOrZero(item) && item.type().is(Family.FLOAT))) {
        finish(item, column.name(), true, Site.PLAIN);
      }
    }
    for (Rel.Column key : select.reduce().keys()) {
      compilation.attempt(() -> keys.group(branches.valuesOf(key.value()), key.name()));
    }
    List<Expr> overTotals =
        select.columns().stream()
            .map(
                column ->
                    finish(select.writtenOut(column.value()), column.name(), false, Site.PLAIN))
            .toList();
    Expr condition = select.having();
    Expr having =
        condition == null
            ? null
            : view.of(finish(condition, "Having", false, Site.PLAIN), "HAVING", null);
    List<Expr> values =
        IntStream.range(0, overTotals.size())
            .mapToObj(i -> view.of(overTotals.get(i), select.columns().get(i).name(), having))
            .toList();
    // The count keeps a group in the fact even when all of its sums are zero.
    branches.countRows();
    boolean aggregates =
        !keys.groupBy().isEmpty()
            || having != null
            || values.stream().anyMatch(value -> value.contains(Op.AGGREGATE));
    return new Node.Part(
        values,
        branches.rowsOf(number),
        keys.groupBy(),
        // A SELECT of only constants needs a HAVING, or it would give a row for each total.
        aggregates ? having : Conditions.allOrTrue(List.of()),
        view.failures(),
        null);
  }

  /**
   * Rewrites an expression to read the fact's totals, and adds the columns that it needs.
   *
   * @param whole whether it is all of an item, whose name its column then gets
   */
  private Expr finish(Expr expr, String name, boolean whole, Site site) {
    boolean spacesCount = site.spacesCount();
    if (expr.is(Op.AGGREGATE)) {
      return compilation.orRefused(
          () -> calls.of(expr, name, whole, spacesCount).placed(expr.at()));
    }
    if (expr.contains(Op.AGGREGATE) || waitsForTotals(expr, site)) {
      List<Expr> args = new ArrayList<>();
      for (Expr arg : expr.args()) {
        args.add(
            StoredAggregates.isSumOrZero(expr) && arg.contains(Op.AGGREGATE)
                ? compilation.orRefused(
                    () -> calls.sumOrZero(arg.withoutImplicitCast(), name, whole))
                : finish(
                    arg.withoutImplicitCast(), name, false, site.ofArgument(expr, args.size())));
      }
      return args.contains(REFUSED) ? REFUSED : compilation.typer.typed(expr.withArgs(args));
    }
    List<Expr> values = branches.valuesOf(expr);
    if (values.contains(REFUSED)) {
      return REFUSED;
    }
    if (expr.isConstant() && (keys.isEmpty() || PlainRows.isLiteral(expr))) {
      return expr;
    }
    boolean condition = expr.type().equals(SqlType.CONDITION);
    return compilation.orRefused(
        () -> {
          Expr key =
              keys.valueOf(
                      expr,
                      condition ? values.stream().map(Portable::flag).toList() : values,
                      whole ? name : partName(name, "Key"),
                      spacesCount && expr.type().is(Family.TEXT))
                  .placed(expr.at());
          return condition ? Portable.isSet(key) : key;
        });
  }

  /**
   * Whether an expression over the keys must be computed with the totals. The source would compute
   * it for every group, and could fail on one that HAVING, or a CASE around it, leaves out.
   */
  private boolean waitsForTotals(Expr ofKeys, Site site) {
    return (site.guarded() || !select.conditions().isEmpty())
        && !keys.isKey(ofKeys)
        && !ofKeys.isConstant()
        && Hazards.mayFail(withPlainKeys(ofKeys))
        && Portable.obstacle(Portable.spelledOut(ofKeys), compilation.warehouseWriter()).isEmpty();
  }

  private Expr withPlainKeys(Expr expr) {
    return expr.replaced(
        node -> keys.isKey(node) ? Expr.stored(Expr.NO_INPUT, "k0", node.type()) : null);
  }
}
