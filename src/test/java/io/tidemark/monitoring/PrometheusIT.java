package io.tidemark.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tidemark.testing.Gate;
import io.tidemark.testing.Sales;
import io.tidemark.testing.TestPipeline;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** A real Prometheus scrapes a real job, and every shipped query finds its data. */
@Tag("cluster")
class PrometheusIT {
  private static final String OPERATOR = "flink_taskmanager_job_task_operator_";
  private static final String OWN = OPERATOR + "tidemark_";
  private static final Pattern SELECTOR = Pattern.compile("flink_\\w+(\\{[^}]*})?");

  @RegisterExtension final TestPipeline pipeline = Sales.pipeline();
  @TempDir Path directory;

  private Prometheus prometheus;

  @Test
  void everyQueryOfTheAlertsAndTheDashboardReturnsData() throws Exception {
    pipeline.source.execute(Sales.insertMany(1, 500, 10), Gate.at(1), "ANALYZE");
    try (ReporterRelay relay = new ReporterRelay();
        Prometheus started = new Prometheus(directory, relay.address());
        Gate gate =
            new Gate(pipeline, Sales.FACT + Gate.LAST_FACT + "upkeep: {verify-every: 1d}")) {
      prometheus = started;
      JsonNode dashboard = new ObjectMapper().readTree(new File("deploy/grafana/dashboard.json"));
      Set<String> unanswered = new TreeSet<>(panelQueries(dashboard));
      unanswered.addAll(alertSelectors());

      relay.start(pipeline.init());
      gate.awaitReached();
      // Each of the two facts reads the table once.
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
      assertThat(dashboard.at("/templating/list/1/query").asText())
          .isEqualTo("label_values(" + OWN + "lagSeconds, job_name)");
      assertThat(prometheus.get("label/job_name/values?match%5B%5D=" + OWN + "lagSeconds"))
          .extracting(JsonNode::asText)
          .containsExactly("tidemark_sales");
      assertValuesAreRight();
      assertAlertsRespond();
    }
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
    List<String> documented =
        Pattern.compile("(?m)^\\| `([a-z]\\w*[A-Z_]\\w*|tidemark_\\w+)` \\|")
            .matcher(Files.readString(Path.of("docs/monitoring.md")).split("## Metrics", -1)[1])
            .results()
            .map(match -> match.group(1))
            .toList();
    assertThat(documented).isNotEmpty();
    for (String metric : documented) {
      assertThat(prometheus.values("count(" + OPERATOR + metric + ")")).as(metric).isNotEmpty();
    }
  }

  /** That a pending alert fires in time is for promtool's tests. */
  private void assertAlertsRespond() throws Exception {
    // Flink counts a checkpoint that is due before the tasks run as failed.
    awaitValue("count(ALERTS{alertname!='TidemarkCheckpointsFailing'}) or vector(0)", 0);
    pipeline.source.execute("ALTER TABLE " + Sales.TABLE + " ADD Channel int");
    awaitAlert("TidemarkSchemaDrift");
    pipeline.source.execute("CALL sys.sp_cdc_stop_job()", Sales.insert(601, 1, 1, 1, "1"));
    awaitAlert("TidemarkCaptureStalled");
    pipeline.stop();
    awaitAlert("TidemarkJobDown");
    assertThat(prometheus.get("rules").findValuesAsText("health")).containsOnly("ok");
  }

  /** With Grafana's variables filled in. */
  private static List<String> panelQueries(JsonNode dashboard) {
    List<String> queries = dashboard.findValuesAsText("expr");
    assertThat(queries).isNotEmpty();
    return queries.stream()
        .map(
            query -> query.replace("$pipeline", "tidemark_sales").replace("$__rate_interval", "1m"))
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

  private void awaitAlert(String name) {
    awaitValue("ALERTS{alertname='" + name + "', job_name='tidemark_sales'}", 1);
  }

  private void awaitValue(String query, double expected) {
    pipeline.eventually(
        () -> assertThat(prometheus.values(query)).as(query).containsExactly(expected));
  }
}
