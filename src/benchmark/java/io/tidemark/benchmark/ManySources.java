package io.tidemark.benchmark;

import io.tidemark.sandbox.Sandbox;
import io.tidemark.testing.Db;
import io.tidemark.testing.Sales;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * What a job costs, and how fresh it is, while each of its sources commits once a second. Each
 * commit writes its own change rows, since the sandbox would decode its whole log once for each
 * source.
 */
final class ManySources {
  private static final int ROWS_PER_TRANSACTION = 10;
  private static final String COMMIT_AND_CAPTURE =
      """
      WITH sales AS (%s RETURNING *),
      captured AS (
        INSERT INTO cdc.lsn_time_mapping
        SELECT lsn, LOCALTIMESTAMP, LOCALTIMESTAMP, lsn, lsn
        FROM sys.fn_cdc_increment_lsn(sys.fn_cdc_get_max_lsn()) lsn RETURNING start_lsn)
      INSERT INTO %s (__$start_lsn, __$seqval, __$operation, __$command_id, ID, SalesPersonID, ProductID, SaleDate, Quantity, Revenue)
      SELECT start_lsn, start_lsn, 2, ID, ID, SalesPersonID, ProductID, SaleDate, Quantity, Revenue FROM sales, captured\
      """;
  private static final String JOB_CONNECTIONS =
      "pg_stat_activity WHERE application_name = 'tidemark' AND datname ";

  private final Sandbox sandbox;
  private final String tuning;
  private final int parallelism;
  private final int seconds;
  private final int warmUpSeconds;
  private final Report report;
  private final Map<String, Db> sources = new LinkedHashMap<>();

  ManySources(Sandbox sandbox, String tuning, int parallelism, int seconds, Report report) {
    this.sandbox = sandbox;
    this.tuning = tuning;
    this.parallelism = parallelism;
    this.seconds = seconds;
    this.warmUpSeconds = seconds / 3;
    this.report = report;
  }

  void measure(int count) throws Exception {
    String label = count + (count == 1 ? " source: " : " sources: ");
    Instant began = Instant.now();
    sources.clear();
    while (sources.size() < count) {
      String name = "store_" + (sources.size() + 1);
      Db source = Backlog.emptySource(sandbox, name);
      source.execute("CALL sys.sp_cdc_stop_job()");
      sources.put(name, source);
    }
    report.add(label + "creating the databases, s", Samples.seconds(began, Instant.now()));

    ExecutorService writers = Executors.newCachedThreadPool();
    try (Pipeline pipeline =
            Pipeline.ofSeveral(sandbox, List.copyOf(sources.keySet()), Sales.FACT + tuning);
        Marks marks = new Marks(pipeline.warehouse)) {
      sources.values().forEach(source -> source.execute("CALL sys.sp_cdc_start_job()"));
      Instant launched = Instant.now();
      pipeline.start(parallelism);
      AtomicLong connections = new AtomicLong();
      pipeline.awaitOfSeveral(
          "load",
          () -> {
            connections.accumulateAndGet(
                pipeline.warehouse.count(JOB_CONNECTIONS + "= current_database()"), Math::max);
            return pipeline.warehouse.count("tidemark.Fact WHERE State = 'LIVE'") == count;
          });
      report.add(label + "connections to the warehouse during loads", connections.get());
      report.add(label + "start-up and loads, s", Samples.seconds(launched, Instant.now()));

      sources.values().forEach(source -> source.execute("CALL sys.sp_cdc_stop_job()"));
      // A capture job ends its cycle first.
      TimeUnit.SECONDS.sleep(3);
      Instant start = Instant.now();
      Map<String, Future<List<Instant>>> commits = new LinkedHashMap<>();
      for (Map.Entry<String, Db> source : sources.entrySet()) {
        int number = commits.size();
        commits.put(source.getKey(), writers.submit(() -> write(source.getValue(), number, start)));
      }
      sleepUntil(start.plusSeconds(warmUpSeconds));
      reportUse(label, pipeline);
      reportFreshness(label, pipeline, marks, commits);
      // Last, since jcmd's start and the collection's pause would show as lag.
      Jvm jvm = new Jvm(pipeline.pid());
      report.add(label + "threads", jvm.threads());
      report.add(label + "threads, most since the start", jvm.mostThreads());
      report.add(label + "heap after a full collection, MB", jvm.liveBytes() / 1e6);
      pipeline.stop();
      sources.forEach(pipeline::requireTotalsOf);
    } finally {
      writers.shutdownNow();
    }
  }

  /** Returns when each commit was acknowledged. The number gives a source totals of its own. */
  private List<Instant> write(Db source, int number, Instant start)
      throws SQLException, InterruptedException {
    // At a fixed point of each second, commits would keep step with polls and checkpoints.
    Random offsets = new Random(number);
    List<Instant> commits = new ArrayList<>();
    try (Connection connection = source.connect();
        PreparedStatement insert =
            connection.prepareStatement(
                COMMIT_AND_CAPTURE.formatted(
                    Backlog.insert("?::int", "?::int", "n + " + number), Backlog.CHANGE_TABLE))) {
      for (int i = 0; i < warmUpSeconds + seconds; i++) {
        sleepUntil(start.plusSeconds(i).plusMillis(offsets.nextInt(1000)));
        insert.setInt(1, i * ROWS_PER_TRANSACTION + 1);
        insert.setInt(2, (i + 1) * ROWS_PER_TRANSACTION);
        insert.executeUpdate();
        commits.add(Instant.now());
      }
    }
    return commits;
  }

  /** Takes the measured seconds. Connections are the most seen, at one look a second. */
  private void reportUse(String label, Pipeline pipeline) throws Exception {
    Instant start = Instant.now();
    Duration cpuBefore = pipeline.cpuTime();
    long toSources = 0;
    long toWarehouse = 0;
    Runnable release = Db.keepConnections();
    try {
      for (int second = 1; second <= seconds; second++) {
        sleepUntil(start.plusSeconds(second));
        toSources =
            Math.max(
                toSources, pipeline.warehouse.count(JOB_CONNECTIONS + "<> current_database()"));
        toWarehouse =
            Math.max(
                toWarehouse, pipeline.warehouse.count(JOB_CONNECTIONS + "= current_database()"));
      }
    } finally {
      release.run();
    }
    report.add(
        label + "the job's CPU, % of a core",
        pipeline.cpuTime().minus(cpuBefore).toMillis()
            / 10.0
            / Samples.seconds(start, Instant.now()));
    report.add(label + "connections to sources", toSources);
    report.add(label + "connections to the warehouse", toWarehouse);
  }

  private void reportFreshness(
      String label, Pipeline pipeline, Marks marks, Map<String, Future<List<Instant>>> commits)
      throws Exception {
    Samples lags = new Samples();
    Samples lengths = new Samples();
    for (Map.Entry<String, Future<List<Instant>>> own : commits.entrySet()) {
      String name = own.getKey();
      List<Instant> times = own.getValue().get();
      List<String> lsns =
          sources
              .get(name)
              .rows("SELECT DISTINCT __$start_lsn FROM " + Backlog.CHANGE_TABLE + " ORDER BY 1");
      pipeline.awaitOfSeveral(
          "publish all of " + name,
          () -> marks.reached(name, lsns.get(lsns.size() - 1)).isPresent());
      for (int i = warmUpSeconds; i < times.size(); i++) {
        lags.add(Samples.seconds(times.get(i), marks.reached(name, lsns.get(i)).orElseThrow()));
      }
      lengths.add(Samples.seconds(times.get(0), times.get(times.size() - 1)));
    }
    // Well below 1, the server could not take the load that was asked of it.
    report.add(
        label + "commits a second, slowest source",
        (warmUpSeconds + seconds - 1) / lengths.percentile(100));
    report.add(label + "commits measured", lags.values().size());
    for (int percent : List.of(50, 99)) {
      report.add(label + "captured to visible, p" + percent + " s", lags.percentile(percent));
    }
  }

  private static void sleepUntil(Instant moment) throws InterruptedException {
    TimeUnit.NANOSECONDS.sleep(Duration.between(Instant.now(), moment).toNanos());
  }
}
