package io.tidemark.benchmark;

import io.tidemark.sandbox.Sandbox;
import io.tidemark.testing.Background;
import io.tidemark.testing.Db;
import io.tidemark.testing.Sales;
import io.tidemark.testing.SalesWriter;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What a long history costs readers and the job, and how long it takes to compact. */
final class History {
  private static final int KEYS = 20_000;
  private static final int FEW = 1000;
  private static final int MANY = 1_000_000;
  private static final int ROUNDS = 31;
  private static final String TABLE = "    current: table\n";
  private static final String ONE_KEY =
      "SELECT * FROM %s WHERE SalesPersonID = 6 AND ProductID = 776 AND SaleDate = '2024-03-01'";
  private static final String GRAND_TOTAL = "SELECT SUM(Quantity), SUM(Revenue) FROM %s";

  /**
   * Publishes {@code 2 + first..2 + last} of a year, written as the job writes them. Each moves
   * 1.00 between two keys, and the next moves it back, so the source need not change.
   */
  private static final String PUBLISHES =
      """
      CREATE TEMP TABLE p AS SELECT n + 2 AS id, n / 2 %% %3$s AS k, 1 - n %% 2 * 2 AS sign,
        date_trunc('day', now()) - interval '366 days' + n * interval '365 days' / %4$s AS t FROM generate_series(%1$s, %2$s) n;
      INSERT INTO dim.Audit SELECT id, t, 2 FROM p;
      INSERT INTO tidemark.Publish (Pipeline, AuditID, Kind, FromLSN, FromTime, ToLSN, CommitTime, PublishedAt, UtcOffset)
        SELECT 'sales', id, 'increment', MarkLSN, t, MarkLSN, t, t, 0 FROM p, tidemark.Pipeline;
      INSERT INTO fact.SalesDetail SELECT (k + s) %% %3$s %% 7, (k + s) %% %3$s, '2024-03-01', 0, sign * (1 - 2 * s), id
        FROM p, generate_series(0, 1) s ORDER BY id;
      UPDATE tidemark.Pipeline SET LastAuditID = %2$s + 2;
      SELECT setval(pg_get_serial_sequence('dim.audit', 'auditid'), %2$s + 2)\
      """;

  private final Sandbox sandbox;
  private final Report report;
  private final Db source;

  private History(Sandbox sandbox, Report report) {
    this.sandbox = sandbox;
    this.report = report;
    sandbox.drop("history");
    sandbox.createSource("history");
    this.source = new Db(sandbox.jdbcUrl("history"));
    Sales.createTable(source);
    source.execute(Sales.insertMany(1, KEYS, KEYS));
    Sales.enableCdc(source);
  }

  static void measure(Sandbox sandbox, Report report) throws Exception {
    History history = new History(sandbox, report);
    try (Pipeline young = history.withPublishes("young", TABLE, FEW);
        Pipeline old = history.withPublishes("old", TABLE, MANY)) {
      history.compareReads(young.warehouse, old.warehouse);
      try (Pipeline view = history.withPublishes("view", "", FEW)) {
        history.comparePublishes(view, young);
      }

      history.compact(old);
    } finally {
      sandbox.drop("history");
    }
  }

  private Pipeline withPublishes(String name, String current, int publishes) throws Exception {
    Pipeline pipeline = new Pipeline(sandbox, source, name + "_warehouse", Sales.FACT + current);
    Pipeline.awaitCapture(source);
    pipeline.start();
    pipeline.awaitPublished();
    pipeline.stop();
    Db warehouse = pipeline.warehouse;
    warehouse.execute("UPDATE tidemark.Publish SET CommitTime = now() - interval '400 days'");
    for (int first = 0; first < publishes; first += KEYS / 2) {
      int last = Math.min(publishes, first + KEYS / 2) - 1;
      warehouse.execute(PUBLISHES.formatted(first, last, KEYS, publishes));
      if (!current.isEmpty()) {
        // As many versions of its rows as those publishes leave, and the days' autovacuum.
        warehouse.execute(
            "UPDATE fact.SalesDetail_Totals SET Revenue = Revenue WHERE ProductID < "
                + 2 * (last - first + 1),
            "VACUUM fact.SalesDetail_Totals");
      }
    }
    warehouse.execute("VACUUM ANALYZE");
    return pipeline;
  }

  private void compareReads(Db young, Db old) {
    old.execute(
        "CREATE TABLE fact.Plain AS SELECT SalesPersonID, ProductID, SaleDate, Quantity::bigint,"
            + " Revenue FROM fact.SalesDetail_Current",
        "VACUUM ANALYZE fact.Plain");
    String current = "fact.SalesDetail_Current";
    Map<String, Runnable> reads = new LinkedHashMap<>();
    reads.put(
        "one key after %,d publishes".formatted(FEW),
        () -> young.value(ONE_KEY.formatted(current)));
    reads.put(
        "one key after %,d publishes".formatted(MANY), () -> old.value(ONE_KEY.formatted(current)));
    reads.put("the grand total of _Current", () -> old.value(GRAND_TOTAL.formatted(current)));
    reads.put(
        "a plain SUM over one row for each key",
        () -> old.value(GRAND_TOTAL.formatted("fact.Plain")));
    Map<String, Samples> millis = new LinkedHashMap<>();
    Runnable release = Db.keepConnections();
    for (int round = 0; round < 10 * ROUNDS; round++) {
      reads.forEach((name, read) -> time(read, millis.computeIfAbsent(name, any -> new Samples())));
    }
    Samples summed = new Samples();
    for (int round = 0; round < 3; round++) {
      time(
          () -> old.value(GRAND_TOTAL.formatted("fact.SalesDetail_AsOfAudit(" + (MANY + 2) + ")")),
          summed);
    }
    release.run();
    millis.forEach((name, samples) -> report.add(name + ", ms", samples));
    report.add("the grand total from the fact's rows, ms", summed);
    List<Double> medians = millis.values().stream().map(Samples::median).toList();
    report.add(
        "one key: a thousand times the publishes, times the time", medians.get(1) / medians.get(0));
    report.add("the grand total, times the plain SUM", medians.get(2) / medians.get(3));
  }

  private static void time(Runnable read, Samples millis) {
    long start = System.nanoTime();
    read.run();
    millis.add((System.nanoTime() - start) / 1e6);
  }

  private void comparePublishes(Pipeline view, Pipeline table) throws Exception {
    Map<Pipeline, Samples> millis = Map.of(view, new Samples(), table, new Samples());
    // One at a time, or they would publish at once and compete.
    for (Pipeline pipeline : List.of(view, table, view, table)) {
      pipeline.start();
      for (int round = 0; round < ROUNDS; round++) {
        source.execute(
            "UPDATE %s SET Revenue = Revenue + 1 WHERE ID %% 200 = %s"
                .formatted(Sales.TABLE, round));
        Pipeline.awaitCapture(source);
        pipeline.awaitPublished();
        if (round > ROUNDS / 2) {
          String last =
              pipeline.warehouse.value(Pipeline.PUBLISH_MILLIS + " ORDER BY AuditID DESC LIMIT 1");
          millis.get(pipeline).add(Double.parseDouble(last));
        }
      }
      pipeline.stop();
    }
    report.add("publishing 100 keys with current: view, ms", millis.get(view));
    report.add("publishing 100 keys with current: table, ms", millis.get(table));
  }

  private void compact(Pipeline pipeline) throws Exception {
    Db warehouse = pipeline.warehouse;
    pipeline.start();
    pipeline.awaitPublished();
    String yearEnd =
        "SELECT md5(string_agg(t::text, '' ORDER BY ProductID)) FROM fact.SalesDetail_AsOfAudit("
            + (MANY + 1)
            + ") t";
    String before = warehouse.value(yearEnd);
    String began;
    try (Background writer = SalesWriter.transfers(source, KEYS, 1)) {
      writer.awaitMore(200);
      began = warehouse.value("SELECT clock_timestamp()");
      Instant start = Instant.now();
      pipeline.command("compact", "--older-than", "1d", "--apply");
      report.add(
          "compacting %,d publishes, s".formatted(MANY), Samples.seconds(start, Instant.now()));
      writer.awaitMore(100);
    }
    report.add(
        "publishes left of that year",
        warehouse.count("tidemark.Publish WHERE AuditID BETWEEN 2 AND " + (MANY + 1)));
    String gaps =
        "(SELECT extract(epoch FROM PublishedAt - LAG(PublishedAt) OVER (ORDER BY AuditID)) AS gap, PublishedAt FROM tidemark.Publish) g WHERE PublishedAt > '%s'"
            .formatted(began);
    report.add("the job's publishes meanwhile", warehouse.count(gaps));
    report.add(
        "the longest time between two of them, s",
        Double.parseDouble(warehouse.value("SELECT MAX(gap) FROM " + gaps)));
    if (!warehouse.value(yearEnd).equals(before)) {
      throw new IllegalStateException("Compaction has changed the totals of a kept audit id");
    }
    pipeline.command("verify");
  }
}
