package io.tidemark.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tidemark.testing.Releases;
import io.tidemark.testing.Scratch;
import io.tidemark.testing.TestLogin;
import io.tidemark.testing.TestPipeline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * An earlier release's own programs load, edit and close facts on the chosen warehouse. Every
 * answer that they give outlives the migration, and an edit after it.
 */
@Tag("cluster")
class EarlierAnswersIT {
  private static final String FACT =
      "facts:\n  - {table: fact.F, from: shop.Sales, dimensions: [Day], measures: [%s]%s}\n";
  private static final String QUERY =
      """
        - table: fact.Q
          current: table
          query: SELECT s.Day, p.Category, SUM(s.Amount) AS Amount, MAX(s.Qty) AS Most FROM shop.Sales s
            JOIN shop.Products p ON p.ID = s.Product GROUP BY s.Day, p.Category HAVING SUM(s.Amount) > %s
      """;
  private static final String CLOSED = "Current WHERE Day < '2024-01-01'";

  @RegisterExtension final Site site = Mart.site();
  private final Till till = new Till(site);
  private final Path log = Scratch.directory().resolve("release.log");
  private Path release;
  private Process job;

  @ParameterizedTest
  @MethodSource("io.tidemark.testing.Releases#formats")
  void theyAreTheSameAfterTheMigrationAndAnEdit(int format) throws Exception {
    release = Releases.home(format);
    assumeTrue(Files.isDirectory(release), ".ci/install-releases builds it from git's history");
    boolean closes = format > 1;
    String query = closes ? QUERY.formatted(20) : "";
    Till.createTables(site.source);
    site.source.execute(
        "INSERT INTO shop.Sales VALUES (1, '2023-05-01', 1, 1, 100), (2, '2023-06-01', 3, 5, 30),"
            + " (3, '2024-02-01', 1, 2, 21)");
    startReleased(FACT.formatted("Amount", "") + query);
    change("UPDATE shop.Sales SET Amount = Amount + 1");
    stopReleased();
    String measures = closes ? "Net: Amount, Qty" : "Amount, Qty";
    startReleased(FACT.formatted(measures, closes ? ", renamed: {Amount: Net}" : "") + query);
    change("UPDATE shop.Sales SET Qty = Qty + 1");
    List<String> facts = closes ? List.of("F", "Q") : List.of("F");
    if (closes) {
      for (String fact : facts) {
        runReleased("close", "--fact", fact, "--dimension", "Day", "--before", "2024-01-01");
      }
      change("DELETE FROM shop.Sales WHERE ID = 1");
    }
    stopReleased();
    List<String> past = pastViews(facts, closes);
    Map<String, List<String>> answers = answers(past);
    Map<String, List<String>> present =
        answers(facts.stream().map(each -> each + "_Current").toList());

    site.pipeline.init();
    assertThat(answers(answers.keySet())).isEqualTo(answers);
    assertThat(answers(present.keySet())).isEqualTo(present);
    site.pipeline.start().awaitPublished().cli("verify").exitsWith(0);

    site.pipeline.stop();
    site.pipeline
        .define(FACT.formatted(measures, ", where: Qty > 2") + query.replace("> 20", "> 50"))
        .init();
    site.pipeline.start().awaitLoaded();
    till.write("INSERT INTO shop.Sales VALUES (4, '2024-03-01', 1, 9, 60)");
    assertThat(answers(answers.keySet())).isEqualTo(answers);
    assertThat(till.shown("*", "Current WHERE Day >= '2024-01-01'"))
        .isEqualTo(
            till.onSource(
                "SELECT Day, Amount, Qty FROM shop.Sales WHERE Qty > 2 AND Day >= '2024-01-01'"));
    site.pipeline.cli("verify").exitsWith(0);
  }

  /** By each audit id, by the time of the last, and with the closed keys of today. */
  private List<String> pastViews(List<String> facts, boolean closed) {
    List<String> views = new ArrayList<>();
    List<String> ids = site.warehouse.rows("SELECT AuditID FROM tidemark.Publish");
    assertThat(ids).hasSizeGreaterThan(3);
    String time =
        site.warehouse.value("SELECT CAST(MAX(CommitTime) AS varchar(40)) FROM tidemark.Publish");
    for (String fact : facts) {
      ids.forEach(id -> views.add("%s_AsOfAudit(%s)".formatted(fact, id)));
      views.add("%s_AsOf('%s')".formatted(fact, time));
      if (closed) {
        views.add(fact + "_" + CLOSED);
      }
    }
    return views;
  }

  private Map<String, List<String>> answers(Collection<String> views) {
    Map<String, List<String>> answers = new TreeMap<>();
    for (String view : views) {
      answers.put(view, Mart.sorted(site.warehouse, "SELECT * FROM fact." + view));
      assertThat(answers.get(view)).as(view).isNotEmpty();
    }
    return answers;
  }

  private void change(String transaction) {
    site.source.execute(transaction);
    awaitReleased();
  }

  private void startReleased(String facts) throws Exception {
    site.pipeline.define(facts);
    runReleased("init");
    if (site.warehouse.count("tidemark.Fact WHERE State = 'CHANGED'") > 0) {
      runReleased("resync");
    }
    job = launch("run");
    awaitReleased();
  }

  private void awaitReleased() {
    String end = site.pipeline.awaitCaptured();
    await("the release's job; see " + log)
        .atMost(TestPipeline.PATIENCE)
        .failFast(() -> !job.isAlive())
        .until(
            () ->
                site.warehouse.count("tidemark.Fact WHERE State <> 'LIVE'") == 0
                    && site.warehouse.count("tidemark.Pipeline WHERE MarkLSN >= '" + end + "'")
                        == 1);
  }

  private void runReleased(String... arguments) throws Exception {
    assertThat(launch(arguments).waitFor()).as(() -> contentOf(log.toFile())).isZero();
  }

  private Process launch(String... arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of(release.resolve("bin/tidemark").toString()));
    Collections.addAll(command, arguments);
    Collections.addAll(command, "--pipeline", site.pipeline.file().toString());
    return TestLogin.passOn(new ProcessBuilder(command))
        .redirectErrorStream(true)
        .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
        .start();
  }

  /** As Ctrl-C would, so that it gives up its claim. */
  @AfterEach
  void stopReleased() {
    if (job != null) {
      job.destroy();
      job.onExit().join();
    }
  }
}
