package io.tidemark.benchmark;

import static java.util.stream.Collectors.joining;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tidemark.sandbox.Sandbox;
import io.tidemark.testing.Db;
import io.tidemark.testing.Sales;
import io.tidemark.testing.Scratch;
import io.tidemark.testing.TestLogin;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;

/**
 * Tidemark as a user runs it: {@code deploy/tidemark} in a process of its own, on a new warehouse.
 */
final class Pipeline implements AutoCloseable {
  static final String HEAP = "-Xmx512m";
  static final String WHEN_STAGED = "tuning: {publish: when-staged}\n";

  /** The name and the tuning of each way to publish. */
  static final Map<String, String> MODES =
      new TreeMap<>(Map.of("at-checkpoint", "", "when-staged", WHEN_STAGED));

  /**
   * An audit row is dated at its transaction's start, and its details are added after the facts.
   */
  static final String PUBLISH_MILLIS =
      "SELECT extract(epoch FROM p.PublishedAt - a.CreateDate) * 1000 FROM tidemark.Publish p JOIN"
          + " dim.Audit a USING (AuditID)";

  private static final String WAREHOUSE = "benchmark_warehouse";
  private static final Duration PATIENCE = Duration.ofMinutes(30);

  final Db source;
  final Db warehouse;

  private final Path directory = Scratch.directory();
  private final Path file = directory.resolve("pipeline.yaml");
  private final Path log = directory.resolve("log");
  private Process job;

  /** Takes the file's {@code facts} and any {@code tuning}, and runs {@code init}. */
  Pipeline(Sandbox sandbox, Db source, String yaml) throws Exception {
    this(sandbox, source, WAREHOUSE, yaml);
  }

  Pipeline(Sandbox sandbox, Db source, String warehouseName, String yaml) throws Exception {
    this(sandbox, source, "source:\n  url: " + source.url() + "\n", warehouseName, yaml);
  }

  private Pipeline(Sandbox sandbox, Db source, String sourceYaml, String warehouseName, String yaml)
      throws Exception {
    sandbox.drop(warehouseName);
    sandbox.createWarehouse(warehouseName);
    this.source = source;
    this.warehouse = new Db(sandbox.jdbcUrl(warehouseName));
    Files.writeString(
        file,
        "name: sales\n%swarehouse:\n  url: %s\n%s".formatted(sourceYaml, warehouse.url(), yaml));
    command("init");
  }

  /**
   * With {@code sources}, which are named after these databases. Its {@link #source} is the first.
   */
  static Pipeline ofSeveral(Sandbox sandbox, List<String> databases, String yaml) throws Exception {
    String sources =
        databases.stream()
            .map(name -> "  %s:\n    url: %s\n".formatted(name, sandbox.jdbcUrl(name)))
            .collect(joining("", "sources:\n", ""));
    return new Pipeline(
        sandbox, new Db(sandbox.jdbcUrl(databases.get(0))), sources, WAREHOUSE, yaml);
  }

  /** Fails unless one of several sources has the totals that SQL gives on its database. */
  void requireTotalsOf(String name, Db database) {
    Backlog.requireTotals(
        "The fact of " + name,
        Backlog.checksum(warehouse, Sales.FACT_TABLE + " WHERE Source = '" + name + "'"),
        Backlog.checksum(database, Sales.TABLE));
  }

  /** With its mark before the backlog once it starts. */
  static Pipeline before(Backlog backlog, String tuning) throws Exception {
    Pipeline pipeline = new Pipeline(backlog.sandbox(), backlog.source(), Sales.FACT + tuning);
    pipeline.command("resync", "--db-snapshot", Backlog.START_SNAPSHOT);
    return pipeline;
  }

  /** Fails unless the command exits with 0. */
  void command(String... arguments) throws Exception {
    Path output = directory.resolve("command");
    if (launch(output, arguments).waitFor() != 0) {
      throw new IllegalStateException(
          String.join(" ", arguments) + " failed:\n" + Files.readString(output));
    }
  }

  void start() throws IOException {
    job = launch(log, "run", "--web-ui");
  }

  /** For a file that has {@link #WHEN_STAGED}, with checkpoints far apart. */
  void start(String tuning) throws IOException {
    job =
        tuning.equals(WHEN_STAGED)
            ? launch(log, "run", "--web-ui", "-D", "execution.checkpointing.interval=30s")
            : launch(log, "run", "--web-ui");
  }

  void start(int parallelism) throws IOException {
    job = launch(log, "run", "--web-ui", "-D", "parallelism.default=" + parallelism);
  }

  private Process launch(Path output, String... arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of("deploy/tidemark"));
    command.addAll(List.of(arguments));
    command.addAll(List.of("-f", file.toString()));
    ProcessBuilder builder =
        TestLogin.passOn(new ProcessBuilder(command))
            .redirectErrorStream(true)
            .redirectOutput(output.toFile());
    builder.environment().merge("TIDEMARK_JAVA_OPTS", HEAP, (own, heap) -> heap + " " + own);
    return builder.start();
  }

  /** When the job became the writer, which is before it reads anything. */
  Instant writerSince() {
    return Instant.ofEpochMilli(
        Long.parseLong(
            warehouse.value(
                "SELECT (extract(epoch FROM Since) * 1000)::bigint FROM tidemark.Writer")));
  }

  /** Returns when a reader first saw the mark at what is captured now. */
  Instant awaitPublished() throws Exception {
    String captured = source.value("SELECT sys.fn_cdc_get_max_lsn()");
    Instant deadline = Instant.now().plus(PATIENCE);
    try (Connection connection = warehouse.connect();
        PreparedStatement reached =
            connection.prepareStatement(
                "SELECT 1 FROM tidemark.Pipeline WHERE MarkLSN >= ? COLLATE \"C\"")) {
      reached.setString(1, captured);
      while (job.isAlive() && Instant.now().isBefore(deadline)) {
        try (ResultSet row = reached.executeQuery()) {
          if (row.next()) {
            return Instant.now();
          }
        }
        Thread.sleep(20);
      }
    }
    throw new IllegalStateException(
        "The job did not reach " + captured + ":\n" + Files.readString(log));
  }

  /** Fails if any source stops meanwhile, since the job would go on without it. */
  void awaitOfSeveral(String what, BooleanSupplier done) throws Exception {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (!done.getAsBoolean()) {
      if (!job.isAlive()
          || Instant.now().isAfter(deadline)
          || warehouse.count("tidemark.Failure") > 0) {
        throw new IllegalStateException("The job did not " + what + ":\n" + Files.readString(log));
      }
      Thread.sleep(500);
    }
  }

  static void awaitCapture(Db source) {
    String end =
        "0X"
            + source
                .value("SELECT log_end_lsn FROM sys.dm_db_log_stats(DB_ID())")
                .trim()
                .replace(":", "")
                .toUpperCase(Locale.ROOT);
    await()
        .atMost(PATIENCE)
        .until(
            () -> source.value("SELECT sys.fn_cdc_get_max_lsn()"),
            max -> max.startsWith("0X") && max.compareTo(end) >= 0);
  }

  long pid() {
    return job.pid();
  }

  Duration cpuTime() {
    return job.info().totalCpuDuration().orElseThrow();
  }

  /** Flink's statistics of the job's checkpoints. */
  JsonNode checkpoints() throws IOException {
    String webUi = Files.readString(log).replaceFirst("(?s).*?(http://[0-9.:]+).*", "$1");
    String id = get(webUi + "/jobs").at("/jobs/0/id").asText();
    return get(webUi + "/jobs/" + id + "/checkpoints");
  }

  private static JsonNode get(String address) throws IOException {
    try (InputStream body = URI.create(address).toURL().openStream()) {
      return new ObjectMapper().readTree(body);
    }
  }

  void stop() {
    if (job != null) {
      job.destroy();
      job.onExit().join();
    }
  }

  @Override
  public void close() {
    stop();
    Scratch.delete(directory);
  }
}
