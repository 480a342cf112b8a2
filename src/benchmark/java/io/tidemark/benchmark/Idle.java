package io.tidemark.benchmark;

import io.tidemark.sandbox.Sandbox;
import io.tidemark.testing.Db;
import io.tidemark.testing.Sales;
import java.time.Duration;

/** What the job's process costs while the source is idle. */
final class Idle {
  private static final Duration SETTLING = Duration.ofMinutes(2);
  private static final Duration MEASURED = Duration.ofSeconds(60);

  private Idle() {}

  static void measure(Sandbox sandbox, String mode, Report report) throws Exception {
    String tuning = Pipeline.MODES.get(mode);
    Db source = Backlog.emptySource(sandbox, "idle");
    source.execute(Backlog.insert("1", "1000", "n"));
    try (Pipeline pipeline = new Pipeline(sandbox, source, Sales.FACT + tuning)) {
      Pipeline.awaitCapture(source);
      pipeline.start(tuning);
      pipeline.awaitPublished();
      Thread.sleep(SETTLING.toMillis());
      long auditRows = pipeline.warehouse.count("dim.Audit");
      Duration before = pipeline.cpuTime();
      Thread.sleep(MEASURED.toMillis());
      report.add(
          mode + ": idle job, % of a core",
          100.0 * pipeline.cpuTime().minus(before).toMillis() / MEASURED.toMillis());
      report.add(
          mode + ": idle job, audit rows added", pipeline.warehouse.count("dim.Audit") - auditRows);
    } finally {
      sandbox.drop("idle");
    }
  }
}
