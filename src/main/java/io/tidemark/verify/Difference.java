package io.tidemark.verify;

import io.tidemark.model.Key;
import io.tidemark.model.Row;
import io.tidemark.source.cdc.Progress;
import io.tidemark.spill.Totals;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A key whose totals differ. A side that lacks the key has zeros. */
public record Difference(Key key, List<BigDecimal> source, List<BigDecimal> facts) {
  /** How many keys have a total on either side, and how many of them differ. */
  public record Counts(long compared, long differing) {}

  /** Hands over each difference, in no order, and empties both sets. */
  static Counts between(
      Totals source,
      Totals facts,
      Predicate<Key> wanted,
      Progress progress,
      Consumer<Difference> out) {
    Tally tally = new Tally(wanted, out);
    Totals.inNettedParts(
        source,
        facts,
        (expected, found) -> {
          progress.step("comparing, " + tally.compared + " keys done");
          expected.forEach((key, row) -> tally.compare(row, row, found.remove(key)));
          found.values().forEach(row -> tally.compare(row, null, row));
        });
    return new Counts(tally.compared, tally.differing);
  }

  private static final class Tally {
    private final Predicate<Key> wanted;
    private final Consumer<Difference> out;
    private long compared;
    private long differing;

    Tally(Predicate<Key> wanted, Consumer<Difference> out) {
      this.wanted = wanted;
      this.out = out;
    }

    void compare(Row either, @Nullable Row source, @Nullable Row facts) {
      if (!wanted.test(either.key())) {
        return;
      }
      int count = either.measureCount();
      for (int i = 0; i < count; i++) {
        if (measure(source, i).compareTo(measure(facts, i)) != 0) {
          compared++;
          differing++;
          out.accept(new Difference(either.key(), measures(source, count), measures(facts, count)));
          return;
        }
      }
      if (!either.isZero()) {
        compared++;
      }
    }

    private static List<BigDecimal> measures(@Nullable Row row, int count) {
      return IntStream.range(0, count).mapToObj(i -> measure(row, i)).toList();
    }

    private static BigDecimal measure(@Nullable Row row, int index) {
      return row == null ? BigDecimal.ZERO : row.measure(index);
    }
  }
}
