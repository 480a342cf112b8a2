package io.tidemark.verify;

import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.HashDialect;
import io.tidemark.model.ValueType;
import io.tidemark.model.ValueType.Kind;
import java.math.BigInteger;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;

/**
 * The SQL by which a database reduces any number of signed rows to a few sums, which are equal in
 * two databases if their totals are.
 *
 * <p>Each key gets a weight of about 30 bits from a hash, and each measure a factor of as many. A
 * bucket's sum is that of weight times factor times measure. That is linear, so the rows need not
 * be netted first. The hash and the factors are drawn anew for each comparison, and a difference
 * leaves a sum unchanged about once in a billion.
 *
 * @param decimals the most that a measure has
 */
public record Weights(long seed, int decimals) {
  /** Buckets are numbered from minus this to this, since a remainder keeps its sign. */
  private static final int BUCKETS_EACH_WAY = 512;

  private static final int BITS = 31;

  /** After these, keys that lie in a pattern have weights that do not. */
  private static final int FINAL_ROUNDS = 2;

  /** Every server gives these the same numbers. */
  private static final Set<Kind> ARITHMETIC =
      EnumSet.of(Kind.BOOLEAN, Kind.INTEGER, Kind.DATE, Kind.TIMESTAMP);

  private static final Set<Kind> DIGESTED = EnumSet.of(Kind.TEXT, Kind.GUID, Kind.DECIMAL);

  /** A key or a measure. */
  public record Value(String sql, ValueType type) {}

  /** Empty if the two servers would not weigh such rows alike. */
  public static Optional<Weights> draw(
      List<ValueType> keys, List<ValueType> measures, Dialect one, Dialect other) {
    int decimals = measures.stream().mapToInt(ValueType::scale).max().orElse(0);
    boolean alike =
        keys.stream()
            .map(ValueType::kind)
            .allMatch(
                kind ->
                    ARITHMETIC.contains(kind) || (DIGESTED.contains(kind) && one.equals(other)));
    return alike
            && Stream.of(one, other)
                .allMatch(each -> HashDialect.of(each).exactNumber(decimals).isPresent())
        ? Optional.of(new Weights(ThreadLocalRandom.current().nextLong(), decimals))
        : Optional.empty();
  }

  ValueType sumType() {
    return ValueType.decimal(38, decimals);
  }

  /** What one row adds to its bucket's sum. */
  public String weighed(Dialect dialect, List<Value> keys, List<String> measures) {
    Hash hash = new Hash(dialect);
    keys.forEach(hash::add);
    String number = HashDialect.of(dialect).exactNumber(decimals).orElseThrow();
    StringJoiner sum = new StringJoiner(" + ", "(", ")");
    for (String measure : measures) {
      sum.add(
          HashDialect.of(dialect).orElse("CAST(%s AS %s)".formatted(measure, number), "0")
              + (measures.size() == 1 ? "" : " * " + hash.constant()));
    }
    for (int i = 0; i < FINAL_ROUNDS; i++) {
      hash.mix("");
    }
    return sum + " * " + hash.sql;
  }

  /**
   * A key's bucket. It comes only from what both servers surely compute alike, since a key that was
   * listed on one side alone would seem to differ.
   */
  String bucket(Dialect dialect, List<Value> keys) {
    Hash hash = new Hash(dialect);
    keys.stream()
        .filter(key -> ARITHMETIC.contains(key.type().kind()))
        .forEach(key -> hash.addPart(hash.partsOf(key).get(0)));
    hash.mix("");
    return "(%s %% %s)".formatted(hash.sql, BUCKETS_EACH_WAY);
  }

  static boolean spreadOverBuckets(List<ValueType> keys) {
    return keys.stream().map(ValueType::kind).anyMatch(ARITHMETIC::contains);
  }

  /** No step passes 63 bits, and each names the one before it once. */
  private final class Hash {
    private final Random random = new Random(seed);
    private final long prime = BigInteger.probablePrime(BITS, random).longValueExact();
    private final Dialect dialect;
    private final HashDialect server;
    String sql;

    Hash(Dialect dialect) {
      this.dialect = dialect;
      this.server = HashDialect.of(dialect);
      this.sql = "CAST(%s AS bigint)".formatted(constant());
    }

    String constant() {
      return Integer.toString(random.nextInt(1 << (BITS - 2), 1 << (BITS - 1)));
    }

    void add(Value key) {
      partsOf(key).forEach(this::addPart);
    }

    void addPart(String part) {
      mix(" + " + server.orElse(part, constant()));
    }

    void mix(String added) {
      sql =
          "((%s * %s%s) %% %s)"
              .formatted(server.exclusiveOr(sql, constant()), constant(), added, prime);
    }

    /** Whole numbers that tell the key from others. */
    List<String> partsOf(Value key) {
      String value = "(" + key.sql() + ")";
      return switch (key.type().kind()) {
        case BOOLEAN -> List.of("CAST(%s AS int)".formatted(value));
        case INTEGER -> List.of("(CAST(%s AS bigint) %% %s)".formatted(value, prime));
        case DATE -> List.of(server.days(value));
        case TIMESTAMP -> {
          // A datetime counts in 300ths of a second, and its key in thousandths.
          String time = "CAST(%s AS %s)".formatted(value, dialect.typeName(key.type()));
          yield Stream.concat(
                  Stream.of(server.days("CAST(" + time + " AS date)")),
                  server.timeOfDay(time).stream())
              .toList();
        }
        default ->
            List.of(
                "(%s %% %s)"
                    .formatted(server.digest(dialect.asKey(value, key.type()), key.type()), prime));
      };
    }
  }
}
