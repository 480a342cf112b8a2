package io.tidemark.jdbc;

import io.tidemark.model.ValueType;
import java.util.List;
import java.util.Optional;

final class SqlServerHashes implements HashDialect {
  /** SQL Server may cut the decimals of a long product, but never to fewer than this. */
  private static final int SAFE_DECIMALS = 6;

  @Override
  public String exclusiveOr(String one, String other) {
    return "(" + one + " ^ " + other + ")";
  }

  @Override
  public String orElse(String value, String other) {
    return "ISNULL(" + value + ", " + other + ")";
  }

  @Override
  public String days(String date) {
    return "DATEDIFF(day, CAST('19000101' AS date), " + date + ")";
  }

  @Override
  public List<String> timeOfDay(String timestamp) {
    return List.of(
        "(DATEPART(hour, %1$s) * 3600 + DATEPART(minute, %1$s) * 60 + DATEPART(second, %1$s))"
            .formatted(timestamp),
        "DATEPART(nanosecond, %s)".formatted(timestamp));
  }

  @Override
  public String digest(String value, ValueType type) {
    return "CAST(SUBSTRING(HASHBYTES('SHA2_256', RTRIM(CAST(%s AS nvarchar(max)))), 1, 8) AS bigint)"
        .formatted(
            // Cast to decimal first, because money is rounded to two decimals when it becomes text.
            type.kind() == ValueType.Kind.DECIMAL
                ? "CAST(%s AS decimal(38,%s))".formatted(value, type.scale())
                : value);
  }

  @Override
  public Optional<String> exactNumber(int decimals) {
    return Optional.of("decimal(38," + decimals + ")").filter(any -> decimals <= SAFE_DECIMALS);
  }
}
