package io.tidemark.benchmark;

import io.tidemark.sandbox.Sandbox;
import io.tidemark.testing.Sales;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Drains one source's backlog alone, and then those of several from a common start. */
final class SeveralBacklogs {
  /** Each backlog is published in steps, so that its progress shows. */
  private static final int INCREMENTS = 10;

  private final Sandbox sandbox;
  private final String yaml;
  private final int parallelism;
  private final int rows;
  private final Report report;

  SeveralBacklogs(Sandbox sandbox, String tuning, int parallelism, int rows, Report report) {
    this.sandbox = sandbox;
    // A source waits at the start line until the last has come.
    this.yaml =
        Sales.FACT
            + tuning
            + "  lock-timeout: 5min\n  query-timeout: 5min\n  increment-rows: "
            + rows / INCREMENTS
            + "\n";
    this.parallelism = parallelism;
    this.rows = rows;
    this.report = report;
  }

  void compare(int count) throws Exception {
    List<Backlog> backlogs = new ArrayList<>();
    for (int i = 1; i <= count; i++) {
      backlogs.add(Backlog.manyKeys(sandbox, "backlog_" + i, rows, i));
    }
    double alone = drain("1 backlog: ", backlogs.subList(0, 1));
    if (count > 1) {
      String label = count + " backlogs: ";
      report.add(label + "throughput over one alone", count * alone / drain(label, backlogs));
    }
    backlogs.forEach(backlog -> sandbox.drop(backlog.database()));
  }

  /** Returns the seconds until all are visible. */
  private double drain(String label, List<Backlog> backlogs) throws Exception {
    try (Pipeline pipeline =
            Pipeline.ofSeveral(sandbox, backlogs.stream().map(Backlog::database).toList(), yaml);
        Marks marks = new Marks(pipeline.warehouse)) {
      List<String> ends = new ArrayList<>();
      for (Backlog backlog : backlogs) {
        pipeline.command(
            "resync", "--source", backlog.database(), "--db-snapshot", Backlog.START_SNAPSHOT);
        ends.add(Collections.max(commitsOf(backlog)));
      }
      pipeline.warehouse.execute("CHECKPOINT");
      Instant start = startTogether(pipeline, backlogs);
      List<Instant> done = new ArrayList<>();
      for (int i = 0; i < backlogs.size(); i++) {
        String name = backlogs.get(i).database();
        String end = ends.get(i);
        pipeline.awaitOfSeveral("drain " + name, () -> marks.reached(name, end).isPresent());
        done.add(marks.reached(name, end).orElseThrow());
      }
      pipeline.stop();
      backlogs.forEach(backlog -> pipeline.requireTotalsOf(backlog.database(), backlog.source()));
      double seconds = Samples.seconds(start, Collections.max(done));
      report.add(label + "%,d change rows each, all visible, s".formatted(rows), seconds);
      if (backlogs.size() > 1) {
        reportOverlap(label, backlogs, marks, start, Collections.min(done));
      }
      return seconds;
    }
  }

  private Instant startTogether(Pipeline pipeline, List<Backlog> backlogs) throws Exception {
    List<StartLine> lines = new ArrayList<>();
    ExecutorService watchers = Executors.newCachedThreadPool();
    try {
      List<Callable<Boolean>> arrivals = new ArrayList<>();
      for (Backlog backlog : backlogs) {
        StartLine line = new StartLine(backlog.source());
        lines.add(line);
        arrivals.add(
            () -> {
              line.awaitWaiting();
              return true;
            });
      }
      pipeline.start(parallelism);
      for (Future<Boolean> arrival : watchers.invokeAll(arrivals)) {
        arrival.get();
      }
      return Instant.now();
    } finally {
      watchers.shutdownNow();
      for (StartLine line : lines) {
        line.close();
      }
    }
  }

  /** Drained in turn, all but one would have nothing visible when the first is done. */
  private void reportOverlap(
      String label, List<Backlog> backlogs, Marks marks, Instant start, Instant firstDone) {
    report.add(label + "the first is done, s", Samples.seconds(start, firstDone));
    for (Backlog backlog : backlogs) {
      String name = backlog.database();
      List<String> commits = commitsOf(backlog);
      long visible =
          commits.stream()
              .filter(lsn -> !marks.reached(name, lsn).orElseThrow().isAfter(firstDone))
              .count();
      report.add(
          label + name + ", first rows visible, s",
          Samples.seconds(start, marks.reached(name, commits.get(0)).orElseThrow()));
      report.add(
          label + name + ", % visible when the first is done", 100.0 * visible / commits.size());
    }
  }

  /** In order. All have the same number of rows. */
  private static List<String> commitsOf(Backlog backlog) {
    return backlog
        .source()
        .rows("SELECT DISTINCT __$start_lsn FROM " + Backlog.CHANGE_TABLE + " ORDER BY 1");
  }
}
