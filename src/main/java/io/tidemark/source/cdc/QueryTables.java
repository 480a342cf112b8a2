package io.tidemark.source.cdc;

import io.tidemark.ir.Expr;
import io.tidemark.sql.Select;
import io.tidemark.sql.Select.Derived;
import io.tidemark.sql.Select.From;
import io.tidemark.sql.Select.Joined;
import io.tidemark.sql.Select.Star;
import io.tidemark.sql.Select.Table;
import java.util.List;
import java.util.stream.Stream;

/**
 * Finds the columns that a query reads of each table, without a catalog. A name without a table
 * goes to every table of its SELECT, since only one of them can have it.
 */
final class QueryTables {
  private QueryTables() {}

  /** With an empty table if none is named. */
  private record Name(String table, String column) {}

  static Stream<TableUse> in(List<Select> union) {
    return in(union, List.of());
  }

  /** {@code outer} are the columns that the enclosing SELECT reads, which a star passes down. */
  private static Stream<TableUse> in(List<Select> union, List<String> outer) {
    return union.stream().flatMap(select -> in(select, outer));
  }

  private static Stream<TableUse> in(Select select, List<String> outer) {
    Stream<Name> own =
        Stream.of(
                select.values().map(Select.Value::value),
                Stream.ofNullable(select.where()),
                select.groupBy().stream(),
                Stream.ofNullable(select.having()),
                select.from().stream().flatMap(QueryTables::conditions))
            .flatMap(expressions -> expressions)
            .flatMap(QueryTables::names);
    Stream<Name> starred =
        select.items().stream()
            .filter(Star.class::isInstance)
            .map(Star.class::cast)
            .flatMap(star -> outer.stream().map(column -> new Name(star.table(), column)));
    List<Name> names = Stream.concat(own, starred).toList();
    return select.from().stream().flatMap(from -> in(from, names));
  }

  private static Stream<TableUse> in(From from, List<Name> names) {
    if (from instanceof Table table) {
      return Stream.of(new TableUse(table.name(), columns(table.alias(), names)));
    }
    if (from instanceof Derived derived) {
      return in(derived.union(), columns(derived.alias(), names));
    }
    Joined joined = (Joined) from;
    return Stream.concat(in(joined.left(), names), in(joined.right(), names));
  }

  private static List<String> columns(String alias, List<Name> names) {
    return names.stream()
        .filter(name -> name.table().isEmpty() || name.table().equalsIgnoreCase(alias))
        .map(Name::column)
        .distinct()
        .toList();
  }

  private static Stream<Expr> conditions(From from) {
    return from instanceof Joined joined
        ? Stream.concat(
            Stream.of(joined.on()),
            Stream.of(joined.left(), joined.right()).flatMap(QueryTables::conditions))
        : Stream.empty();
  }

  private static Stream<Name> names(Expr expr) {
    return expr.is(Expr.Op.NAME)
        ? Stream.of(new Name(expr.args().isEmpty() ? "" : expr.arg(0).text(), expr.text()))
        : expr.args().stream().flatMap(QueryTables::names);
  }
}
