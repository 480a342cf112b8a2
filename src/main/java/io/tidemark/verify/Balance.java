package io.tidemark.verify;

import static java.util.stream.Collectors.joining;

import io.tidemark.ir.InputDefinition;
import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.jdbc.Condition;
import io.tidemark.jdbc.Dialect;
import io.tidemark.model.Key;
import io.tidemark.model.Row;
import io.tidemark.model.ValueType;
import io.tidemark.source.cdc.InputQuery;
import io.tidemark.verify.Weights.Value;
import io.tidemark.warehouse.state.Column;
import io.tidemark.warehouse.state.StagingTable;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** Two sets of rows that should have the same totals, as the sums of their {@link Weights}. */
final class Balance {
  private final Weights weights;
  private final boolean byBucket;

  /** For each bucket, the expected sum minus the one that was found. Two threads add to it. */
  private final Map<Key, BigDecimal> differences = new ConcurrentHashMap<>();

  Balance(Weights weights, boolean byBucket) {
    this.weights = weights;
    this.byBucket = byBucket;
  }

  void expect(Row sum) {
    differences.merge(sum.key(), sum.measure(0), BigDecimal::add);
  }

  void find(Row sum) {
    differences.merge(sum.key(), sum.measure(0).negate(), BigDecimal::add);
  }

  boolean isEven() {
    return differences.values().stream().allMatch(each -> each.signum() == 0);
  }

  /** The columns of the sums. */
  StagingTable.Layout layout() {
    return new StagingTable.Layout(
        byBucket ? List.of(ValueType.BIGINT) : List.of(), List.of(weights.sumType()), false);
  }

  /** Rewrites an input so that scanning it gives the weighted sums instead of its totals. */
  InputQuery sumsOf(InputQuery input, Dialect dialect) {
    InputDefinition definition = input.definition();
    List<Value> keys = values(input.keys(), definition.keys());
    return new InputQuery(
        input.fact(),
        input.table(),
        new InputDefinition(
            definition.source(),
            definition.where(),
            layout().keys().stream().map(type -> new Field("bucket", "0", type)).toList(),
            List.of(new Field("sum", "0", weights.sumType())),
            definition.columns()),
        byBucket ? List.of(weights.bucket(dialect, keys)) : List.of(),
        List.of(weights.weighed(dialect, keys, input.measures())),
        input.where(),
        input.used(),
        input.trees(),
        input.computedFrom());
  }

  /**
   * A query for the weighted sums of the signed rows in {@code from}, a table for a FROM clause.
   */
  String sumsOf(String from, List<ValueType> keyTypes, int measures, Dialect dialect) {
    List<Value> keys =
        Column.numbered("k", keyTypes).stream()
            .map(key -> new Value(key.name(), key.type()))
            .toList();
    String weighed =
        weights.weighed(
            dialect, keys, IntStream.range(0, measures).mapToObj(i -> "m" + i).toList());
    return byBucket
        ? "SELECT b AS k0, SUM(w) AS m0 FROM (SELECT %s AS b, %s AS w FROM %s) s GROUP BY b"
            .formatted(weights.bucket(dialect, keys), weighed, from)
        : "SELECT SUM(%s) AS m0 FROM %s".formatted(weighed, from);
  }

  /** The SQL of the condition that a key is in a bucket whose sums differ. */
  String differsAt(Dialect dialect, List<Value> keys) {
    return !byBucket
        ? Condition.ALWAYS.sql()
        : differences.entrySet().stream()
            .filter(each -> each.getValue().signum() != 0)
            .map(each -> String.valueOf(each.getKey().values().get(0)))
            .collect(joining(", ", weights.bucket(dialect, keys) + " IN (", ")"));
  }

  static List<Value> values(List<String> sql, List<Field> fields) {
    return IntStream.range(0, sql.size())
        .mapToObj(i -> new Value(sql.get(i), fields.get(i).type()))
        .toList();
  }
}
