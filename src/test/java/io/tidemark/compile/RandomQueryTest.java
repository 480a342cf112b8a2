package io.tidemark.compile;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.tidemark.testing.Db;
import io.tidemark.testing.Seeds;
import io.tidemark.testing.TestPipeline;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Random queries over random tables follow random changes, through a task failure and a resync. The
 * oracle is PostgreSQL, which runs the same query on the source.
 */
class RandomQueryTest {
  private static final long SEED = Seeds.seed();
  private static final int QUERIES_PER_PIPELINE = 40;
  private static final int QUERIES = Integer.getInteger("tidemark.queries", QUERIES_PER_PIPELINE);
  private static final Pattern FACT_NAME = Pattern.compile("(?i)fact\\.Q(\\d+)");

  /** Each pipeline has the next seed, so that it can be repeated alone. */
  @TestFactory
  Stream<DynamicTest> everyFactEqualsItsQueryOnTheSource() {
    return IntStream.iterate(0, done -> done < QUERIES, done -> done + QUERIES_PER_PIPELINE)
        .mapToObj(
            done -> {
              long seed = SEED + done / QUERIES_PER_PIPELINE;
              int count = Math.min(QUERIES_PER_PIPELINE, QUERIES - done);
              return dynamicTest("seed " + seed, () -> run(seed, count));
            });
  }

  private static void run(long seed, int count) {
    try (TestPipeline pipeline = TestPipeline.create().awkward()) {
      Trial trial = new Trial(pipeline, new Dice(seed), count);
      try {
        trial.run();
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError("-Dtidemark.seed=" + seed + "\n" + trial.explain(e), e);
      }
    }
  }

  /** One pipeline. */
  private static final class Trial {
    private final TestPipeline pipeline;
    private final RandomSchema schema;
    private final List<String> queries;
    private final List<Set<List<String>>> answersSeen;

    Trial(TestPipeline pipeline, Dice dice, int count) {
      this.pipeline = pipeline;
      this.schema = new RandomSchema(dice);
      this.queries = Stream.generate(new RandomQueries(dice, schema)::next).limit(count).toList();
      this.answersSeen = Stream.<Set<List<String>>>generate(HashSet::new).limit(count).toList();
    }

    void run() {
      pipeline.source.execute(schema.ddl(), schema.firstRows(), "CALL sys.sp_cdc_enable_db()");
      for (RandomSchema.Table table : schema.tables()) {
        pipeline.source.execute(
            "CALL sys.sp_cdc_enable_table('%s', NULL)"
                .formatted(table.name().replace(".", "', '")));
      }
      pipeline.define(Shop.facts(queries.stream().map(Spelling::tsql).toArray(String[]::new)));
      // Every poll reads over a hundred inputs, and every restart plans them.
      pipeline.tune("writer-timeout", "60s").tune("poll-interval", "200ms");
      pipeline.init().start();
      compare("the load");

      write(6);
      compare("many changes");
      // With the other tables at rest, nothing else makes up for a row that a change misses.
      write(1);
      compare("one transaction");

      write(3);
      pipeline.failTasks();
      write(3);
      compare("a task failure");

      pipeline.cli("resync").exitsWith(0);
      write(3);
      pipeline.eventually(
          () ->
              assertThat(pipeline.warehouse.count("tidemark.Resync WHERE NumRecords IS NULL"))
                  .isZero());
      write(3);
      compare("a resync");

      for (int more = 0; more < 5 && everChanged() < queries.size() / 3; more++) {
        write(6);
        compare("further changes");
      }
      pipeline.cli("verify").exitsWith(0);
      assertThat(everChanged())
          .as("queries whose answer ever changed")
          .isGreaterThanOrEqualTo(queries.size() / 3);
    }

    private long everChanged() {
      return answersSeen.stream().filter(answers -> answers.size() > 1).count();
    }

    private void write(int transactions) {
      pipeline.source.execute(
          Stream.generate(schema::transaction).limit(transactions).toArray(String[]::new));
    }

    private void compare(String after) {
      pipeline.awaitPublished();
      List<String> differences = new ArrayList<>();
      Runnable release = Db.keepConnections();
      try {
        for (int i = 0; i < queries.size(); i++) {
          List<String> expected = rows(pipeline.source, Spelling.oracle(queries.get(i)));
          List<String> found = rows(pipeline.warehouse, "SELECT * FROM fact.Q" + i + "_Current");
          answersSeen.get(i).add(expected);
          if (!found.equals(expected)) {
            differences.add(
                "fact.Q%s has%n  %s%nand the source%n  %s".formatted(i, found, expected));
          }
        }
      } finally {
        release.run();
      }
      assertThat(differences).as("differences after " + after).isEmpty();
    }

    private static List<String> rows(Db db, String query) {
      try {
        return db.rows(query).stream().sorted().toList();
      } catch (IllegalStateException e) {
        throw new AssertionError(e.getMessage() + "\n" + query, e);
      }
    }

    /** The failure, the schema, and each query that the failure names. */
    String explain(Throwable failure) {
      String message = String.valueOf(failure.getMessage());
      return FACT_NAME
          .matcher(message)
          .results()
          .map(name -> Integer.valueOf(name.group(1)))
          .distinct()
          .map(i -> "\n\n-- fact.Q" + i + "\n" + Spelling.tsql(queries.get(i)))
          .collect(joining("", message + "\n\n" + schema.ddl(), ""));
    }
  }
}
