package io.tidemark.acceptance;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tidemark.testing.Cli;
import io.tidemark.testing.Db;
import io.tidemark.testing.TestPipeline;
import java.io.IOException;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Queries follow random changes, through a task failure and a resync. The oracle is the source,
 * which runs the same query in its own dialect.
 */
final class QueriesUnderChange {
  private static final Pattern FACT_NAME = Pattern.compile("(?i)fact\\.Q(\\d+)");
  private static final List<String> FAILS =
      List.of("It divides by zero, or a subquery has several rows.");

  private final Site site;
  private final RandomSchema schema;
  private final List<String> queries;
  private final List<Set<List<String>>> answersSeen;

  /** The queries are in {@link Spelling}'s marked text. */
  QueriesUnderChange(Site site, RandomSchema schema, List<String> queries) {
    this.site = site;
    this.schema = schema;
    this.queries = queries;
    this.answersSeen =
        Stream.<Set<List<String>>>generate(HashSet::new).limit(queries.size()).toList();
  }

  void assertEachEqualsItsQuery(long seed) {
    try {
      start();
      play();
    } catch (AssertionError | RuntimeException | IOException e) {
      throw new AssertionError("-Dtidemark.seed=" + seed + "\n" + explain(e), e);
    }
  }

  private void start() {
    schema
        .tables()
        .forEach(each -> site.capture("dbo", each.bareName(), RandomSchema.columnsOf(each)));
    if (isSandbox()) {
      site.source.execute(RandomExpressions.PLUS);
      site.pipeline.awkward();
    }
    site.write(schema.firstRows());
    site.pipeline.define(
        IntStream.range(0, queries.size())
            .mapToObj(
                i ->
                    "  - table: fact.Q%s\n    query: |\n%s"
                        .formatted(i, Spelling.tsql(queries.get(i)).indent(6)))
            .collect(joining("", "facts:\n", site.hasBabelfish() ? "time-zone: UTC\n" : "")));
    // Every poll reads over a hundred inputs, and every restart plans them.
    site.pipeline.tune("writer-timeout", "600s").tune("poll-interval", "200ms").init().start();
  }

  private void play() throws IOException {
    TestPipeline pipeline = site.pipeline;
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
            assertThat(site.warehouse.count("tidemark.Resync WHERE NumRecords IS NULL")).isZero());
    write(3);
    compare("a resync");
    for (int more = 0; more < 5 && everChanged() < queries.size() / 3; more++) {
      write(6);
      compare("further changes");
    }
    verify();
    assertThat(everChanged())
        .as("queries whose answer ever changed")
        .isGreaterThanOrEqualTo(queries.size() / 3);
  }

  /** It may name only the facts whose query fails. */
  private void verify() throws IOException {
    Cli verify = site.pipeline.cli("verify", "--json");
    assertThat(verify.exitCode()).as(verify.err()).isLessThan(2);
    JsonNode facts = new ObjectMapper().readTree(verify.out()).get("facts");
    assertThat(facts).as(verify.out() + verify.err()).isNotNull();
    for (int i = 0; i < queries.size(); i++) {
      JsonNode fact = facts.get(i);
      assertThat(
              List.of(fact.get("keysDiffering").asInt(), fact.at("/query/rowsDiffering").asInt(-1)))
          .as("%s", fact)
          .containsOnly(0);
      assertThat(fact.at("/query/failure").isTextual())
          .as("%s", fact)
          .isEqualTo(expected(i).equals(FAILS));
    }
  }

  private long everChanged() {
    return answersSeen.stream().filter(answers -> answers.size() > 1).count();
  }

  private void write(int transactions) {
    site.write(Stream.generate(schema::transaction).limit(transactions).toArray(String[]::new));
  }

  private void compare(String after) {
    site.pipeline.awaitPublished();
    List<String> differences = new ArrayList<>();
    for (int i = 0; i < queries.size(); i++) {
      List<String> expected = expected(i);
      List<String> found = rows(site.warehouse, "SELECT * FROM fact.Q" + i + "_Current");
      answersSeen.get(i).add(expected);
      if (!found.equals(expected)) {
        differences.add("fact.Q%s has%n  %s%nand the source%n  %s".formatted(i, found, expected));
      }
    }
    assertThat(differences).as("differences after " + after).isEmpty();
  }

  private List<String> expected(int query) {
    String marked = queries.get(query);
    return rows(site.source, isSandbox() ? Spelling.oracle(marked) : Spelling.tsql(marked));
  }

  private boolean isSandbox() {
    return site.servers.source().kind() == Server.Kind.SANDBOX;
  }

  /** SQL leaves open which of its spellings a group shows. */
  private static List<String> rows(Db db, String query) {
    try {
      return db.rows(query).stream()
          .map(row -> Normalizer.normalize(row, Normalizer.Form.NFKC).toLowerCase(Locale.ROOT))
          .map(row -> row.replaceAll(" +(?=\\||$)", ""))
          .sorted()
          .toList();
    } catch (IllegalStateException e) {
      if (e.getMessage()
          .matches("(?is).*(by zero|zero divisor|several rows|more than (one row|1 value)).*")) {
        return FAILS;
      }
      throw new AssertionError(e.getMessage() + "\n" + query, e);
    }
  }

  /** The failure, the schema, and each query that the failure names. */
  private String explain(Throwable failure) {
    String message = String.valueOf(failure.getMessage());
    String tables =
        schema.tables().stream()
            .map(each -> each.name() + " (" + RandomSchema.columnsOf(each) + ")")
            .collect(joining("\n"));
    return FACT_NAME
        .matcher(message)
        .results()
        .map(name -> Integer.valueOf(name.group(1)))
        .distinct()
        .map(i -> "\n\n-- fact.Q" + i + "\n" + Spelling.tsql(queries.get(i)))
        .collect(joining("", message + "\n\n" + tables, ""));
  }
}
