package io.tidemark.cluster;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.awaitility.core.ConditionFactory;

/** Flink's REST API, as far as the tests need it. */
final class FlinkRest {
  /** Several JVMs may have to start, on a busy machine. */
  static final Duration PATIENCE = Duration.ofMinutes(4);

  private static final Set<String> ENDED = Set.of("FINISHED", "CANCELED", "FAILED");
  private static final Pattern SOURCE_GAUGE =
      Pattern.compile("(\\d+)\\..*\\.tidemark\\.source\\.(.+)\\.publishing");
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private final URI base;
  private final Map<Path, Path> uploads = new HashMap<>();

  FlinkRest(URI base) {
    this.base = base;
  }

  String address() {
    return base.getAuthority();
  }

  String text(String path) {
    return send("GET", path, "application/json", BodyPublishers.noBody());
  }

  JsonNode get(String path) {
    return parse(text(path));
  }

  List<String> liveJobs() {
    return get("/jobs")
        .get("jobs")
        .valueStream()
        .filter(job -> !ENDED.contains(job.get("status").asText()))
        .map(job -> job.get("id").asText())
        .toList();
  }

  String onlyJob() {
    List<String> jobs = liveJobs();
    assertThat(jobs).as("jobs that have not ended").hasSize(1);
    return jobs.get(0);
  }

  String state(String job) {
    return get("/jobs/" + job + "/status").get("status").asText();
  }

  boolean hasEnded(String job) {
    return ENDED.contains(state(job));
  }

  /** Returns the final state. */
  String awaitEnd(String job) {
    return patiently("the end of job " + job).until(() -> state(job), ENDED::contains);
  }

  /** The job's failures, with their stack traces. */
  String failures(String job) {
    return String.join("\n", get("/jobs/" + job + "/exceptions").findValuesAsText("stacktrace"));
  }

  int parallelism(String job) {
    return get("/jobs/" + job)
        .get("vertices")
        .valueStream()
        .mapToInt(vertex -> vertex.get("parallelism").asInt())
        .max()
        .orElseThrow();
  }

  /** The checkpoint or savepoint that the job last started from, or an empty text. */
  String restoredFrom(String job) {
    return get("/jobs/" + job + "/checkpoints").at("/latest/restored/external_path").asText();
  }

  String taskManagerOfSource(String job) {
    return taskManagersOf(job, get("/jobs/" + job).at("/vertices/0")).get(0);
  }

  List<String> taskManagersOf(String job) {
    return get("/jobs/" + job)
        .get("vertices")
        .valueStream()
        .flatMap(vertex -> taskManagersOf(job, vertex).stream())
        .distinct()
        .sorted()
        .toList();
  }

  private List<String> taskManagersOf(String job, JsonNode vertex) {
    return get("/jobs/" + job + "/vertices/" + vertex.get("id").asText())
        .findValuesAsText("taskmanager-id");
  }

  /** The {@code sources} whose gauges each TaskManager's tasks have. */
  Map<String, List<String>> sourcesByTaskManager(String job) {
    String path = "/jobs/" + job + "/vertices/" + get("/jobs/" + job).at("/vertices/0/id").asText();
    JsonNode tasks = get(path).get("subtasks");
    return get(path + "/metrics").findValuesAsText("id").stream()
        .map(SOURCE_GAUGE::matcher)
        .filter(Matcher::matches)
        .collect(
            groupingBy(
                id -> tasks.get(Integer.parseInt(id.group(1))).get("taskmanager-id").asText(),
                mapping(id -> id.group(2), toList())));
  }

  void cancel(String job) {
    send("PATCH", "/jobs/" + job, "application/json", BodyPublishers.noBody());
    awaitEnd(job);
  }

  String savepoint(String job) {
    return awaitSavepoint(job, post("/jobs/" + job + "/savepoints", Map.of()));
  }

  String stop(String job, boolean drain) {
    String savepoint = awaitSavepoint(job, post("/jobs/" + job + "/stop", Map.of("drain", drain)));
    assertThat(awaitEnd(job)).isEqualTo("FINISHED");
    return savepoint;
  }

  private String awaitSavepoint(String job, JsonNode trigger) {
    String path = "/jobs/" + job + "/savepoints/" + trigger.get("request-id").asText();
    JsonNode outcome =
        patiently("a savepoint")
            .until(() -> get(path), answer -> answer.at("/status/id").asText().equals("COMPLETED"))
            .get("operation");
    assertThat(outcome.has("location")).as("a savepoint in %s", outcome).isTrue();
    return outcome.get("location").asText();
  }

  /** Has the JobManager run the jar's main class, which saves starting a client. Returns the id. */
  String run(Path jar, Map<String, Object> request) {
    String stored = "/jars/" + uploads.computeIfAbsent(jar, this::upload);
    return post(stored + "/run", request).get("jobid").asText();
  }

  private Path upload(Path jar) {
    String boundary = UUID.randomUUID().toString();
    try {
      BodyPublisher form =
          BodyPublishers.concat(
              BodyPublishers.ofString(
                  "--"
                      + boundary
                      + "\r\n"
                      + "Content-Disposition: form-data; name=\"jarfile\";"
                      + " filename=\"tidemark.jar\"\r\n\r\n"),
              BodyPublishers.ofFile(jar),
              BodyPublishers.ofString("\r\n--" + boundary + "--\r\n"));
      String answer =
          send("POST", "/jars/upload", "multipart/form-data; boundary=" + boundary, form);
      return Path.of(parse(answer).get("filename").asText()).getFileName();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private JsonNode post(String path, Map<String, Object> body) {
    return parse(
        send(
            "POST",
            path,
            "application/json",
            BodyPublishers.ofString(JSON.valueToTree(body).toString())));
  }

  private String send(String method, String path, String type, BodyPublisher body) {
    HttpRequest request =
        HttpRequest.newBuilder(base.resolve(path))
            .timeout(PATIENCE)
            .header("Content-Type", type)
            .method(method, body)
            .build();
    HttpResponse<String> response =
        HTTP.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
    assertThat(response.statusCode())
        .as("%s %s: %s", method, path, response.body())
        .isBetween(200, 202);
    return response.body();
  }

  private static JsonNode parse(String json) {
    try {
      return JSON.readTree(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static ConditionFactory patiently(String what) {
    return await(what)
        .atMost(PATIENCE)
        .pollDelay(Duration.ZERO)
        .pollInterval((count, last) -> Duration.ofMillis(Math.min(300, 30 + 10L * count)))
        .pollInSameThread();
  }
}
