package io.tidemark.compile;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.ir.Rel;
import io.tidemark.model.Collation;
import io.tidemark.model.SqlType;
import io.tidemark.model.SqlType.Family;
import io.tidemark.tsql.Types;
import io.tidemark.tsql.Typing;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Removes a subquery's parameters, so that one table can hold its rows for all outer rows, and
 * gives the equalities that join the two. If the subquery only equates parameters with values of
 * its own, those values become keys of its groups and partitions. Otherwise it is joined to a
 * {@link Domain}.
 *
 * @param parameters each with its argument, which is over the outer rows
 */
record Decorrelation(Compilation compilation, Rel outer, List<Rel.Column> parameters) {
  /** Rows without parameters. Each belongs to the outer rows that meet these equalities. */
  private record Keyed(Rel rows, List<Expr> equalities) {}

  /**
   * Joins the rows to a subquery that is one grand total, and returns the subquery's columns over
   * that join.
   */
  Selection joinTotal(Rel rows, Selection total) {
    Rel.Reduce reduce = (Rel.Reduce) total.base();
    Keyed keyed = keyed(reduce, true);
    Selection result = total.map(this::outside);
    if (keyed.equalities().isEmpty()) {
      return result.over(new Rel.Join(rows, keyed.rows(), total.at()));
    }
    List<Rel.Column> ifEmpty =
        reduce.aggregates().stream().map(each -> each.with(Aggregates.orEmpty(each))).toList();
    return result
        .map(expr -> compilation.typer.inlined(expr, ifEmpty))
        .over(new Rel.LeftJoin(rows, keyed.rows(), Conditions.all(keyed.equalities()), total.at()));
  }

  /**
   * The subquery without its parameters. Its conditions gain the equalities with the outer rows, to
   * which the caller must join its base.
   */
  Selection keyed(Selection body) {
    Keyed keyed = keyed(body.base(), false);
    Selection result = body.map(this::outside).over(keyed.rows());
    return result.where(
        Stream.concat(keyed.equalities().stream(), result.conditions().stream()).toList());
  }

  /** Replaces each parameter with the outer value that it stands for. */
  Expr outside(Expr expr) {
    return compilation.typer.inlined(expr, parameters);
  }

  /** Whether a condition uses a parameter in another way than {@code own value = outer value}. */
  boolean needsMoreThanKeys(Expr condition) {
    return hasParameter(condition) && asEquality(condition).isEmpty();
  }

  /**
   * If the condition compares a value of the subquery with an outer one, returns it with its sides
   * in that order.
   */
  Optional<Expr> innerFirst(Expr condition) {
    if (!condition.is(Op.COMPARE)
        || hasParameter(condition.arg(0)) == hasParameter(condition.arg(1))) {
      return Optional.empty();
    }
    Expr ordered =
        hasParameter(condition.arg(1))
            ? condition
            : Expr.of(Op.COMPARE, mirrored(condition.text()), condition.arg(1), condition.arg(0))
                .typed(SqlType.CONDITION);
    boolean onlyOuter =
        ordered
            .arg(1)
            .nodes()
            .noneMatch(
                node ->
                    node.is(Op.COLUMN)
                        || node.is(Op.SUBQUERY)
                        || (node.is(Op.REF) && !isParameter(node)));
    return Optional.of(ordered.mapArgs(Portable::explicit)).filter(any -> onlyOuter);
  }

  private static String mirrored(String sign) {
    return sign.equals("<>")
        ? sign
        : sign.startsWith("<") ? sign.replace('<', '>') : sign.replace('>', '<');
  }

  private Optional<Expr> asEquality(Expr condition) {
    return innerFirst(condition).filter(each -> each.text().equals("="));
  }

  private Keyed keyed(Rel rows, boolean isTotal) {
    Optional<Keyed> byOwnValues = pulledUp(rows, isTotal);
    if (byOwnValues.isPresent()) {
      return new Keyed(
          byOwnValues.get().rows(),
          byOwnValues.get().equalities().stream()
              .map(each -> compilation.typer.of(Op.COMPARE, "=", each.arg(0), outside(each.arg(1))))
              .toList());
    }
    Domain domain =
        new Domain(
            compilation,
            outer,
            parameters.stream().filter(each -> rows.nodes().anyMatch(each::isReadBy)).toList());
    Domain.Joined joined = domain.join(rows, isTotal);
    return new Keyed(joined.rows(), domain.matches(joined));
  }

  /**
   * Moves the equalities with parameters to above the operator. Empty if a parameter is used in any
   * other way.
   */
  private Optional<Keyed> pulledUp(Rel rel, boolean isTotal) {
    if (rel.nodes().noneMatch(this::isParameter)) {
      return Optional.of(new Keyed(rel, List.of()));
    } else if (rel instanceof Rel.Filter filter) {
      return pulledUp(filter.input(), false).flatMap(below -> throughFilter(below, filter));
    } else if (rel instanceof Rel.Union union) {
      return union.inputs().size() == 1
          ? pulledUp(Unions.typed(compilation, union).get(0), false)
          : Optional.empty();
    } else if (rel.expressions().stream().anyMatch(this::hasParameter)
        || (rel instanceof Rel.LeftJoin join && join.optional().nodes().anyMatch(this::isParameter))
        // A grand total has a row even where nothing matches, which grouping it would lose.
        || (rel instanceof Rel.Reduce reduce && reduce.keys().isEmpty() && !isTotal)) {
      return Optional.empty();
    }
    List<Keyed> below =
        rel.children().stream().flatMap(input -> pulledUp(input, false).stream()).toList();
    if (below.size() < rel.children().size()) {
      return Optional.empty();
    }
    Iterator<Keyed> inputs = below.iterator();
    return Optional.of(
        byEqualValues(
            rel.mapInputs(any -> inputs.next().rows()),
            below.stream().flatMap(each -> each.equalities().stream()).toList()));
  }

  private Optional<Keyed> throughFilter(Keyed below, Rel.Filter filter) {
    List<Expr> terms = Conditions.factors(filter.condition()).toList();
    return Optional.of(
            new Keyed(
                Conditions.filtered(
                    below.rows(), terms.stream().filter(each -> !hasParameter(each)).toList()),
                Stream.concat(
                        below.equalities().stream(),
                        terms.stream().flatMap(each -> asEquality(each).stream()))
                    .toList()))
        .filter(any -> terms.stream().noneMatch(this::needsMoreThanKeys));
  }

  private Keyed byEqualValues(Rel rel, List<Expr> equalities) {
    if (!(rel instanceof Rel.Reduce || rel instanceof Rel.Window)) {
      return new Keyed(rel, equalities);
    }
    List<Rel.Column> keys = new ArrayList<>();
    List<Expr> above = new ArrayList<>();
    for (Expr equality : equalities) {
      Expr own = asCompared(equality.arg(0), equality.arg(1).type());
      Rel.Column key = compilation.newColumn(own.is(Op.COLUMN) ? own.text() : "Key", own);
      keys.add(key);
      above.add(equality.withArgs(List.of(key.ref(), equality.arg(1))));
    }
    return new Keyed(Domain.splitBy(rel, keys, keys.size()), above);
  }

  /**
   * Converts the value as a comparison with the other type would. Grouping by the result then gives
   * at most one group that equals a given outer value.
   */
  private Expr asCompared(Expr value, SqlType other) {
    SqlType own = value.type();
    SqlType common = Types.common(List.of(own, other));
    if (own.is(Family.TEXT)) {
      boolean widens = Types.isUnicode(common) && !Types.isUnicode(own);
      Expr wide =
          widens
              ? Typing.cast(
                  value, SqlType.text(own.size() > Spellings.LONGEST_SIZED ? 0 : own.size()))
              : value;
      Collation wanted = common.collation();
      Collation has = own.collation();
      Collations.requireOne(common, value);
      return wanted == null || (has != null && has.name().equalsIgnoreCase(wanted.name()))
          ? wide
          : compilation.typer.of(Op.COLLATE, wanted.name(), wide);
    }
    return common.is(Family.FLOAT) && !own.equals(common) ? Typing.cast(value, common) : value;
  }

  private boolean hasParameter(Expr expr) {
    return expr.nodes().anyMatch(this::isParameter);
  }

  private boolean isParameter(Expr node) {
    return parameters.stream().anyMatch(each -> each.isReadBy(node));
  }
}
