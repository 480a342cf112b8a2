package io.tidemark.benchmark;

import io.tidemark.sandbox.Sandbox;
import io.tidemark.testing.Scratch;
import io.tidemark.testing.TestLogin;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.TreeSet;
import picocli.CommandLine.Option;

/**
 * The options and the sandbox of the scenario {@code sources}. Its server needs higher limits,
 * because it holds all the sources as well as the warehouse.
 */
final class SourcesScenario {
  /** For the job, capture and the writer, with room to spare. */
  private static final int CONNECTIONS_PER_SOURCE = 15;

  @Option(
      names = "--sources",
      split = ",",
      description = "How many sources a job has, or 0 to skip this (default: ${DEFAULT-VALUE}).")
  private List<Integer> counts = List.of(1, 10, 100);

  @Option(
      names = "--source-seconds",
      description = "How long each count is measured (default: ${DEFAULT-VALUE}).")
  private int seconds = 24;

  @Option(
      names = "--source-poll",
      description =
          "Milliseconds between polls, of the job and of capture (default: ${DEFAULT-VALUE}).")
  private int pollMillis = 100;

  @Option(
      names = "--source-parallelism",
      description = "Of a job with sources (default: ${DEFAULT-VALUE}).")
  private int parallelism = 1;

  @Option(
      names = "--backlogs",
      description = "Sources that drain at once, or 0 to skip this (default: ${DEFAULT-VALUE}).")
  private int backlogs = 4;

  @Option(
      names = "--backlog-rows",
      description =
          "Change rows of each, in whole thousands. The first read takes 50,000, so only a larger"
              + " backlog can show overlap (default: ${DEFAULT-VALUE}).")
  private int backlogRows = 300_000;

  void measure(Report report) throws Exception {
    int most = Math.max(backlogs, Collections.max(counts));
    String slots = Integer.toString(most + 10);
    Path directory = Scratch.directory();
    try (Sandbox sandbox =
        Sandbox.start(
            TestLogin.sandboxIn(directory)
                .withPollInterval(Duration.ofMillis(pollMillis))
                .withSetting(
                    "max_connections", Integer.toString(100 + CONNECTIONS_PER_SOURCE * most))
                .withSetting("max_replication_slots", slots)
                .withSetting("max_wal_senders", slots)
                .withSetting("max_wal_size", "8GB"))) {
      Runtime.getRuntime().addShutdownHook(new Thread(sandbox::close));
      String tuning = "tuning:\n  poll-interval: " + pollMillis + "ms\n";
      // Every capture job decodes the whole server's log, so few may exist during a drain.
      if (backlogs > 0) {
        new SeveralBacklogs(sandbox, tuning, parallelism, backlogRows, report).compare(backlogs);
      }
      ManySources many = new ManySources(sandbox, tuning, parallelism, seconds, report);
      for (int count : new TreeSet<>(counts).tailSet(1)) {
        many.measure(count);
      }
    } finally {
      Scratch.delete(directory);
    }
  }
}
