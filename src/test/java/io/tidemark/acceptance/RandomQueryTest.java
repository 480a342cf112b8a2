package io.tidemark.acceptance;

import io.tidemark.testing.Seeds;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random queries over random tables. */
class RandomQueryTest {
  private static final int QUERIES_PER_PIPELINE = 40;
  private static final int QUERIES = Integer.getInteger("tidemark.queries", QUERIES_PER_PIPELINE);

  /** How many of a pipeline's queries have subqueries, windows and their like. */
  private static final int LAYERED =
      Integer.getInteger("tidemark.layered", QUERIES_PER_PIPELINE / 2);

  private static final int DEPTH = 3;

  @RegisterExtension final Site site = new Site();

  /** Each pipeline has the next seed, so that it can be repeated alone. */
  static LongStream seeds() {
    return LongStream.range(0, (QUERIES + QUERIES_PER_PIPELINE - 1) / QUERIES_PER_PIPELINE)
        .map(i -> Seeds.seed() + i);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everyFactEqualsItsQueryOnTheSource(long seed) {
    Dice dice = new Dice(seed);
    RandomSchema schema = new RandomSchema(dice);
    List<String> queries =
        IntStream.range(0, Math.min(QUERIES, QUERIES_PER_PIPELINE))
            .mapToObj(i -> new RandomQueries(dice, schema, i < LAYERED ? DEPTH : 0).next())
            .toList();

    // Tables this small are never computed again by themselves.
    site.pipeline.tune("recompute", seed % 5 == 0 ? "always" : "auto");
    new QueriesUnderChange(site, schema, queries).assertEachEqualsItsQuery(seed);
  }
}
