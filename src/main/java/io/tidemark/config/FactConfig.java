package io.tidemark.config;

import io.tidemark.model.TableName;
import io.tidemark.sql.Expression;
import io.tidemark.sql.QueryText;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One entry of {@code facts}. */
public sealed interface FactConfig extends Serializable {
  TableName table();

  FactOptions options();

  /** With {@code query} or {@code query-file}. */
  record Query(TableName table, QueryText query, FactOptions options) implements FactConfig {}

  /** With {@code from}, and lists of its dimensions and measures. */
  record Listed(
      TableName table,
      TableName from,
      @Nullable Expression where,
      List<Entry> dimensions,
      List<Entry> measures,
      List<Join> joins,
      FactOptions options)
      implements FactConfig {}

  /** A column of the fact table, and what fills it. */
  record Entry(String name, Expression expression) implements Serializable {}

  /** A parent table, inner-joined to the fact's own table. */
  record Join(
      TableName from, List<JoinKey> keys, @Nullable Expression where, List<Entry> dimensions)
      implements Serializable {}

  record JoinKey(String lineColumn, String parentColumn) implements Serializable {}
}
