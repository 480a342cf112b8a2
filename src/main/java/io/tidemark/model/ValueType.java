package io.tidemark.model;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The type of a key or a measure, apart from any database.
 *
 * @param size digits of a number or characters of a text; 0 if unbounded or without meaning
 * @param scale digits after the point, of a decimal or of seconds
 */
public record ValueType(Kind kind, int size, int scale) {
  public static final ValueType SMALLINT = new ValueType(Kind.INTEGER, 5, 0);
  public static final ValueType INT = new ValueType(Kind.INTEGER, 10, 0);
  public static final ValueType BIGINT = new ValueType(Kind.INTEGER, 19, 0);

  /** The size of a floating-point type is the number of bits in its mantissa. */
  public static final ValueType REAL = new ValueType(Kind.FLOAT, 24, 0);

  public static final ValueType FLOAT = new ValueType(Kind.FLOAT, 53, 0);

  public static final ValueType BINARY = new ValueType(Kind.BINARY, 0, 0);

  /**
   * SQL Server's older types, which round to 1/300 s and to a minute. No other timestamp has a
   * size.
   */
  public static final ValueType DATETIME = new ValueType(Kind.TIMESTAMP, 23, 3);

  public static final ValueType SMALLDATETIME = new ValueType(Kind.TIMESTAMP, 16, 0);

  /** The most that SQL Server's decimal holds. */
  private static final int MAX_DIGITS = 38;

  /** The longest text that SQL Server takes as a clustered key. */
  private static final int ROOMY_TEXT = 450;

  public enum Kind {
    /** Boolean. */
    BOOLEAN,
    /** Long. */
    INTEGER,
    /** BigDecimal. */
    DECIMAL,
    /** Double. It can be a key, but no measure. */
    FLOAT,
    /** String. */
    TEXT,
    /** UUID. */
    GUID,
    /** LocalDate. */
    DATE,
    /** LocalTime. */
    TIME,
    /** LocalDateTime. */
    TIMESTAMP,
    /** OffsetDateTime. Two that name the same moment are the same key. */
    INSTANT,
    /**
     * A String of hexadecimal digits. Only a fact with a key can have such a column, and it stores
     * the digits.
     */
    BINARY
  }

  public static ValueType of(Kind kind) {
    return new ValueType(kind, 0, 0);
  }

  public static ValueType text(int length) {
    return new ValueType(Kind.TEXT, length, 0);
  }

  public static ValueType decimal(int precision, int scale) {
    return new ValueType(Kind.DECIMAL, precision, scale);
  }

  public boolean summable() {
    return kind == Kind.INTEGER || kind == Kind.DECIMAL;
  }

  public boolean hasDate() {
    return kind == Kind.DATE || kind == Kind.TIMESTAMP || kind == Kind.INSTANT;
  }

  /** The type in which values of this one are summed, so that no sum wraps or rounds. */
  public ValueType sum() {
    if (kind == Kind.INTEGER && size < BIGINT.size) {
      return BIGINT;
    }
    return size == 0 ? this : decimal(MAX_DIGITS, scale);
  }

  /** A type with room for the usual widening of a column, so that staging tables outlive it. */
  public ValueType roomy() {
    return switch (kind) {
      case INTEGER -> BIGINT;
      case DECIMAL -> sum();
      case TEXT -> size == 0 ? this : text(Math.max(size, ROOMY_TEXT));
      case TIMESTAMP -> new ValueType(kind, 0, scale);
      default -> this;
    };
  }

  /** Whether every value of {@code other} is stored in this type unchanged. */
  public boolean holds(ValueType other) {
    if (kind != other.kind && !(kind == Kind.DECIMAL && other.kind == Kind.INTEGER)) {
      return false;
    }
    return switch (kind) {
      case INTEGER, DECIMAL, FLOAT, TEXT ->
          size == 0
              || (other.size != 0
                  && scale >= other.scale
                  && size - scale >= other.size - other.scale);
      case TIMESTAMP -> size == 0 ? scale >= other.scale : equals(other) || scale > other.scale;
      default -> scale >= other.scale;
    };
  }

  /** Whether changing a column from {@code earlier} to this leaves all values and results alone. */
  public boolean widens(ValueType earlier) {
    return kind == Kind.FLOAT
        ? equals(earlier)
        : kind == earlier.kind && scale == earlier.scale && holds(earlier);
  }

  /** The narrowest type that holds both, if there is one. */
  public Optional<ValueType> union(ValueType other) {
    int unionScale = Math.max(scale, other.scale);
    return Stream.of(this, other, decimal(MAX_DIGITS, unionScale))
        .filter(candidate -> candidate.holds(this) && candidate.holds(other))
        .findFirst()
        .or(
            () ->
                // Nothing holds both, so take the widest decimal. It keeps the larger scale,
                // because an overflow raises an error and rounding would not.
                Optional.of(decimal(MAX_DIGITS, unionScale))
                    .filter(any -> summable() && other.summable()));
  }

  @Override
  public String toString() {
    if (kind == Kind.TIMESTAMP && size != 0) {
      return equals(DATETIME) ? "datetime" : "smalldatetime";
    }
    String name = kind.name().toLowerCase(Locale.ROOT);
    return switch (kind) {
      case INTEGER -> equals(BIGINT) ? "bigint" : equals(INT) ? "int" : "smallint";
      case DECIMAL -> size == 0 ? name : name + "(" + size + "," + scale + ")";
      case FLOAT -> equals(REAL) ? "real" : name;
      case TEXT -> size == 0 ? name : name + "(" + size + ")";
      case TIME, TIMESTAMP, INSTANT -> name + "(" + scale + ")";
      default -> name;
    };
  }
}
