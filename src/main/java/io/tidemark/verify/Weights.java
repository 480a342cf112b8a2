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
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The SQL by which a database reduces any number of signed rows to a few sums, which are equal in
 * two databases if their totals are.
 *
 * <p>Each key gets a weight of about 30 bits from a hash, and each measure after the first gets a
 * factor of that size. A bucket's sum is that of weight times factor times measure. That is linear,
 * so the rows need not be netted first. The hash and the factors are drawn anew for each
 * comparison, and a difference leaves a sum unchanged a few times in a billion.
 *
 * @param keys the types of the keys in the fact's definition
 * @param decimals the most that any measure has
 */
public record Weights(long seed, List<ValueType> keys, int decimals) {
  /** Buckets are numbered from minus this to this, since a remainder keeps its sign. */
  private static final int BUCKETS_EACH_WAY = 509;

  private static final int BITS = 31;

  /**
   * Rounds of mixing. Without them the hash is linear, and the four weights cancel when two keys
   * trade a column's values. That survives each round about once in 5,000.
   */
  private static final int FINAL_ROUNDS = 3;

  /** Flipping every second bit disturbs the most carries. A random mask disturbs far fewer. */
  private static final String MASK = Integer.toString(0x15555555);

  /** The kinds of keys that every server turns into the same numbers. */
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
        ? Optional.of(new Weights(ThreadLocalRandom.current().nextLong(), keys, decimals))
        : Optional.empty();
  }

  ValueType sumType() {
    return ValueType.decimal(38, decimals);
  }

  /**
   * What one row adds to its bucket's sum. No step of the hash exceeds 63 bits. Each uses the step
   * before only once, so that the SQL does not double in length.
   */
  public String weighed(Dialect dialect, List<Value> values, List<String> measures) {
    HashDialect server = HashDialect.of(dialect);
    Random random = new Random(seed);
    long prime = BigInteger.probablePrime(BITS, random).longValueExact();
    Supplier<Integer> constant = () -> random.nextInt(1 << (BITS - 2), 1 << (BITS - 1));

    String weight = "CAST(%s AS bigint)".formatted(constant.get());
    for (int i = 0; i < values.size(); i++) {
      for (String part : partsOf(dialect, i, values.get(i), prime)) {
        weight =
            "((%s * %s + %s) %% %s)"
                .formatted(
                    weight, constant.get(), server.orElse(part, constant.get().toString()), prime);
      }
    }
    for (int i = 0; i < FINAL_ROUNDS; i++) {
      weight = server.exclusiveOr("(%s * %s %% %s)".formatted(weight, constant.get(), prime), MASK);
    }

    String number = server.exactNumber(decimals).orElseThrow();
    StringJoiner sum = new StringJoiner(" + ", "(", ")");
    for (int i = 0; i < measures.size(); i++) {
      String value = server.orElse("CAST(%s AS %s)".formatted(measures.get(i), number), "0");
      sum.add(i == 0 ? value : value + " * " + constant.get());
    }
    return sum + " * " + weight;
  }

  /**
   * A key's bucket. Only the {@link #ARITHMETIC} keys decide it. If the servers put a key in
   * different buckets, it could be listed on one side alone, and would seem to differ.
   */
  String bucket(Dialect dialect, List<Value> values) {
    Random random = new Random(~seed);
    StringJoiner sum = new StringJoiner(" + ", "((", ") % " + BUCKETS_EACH_WAY + ")");
    for (int i = 0; i < values.size(); i++) {
      if (ARITHMETIC.contains(keys.get(i).kind())) {
        String part = partsOf(dialect, i, values.get(i), BUCKETS_EACH_WAY).get(0);
        sum.add(
            "%s * CAST(%s AS bigint)"
                .formatted(
                    HashDialect.of(dialect).orElse(part, "0"),
                    random.nextInt(1, BUCKETS_EACH_WAY)));
      }
    }
    return sum.toString();
  }

  boolean spreadOverBuckets() {
    return keys.stream().map(ValueType::kind).anyMatch(ARITHMETIC::contains);
  }

  /** The SQL of whole numbers of up to 32 bits that stand for a key's value in the hash. */
  private List<String> partsOf(Dialect dialect, int place, Value key, long modulus) {
    HashDialect server = HashDialect.of(dialect);
    String value = "(" + key.sql() + ")";
    return switch (key.type().kind()) {
      case BOOLEAN -> List.of("CAST(%s AS int)".formatted(value));
      case INTEGER ->
          List.of(
              ValueType.INT.holds(keys.get(place))
                  ? "CAST(%s AS int)".formatted(value)
                  : "(CAST(%s AS bigint) %% %s)".formatted(value, modulus));
      case DATE -> List.of(server.days(value));
      case TIMESTAMP -> {
        // Cast to the key's type first: a datetime counts 300ths of a second, but its key
        // thousandths.
        String time = "CAST(%s AS %s)".formatted(value, dialect.typeName(key.type()));
        yield Stream.concat(
                Stream.of(server.days("CAST(" + time + " AS date)")),
                server.timeOfDay(time).stream())
            .toList();
      }
      default ->
          List.of(
              "(%s %% %s)"
                  .formatted(
                      server.digest(dialect.asKey(value, key.type()), keys.get(place)), modulus));
    };
  }
}
