package io.tidemark.source.cdc;

import io.tidemark.config.FactConfig;
import io.tidemark.config.FeedConfig;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.TableName;
import io.tidemark.sql.Refused;
import io.tidemark.sql.WholeQuery;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A place where the pipeline file reads a source table. It is known even for a fact with mistakes.
 *
 * @param columns as typed; null for all of them. It may include unqualified names that belong to
 *     other tables of the query.
 * @param at its offset in a query
 */
public record TableUse(TableName table, @Nullable List<String> columns, int at) {
  public TableUse(TableName table, @Nullable List<String> columns) {
    this(table, columns, 0);
  }

  public static List<TableUse> in(FeedConfig config, WholeQuery.Views views) {
    return Stream.concat(
            config.facts().stream().flatMap(fact -> in(fact, views)),
            config.archive().stream().map(entry -> new TableUse(entry.table(), entry.columns())))
        .toList();
  }

  public static Stream<TableUse> in(FactConfig fact, WholeQuery.Views views) {
    try {
      return in(WholeQuery.of(fact.query(), views)).stream();
    } catch (Refused unreadable) {
      return Stream.empty();
    }
  }

  public static List<TableUse> in(WholeQuery query) {
    return QueryTables.in(query);
  }

  /** The columns that CDC must record for it: of a computed one, those of its formula. */
  public List<SourceColumn> columnsOf(SourceTable found, Sql sql) throws SQLException {
    if (columns == null) {
      return found.columns();
    }
    List<SourceColumn> read = new ArrayList<>();
    for (SourceColumn column : namedIn(found)) {
      read.addAll(
          column.computed()
              ? Formula.usable(sql, found, column).map(Formula::columns).orElse(List.of())
              : List.of(column));
    }
    return read;
  }

  public List<SourceColumn> namedIn(SourceTable found) {
    return columns == null
        ? found.columns()
        : columns.stream().flatMap(name -> found.column(name).stream()).toList();
  }
}
