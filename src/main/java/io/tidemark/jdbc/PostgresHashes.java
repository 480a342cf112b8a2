package io.tidemark.jdbc;

import io.tidemark.model.ValueType;
import java.util.List;
import java.util.Optional;

final class PostgresHashes implements HashDialect {
  @Override
  public String exclusiveOr(String one, String other) {
    return "(" + one + " # " + other + ")";
  }

  @Override
  public String orElse(String value, String other) {
    return "COALESCE(" + value + ", " + other + ")";
  }

  @Override
  public String days(String date) {
    return "(" + date + " - DATE '1900-01-01')";
  }

  @Override
  public List<String> timeOfDay(String timestamp) {
    String micros =
        "CAST(date_part('epoch', CAST(%s AS time)) * 1000000 AS bigint)".formatted(timestamp);
    return List.of("(" + micros + " / 1000000)", "(" + micros + " % 1000000 * 1000)");
  }

  @Override
  public String digest(String value, ValueType type) {
    String text =
        "CAST(%s AS text)"
            .formatted(type.kind() == ValueType.Kind.DECIMAL ? "trim_scale(" + value + ")" : value);
    return "CAST(CAST('x' || encode(substr(sha256(convert_to(%s, 'UTF8')), 1, 8), 'hex') AS bit(64)) AS bigint)"
        .formatted(text);
  }

  @Override
  public Optional<String> exactNumber(int decimals) {
    return Optional.of("decimal");
  }
}
