package io.tidemark.monitoring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tidemark.testing.TestPipeline;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The {@code prometheus} on the path, on loopback, with the files of deploy/prometheus. */
final class Prometheus implements AutoCloseable {
  private static final Path SHIPPED = Path.of("deploy", "prometheus");

  private final HttpClient http = HttpClient.newHttpClient();
  private final String address;
  private final Process process;

  Prometheus(Path directory, String target) throws Exception {
    Files.copy(SHIPPED.resolve("alerts.yml"), directory.resolve("alerts.yml"));
    Files.writeString(
        directory.resolve("prometheus.yml"),
        Files.readString(SHIPPED.resolve("prometheus.yml"))
            .replace("15s", "1s")
            .replaceFirst("targets: .*", "targets: ['" + target + "']"));
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      address = "127.0.0.1:" + free.getLocalPort();
    }
    Path log = directory.resolve("log");
    process =
        new ProcessBuilder(
                "prometheus",
                "--config.file=prometheus.yml",
                "--storage.tsdb.path=data",
                "--web.listen-address=" + address)
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    await()
        .atMost(TestPipeline.PATIENCE)
        .until(() -> !process.isAlive() || Files.readString(log).contains("Server is ready"));
    assertThat(process.isAlive()).as(Files.readString(log)).isTrue();
  }

  /** The query's results now, without NaN. */
  List<Double> values(String query) throws IOException, InterruptedException {
    return results(query).stream().map(Prometheus::value).toList();
  }

  /** A label of each of the query's results that is not NaN. It is "" for one that lacks it. */
  List<String> labels(String query, String label) throws IOException, InterruptedException {
    List<String> labels = new ArrayList<>();
    for (JsonNode series : results(query)) {
      labels.add(series.get("metric").path(label).asText());
    }
    return labels;
  }

  private List<JsonNode> results(String query) throws IOException, InterruptedException {
    List<JsonNode> results = new ArrayList<>();
    get("query?query=" + URLEncoder.encode(query, UTF_8)).get("result").forEach(results::add);
    results.removeIf(series -> Double.isNaN(value(series)));
    return results;
  }

  private static double value(JsonNode series) {
    return Double.parseDouble(series.at("/value/1").asText());
  }

  JsonNode get(String call) throws IOException, InterruptedException {
    HttpResponse<String> response =
        http.send(
            HttpRequest.newBuilder(URI.create("http://" + address + "/api/v1/" + call)).build(),
            HttpResponse.BodyHandlers.ofString());
    assertThat(response.statusCode()).as("%s: %s", call, response.body()).isEqualTo(200);
    return new ObjectMapper().readTree(response.body()).get("data");
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
