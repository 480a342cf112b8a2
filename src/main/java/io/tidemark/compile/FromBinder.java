package io.tidemark.compile;

import static java.util.Objects.requireNonNull;

import io.tidemark.compile.ValueBinder.Clause;
import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.ir.JoinBlock;
import io.tidemark.ir.Rel;
import io.tidemark.ir.Subquery;
import io.tidemark.model.SqlType;
import io.tidemark.sql.Query;
import io.tidemark.sql.Syntax;
import io.tidemark.sql.WholeQuery;
import io.tidemark.tsql.Typing;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds a FROM clause. */
record FromBinder(Binder binder, Compilation compilation) {
  /** Stands in for a table that has been refused. */
  private static final Rel NO_TABLE = new Rel.Joins(JoinBlock.EMPTY);

  /** Rows, and what names mean in them. */
  record Rows(Rel rel, Scope scope) {}

  Rows of(Query.Select select) {
    Rows rows =
        select.from().stream()
            .map(this::from)
            .reduce((left, right) -> pairs(left, right, select.at()))
            .orElseGet(() -> new Rows(compilation.numbers(1, select.at()), Scope.EMPTY));
    return filtered(rows, select.where());
  }

  private Rows from(Query.From from) {
    compilation.countStep(from.at());
    if (from instanceof Query.Table table) {
      return table(table);
    } else if (from instanceof Query.Derived derived) {
      return derived(binder.rows(derived.body()), derived.alias(), derived.columns(), derived.at());
    } else if (from instanceof Query.Pivot pivot) {
      Rows source = from(pivot.source());
      return source.scope().isPartlyRefused()
          ? refused(pivot.alias(), pivot.at())
          : derived(new Pivots(binder, pivot, source).rows(), pivot.alias(), List.of(), pivot.at());
    }
    Query.Join join = (Query.Join) from;
    Rows left = from(join.left());
    boolean outerApply = join.kind() == Query.Join.Kind.OUTER_APPLY;
    if ((outerApply || join.kind() == Query.Join.Kind.CROSS_APPLY)
        && join.right() instanceof Query.Derived applied) {
      return applied(left, applied, outerApply);
    }
    Rows right = from(join.right());
    Syntax on = join.on();
    int at = on == null ? join.at() : on.at();
    Rows both = pairs(left, right, at);
    if (!outerApply && (on == null || join.kind() == Query.Join.Kind.INNER)) {
      return filtered(both, on);
    }
    Expr condition =
        on == null
            ? Conditions.allOrTrue(List.of())
            : binder.values(both.scope()).condition(on, Clause.ROWS);
    return switch (join.kind()) {
      case FULL -> full(left, right, condition, both.scope(), at);
      case RIGHT ->
          new Rows(new Rel.LeftJoin(right.rel(), left.rel(), condition, at), both.scope());
      default -> new Rows(new Rel.LeftJoin(left.rel(), right.rel(), condition, at), both.scope());
    };
  }

  private Rows applied(Rows left, Query.Derived applied, boolean outer) {
    Binder inner = binder.inside(left.scope());
    Rel.Union body = inner.rows(applied.body());
    Rows right = derived(body, applied.alias(), applied.columns(), applied.at());
    if (right.scope().isPartlyRefused()) {
      return pairs(left, right, applied.at());
    }
    Subquery subquery =
        new Subquery(
            Subquery.Kind.ROWS,
            requireNonNull(inner.enclosing()).parameters(),
            body,
            Unions.columns(body),
            null);
    return new Rows(
        new Rel.Apply(
            left.rel(),
            compilation.add(subquery, SqlType.INT, applied.at()),
            subquery.columns(),
            outer),
        pairs(left, right, applied.at()).scope());
  }

  /** A full join is the left join, plus the right side's rows that have no match. */
  private Rows full(Rows left, Rows right, Expr on, Scope both, int at) {
    if (both.isPartlyRefused()
        || Compilation.isRefused(on)
        || both.columns().stream().anyMatch(each -> Compilation.isRefused(each.value()))) {
      return new Rows(new Rel.LeftJoin(left.rel(), right.rel(), on, at), both);
    }
    Map<Expr, Rel.Column> result = columnsFor(both);
    Map<Expr, Rel.Column> ofLeft = columnsFor(left.scope());
    Rel.Column marker = compilation.newColumn("Matched", Typing.number(1).typed(SqlType.INT));
    Rel marked =
        Unions.of(
            new Rel.Project(
                left.rel(),
                Stream.concat(ofLeft.values().stream(), Stream.of(marker)).toList(),
                at));
    Expr onMarked = on.replaced(node -> ofLeft.containsKey(node) ? ofLeft.get(node).ref() : null);
    Rel.Union union =
        new Rel.Union(
            List.of(
                new Rel.Project(
                    new Rel.LeftJoin(left.rel(), right.rel(), on, at),
                    List.copyOf(result.values()),
                    at),
                new Rel.Project(
                    new Rel.Filter(
                        new Rel.LeftJoin(right.rel(), marked, onMarked, at),
                        Typing.of(Op.IS_NULL, "", marker.ref())),
                    Rel.Column.map(
                        List.copyOf(result.values()),
                        value -> ofLeft.containsKey(value) ? Typing.of(Op.NULL, "") : value),
                    at)));
    union.operators().forEach(any -> compilation.countStep(at));
    return new Rows(union, both.mapValues(value -> requireNonNull(result.get(value)).ref()));
  }

  private Map<Expr, Rel.Column> columnsFor(Scope scope) {
    Map<Expr, Rel.Column> columns = new LinkedHashMap<>();
    scope
        .columns()
        .forEach(
            each -> columns.put(each.value(), compilation.newColumn(each.name(), each.value())));
    return columns;
  }

  private Rows pairs(Rows left, Rows right, int at) {
    return new Rows(
        new Rel.Join(left.rel(), right.rel(), at),
        compilation
            .attempt(() -> left.scope().and(right.scope()))
            .orElseGet(() -> left.scope().and(refused("", at).scope())));
  }

  private Rows table(Query.Table named) {
    Optional<Query.Cte> cte = named.among(binder.ctes());
    if (cte.isPresent()) {
      return derived(
          binder.of(cte.get()).rows(cte.get().body()),
          named.alias(),
          cte.get().columns(),
          named.at());
    }
    Optional<WholeQuery.Named> view = binder.whole().named(named);
    if (view.isPresent()) {
      return view(view.get(), named);
    }
    if (compilation.uses.size() == Compiler.MAX_INPUTS) {
      throw Compiler.tooManyInputs(named.at());
    }
    if (compilation.isRefusedAt(named.at())) {
      return refused(named.alias(), named.at());
    }
    return compilation
        .attempt(
            () ->
                compilation.source.table(
                    compilation.source.requireOwn(binder.whole().resolved(named))))
        .map(
            table -> {
              int use = compilation.uses.size();
              compilation.uses.add(table);
              String title = table.name().toString();
              return new Rows(
                  new Rel.Get(use), Scope.of(table, use, named.alias(), title, named.at()));
            })
        .orElseGet(() -> refused(named.alias(), named.at()));
  }

  private Rows view(WholeQuery.Named view, Query.Table named) {
    compilation.attempt(() -> compilation.source.requireOwn(named));
    Rel.Union rows = Binder.bind(compilation, binder.whole(), view.query());
    List<String> columns = Unions.columns(rows).stream().map(Rel.Column::name).toList();
    if (!view.isFact()
        && view.query().body().selects().stream()
            .flatMap(select -> select.items().stream())
            .anyMatch(item -> item.value().is(Syntax.Kind.STAR))
        && compilation.obstacles.isEmpty()
        && !compilation.source.viewHas(view.name(), columns)) {
      compilation.refuse(
          named.at(),
          "The * of %s stood for other columns when that view was made. Run sp_refreshview on it, or list its columns."
              .formatted(view.name()));
    }
    return derived(rows, named.alias(), view.name().schema(), List.of(), named.at());
  }

  private Rows derived(Rel.Union body, String alias, List<String> names, int at) {
    return derived(body, alias, "", names, at);
  }

  private Rows derived(Rel.Union body, String alias, String schema, List<String> names, int at) {
    Rel.Union union = binder.renamed(body, names, alias, at);
    List<Rel.Column> columns = Unions.columns(union);
    Set<String> different = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    if (columns.stream().anyMatch(each -> each.name().isEmpty() || !different.add(each.name()))) {
      binder.refuseNames(alias, at);
    } else if (!columns.isEmpty()) {
      return new Rows(
          union,
          Scope.of(
              alias,
              schema,
              at,
              columns.stream().map(each -> new Scope.Column(each.name(), each.value())).toList()));
    }
    return refused(alias, at);
  }

  private static Rows refused(String alias, int at) {
    return new Rows(NO_TABLE, Scope.of(alias.isEmpty() ? "?" + at : alias, "", at, List.of()));
  }

  private Rows filtered(Rows rows, @Nullable Syntax where) {
    return where == null
        ? rows
        : new Rows(
            new Rel.Filter(rows.rel(), binder.values(rows.scope()).condition(where, Clause.ROWS)),
            rows.scope());
  }
}
