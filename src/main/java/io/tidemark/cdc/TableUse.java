package io.tidemark.cdc;

import io.tidemark.config.FactConfig;
import io.tidemark.config.FactConfig.Entry;
import io.tidemark.config.FactConfig.Join;
import io.tidemark.config.FactConfig.JoinKey;
import io.tidemark.config.PipelineConfig;
import io.tidemark.model.Expr;
import io.tidemark.model.TableName;
import io.tidemark.sql.Expression;
import io.tidemark.sql.Select;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A place where the pipeline file reads a source table. It is known even for a fact with mistakes.
 *
 * @param columns as typed; null for all of them
 */
public record TableUse(TableName table, @Nullable List<String> columns) {
  public static List<TableUse> in(PipelineConfig config) {
    return Stream.concat(
            config.facts().stream().flatMap(TableUse::in),
            config.archivedTables().stream().map(table -> new TableUse(table, null)))
        .toList();
  }

  public static Stream<TableUse> in(FactConfig fact) {
    return fact instanceof FactConfig.Query query
        ? in(query.query().parse())
        : listedIn((FactConfig.Listed) fact);
  }

  /** Only the catalog tells whose column a name is, so each table gets every name. */
  private static Stream<TableUse> in(List<Select> union) {
    List<String> names =
        union.stream()
            .flatMap(Select::expressions)
            .flatMap(Expr::nodes)
            .filter(node -> node.is(Expr.Op.NAME))
            .map(Expr::text)
            .distinct()
            .toList();
    return union.stream()
        .flatMap(Select::tables)
        .map(table -> new TableUse(table.name(), names))
        .distinct();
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

  public List<SourceColumn> columnsOf(SourceTable found) {
    return columns == null
        ? found.columns()
        : columns.stream().flatMap(name -> found.column(name).stream()).toList();
  }
}
