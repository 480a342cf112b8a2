package io.tidemark.warehouse.fact;

import static java.util.stream.Collectors.joining;

import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.jdbc.Fragment;
import io.tidemark.model.Changelog;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.ValueType;
import io.tidemark.warehouse.dialect.TableShape;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Checks that rows fit the columns that they are about to go into.
 *
 * <p>It always looks for values that the server would change silently. It looks for those that the
 * server refuses only after a refusal, to name the column, which the server's error may not.
 */
record ColumnLimits(FactTable table, PublishSql sql) {
  /** {@code broken} is a condition on one row. */
  private record Limit(String broken, ErrorCode code, String message) {}

  /** Takes a query with the columns {@code k0..} and {@code m0..}. */
  void require(Fragment rows) throws SQLException {
    List<Limit> limits = new ArrayList<>();
    List<Field> dimensions = table.definition().dimensions();
    for (int i = 0; i < dimensions.size(); i++) {
      limits.addAll(limitsOf(dimensions.get(i), "k" + i, "tidemark init"));
    }
    List<Field> measures = table.definition().measures();
    for (int i = 0; i < measures.size(); i++) {
      limits.addAll(limitsOf(measures.get(i), "m" + i, "tidemark init --widen"));
    }
    if (limits.isEmpty()) {
      return;
    }
    String cases =
        IntStream.range(0, limits.size())
            .mapToObj(i -> "WHEN %s THEN %s".formatted(limits.get(i).broken(), i + 1))
            .collect(joining(" "));
    long broken =
        sql.number(Fragment.of("SELECT MAX(CASE %s ELSE 0 END) FROM (%s) r", cases, rows));
    if (broken > 0) {
      Limit limit = limits.get((int) broken - 1);
      throw new TidemarkException(limit.code(), limit.message());
    }
  }

  private List<Limit> limitsOf(Field field, String value, String widening) {
    TableShape shape = table.shape();
    String collation = shape.codePages().get(shape.nameOf(field.name()));
    ValueType type = table.storedType(field);
    List<Limit> limits = new ArrayList<>();
    if (collation != null) {
      limits.add(
          new Limit(
              sql.warehouse().isBeyondCodePage(value, collation),
              ErrorCode.VALUE_OVERFLOW,
              "%s has a character that is beyond the code page of its column. Nothing was written. Run this, then `tidemark resync`, and start the job:\n  ALTER TABLE %s ALTER COLUMN %s %s NULL;\n%s"
                  .formatted(
                      place(field),
                      shape.quoted(),
                      shape.quoted(field.name()),
                      shape.dialect().typeName(type),
                      Changelog.step("Make varchar dimensions nvarchar"))));
    }
    if (!sql.seeksMisfit()) {
      return limits;
    }
    isTooLarge(value, type)
        .ifPresent(
            condition ->
                limits.add(
                    new Limit(
                        condition,
                        ErrorCode.VALUE_OVERFLOW,
                        "%s has a value that does not fit its column, which is %s. Nothing was written. Run `%s` or correct the source row, then `tidemark resync`, and start the job."
                            .formatted(place(field), shape.dialect().typeName(type), widening))));
    if (!shape.find(field.name()).orElseThrow().nullable()) {
      limits.add(
          new Limit(
              value + " IS NULL",
              ErrorCode.DATABASE_ERROR,
              "%s has a NULL, and its column is NOT NULL. Nothing was written. Let the column be NULL, and start the job. No resync is needed."
                  .formatted(place(field))));
    }
    return limits;
  }

  private String place(Field field) {
    return table.shape().name().matches(table.definition().table())
        ? field.name()
        : field.name() + " of " + table.shape().name();
  }

  /** Empty if the type has no such limit. */
  private static Optional<String> isTooLarge(String value, ValueType type) {
    if (type.size() == 0) {
      return Optional.empty();
    }
    return switch (type.kind()) {
      case TEXT -> Optional.of("LEFT(%1$s, %2$s) <> %1$s".formatted(value, type.size()));
      case INTEGER -> {
        long most =
            type.equals(ValueType.SMALLINT)
                ? Short.MAX_VALUE
                : type.equals(ValueType.INT) ? Integer.MAX_VALUE : Long.MAX_VALUE;
        yield Optional.of("%s NOT BETWEEN %s AND %s".formatted(value, -most - 1, most));
      }
      case DECIMAL ->
          Optional.of(
              "ABS(%s) > %s.%s"
                  .formatted(
                      value, "9".repeat(type.size() - type.scale()), "9".repeat(type.scale())));
      default -> Optional.empty();
    };
  }
}
