package io.tidemark.source.cdc;

import io.tidemark.config.FactConfig;
import io.tidemark.config.FactConfig.Entry;
import io.tidemark.config.FactConfig.Join;
import io.tidemark.config.FactConfig.JoinKey;
import io.tidemark.config.FeedConfig;
import io.tidemark.model.TableName;
import io.tidemark.sql.Expression;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A place where the pipeline file reads a source table. It is known even for a fact with mistakes.
 *
 * @param columns as typed; null for all of them. A query may also list some of other tables.
 */
public record TableUse(TableName table, @Nullable List<String> columns) {
  public static List<TableUse> in(FeedConfig config) {
    return Stream.concat(
            config.facts().stream().flatMap(TableUse::in),
            config.archive().stream().map(entry -> new TableUse(entry.table(), entry.columns())))
        .toList();
  }

  public static Stream<TableUse> in(FactConfig fact) {
    return fact instanceof FactConfig.Query query
        ? QueryTables.in(query.query().parse()).distinct()
        : listedIn((FactConfig.Listed) fact);
  }

  private static Stream<TableUse> listedIn(FactConfig.Listed fact) {
    TableUse lines =
        of(
            fact.from(),
            fact.joins().stream().flatMap(join -> join.keys().stream()).map(JoinKey::lineColumn),
            Stream.concat(fact.dimensions().stream(), fact.measures().stream()),
            fact.where());
    return Stream.concat(Stream.of(lines), fact.joins().stream().map(TableUse::of));
  }

  private static TableUse of(Join join) {
    return of(
        join.from(),
        join.keys().stream().map(JoinKey::parentColumn),
        join.dimensions().stream(),
        join.where());
  }

  private static TableUse of(
      TableName table, Stream<String> keys, Stream<Entry> entries, @Nullable Expression where) {
    Stream<String> inExpressions =
        Stream.concat(entries.map(Entry::expression), Stream.ofNullable(where))
            .flatMap(expression -> expression.names().stream());
    return new TableUse(table, Stream.concat(keys, inExpressions).toList());
  }

  /** The columns that CDC must record for it: of a computed one, those of its formula. */
  public List<SourceColumn> columnsOf(SourceTable found, Catalog catalog) throws SQLException {
    if (columns == null) {
      return found.columns();
    }
    List<SourceColumn> read = new ArrayList<>();
    for (SourceColumn column : named(columns, found)) {
      read.addAll(
          column.computed()
              ? named(
                  catalog
                      .formula(found.objectId(), column)
                      .map(TableUse::namesIn)
                      .orElse(List.of()),
                  found)
              : List.of(column));
    }
    return read;
  }

  private static List<SourceColumn> named(List<String> names, SourceTable table) {
    return names.stream().flatMap(name -> table.column(name).stream()).toList();
  }

  /** None for a formula that cannot stand in. The planner says why. */
  private static List<String> namesIn(String formula) {
    try {
      return new Expression(formula).names();
    } catch (IllegalArgumentException unusable) {
      return List.of();
    }
  }
}
