package io.tidemark.verify;

import io.tidemark.ir.ClosedKeys;
import io.tidemark.ir.DimensionValue;
import io.tidemark.ir.FactDefinition;
import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.jdbc.Condition;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.Key;
import io.tidemark.model.TidemarkException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The keys whose value of one dimension lies between two bounds, both included. NULL is in no
 * range.
 *
 * <p>The servers order some texts differently and round times differently. So {@link #contains}
 * decides for both sides, and a server is only asked to leave out what is surely beyond the range.
 */
public final class DimensionRange {
  private final Field dimension;
  private final @Nullable Object lowest;
  private final @Nullable Object highest;

  /** A range as the user typed it. A missing bound leaves that end open. */
  public record Typed(String dimension, @Nullable String from, @Nullable String to) {
    /** Empty if the fact has no such dimension. */
    public Optional<DimensionRange> of(FactDefinition fact) {
      return fact.dimensions().stream()
          .filter(field -> field.name().equalsIgnoreCase(dimension))
          .findFirst()
          .map(field -> new DimensionRange(field, this));
    }
  }

  private DimensionRange(Field dimension, Typed typed) {
    this.dimension = dimension;
    this.lowest =
        typed.from() == null ? null : DimensionValue.parse(dimension, typed.from(), LocalTime.MIN);
    this.highest =
        typed.to() == null ? null : DimensionValue.parse(dimension, typed.to(), LocalTime.MAX);
    if (lowest != null && highest != null && Key.compareValues(lowest, highest) > 0) {
      throw new TidemarkException(
          ErrorCode.BAD_PIPELINE,
          "The range is empty, since %s comes after %s. Swap them."
              .formatted(typed.from(), typed.to()));
    }
  }

  Field dimension() {
    return dimension;
  }

  boolean contains(@Nullable Object value) {
    return value != null
        && (lowest == null || Key.compareValues(lowest, value) <= 0)
        && (highest == null || Key.compareValues(value, highest) <= 0);
  }

  /**
   * A condition for the server that is true for every key in the range, and perhaps for others.
   * {@code key} is the SQL of the dimension as it is grouped.
   */
  Condition covering(String key) {
    return bounded(bounded(Condition.ALWAYS, key, lowest, -1), key, highest, 1);
  }

  private static Condition bounded(Condition so, String key, @Nullable Object bound, int outward) {
    String test = outward < 0 ? " >= ?" : " <= ?";
    if (bound instanceof Number || bound instanceof LocalDate) {
      return so.and(key + test, bound);
    }
    if (bound instanceof LocalDateTime time && time.getYear() > 1 && time.getYear() < 9999) {
      return so.and(key + test, time.plusSeconds(outward));
    }
    if (bound instanceof OffsetDateTime time && time.getYear() > 1 && time.getYear() < 9999) {
      return so.and(key + test, time.plusSeconds(outward));
    }
    if (bound instanceof String text && ClosedKeys.isOrderedAlike(text)) {
      return so.and("LEFT(" + key + ", " + text.length() + ")" + test, text);
    }
    return so;
  }
}
