package io.tidemark.jdbc;

import io.tidemark.model.ValueType;
import java.util.List;
import java.util.Optional;

/**
 * Each server's SQL for hashing a key into a weight. {@code verify --quick} compares the weighted
 * sums of two databases.
 */
public interface HashDialect {
  static HashDialect of(Dialect dialect) {
    return switch (dialect) {
      case SQL_SERVER -> new SqlServerHashes();
      case POSTGRES -> new PostgresHashes();
    };
  }

  String exclusiveOr(String one, String other);

  /** The value, or the other in place of NULL. It evaluates the value once. */
  String orElse(String value, String other);

  /** The days since 1900, of a date. */
  String days(String date);

  /** The second of the day and the nanosecond of that second, of a timestamp. */
  List<String> timeOfDay(String timestamp);

  /** A bigint from the SHA-256 of a value's text. The two servers give different ones. */
  String digest(String value, ValueType type);

  /**
   * A type with this many decimals that keeps them all when multiplied by whole numbers. Empty if
   * the server has none.
   */
  Optional<String> exactNumber(int decimals);
}
