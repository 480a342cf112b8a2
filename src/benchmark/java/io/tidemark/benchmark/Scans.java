package io.tidemark.benchmark;

import io.tidemark.sandbox.Sandbox;
import io.tidemark.testing.Db;
import io.tidemark.testing.Sales;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;

/** A load, a resync and {@code verify}, in turns with one statement that sums the same table. */
final class Scans {
  private Scans() {}

  static void measure(Sandbox sandbox, int keys, int runs, Report report) throws Exception {
    Backlog backlog = Backlog.manyKeys(sandbox, keys);
    Db source = backlog.source();
    String expected = Backlog.checksum(source, Sales.TABLE);
    SingleStatement statement = SingleStatement.overTable(source, report);
    Map<String, Samples> seconds = new LinkedHashMap<>();
    Function<String, Samples> of = name -> seconds.computeIfAbsent(name, any -> new Samples());
    try {
      for (int run = 0; run < runs; run++) {
        source.execute("CALL sys.sp_cdc_stop_job()");
        of.apply("the statement").add(statement.run().seconds());
        // A scan must see capture pass it.
        source.execute("CALL sys.sp_cdc_start_job()");
        try (Pipeline pipeline = new Pipeline(sandbox, source, Sales.FACT)) {
          Pipeline.awaitCapture(source);
          source.execute("CHECKPOINT");
          pipeline.start();
          Instant visible = pipeline.awaitPublished();
          of.apply("a load").add(Samples.seconds(pipeline.writerSince(), visible));
          Backlog.requireTotals(
              Drain.TIDEMARK, Backlog.checksum(pipeline.warehouse, Sales.FACT_TABLE), expected);
          pipeline.warehouse.execute("VACUUM ANALYZE", "CHECKPOINT");
          Instant start = Instant.now();
          pipeline.command("verify", "--quick");
          of.apply("verify --quick").add(Samples.seconds(start, Instant.now()));
          pipeline.command("resync", "--wait");
          of.apply("a resync")
              .add(
                  Double.parseDouble(
                      pipeline.warehouse.value(
                          "SELECT extract(epoch FROM DoneAt - RequestedAt) FROM tidemark.Resync"
                              + " WHERE NumRecords = 0")));
        }
      }
    } finally {
      source.execute("CALL sys.sp_cdc_stop_job()");
    }
    double yardstick = seconds.get("the statement").median();
    seconds.forEach(
        (name, samples) -> {
          report.add("%,d keys: %s, s".formatted(keys, name), samples);
          report.add(
              "%,d keys: %s, throughput".formatted(keys, name), yardstick / samples.median());
        });
  }
}
