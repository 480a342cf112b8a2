package io.tidemark.ir;

import static java.util.stream.Collectors.joining;

import io.tidemark.model.ErrorCode;
import io.tidemark.model.TidemarkException;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A fact's closed periods. The warehouse stores this as JSON.
 *
 * @param bound the keys below it are closed. Its first column decides, and at a tie the next.
 * @param name what the user called the latest close
 * @param checksums one for each version that had closed keys at that close
 * @param asOf the audit id whose totals that close took, if it was given one
 * @param doubtedAt the audit ids that changed closed keys in a way that may have been no purge
 * @param unfilled the columns that the user has accepted as NULL in closed keys
 */
public record Closing(
    List<Limit> bound,
    @Nullable String name,
    List<Checksum> checksums,
    @Nullable Long asOf,
    List<Long> doubtedAt,
    List<String> unfilled) {
  /**
   * Why other facts cannot be closed: in them, purging a closed key's rows could change an open
   * key, or the other way round.
   */
  public static final String NEEDS_ONE_LEVEL =
      "A close is exact only for one GROUP BY over tables, with no subquery, window, subtotal or"
          + " clock. Keep the totals that you close in such a fact.";

  /**
   * The list is bounded, since a source that keeps correcting purged periods would add to it with
   * each publish.
   */
  private static final int MOST_DOUBTS = 10;

  public record Limit(String dimension, String before) {
    /**
     * Pairs dimensions with values. Those come one by one, or as one text with commas.
     *
     * @param whole whether every dimension needs a value. Otherwise the last ones may lack it.
     */
    public static List<Limit> pair(List<String> dimensions, List<String> typed, boolean whole) {
      List<String> values =
          typed.size() == 1 && dimensions.size() > 1
              ? List.of(typed.get(0).split(", *", -1))
              : typed;
      if (values.size() > dimensions.size() || (whole && values.size() < dimensions.size())) {
        throw new TidemarkException(
            ErrorCode.BAD_PIPELINE,
            "The bound has the columns %s and the values %s. Give each column one value. If a value has a comma, repeat the option for each."
                .formatted(dimensions, values));
      }
      return IntStream.range(0, values.size())
          .mapToObj(i -> new Limit(dimensions.get(i), values.get(i)))
          .toList();
    }
  }

  /**
   * For each measure, the sum over the closed keys of its total times a hash of the key. It names
   * its columns, since format 2 let an edit take them out of the definition.
   */
  public record Checksum(
      int version, List<String> dimensions, List<String> measures, List<String> sums) {}

  /** As format 2 stored it. Its checksum has no version. */
  public record OfFormat2(
      String dimension, String before, @Nullable String name, Checksum checksum) {
    public Closing closing() {
      return new Closing(
          List.of(new Limit(dimension, before)),
          name,
          List.of(new Checksum(1, checksum.dimensions(), checksum.measures(), checksum.sums())),
          null,
          List.of(),
          List.of());
    }
  }

  public ClosedKeys keysIn(FactDefinition fact) {
    return ClosedKeys.of(fact, bound);
  }

  public String dimensions() {
    return bound.stream().map(Limit::dimension).collect(joining(", "));
  }

  public String values() {
    return bound.stream().map(Limit::before).collect(joining(", "));
  }

  /** As in "closed for SaleDate before 2024-01-01". */
  @Override
  public String toString() {
    return dimensions() + " before " + values();
  }

  /** Applies a renaming of the table's columns. */
  public Closing withStored(UnaryOperator<String> column) {
    return new Closing(
        bound.stream()
            .map(each -> new Limit(column.apply(each.dimension()), each.before()))
            .toList(),
        name,
        checksums.stream()
            .map(
                each ->
                    new Checksum(
                        each.version(),
                        each.dimensions().stream().map(column).toList(),
                        each.measures().stream().map(column).toList(),
                        each.sums()))
            .toList(),
        asOf,
        doubtedAt,
        unfilled);
  }

  public Closing withChecksums(List<Checksum> others) {
    return new Closing(bound, name, others, asOf, doubtedAt, unfilled);
  }

  /**
   * Notes a doubtful publish. The note stays until the keys are reopened, or the user accepts it.
   */
  public Closing doubted(long auditId) {
    return new Closing(
        bound,
        name,
        checksums,
        asOf,
        Stream.concat(doubtedAt.stream(), Stream.of(auditId))
            .distinct()
            .limit(MOST_DOUBTS)
            .toList(),
        unfilled);
  }

  /**
   * The doubts that remain. A full list is returned whole, since it may stand for others that did
   * not fit.
   */
  public List<Long> doubtsWithout(List<Long> settled) {
    return doubtedAt.stream()
        .filter(id -> doubtedAt.size() == MOST_DOUBTS || !settled.contains(id))
        .toList();
  }

  public Closing withUnfilled(List<String> columns) {
    return new Closing(bound, name, checksums, asOf, doubtedAt, columns);
  }
}
