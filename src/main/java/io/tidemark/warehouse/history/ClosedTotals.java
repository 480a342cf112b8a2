package io.tidemark.warehouse.history;

import io.tidemark.ir.ClosedKeys;
import io.tidemark.ir.Closing;
import io.tidemark.ir.FactDefinition;
import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.ir.Node;
import io.tidemark.jdbc.Condition;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.Key;
import io.tidemark.warehouse.dialect.TableShape;
import io.tidemark.warehouse.fact.FactTable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The checksum of a fact's closed totals. Each key adds its hash times each of its totals. */
public final class ClosedTotals {
  private static final int HASH_BYTES = 16;

  private ClosedTotals() {}

  /** Over the columns that the definition has now. */
  static Closing.Checksum checksum(Sql sql, FactTable fact, ClosedKeys keys) throws SQLException {
    FactDefinition definition = fact.definition();
    return checksum(sql, fact, keys, names(definition.dimensions()), names(definition.measures()));
  }

  /** Whether they are as they were when the period was closed. */
  public static boolean areIntact(Sql sql, FactTable fact, Closing closing) throws SQLException {
    Closing.Checksum sealed = closing.checksum();
    boolean hasColumns =
        Stream.concat(sealed.dimensions().stream(), sealed.measures().stream())
            .allMatch(name -> fact.shape().find(name).map(TableShape.Column::type).isPresent());
    return hasColumns
        && sealed.equals(
            checksum(
                sql,
                fact,
                closing.keysIn(fact.definition()),
                sealed.dimensions(),
                sealed.measures()));
  }

  private static Closing.Checksum checksum(
      Sql sql, FactTable fact, ClosedKeys keys, List<String> dimensions, List<String> measures)
      throws SQLException {
    Node columns = new Node(fields(fact, dimensions), fields(fact, measures), List.of(), null);
    BigDecimal[] sums = new BigDecimal[measures.size()];
    Arrays.fill(sums, BigDecimal.ZERO);
    new FactTable(fact.definition().withPlan(columns), fact.shape(), fact.source())
        .readTotals(
            sql,
            Condition.ALWAYS.and(fact.has(keys)),
            row -> {
              BigDecimal hash = hash(row.key());
              Arrays.setAll(sums, i -> sums[i].add(hash.multiply(row.measure(i))));
            });
    return new Closing.Checksum(
        dimensions,
        measures,
        Stream.of(sums).map(sum -> sum.stripTrailingZeros().toPlainString()).toList());
  }

  private static List<String> names(List<Field> fields) {
    return fields.stream().map(Field::name).toList();
  }

  private static List<Field> fields(FactTable fact, List<String> names) {
    return names.stream()
        .map(
            name ->
                new Field(
                    name, "", fact.shape().find(name).map(TableShape.Column::type).orElseThrow()))
        .toList();
  }

  /** Stored checksums depend on it. A whole number is the same in a column that was widened. */
  private static BigDecimal hash(Key key) {
    List<@Nullable Object> values = key.values();
    values.replaceAll(value -> value instanceof Long whole ? BigDecimal.valueOf(whole) : value);
    try {
      byte[] digest = Key.of(values).digest(MessageDigest.getInstance("SHA-256"));
      return new BigDecimal(new BigInteger(1, digest, 0, HASH_BYTES));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
