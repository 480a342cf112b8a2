package io.tidemark.benchmark;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.tidemark.sandbox.Sandbox;
import io.tidemark.testing.Scratch;
import io.tidemark.testing.TestLogin;
import io.tidemark.testing.TpchQuery;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Measures Tidemark on the sandbox. docs/performance.md gives the method. */
@Command(name = "benchmark", mixinStandardHelpOptions = true)
public final class Benchmark implements Callable<Integer> {
  enum Scenario {
    DRAIN,
    FRESHNESS,
    IDLE,
    QUIET,
    SCANS,
    SCALE,
    LARGE,
    JOIN,
    SHARES,
    FACTS,
    HISTORY,
    DIMENSION,
    TPCH,
    SOURCES
  }

  @Parameters(description = "Any of: ${COMPLETION-CANDIDATES}. All by default.")
  private List<Scenario> scenarios = List.of(Scenario.values());

  @Option(
      names = "--runs",
      description = "Runs of Tidemark and the statement (default: ${DEFAULT-VALUE}).")
  private int runs = 3;

  @Option(names = "--other-runs", description = "Runs of the others (default: ${DEFAULT-VALUE}).")
  private int otherRuns = 1;

  @Option(names = "--rows", description = "Change rows in a backlog (default: ${DEFAULT-VALUE}).")
  private int rows = 5_000_000;

  @Option(
      names = "--cut-off",
      description = "Seconds that Flink SQL gets (default: ${DEFAULT-VALUE}).")
  private int cutOffSeconds = 200;

  @Option(
      names = "--only",
      split = ",",
      description = "Contenders whose name contains one of these.")
  private List<String> only = List.of("");

  @Option(names = "--publish", split = ",", description = "The modes, for freshness and idle.")
  private List<String> modes = List.copyOf(Pipeline.MODES.keySet());

  @Option(names = "--scale", description = "The larger TPC-H scale (default: ${DEFAULT-VALUE}).")
  private double scale = 1;

  @Option(names = "--queries", split = ",", description = "The numbers of TPC-H queries.")
  private List<Integer> queries = IntStream.rangeClosed(1, TpchQuery.COUNT).boxed().toList();

  @Option(
      names = "--from",
      split = ",",
      description = "Orders of the FROM lists of Q3, Q5 and Q9: ${COMPLETION-CANDIDATES}.")
  private List<QueryCost.FromOrder> fromOrders = List.of(QueryCost.FromOrder.values());

  @Mixin private SourcesScenario sources;

  @Option(
      names = "--dir",
      description = "Keeps the databases, so that a later run need not fill them.")
  private Path directory;

  @Option(
      names = "--out",
      description = "Folder for the JSON and the chart (default: ${DEFAULT-VALUE}).")
  private Path output = Path.of("target/benchmark/results");

  public static void main(String[] args) {
    System.exit(
        new CommandLine(new Benchmark()).setCaseInsensitiveEnumValuesAllowed(true).execute(args));
  }

  @Override
  public Integer call() throws Exception {
    Files.createDirectories(output);
    for (Scenario scenario : scenarios) {
      Path json = output.resolve(scenario.name().toLowerCase(Locale.ROOT) + ".json");
      new ObjectMapper()
          .writerWithDefaultPrettyPrinter()
          .writeValue(json.toFile(), measure(scenario).figures());
      System.out.println("Written to " + json + "\n");
    }
    return 0;
  }

  /** On a server of its own, since another scenario's capture jobs would decode or keep its log. */
  private Report measure(Scenario scenario) throws Exception {
    Path data = directory == null ? Scratch.directory() : directory;
    try (Sandbox sandbox =
        Sandbox.start(TestLogin.sandboxIn(data).withSetting("max_wal_size", "8GB"))) {
      Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(sandbox)));
      Report report = new Report();
      run(scenario, sandbox, report);
      return report;
    } finally {
      if (directory == null) {
        Scratch.delete(data);
      }
    }
  }

  private static void stop(Sandbox sandbox) {
    sandbox.close();
    ProcessHandle.current().children().forEach(ProcessHandle::destroy);
  }

  private void run(Scenario scenario, Sandbox sandbox, Report report) throws Exception {
    switch (scenario) {
      case DRAIN -> {
        Drain drain = new Drain(runs, otherRuns, Duration.ofSeconds(cutOffSeconds), only, report);
        Chart chart = new Chart();
        chart.add("20,000 keys", drain.compare("fewKeys", Backlog.fewKeys(sandbox, rows)));
        chart.add(
            "%,d keys".formatted(rows), drain.compare("manyKeys", Backlog.manyKeys(sandbox, rows)));
        Files.writeString(
            output.resolve("drain.svg"),
            chart.svg("Seconds to drain %,d change rows".formatted(rows)));
      }
      case FRESHNESS -> {
        for (String mode : modes) {
          Freshness.measure(sandbox, mode, report);
        }
      }
      case IDLE -> {
        for (String mode : modes) {
          Idle.measure(sandbox, mode, report);
        }
      }
      case QUIET -> QuietTables.measure(sandbox, report);
      case SCANS -> Scans.measure(sandbox, rows * 2 / 5, runs, report);
      case SCALE -> Bounds.tenTimesTheBacklog(sandbox, rows / 10, report);
      case LARGE -> Bounds.largeWork(sandbox, 2 * rows, report);
      case JOIN -> JoinCost.measure(sandbox, report);
      case SHARES -> new JoinShares(sandbox, rows / 20, report).measure(otherRuns > 0);
      case FACTS -> new ManyFacts(sandbox, rows / 20, report).measure();
      case HISTORY -> History.measure(sandbox, report);
      case DIMENSION -> DimensionCost.measure(sandbox, rows, report);
      case SOURCES -> sources.measure(report);
      case TPCH -> {
        QueryCost cost = new QueryCost(sandbox, scale, report);
        for (QueryCost.FromOrder order : fromOrders) {
          for (int query : queries) {
            if (order == QueryCost.FromOrder.WRITTEN || QueryCost.ONE_JOIN.contains(query)) {
              cost.measure(new TpchQuery(query), order);
            }
          }
        }
      }
    }
  }
}
