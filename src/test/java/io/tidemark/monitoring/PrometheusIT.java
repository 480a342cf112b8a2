package io.tidemark.monitoring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tidemark.testing.Db;
import io.tidemark.testing.Gate;
import io.tidemark.testing.Sales;
import io.tidemark.testing.TestPipeline;
import java.io.File;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** A real Prometheus scrapes a real job, and every shipped query finds its data. */
@Tag("cluster")
class PrometheusIT {
  private static final String OPERATOR = "flink_taskmanager_job_task_operator_";
  private static final String OWN = OPERATOR + "tidemark_";
  private static final String OF_SOURCE = OWN + "source_";
  private static final Pattern SELECTOR =
      Pattern.compile("\\{__name__[^}]*}|flink_\\w+(\\{[^}]*})?");
  private static final Pattern OF_WHOLE_JOB = Pattern.compile("flink_jobmanager_|numRecordsIn");
  private static final String FACTS = Sales.FACT + Gate.OTHER_FACT + "upkeep: {verify-every: 1d}";
  private static final String ALERTS = "ALERTS{alertname!='TidemarkCheckpointsFailing'}";

  @RegisterExtension final TestPipeline pipeline = Sales.pipeline();
  @TempDir Path directory;

  private Prometheus prometheus;

  @Test
  void everyQueryOfTheAlertsAndTheDashboardReturnsData() throws Exception {
    fill(pipeline.source, 500);
    try (ReporterRelay relay = new ReporterRelay();
        Prometheus started = new Prometheus(directory, relay.address());
        Gate gate = new Gate(pipeline, FACTS)) {
      prometheus = started;
      Set<String> unanswered = new TreeSet<>(panelQueries(".*"));
      alertSelectors().stream()
          .filter(selector -> !selector.startsWith(OF_SOURCE))
          .forEach(unanswered::add);

      relay.start(pipeline.init());
      gate.awaitReached();
      awaitValue(OWN + "loadRowsDone", 500);
      awaitValue(OWN + "loadRowsTotal", 1000);
      assertThat(prometheus.values(OWN + "lagSeconds")).as("lag before the load").isEmpty();
      strikeAnswered(unanswered);
      gate.open();

      pipeline.awaitPublished();
      pipeline.source.execute(Sales.insertMany(501, 600, 10));
      pipeline.awaitPublished();
      pipeline.eventually(
          () -> {
            strikeAnswered(unanswered);
            assertThat(unanswered).as("queries without data").isEmpty();
          });
      assertThat(choices("pipeline")).containsExactly("tidemark_sales");
      assertThat(choices("source")).isEmpty();
      assertThat(variable("source").get("allValue").asText()).isEqualTo(".*");
      assertValuesAreRight();
      assertAlertsRespond();
    }
  }

  @Test
  void withSeveralSourcesEveryQueryAndAlertNamesItsSource() throws Exception {
    // The second pipeline only lends its source.
    try (TestPipeline south = Sales.pipeline();
        ReporterRelay relay = new ReporterRelay();
        Prometheus started = new Prometheus(directory, relay.address());
        Gate northGate = new Gate(pipeline, FACTS);
        Gate southGate = new Gate(south, FACTS)) {
      prometheus = started;
      fill(pipeline.source, 500);
      fill(south.source, 300);
      pipeline.listSources(Map.of("north", pipeline.source.url(), "south", south.source.url()));
      Set<String> unanswered = queriesOfSeveral();

      relay.start(pipeline.init());
      awaitValue(OF_SOURCE + "loadRowsDone{source='north'}", 500);
      awaitValue(OF_SOURCE + "loadRowsDone{source='south'}", 300);
      awaitValue("sum(" + OF_SOURCE + "loadRowsTotal)", 1600);
      strikeAnswered(unanswered);
      northGate.open();
      southGate.open();

      awaitValue("sum(" + OF_SOURCE + "publishing)", 2);
      pipeline.source.execute(Sales.insertMany(501, 600, 10));
      south.source.execute(Sales.insertMany(501, 600, 10));
      pipeline.eventually(
          () -> {
            strikeAnswered(unanswered);
            assertThat(unanswered).as("queries without data").isEmpty();
          });
      assertThat(choices("pipeline")).containsExactly("tidemark_sales");
      assertThat(choices("source")).containsExactly("north", "south");
      for (String query : panelQueries("south")) {
        if (!OF_WHOLE_JOB.matcher(query).find()) {
          assertThat(prometheus.labels(query, "source")).as(query).isSubsetOf("south");
        }
      }
      for (String metric : documentedMetrics()) {
        if (!metric.startsWith("numRecords")) {
          String name = OF_SOURCE + metric.replaceFirst("^tidemark_", "");
          assertThat(prometheus.labels("count by (source) (" + name + ")", "source"))
              .as(name)
              .containsExactlyInAnyOrder("north", "south");
        }
      }
      assertAlertsNameTheirSource(south.source);
      assertRemovedSourceIsQuiet(relay);
    }
  }

  /** Two tables of that many rows. The load meets the gate in the second. */
  private static void fill(Db source, int rows) {
    Gate.otherTable(source, rows);
    source.execute(Sales.insertMany(1, rows, 10), "ANALYZE");
  }

  /** Each is narrowed to a source, so that one source's data cannot answer for the other. */
  private Set<String> queriesOfSeveral() throws Exception {
    List<String> shipped = new ArrayList<>(panelQueries(".*"));
    // Staged rows are counted for a whole task, so the dashboard leaves them out.
    shipped.removeIf(query -> query.contains("numRecordsSend"));
    shipped.addAll(alertSelectors());
    Set<String> queries = new TreeSet<>();
    for (String query : shipped) {
      if (OF_WHOLE_JOB.matcher(query).find()) {
        queries.add(query);
      } else {
        for (String source : List.of("north", "south")) {
          queries.add(
              "(%s) and on (source) %spublishing{source='%s'}".formatted(query, OF_SOURCE, source));
        }
      }
    }
    return queries;
  }

  private void assertAlertsNameTheirSource(Db south) throws Exception {
    awaitValue("count(" + ALERTS + ") or vector(0)", 0);
    south.execute("ALTER TABLE " + Sales.TABLE + " ADD Channel int");
    awaitAlert("TidemarkSchemaDrift", "south");
    pipeline.source.execute("CALL sys.sp_cdc_stop_job()", Sales.insert(601, 1, 1, 1, "1"));
    awaitAlert("TidemarkCaptureStalled", "north");
    pipeline.source.execute("CALL sys.sp_cdc_start_job()");
    pipeline.warehouse.execute("ALTER TABLE " + Sales.FACT_TABLE + " ADD CHECK (Revenue < 90000)");
    south.execute(Sales.insert(601, 1, 1, 1, "99999"));
    awaitAlert("TidemarkJobDown", "south");
    pipeline.eventually(
        () ->
            assertThat(prometheus.labels(ALERTS, "alertname")).containsExactly("TidemarkJobDown"));
    pipeline.stop();
    awaitAlert("TidemarkJobDown", "");
  }

  private void assertRemovedSourceIsQuiet(ReporterRelay relay) throws Exception {
    relay.start(pipeline.listSources(Map.of("north", pipeline.source.url())).init());
    awaitValue(OF_SOURCE + "publishing", 1);
    awaitValue("count(" + ALERTS + ") or vector(0)", 0);
    assertThat(prometheus.get("rules").findValuesAsText("health")).containsOnly("ok");
    pipeline.stop();
  }

  private void assertValuesAreRight() throws Exception {
    awaitValue(
        OWN + "factRows",
        (double)
            (pipeline.warehouse.count(Sales.FACT_TABLE) + pipeline.warehouse.count("fact.Notes")));
    awaitValue(OPERATOR + "pendingRecords", 0);
    awaitValue(OWN + "retentionSeconds", 3 * 24 * 3600);
    awaitValue("sum(" + OWN + "verdict_active)", 1);
    assertThat(prometheus.values(OWN + "markEpochSeconds").get(0))
        .isBetween(Instant.now().getEpochSecond() - 600.0, Instant.now().getEpochSecond() + 1.0);
    for (String metric : documentedMetrics()) {
      assertThat(prometheus.values("count(" + OPERATOR + metric + ")")).as(metric).isNotEmpty();
    }
  }

  private static List<String> documentedMetrics() throws IOException {
    String section =
        Files.readString(Path.of("docs/monitoring.md"))
            .replaceFirst("(?s).*?\n## Metrics(.*?)\n## .*", "$1");
    List<String> documented =
        section
            .lines()
            .filter(line -> line.startsWith("| `"))
            .flatMap(row -> Stream.of(row.split("\\|", -1)[1].split(",", -1)))
            .map(name -> name.replace("`", "").strip())
            .toList();
    assertThat(documented).isNotEmpty();
    return documented;
  }

  /** That a pending alert fires in time is for promtool's tests. */
  private void assertAlertsRespond() throws Exception {
    // Flink counts a checkpoint that is due before the tasks run as failed.
    awaitValue("count(" + ALERTS + ") or vector(0)", 0);
    pipeline.source.execute("ALTER TABLE " + Sales.TABLE + " ADD Channel int");
    awaitAlert("TidemarkSchemaDrift", "");
    pipeline.source.execute("CALL sys.sp_cdc_stop_job()", Sales.insert(601, 1, 1, 1, "1"));
    awaitAlert("TidemarkCaptureStalled", "");
    pipeline.stop();
    awaitAlert("TidemarkJobDown", "");
    assertThat(prometheus.get("rules").findValuesAsText("health")).containsOnly("ok");
  }

  private static JsonNode dashboard() throws IOException {
    return new ObjectMapper().readTree(new File("deploy/grafana/dashboard.json"));
  }

  private static JsonNode variable(String name) throws IOException {
    return dashboard().get("templating").findParents("name").stream()
        .filter(variable -> variable.get("name").asText().equals(name))
        .findFirst()
        .orElseThrow();
  }

  /** What Grafana would offer for one of the dashboard's variables. */
  private List<String> choices(String name) throws Exception {
    Matcher query =
        Pattern.compile("label_values\\((.*), (\\w+)\\)")
            .matcher(variable(name).get("query").asText().replace("$pipeline", "tidemark_sales"));
    assertThat(query.matches()).as(name).isTrue();
    List<String> choices = new ArrayList<>();
    prometheus
        .get(
            "label/"
                + query.group(2)
                + "/values?match%5B%5D="
                + URLEncoder.encode(query.group(1), UTF_8))
        .forEach(choice -> choices.add(choice.asText()));
    return choices;
  }

  /** With Grafana's variables filled in. */
  private static List<String> panelQueries(String source) throws IOException {
    List<String> queries = dashboard().findValuesAsText("expr");
    assertThat(queries).isNotEmpty();
    return queries.stream()
        .map(
            query ->
                query
                    .replace("$pipeline", "tidemark_sales")
                    .replace("$source", source)
                    .replace("$__rate_interval", "1m"))
        .toList();
  }

  /** An alert's whole query is empty while all is well, so this gives each series that it reads. */
  private List<String> alertSelectors() throws Exception {
    List<String> queries = prometheus.get("rules").findValuesAsText("query");
    assertThat(queries).isNotEmpty().allMatch(query -> SELECTOR.matcher(query).find());
    return queries.stream()
        .flatMap(query -> SELECTOR.matcher(query).results())
        .map(MatchResult::group)
        .toList();
  }

  private void strikeAnswered(Set<String> queries) throws Exception {
    for (String query : List.copyOf(queries)) {
      if (!prometheus.values(query).isEmpty()) {
        queries.remove(query);
      }
    }
  }

  /** For that source alone, or with "" for the job. */
  private void awaitAlert(String name, String source) {
    String query = "ALERTS{alertname='" + name + "', job_name='tidemark_sales'}";
    pipeline.eventually(
        () -> assertThat(prometheus.labels(query, "source")).as(query).containsExactly(source));
  }

  private void awaitValue(String query, double expected) {
    pipeline.eventually(
        () -> assertThat(prometheus.values(query)).as(query).containsExactly(expected));
  }
}
