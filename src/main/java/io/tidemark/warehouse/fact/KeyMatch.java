package io.tidemark.warehouse.fact;

import static java.util.stream.Collectors.joining;

import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.jdbc.Fragment;
import io.tidemark.warehouse.dialect.WarehouseDialect;

/** The conditions that match a row of a keyed fact's table with a signed row {@code d}. */
record KeyMatch(FactTable table) {
  /** The rows that a publish has added, as the table {@code d} for a FROM clause. */
  static Fragment gained(Fragment changes) {
    return Fragment.of("(SELECT * FROM (%s) c WHERE m0 > 0) d", changes);
  }

  /** The same for those that it has taken away. */
  static Fragment lost(Fragment changes) {
    return Fragment.of("(SELECT * FROM (%s) c WHERE m0 < 0) d", changes);
  }

  String sameKey() {
    return table.own(
        table.definition().plan().key().stream()
            .map(key -> column(key) + " = " + compared(key))
            .collect(joining(" AND ")));
  }

  /**
   * The key of {@code d} in the table's collation. Keys must be unique as the warehouse's readers
   * compare them, or their joins would find several rows.
   */
  String compared(Field key) {
    return table.isText(key)
        ? WarehouseDialect.of(table.shape().dialect()).inTableCollation(signed(key))
        : signed(key);
  }

  /** The condition that the keys match, and that every other column is exactly the same. */
  String sameRow() {
    return table.definition().dimensions().stream()
        .map(
            each ->
                "(%s = %s OR (%s IS NULL AND %2$s IS NULL))"
                    .formatted(
                        table.shape().dialect().asKey(column(each), table.storedType(each)),
                        signed(each),
                        column(each)))
        .collect(joining(" AND ", sameKey() + " AND ", ""));
  }

  String signed(Field dimension) {
    return "d.k" + table.definition().dimensions().indexOf(dimension);
  }

  private String column(Field dimension) {
    return table.shape().quoted() + "." + table.shape().quoted(dimension.name());
  }
}
