package io.tidemark.benchmark;

import io.tidemark.sandbox.Sandbox;
import io.tidemark.testing.Background;
import io.tidemark.testing.Db;
import io.tidemark.testing.Sales;
import io.tidemark.testing.SalesWriter;
import java.time.Duration;

/** How many statements the job sends the source while one table is busy and others are quiet. */
final class QuietTables {
  private static final Duration MEASURED = Duration.ofSeconds(15);

  /** The job's statements each commit alone. The server's counts trail by up to half a second. */
  private static final String COMMITS =
      "SELECT xact_commit FROM pg_stat_database WHERE datname = current_database()";

  private QuietTables() {}

  static void measure(Sandbox sandbox, Report report) throws Exception {
    double one = statementsPerSecond(sandbox, 1);
    double fifty = statementsPerSecond(sandbox, 50);
    report.add("statements a second with 1 table", one);
    report.add("statements a second with 50 tables", fifty);
    report.add("fifty times the tables, times the statements", fifty / one);
  }

  private static double statementsPerSecond(Sandbox sandbox, int tables) throws Exception {
    Db source = Backlog.emptySource(sandbox, "quiet");
    source.execute(Sales.insertMany(1, 100, 100));
    StringBuilder facts = new StringBuilder(Sales.FACT);
    for (int i = 1; i < tables; i++) {
      source.execute(
          "CREATE TABLE staging.Quiet%s (ID int PRIMARY KEY, Amount int)".formatted(i),
          "CALL sys.sp_cdc_enable_table('staging', 'Quiet%s', NULL)".formatted(i));
      facts.append(
          "  - {table: fact.Quiet%1$s, from: staging.Quiet%1$s, measures: [Amount]}\n"
              .formatted(i));
    }
    try (Pipeline pipeline = new Pipeline(sandbox, source, facts + Pipeline.WHEN_STAGED);
        Background writer = SalesWriter.transfers(source, 100, 1)) {
      writer.awaitMore(100);
      double withoutJob = commitsPerSecond(source, writer);
      pipeline.start(Pipeline.WHEN_STAGED);
      pipeline.awaitPublished();
      return commitsPerSecond(source, writer) - withoutJob;
    } finally {
      sandbox.drop("quiet");
    }
  }

  /** Less the writer's, which rolls one in ten back. */
  private static double commitsPerSecond(Db source, Background writer) throws InterruptedException {
    double before = Long.parseLong(source.value(COMMITS)) - 0.9 * writer.steps();
    Thread.sleep(MEASURED.toMillis());
    return (Long.parseLong(source.value(COMMITS)) - 0.9 * writer.steps() - before)
        / MEASURED.toSeconds();
  }
}
