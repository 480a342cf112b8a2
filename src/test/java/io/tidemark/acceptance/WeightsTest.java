package io.tidemark.acceptance;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.tidemark.jdbc.Database;
import io.tidemark.jdbc.Dialect;
import io.tidemark.model.ValueType;
import io.tidemark.model.ValueType.Kind;
import io.tidemark.testing.Seeds;
import io.tidemark.verify.Weights;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The server itself weighs keys, as a comparison by sums has it do. */
class WeightsTest {
  @RegisterExtension static final Site site = new Site();

  /** Each case has a type, and then values that are all different and as close as they can be. */
  static Stream<Arguments> keys() {
    return Stream.of(
        arguments(ValueType.INT, List.of("0", "1", "-1", "2147483647", "-2147483648")),
        arguments(
            ValueType.BIGINT,
            List.of("0", "4294967296", "9223372036854775807", "-9223372036854775807")),
        arguments(ValueType.of(Kind.BOOLEAN), List.of("'0'", "'1'")),
        arguments(
            ValueType.of(Kind.DATE),
            List.of("'0001-01-01'", "'1900-01-01'", "'1900-01-02'", "'9999-12-31'")),
        arguments(
            new ValueType(Kind.TIMESTAMP, 0, 6),
            List.of(
                "'2024-03-01'",
                "'2024-03-01 00:00:00.000001'",
                "'2024-03-01 00:00:01'",
                "'2024-03-01 23:59:59.999999'")),
        arguments(ValueType.decimal(9, 2), List.of("0", "0.01", "-0.01", "10", "1")),
        arguments(ValueType.text(9), List.of("''", "'a'", "'A'", "N'ä'", "' a'", "'a-'")),
        arguments(
            ValueType.of(Kind.GUID),
            List.of(
                "'00000000-0000-0000-0000-000000000000'",
                "'00000000-0000-0000-0000-000000000001'")));
  }

  @ParameterizedTest
  @MethodSource("keys")
  void eachKeyAndNullGetWeightsOfTheirOwnThatBothDatabasesAgreeOn(
      ValueType type, List<String> values) {
    try (Database source = site.openSource();
        Database warehouse = site.openWarehouse()) {
      Weights weights = new Weights(Seeds.seed(), List.of(type), 2);
      List<String> all = Stream.concat(values.stream(), Stream.of("NULL")).toList();

      List<BigDecimal> weighed = weigh(warehouse, weights, type, all);

      assertThat(weighed).doesNotHaveDuplicates().allMatch(each -> each.signum() != 0);
      if (Weights.draw(List.of(type), List.of(), source.dialect(), warehouse.dialect())
          .isPresent()) {
        assertThat(weigh(source, weights, type, all)).isEqualTo(weighed);
      }
    }
  }

  /**
   * If two orders trade their salespeople, four weights cancel under a hash that is nearly linear.
   * This tries 90,000 such trades.
   */
  @Test
  void noTradeBetweenTwoKeysLeavesTheSumUnchanged() {
    try (Database warehouse = site.openWarehouse()) {
      List<Weights.Value> keys =
          Stream.of("k0", "k1").map(key -> new Weights.Value(key, ValueType.INT)).toList();
      Weights weights = new Weights(Seeds.seed(), List.of(ValueType.INT, ValueType.INT), 0);
      String numbers =
          IntStream.rangeClosed(1, 300).mapToObj(n -> "(" + n + ")").collect(joining(", "));
      String query =
          """
          WITH numbers AS (SELECT n FROM (VALUES %s) v (n))
          SELECT COUNT(*), SUM(CASE WHEN total = 0 THEN 1 ELSE 0 END) FROM (
            SELECT SUM(%s) AS total FROM (
              SELECT a.n AS a, b.n AS b, a.n + other * b.n AS k0, a.n + traded * 4 AS k1, m
              FROM numbers a, numbers b,
                   (VALUES (0, 0, 1), (0, 1, -1), (1, 1, 1), (1, 0, -1)) c (other, traded, m)) r
            GROUP BY a, b) trades
          """
              .formatted(numbers, weights.weighed(warehouse.dialect(), keys, List.of("m")));

      Optional<String> hidden =
          warehouse.call(sql -> sql.first(query, row -> row.getInt(2) + " of " + row.getInt(1)));

      assertThat(hidden).contains("0 of 90000");
    }
  }

  private static List<BigDecimal> weigh(
      Database server, Weights weights, ValueType type, List<String> values) {
    Dialect dialect = server.dialect();
    String weighed =
        weights.weighed(dialect, List.of(new Weights.Value("k0", type)), List.of("0.01", "2"));
    return values.stream()
        .map(
            value ->
                "SELECT %s FROM (SELECT CAST(%s AS %s) AS k0) r"
                    .formatted(weighed, value, dialect.typeName(type)))
        .map(
            query ->
                server
                    .call(sql -> sql.first(query, row -> row.getBigDecimal(1).stripTrailingZeros()))
                    .orElseThrow())
        .toList();
  }
}
