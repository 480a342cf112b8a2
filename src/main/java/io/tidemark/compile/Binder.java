package io.tidemark.compile;

import io.tidemark.ir.Rel;
import io.tidemark.sql.ColumnNames;
import io.tidemark.sql.Query;
import io.tidemark.sql.WholeQuery;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns a syntax tree into a {@link Rel}. Each use of a CTE, a view or a fact is bound as a derived
 * table.
 *
 * @param ctes those that the text can name
 * @param enclosing the query around it, if it is a subquery
 */
record Binder(
    Compilation compilation,
    WholeQuery whole,
    List<Query.Cte> ctes,
    @Nullable Enclosing enclosing) {
  /** Binds the query of a fact or a view, and gives each of its columns a unique name. */
  static Rel.Union bind(Compilation compilation, WholeQuery whole, Query query) {
    Binder binder = new Binder(compilation, whole, query.with(), null);
    int at = query.body().at();
    Rel.Union rows = binder.renamed(binder.rows(query.body()), query.columns(), "the view", at);
    return binder.renamed(
        rows, ColumnNames.of(Unions.columns(rows).stream().map(Rel.Column::name).toList()), "", at);
  }

  /** A binder for a subquery, which can see the tables of this scope. */
  Binder inside(Scope scope) {
    return new Binder(compilation, whole, ctes, new Enclosing(compilation, scope, enclosing));
  }

  Binder of(Query.Cte cte) {
    return new Binder(compilation, whole, ctes.subList(0, ctes.indexOf(cte)), null);
  }

  ValueBinder values(Scope scope) {
    return new ValueBinder(compilation, scope, this);
  }

  /** The union has no inputs if the body has been refused. */
  Rel.Union rows(Query.Body body) {
    compilation.countStep(body.at());
    if (body instanceof Query.Select select) {
      return Unions.of(new SelectBinder(this, select, null).bind());
    } else if (body instanceof Query.Ordered ordered) {
      return ordered(ordered);
    } else if (body instanceof Query.Values values) {
      return new ConstantRows(this).of(values);
    }
    Query.SetOperation set = (Query.SetOperation) body;
    List<Rel.Union> operands = set.operands().stream().map(this::rows).toList();
    return areAlike(operands, set)
        ? new SetOperations(compilation, set.at()).of(set.operator(), operands)
        : new Rel.Union(List.of());
  }

  private Rel.Union ordered(Query.Ordered ordered) {
    if (!ordered.limits()) {
      return rows(ordered.body());
    } else if (ordered.body() instanceof Query.Select select) {
      return Unions.of(new SelectBinder(this, select, ordered).bind());
    }
    Rel.Union rows = rows(ordered.body());
    if (rows.inputs().isEmpty()) {
      return rows;
    }
    FirstRows first = new FirstRows(compilation, null, ordered);
    List<Rel.Column> columns =
        Unions.columns(rows).stream()
            .map(each -> compilation.newColumn(each.name(), each.value()))
            .toList();
    return Unions.of(
        first.of(
            new Rel.Project(rows, columns, ordered.at()),
            columns.size(),
            first.sortedBy(new ArrayList<>(columns), null)));
  }

  private boolean areAlike(List<Rel.Union> operands, Query.SetOperation set) {
    int width = Unions.columns(operands.get(0)).size();
    for (int i = 1; i < operands.size() && compilation.obstacles.isEmpty(); i++) {
      int own = Unions.columns(operands.get(i)).size();
      if (own != width) {
        compilation.refuse(
            set.operands().get(i).at(),
            "This SELECT has %s columns, and the first of its %s has %s. Give them the same."
                .formatted(own, set.operator(), width));
      }
    }
    return width > 0 && operands.stream().allMatch(each -> Unions.columns(each).size() == width);
  }

  /** Applies a list of column names, as in {@code AS t (a, b)}. An empty list changes nothing. */
  Rel.Union renamed(Rel.Union union, List<String> names, String alias, int at) {
    if (names.isEmpty() || union.inputs().isEmpty()) {
      return union;
    }
    List<Rel.Column> first = union.inputs().get(0).columns();
    if (names.size() != first.size()) {
      refuseNames(alias, at);
      return new Rel.Union(List.of());
    }
    List<Rel.Column> named =
        IntStream.range(0, names.size())
            .mapToObj(i -> new Rel.Column(first.get(i).id(), names.get(i), first.get(i).value()))
            .toList();
    return new Rel.Union(union.inputs().stream().map(input -> input.as(named)).toList());
  }

  void refuseNames(String alias, int at) {
    compilation.refuse(
        at,
        "Each column of %s needs one name of its own. List the columns, and name them with AS."
            .formatted(alias));
  }
}
