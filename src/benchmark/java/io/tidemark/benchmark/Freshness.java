package io.tidemark.benchmark;

import io.tidemark.sandbox.Sandbox;
import io.tidemark.testing.Db;
import io.tidemark.testing.Sales;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/** The time from a source commit to its fact being visible, under a steady load. */
final class Freshness {
  private static final int ROWS_PER_SECOND = 5000;
  private static final int ROWS_PER_TRANSACTION = 20;
  private static final int TRANSACTIONS_PER_SECOND = ROWS_PER_SECOND / ROWS_PER_TRANSACTION;
  private static final int WARM_UP_SECONDS = 10;
  private static final int MEASURED_SECONDS = 30;
  private static final int POLL_MILLIS = 10;

  private Freshness() {}

  static void measure(Sandbox sandbox, String mode, Report report) throws Exception {
    String tuning = Pipeline.MODES.get(mode);
    Db source = Backlog.emptySource(sandbox, "freshness");
    ExecutorService watchers = Executors.newCachedThreadPool();
    try (Pipeline pipeline = new Pipeline(sandbox, source, Sales.FACT + tuning)) {
      Pipeline.awaitCapture(source);
      pipeline.start(tuning);
      pipeline.awaitPublished();
      AtomicBoolean watching = new AtomicBoolean(true);
      Future<NavigableMap<String, Instant>> captured =
          watchers.submit(
              () ->
                  watch(
                      source,
                      "SELECT '0X' || upper(encode(sys.fn_cdc_get_max_lsn(), 'hex'))",
                      watching));
      Future<NavigableMap<String, Instant>> published =
          watchers.submit(
              () -> watch(pipeline.warehouse, "SELECT MarkLSN FROM tidemark.Pipeline", watching));
      List<Instant> commits = write(source);
      Pipeline.awaitCapture(source);
      pipeline.awaitPublished();
      watching.set(false);

      List<String> lsns =
          source.rows(
              "SELECT __$start_lsn FROM "
                  + Backlog.CHANGE_TABLE
                  + " WHERE ID % "
                  + ROWS_PER_TRANSACTION
                  + " = 0 ORDER BY ID");
      Samples whole = new Samples();
      Samples job = new Samples();
      int first = WARM_UP_SECONDS * TRANSACTIONS_PER_SECOND;
      for (int i = first; i < commits.size(); i++) {
        Instant visible = published.get().ceilingEntry(lsns.get(i)).getValue();
        whole.add(Samples.seconds(commits.get(i), visible));
        job.add(Samples.seconds(captured.get().ceilingEntry(lsns.get(i)).getValue(), visible));
      }
      Backlog.requireTotals(
          Drain.TIDEMARK,
          Backlog.checksum(pipeline.warehouse, Sales.FACT_TABLE),
          Backlog.checksum(source, Sales.TABLE));
      report.add(
          mode + ": change rows a second",
          (commits.size() - 1 - first)
              * ROWS_PER_TRANSACTION
              / Samples.seconds(commits.get(first), commits.get(commits.size() - 1)));
      for (int percent : List.of(50, 99, 100)) {
        report.add(mode + ": commit to visible, p" + percent + " s", whole.percentile(percent));
        report.add(mode + ": captured to visible, p" + percent + " s", job.percentile(percent));
      }
    } finally {
      watchers.shutdownNow();
      sandbox.drop("freshness");
    }
  }

  /** Returns when each transaction's commit was acknowledged. */
  private static List<Instant> write(Db source) throws SQLException {
    List<Instant> commits = new ArrayList<>();
    try (Connection connection = source.connect();
        PreparedStatement insert =
            connection.prepareStatement(
                Backlog.insert("?::int", "?::int", "(n::bigint * 7919) % 20000"))) {
      long start = System.nanoTime();
      for (int i = 0; i < (WARM_UP_SECONDS + MEASURED_SECONDS) * TRANSACTIONS_PER_SECOND; i++) {
        LockSupport.parkNanos(
            start + i * 1_000_000_000L / TRANSACTIONS_PER_SECOND - System.nanoTime());
        insert.setInt(1, i * ROWS_PER_TRANSACTION + 1);
        insert.setInt(2, (i + 1) * ROWS_PER_TRANSACTION);
        insert.executeUpdate();
        commits.add(Instant.now());
      }
    }
    return commits;
  }

  /** When each position was first seen. It looks once more after being told to stop. */
  private static NavigableMap<String, Instant> watch(
      Db database, String query, AtomicBoolean watching) throws Exception {
    NavigableMap<String, Instant> seen = new TreeMap<>();
    try (Connection connection = database.connect();
        PreparedStatement position = connection.prepareStatement(query)) {
      boolean more;
      do {
        more = watching.get();
        try (ResultSet row = position.executeQuery()) {
          row.next();
          seen.putIfAbsent(row.getString(1), Instant.now());
        }
        Thread.sleep(POLL_MILLIS);
      } while (more);
    }
    return seen;
  }
}
