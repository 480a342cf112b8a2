package io.tidemark.compile;

import static io.tidemark.compile.Compilation.isRefused;

import io.tidemark.ir.Expr;
import io.tidemark.ir.JoinBlock;
import io.tidemark.ir.Rel;
import io.tidemark.model.SqlType;
import io.tidemark.sql.Query;
import io.tidemark.sql.Syntax;
import io.tidemark.sql.Syntax.Kind;
import io.tidemark.sql.Unsupported;
import io.tidemark.tsql.Types;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a syntax tree into a {@link Rel}. Each use of a CTE is bound as a derived table. */
final class Binder {
  /** Stands in for a table that has been refused. */
  private static final Rel NO_TABLE = new Rel.Joins(JoinBlock.EMPTY);

  /** Each CTE can double a query, and a chain of them is bound by recursion. */
  private static final int MAX_FROM_ENTRIES = 300;

  private final Compilation compilation;
  private int ids;
  private int fromEntries;

  /** Rows, and what names mean in them. */
  private record Rows(Rel rel, Scope scope) {}

  Binder(Compilation compilation) {
    this.compilation = compilation;
  }

  Rel.Union bind(Query query) {
    return renamed(
        union(query.body(), query.with()), query.columns(), "the view", query.body().at());
  }

  /** Takes the CTEs that the body can name. */
  private Rel.Union union(Query.Body body, List<Query.Cte> ctes) {
    List<Rel.Project> inputs = new ArrayList<>();
    for (Query.Select select : body.selects()) {
      Rel.Project own = select(select, ctes);
      List<Rel.Column> first = (inputs.isEmpty() ? own : inputs.get(0)).columns();
      if (first.size() == own.columns().size()) {
        inputs.add(own.as(first));
      } else if (compilation.obstacles.isEmpty()) {
        compilation.refuse(
            select.at(),
            "This SELECT has %s columns, and the first of its UNION ALL has %s. Give them the same."
                .formatted(own.columns().size(), first.size()));
      }
    }
    return new Rel.Union(inputs);
  }

  private Rel.Project select(Query.Select select, List<Query.Cte> ctes) {
    List<Set<Integer>> links = new ArrayList<>();
    int obstacles = compilation.obstacles.size();
    Rows rows =
        select.from().stream()
            .map(from -> from(from, ctes, links))
            .reduce((left, right) -> pairs(left, right, select.at()))
            .orElseGet(() -> refused("", select.at()));
    Rel filtered = filtered(rows, select.where(), links);
    if (obstacles == compilation.obstacles.size() && !rows.scope().isPartlyRefused()) {
      requireConnected(rows.scope(), links);
    }
    return binder(rows.scope()).project(select, filtered);
  }

  /** {@code links} gains the entries of FROM that each condition connects. */
  private Rows from(Query.From from, List<Query.Cte> ctes, List<Set<Integer>> links) {
    if (++fromEntries > MAX_FROM_ENTRIES) {
      throw new Compilation.TooLarge(
          from.at(),
          "With each use of a CTE written out, this query reads too many tables. Split it into"
              + " several facts.");
    }
    if (from instanceof Query.Table table) {
      return table(table, ctes);
    } else if (from instanceof Query.Derived derived) {
      return derived(union(derived.body(), ctes), derived.alias(), derived.columns(), derived.at());
    } else if (from instanceof Query.Pivot pivot) {
      return refused(pivot.alias(), pivot.at());
    }
    Query.Join join = (Query.Join) from;
    Rows left = from(join.left(), ctes, links);
    Rows right =
        join.kind().name().endsWith("APPLY") && join.right() instanceof Query.Derived applied
            ? refused(applied.alias(), applied.at())
            : from(join.right(), ctes, links);
    Syntax on = join.on();
    int at = on == null ? join.at() : on.at();
    Rows both = pairs(left, right, at);
    if (on == null || join.kind() == Query.Join.Kind.INNER) {
      return new Rows(filtered(both, on, links), both.scope());
    }
    Expr condition = condition(on, both.scope(), links);
    return new Rows(
        join.kind() == Query.Join.Kind.RIGHT
            ? new Rel.LeftJoin(right.rel(), left.rel(), condition, at)
            : new Rel.LeftJoin(left.rel(), right.rel(), condition, at),
        both.scope());
  }

  private Rows pairs(Rows left, Rows right, int at) {
    return new Rows(
        new Rel.Join(left.rel(), right.rel(), at),
        compilation
            .attempt(() -> left.scope().and(right.scope()))
            .orElseGet(() -> left.scope().and(refused("", at).scope())));
  }

  private Rows table(Query.Table named, List<Query.Cte> ctes) {
    Optional<Query.Cte> cte = named.among(ctes);
    if (cte.isPresent()) {
      Rel.Union body = union(cte.get().body(), ctes.subList(0, ctes.indexOf(cte.get())));
      return derived(body, named.alias(), cte.get().columns(), named.at());
    }
    if (compilation.uses.size() == Compiler.MAX_TABLES) {
      throw Compiler.tooManyTables(named.at());
    }
    if (compilation.isRefusedAt(named.at())) {
      return refused(named.alias(), named.at());
    }
    return compilation
        .attempt(() -> compilation.source.table(named))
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

  private Rows derived(Rel.Union body, String alias, List<String> names, int at) {
    Rel.Union union = renamed(body, names, alias, at);
    List<Rel.Column> first = union.inputs().isEmpty() ? List.of() : union.inputs().get(0).columns();
    Set<String> different = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    if (first.stream().anyMatch(each -> each.name().isEmpty() || !different.add(each.name()))) {
      refuseNames(alias, at);
    } else if (!first.isEmpty()) {
      return new Rows(
          union,
          Scope.of(
              alias,
              at,
              IntStream.range(0, first.size()).mapToObj(i -> column(union, i)).toList()));
    }
    return refused(alias, at);
  }

  private static Scope.Column column(Rel.Union union, int index) {
    List<Expr> values =
        union.inputs().stream().map(input -> input.columns().get(index).value()).toList();
    Rel.Column first = union.inputs().get(0).columns().get(index);
    SqlType type = Types.common(values.stream().map(Expr::type).toList());
    return new Scope.Column(
        first.name(),
        values.contains(Compilation.REFUSED) ? Compilation.REFUSED : first.ref().typed(type));
  }

  /** With the names that a list after its alias gives, if there is one. */
  private Rel.Union renamed(Rel.Union union, List<String> names, String alias, int at) {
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

  private void refuseNames(String alias, int at) {
    compilation.refuse(
        at,
        "Each column of %s needs one name of its own. List the columns, and name them with AS."
            .formatted(alias));
  }

  private static Rows refused(String alias, int at) {
    return new Rows(NO_TABLE, Scope.of(alias.isEmpty() ? "?" + at : alias, at, List.of()));
  }

  private Rel filtered(Rows rows, @Nullable Syntax where, List<Set<Integer>> links) {
    return where == null
        ? rows.rel()
        : new Rel.Filter(rows.rel(), condition(where, rows.scope(), links));
  }

  private Expr condition(Syntax typed, Scope scope, List<Set<Integer>> links) {
    for (Syntax part : conjuncts(typed).toList()) {
      boolean sound = !isRefused(binder(scope).condition(part, false));
      // A condition with an obstacle may be the one that joins two tables.
      Stream<Scope.Entry> linked =
          sound
              ? part.nodes()
                  .filter(node -> node.is(Kind.NAME))
                  .flatMap(name -> scope.ownerOf(name).stream())
              : scope.entries().stream();
      links.add(linked.map(Scope.Entry::at).collect(Collectors.toSet()));
    }
    return binder(scope).condition(typed, false);
  }

  private static Stream<Syntax> conjuncts(Syntax condition) {
    return condition.is(Kind.AND)
        ? condition.args().stream().flatMap(Binder::conjuncts)
        : Stream.of(condition);
  }

  private void requireConnected(Scope scope, List<Set<Integer>> links) {
    Set<Integer> reached = new HashSet<>(Set.of(scope.entries().get(0).at()));
    for (int round = 0; round < scope.entries().size(); round++) {
      links.stream()
          .filter(link -> link.stream().anyMatch(reached::contains))
          .forEach(reached::addAll);
    }
    scope.entries().stream()
        .filter(entry -> !reached.contains(entry.at()))
        .findFirst()
        .ifPresent(
            entry ->
                compilation.refuse(
                    entry.at(),
                    "No condition joins %s to %s. %s"
                        .formatted(
                            entry.alias(),
                            scope.entries().get(0).alias(),
                            Unsupported.CROSS_JOIN)));
  }

  private SelectBinder binder(Scope scope) {
    return new SelectBinder(compilation, scope, () -> ids++);
  }
}
