package io.tidemark.warehouse.fact;

import static java.util.Objects.requireNonNull;

import io.tidemark.ir.ClosedKeys;
import io.tidemark.ir.Closing;
import io.tidemark.ir.FactDefinition;
import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.jdbc.Condition;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.Key;
import io.tidemark.warehouse.dialect.TableShape;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The checksum of a fact's closed totals: for each measure, the sum over all closed keys of the
 * key's hash times its total.
 */
public final class ClosedTotals {
  private static final int HASH_BYTES = 16;

  private ClosedTotals() {}

  /** Computes a checksum for each version, over the columns that this version has. */
  public static List<Closing.Checksum> checksums(Sql sql, List<FactStore> versions)
      throws SQLException {
    List<Closing.Checksum> all = new ArrayList<>();
    for (FactStore version : versions) {
      FactDefinition definition = version.fact().definition();
      all.add(checksum(sql, version, names(definition.dimensions()), names(definition.measures())));
    }
    return all;
  }

  /** Whether the closed totals of every version still match the checksums of the close. */
  public static boolean areIntact(Sql sql, List<FactStore> versions, Closing closing)
      throws SQLException {
    for (FactStore version : versions) {
      Closing.Checksum sealed =
          closing.checksums().stream()
              .filter(each -> each.version() == numberOf(version))
              .findFirst()
              .orElse(null);
      if (!(sealed == null ? hasNone(sql, version) : matches(sql, version, sealed))) {
        return false;
      }
    }
    return true;
  }

  /** Whether the version has no closed totals, as is right for one that began after the close. */
  private static boolean hasNone(Sql sql, FactStore version) throws SQLException {
    return checksums(sql, List.of(version)).get(0).sums().stream().allMatch("0"::equals);
  }

  private static boolean matches(Sql sql, FactStore version, Closing.Checksum sealed)
      throws SQLException {
    TableShape shape = version.fact().shape();
    return Stream.concat(sealed.dimensions().stream(), sealed.measures().stream())
            .allMatch(name -> shape.find(name).map(TableShape.Column::type).isPresent())
        && sealed.equals(checksum(sql, version, sealed.dimensions(), sealed.measures()));
  }

  private static int numberOf(FactStore version) {
    return Objects.requireNonNullElse(version.fact().version(), 1);
  }

  private static Closing.Checksum checksum(
      Sql sql, FactStore version, List<String> dimensions, List<String> measures)
      throws SQLException {
    FactTable fact = version.fact();
    ClosedKeys keys = requireNonNull(version.closed()).keys();
    BigDecimal[] sums = new BigDecimal[measures.size()];
    Arrays.fill(sums, BigDecimal.ZERO);
    fact.with(fact.definition().withColumns(fields(fact, dimensions), fields(fact, measures)))
        .readTotals(
            sql,
            Condition.ALWAYS.and(fact.has(keys)),
            row -> {
              BigDecimal hash = hash(row.key());
              Arrays.setAll(sums, i -> sums[i].add(hash.multiply(row.measure(i))));
            });
    return new Closing.Checksum(
        numberOf(version),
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

  /**
   * Must never change, since stored checksums depend on it. An integer is hashed as a decimal, so
   * that widening its column does not change the hash.
   */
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
