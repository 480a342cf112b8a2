package io.tidemark.ir;

import static java.util.stream.Collectors.joining;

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
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The keys of a fact that lie below a bound. They are compared by the bound's first column, and at
 * a tie by the next. A NULL is never below the bound.
 */
public record ClosedKeys(List<Limit> limits) {
  /**
   * The bound's value in one dimension.
   *
   * @param index of the dimension among the fact's
   */
  public record Limit(int index, Field dimension, Object value, String typed) {}

  public static ClosedKeys of(FactDefinition fact, List<Closing.Limit> bound) {
    List<Limit> limits =
        bound.stream().map(each -> limit(fact, each.dimension(), each.before())).toList();
    if (limits.stream().map(Limit::index).distinct().count() < limits.size()) {
      throw refusal(
          "The bound of %s has a dimension twice. Name each once.".formatted(fact.table()));
    }
    return new ClosedKeys(limits);
  }

  /** Refuses a value that Java and the two warehouses might not compare alike with a key. */
  private static Limit limit(FactDefinition fact, String dimension, String typed) {
    Field field = dimension(fact, dimension);
    if (Set.of(Kind.BOOLEAN, Kind.FLOAT, Kind.GUID, Kind.TIME).contains(field.type().kind())) {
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
    return new Limit(fact.dimensions().indexOf(field), field, value, typed);
  }

  private static Field dimension(FactDefinition fact, String dimension) {
    List<Field> offered = fact.groupingDimensions();
    return offered.stream()
        .filter(each -> each.name().equalsIgnoreCase(dimension))
        .findFirst()
        .orElseThrow(
            () ->
                refusal(
                    "%s has no dimension %s. Choose one of %s."
                        .formatted(
                            fact.table(), dimension, offered.stream().map(Field::name).toList())));
  }

  /**
   * Whether all servers and Java order keys alike against this text. SQL Server pads with spaces
   * and orders by UTF-16, which only matters for control characters and surrogates.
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

  /** The same bound for another version of the fact, which must have the bound's dimensions. */
  public ClosedKeys in(FactDefinition version) {
    return new ClosedKeys(
        limits.stream()
            .map(
                limit -> {
                  Field own = dimension(version, limit.dimension().name());
                  return new Limit(
                      version.dimensions().indexOf(own), own, limit.value(), limit.typed());
                })
            .toList());
  }

  /** With the dimensions as the fact spells them. */
  public List<Closing.Limit> bound() {
    return limits.stream()
        .map(
            limit ->
                new Closing.Limit(
                    limit.dimension().name(),
                    limit.value() instanceof String text ? text : limit.typed().strip()))
        .toList();
  }

  /** As in "Year, Month before 2024, 5". */
  public String describe(String relation) {
    return "%s %s %s"
        .formatted(
            bound().stream().map(Closing.Limit::dimension).collect(joining(", ")),
            relation,
            bound().stream().map(Closing.Limit::before).collect(joining(", ")));
  }

  public boolean covers(Key key) {
    List<@Nullable Object> values = key.values();
    return covers(
        limits.stream().<@Nullable Object>map(limit -> values.get(limit.index())).toList());
  }

  /**
   * Whether a key is closed, given its values in the bound's columns. The last ones may be left
   * out.
   */
  public boolean covers(List<? extends @Nullable Object> values) {
    for (int i = 0; i < Math.min(values.size(), limits.size()); i++) {
      Object own = values.get(i);
      int order = own == null ? 1 : compare(own, limits.get(i).value());
      if (order != 0) {
        return order < 0;
      }
    }
    return false;
  }

  /**
   * Numbers of different classes can meet, after an edit has turned an integer dimension into a
   * decimal.
   */
  private static int compare(Object one, Object other) {
    return one instanceof Number && other instanceof Number
        ? new BigDecimal(one.toString()).compareTo(new BigDecimal(other.toString()))
        : Key.compareValues(one, other);
  }

  /** Whether the columns of one bound are the first columns of the other. */
  public boolean isComparableTo(ClosedKeys other) {
    return IntStream.range(0, Math.min(limits.size(), other.limits.size()))
        .allMatch(i -> limits.get(i).index() == other.limits.get(i).index());
  }

  /**
   * Compares two {@linkplain #isComparableTo comparable} bounds. The bound (2024) is below (2024,
   * 1).
   */
  public boolean isBelow(ClosedKeys other) {
    return other.covers(values())
        || (limits.size() < other.limits.size() && !covers(other.values()));
  }

  private List<Object> values() {
    return limits.stream().map(Limit::value).toList();
  }

  private static TidemarkException refusal(String why) {
    return new TidemarkException(ErrorCode.BAD_PIPELINE, why);
  }
}
