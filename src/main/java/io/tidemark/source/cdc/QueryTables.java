package io.tidemark.source.cdc;

import io.tidemark.sql.Query;
import io.tidemark.sql.Syntax;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Finds the columns that a query reads of each table, without a catalog. A name without a table
 * goes to every table of its SELECT, since only one of them can have it.
 */
final class QueryTables {
  private final List<TableUse> found = new ArrayList<>();

  /** The CTEs that are used, each with the columns that are read of it. */
  private final Map<String, List<String>> ctesRead = new HashMap<>();

  /** With an empty table if none is named. */
  private record Name(String table, String column) {}

  private QueryTables() {}

  static List<TableUse> in(Query query) {
    QueryTables tables = new QueryTables();
    tables.add(query.body(), query.with(), List.of());
    // A CTE can name only those before it, so from the last to the first each is visited once.
    for (int i = query.with().size() - 1; i >= 0; i--) {
      Query.Cte cte = query.with().get(i);
      List<String> read = tables.ctesRead.get(cte.name());
      if (read != null) {
        tables.add(cte.body(), query.with().subList(0, i), read);
      }
    }
    return tables.found.stream().sorted(Comparator.comparingInt(TableUse::at)).toList();
  }

  /** {@code outer} are the columns that the enclosing SELECT reads, which a star passes down. */
  private void add(Query.Body body, List<Query.Cte> ctes, List<String> outer) {
    for (Query.Select select : body.selects()) {
      List<Name> names = names(select, outer);
      for (Query.From from : select.fromParts().toList()) {
        if (from instanceof Query.Derived derived) {
          add(derived.body(), ctes, columns(derived.alias(), names));
        } else if (from instanceof Query.Table table) {
          List<String> columns = columns(table.alias(), names);
          table
              .among(ctes)
              .ifPresentOrElse(
                  cte ->
                      ctesRead
                          .computeIfAbsent(cte.name(), any -> new ArrayList<>())
                          .addAll(columns),
                  () -> found.add(new TableUse(table.tableName(), columns, table.at())));
        }
      }
    }
  }

  private static List<Name> names(Query.Select select, List<String> outer) {
    return Stream.of(
            select.items().stream().map(Query.Item::value),
            select
                .fromParts()
                .flatMap(
                    from -> Stream.ofNullable(from instanceof Query.Join join ? join.on() : null)),
            Stream.ofNullable(select.where()),
            select.groupBy().stream(),
            Stream.ofNullable(select.having()))
        .flatMap(expressions -> expressions)
        .flatMap(Syntax::nodes)
        .filter(node -> node.is(Syntax.Kind.NAME) || node.is(Syntax.Kind.STAR))
        .flatMap(
            node ->
                (node.is(Syntax.Kind.STAR) ? outer.stream() : Stream.of(node.text()))
                    .map(
                        column ->
                            new Name(node.args().isEmpty() ? "" : node.arg(0).text(), column)))
        .toList();
  }

  private static List<String> columns(String alias, List<Name> names) {
    return names.stream()
        .filter(name -> name.table().isEmpty() || name.table().equalsIgnoreCase(alias))
        .map(Name::column)
        .distinct()
        .toList();
  }
}
