package io.tidemark.ir;

import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.Key;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.ValueType.Kind;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Set;

/**
 * The keys of a fact that lie below a value of one dimension. NULL is below nothing.
 *
 * @param index of the dimension among the fact's
 */
public record ClosedKeys(int index, Field dimension, Object value) {
  /** Takes only values that Java and both warehouses order alike against every key. */
  public static ClosedKeys of(FactDefinition fact, String dimension, String typed) {
    List<Field> offered = fact.groupingDimensions();
    Field field =
        offered.stream()
            .filter(each -> each.name().equalsIgnoreCase(dimension))
            .findFirst()
            .orElseThrow(
                () ->
                    refusal(
                        "%s has no dimension %s. Choose one of %s."
                            .formatted(
                                fact.table(),
                                dimension,
                                offered.stream().map(Field::name).toList())));
    if (Set.of(Kind.BOOLEAN, Kind.GUID, Kind.TIME).contains(field.type().kind())) {
      throw refusal(
          "%s is %s, which has no periods. Choose a date, a timestamp, a number or a text."
              .formatted(field.name(), field.type()));
    }
    Object value = DimensionValue.parse(field, typed, LocalTime.MIN);
    if (value instanceof String text && (text.isEmpty() || !isOrderedAlike(text))) {
      throw refusal("A bound cannot be empty, or have a control character or an emoji.");
    }
    if (value instanceof Temporal time && !isWholeSecondOfSqlYear(time)) {
      throw refusal("A bound must be a whole second of the years 1 to 9999.");
    }
    if (value instanceof BigDecimal number
        && (number.precision() > 38 || Math.abs(number.scale()) > 38)) {
      throw refusal("A bound has at most 38 digits.");
    }
    return new ClosedKeys(fact.dimensions().indexOf(field), field, value);
  }

  /**
   * SQL Server pads with spaces and orders by UTF-16. That changes no comparison of the first
   * characters of a key with a text that has neither control characters nor surrogates.
   */
  public static boolean isOrderedAlike(String text) {
    return text.chars().allMatch(c -> c >= ' ' && c < Character.MIN_SURROGATE);
  }

  private static boolean isWholeSecondOfSqlYear(Temporal time) {
    int year = time.get(ChronoField.YEAR);
    return year >= 1
        && year <= 9999
        && (time instanceof LocalDate || time.get(ChronoField.NANO_OF_SECOND) == 0);
  }

  public boolean covers(Key key) {
    Object own = key.values().get(index);
    // A dimension that an edit has made a decimal may still have whole numbers.
    return own != null
        && (own instanceof Number && value instanceof Number
                ? new BigDecimal(own.toString()).compareTo(new BigDecimal(value.toString()))
                : Key.compareValues(own, value))
            < 0;
  }

  /** For two bounds of one dimension. */
  public boolean isBelow(ClosedKeys other) {
    return Key.compareValues(value, other.value) < 0;
  }

  private static TidemarkException refusal(String why) {
    return new TidemarkException(ErrorCode.BAD_PIPELINE, why);
  }
}
