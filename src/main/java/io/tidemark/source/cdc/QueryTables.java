package io.tidemark.source.cdc;

import io.tidemark.sql.Place.Placed;
import io.tidemark.sql.Query;
import io.tidemark.sql.Syntax;
import io.tidemark.sql.WholeQuery;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds the columns that a query reads of each table, without the catalog. An unqualified name is
 * listed for every table of its SELECT and of the enclosing ones. That is harmless, since only one
 * of them can have the column.
 */
final class QueryTables {
  /** Among the names of columns, it stands for all. */
  private static final String ALL = "";

  private final WholeQuery whole;
  private final List<TableUse> found = new ArrayList<>();

  /** The CTEs, views and facts that are used, each with the columns that are read of it. */
  private final IdentityHashMap<Query.Body, Set<String>> read = new IdentityHashMap<>();

  /** A column's name. {@code table} is empty if the name is unqualified. */
  private record Name(String table, String column) {}

  private QueryTables(WholeQuery whole) {
    this.whole = whole;
  }

  static List<TableUse> in(WholeQuery whole) {
    QueryTables tables = new QueryTables(whole);
    tables.note(whole.query().body(), List.of(ALL), List.of());
    tables.add(whole.query());
    // A view or fact can name only those before it in the list. Going backwards, all readers of
    // each are known by the time it is visited.
    for (int i = whole.named().size() - 1; i >= 0; i--) {
      tables.add(whole.named().get(i).query());
    }
    return tables.found.stream().sorted(Comparator.comparingInt(TableUse::at)).toList();
  }

  private void add(Query query) {
    for (int i = query.with().size(); i >= 0; i--) {
      Query.Body body = i == query.with().size() ? query.body() : query.with().get(i).body();
      Set<String> columns = read.get(body);
      if (columns != null) {
        add(body, query.with().subList(0, i), List.copyOf(columns), List.of());
      }
    }
  }

  private void note(Query.Body body, List<String> columns, List<String> renamedAs) {
    read.computeIfAbsent(body, any -> new LinkedHashSet<>()).addAll(passed(columns, renamedAs));
  }

  /**
   * If a column list renames the columns, the outer names say nothing about the inner ones, so all
   * count as read.
   */
  private static List<String> passed(List<String> columns, List<String> renamedAs) {
    return renamedAs.isEmpty() ? columns : List.of(ALL);
  }

  /** {@code outer} are the columns that are read of the body, which a star passes down. */
  private void add(Query.Body body, List<Query.Cte> ctes, List<String> outer, List<Syntax> order) {
    if (body instanceof Query.Select select) {
      add(select, ctes, select.distinct() || select.top() != null ? List.of(ALL) : outer, order);
    } else if (body instanceof Query.Ordered ordered) {
      add(
          ordered.body(),
          ctes,
          ordered.limits() ? List.of(ALL) : outer,
          ordered.limits() ? ordered.keys() : List.of());
    } else if (body instanceof Query.SetOperation set) {
      // A set operation matches columns by position, so a star in an operand needs them all.
      set.operands().forEach(operand -> add(operand, ctes, List.of(ALL), List.of()));
    } else {
      addSubqueries(Query.children(body), ctes);
    }
  }

  private void add(
      Query.Select select, List<Query.Cte> ctes, List<String> outer, List<Syntax> order) {
    List<Name> names = new ArrayList<>();
    List<Placed> parts =
        Stream.<Placed>concat(Query.children(select).stream(), order.stream()).toList();
    for (Placed part : parts) {
      if (part instanceof Syntax star && star.is(Syntax.Kind.STAR)) {
        outer.forEach(column -> names.add(new Name(tableOf(star), column)));
      } else {
        addNames(part, names, false);
      }
    }
    addSubqueries(parts, ctes);
    for (Query.From from : select.fromParts().toList()) {
      if (from instanceof Query.Derived derived) {
        add(
            derived.body(),
            ctes,
            passed(columns(derived.alias(), names), derived.columns()),
            List.of());
      } else if (from instanceof Query.Table table) {
        add(table, ctes, columns(table.alias(), names));
      }
    }
  }

  private void add(Query.Table table, List<Query.Cte> ctes, List<String> columns) {
    Optional<Query.Cte> cte = table.among(ctes);
    Optional<Query> view = whole.named(table).map(WholeQuery.Named::query);
    if (cte.isPresent()) {
      note(cte.get().body(), columns, cte.get().columns());
    } else if (view.isPresent()) {
      note(view.get().body(), columns, view.get().columns());
    } else {
      found.add(
          new TableUse(
              whole.resolved(table).tableName(),
              columns.contains(ALL) ? null : columns,
              table.at()));
    }
  }

  private void addSubqueries(List<? extends Placed> parts, List<Query.Cte> ctes) {
    for (Placed part : parts) {
      if (part instanceof Syntax node && node.query() != null) {
        add(node.query(), ctes, node.text().equals("EXISTS") ? List.of() : List.of(ALL), List.of());
      }
      if (!(part instanceof Query.Body || part instanceof Query.Derived)) {
        addSubqueries(
            Query.children(part).stream().filter(child -> !(child instanceof Query.Body)).toList(),
            ctes);
      }
    }
  }

  /** A derived table sees the tables beside it only after APPLY, or inside a subquery. */
  private static void addNames(Placed part, List<Name> names, boolean inSubquery) {
    if (part instanceof Syntax node && (node.is(Syntax.Kind.NAME) || node.is(Syntax.Kind.STAR))) {
      if (node.is(Syntax.Kind.NAME)) {
        names.add(new Name(tableOf(node), node.text()));
      }
      return;
    } else if (part instanceof Query.Pivot && !inSubquery) {
      // It groups by every column that it does not name.
      names.add(new Name("", ALL));
    }
    for (Placed child : Query.children(part)) {
      boolean applied =
          part instanceof Query.Join join
              && join.kind().name().endsWith("APPLY")
              && child instanceof Query.Derived;
      boolean inside =
          inSubquery || applied || (part instanceof Syntax && child instanceof Query.Body);
      if (inside || !(part instanceof Query.Derived)) {
        addNames(child, names, inside);
      }
    }
  }

  private static String tableOf(Syntax name) {
    return name.args().isEmpty() ? "" : name.arg(0).text();
  }

  private static List<String> columns(String alias, List<Name> names) {
    return names.stream()
        .filter(name -> name.table().isEmpty() || name.table().equalsIgnoreCase(alias))
        .map(Name::column)
        .distinct()
        .toList();
  }
}
