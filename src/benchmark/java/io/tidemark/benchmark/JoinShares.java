package io.tidemark.benchmark;

import io.tidemark.sandbox.Sandbox;
import io.tidemark.testing.Db;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** Following a share of a join's orders, in turns with running its query again. */
final class JoinShares {
  private static final List<Double> PERCENTS = List.of(0.1, 1.0, 10.0);

  /** A long pause between polls would be all that the smallest change measures. */
  private static final String TUNING = "tuning: {publish: when-staged, poll-interval: 5ms}\n";

  private static final List<Double> WARM_UP =
      IntStream.range(0, 40).mapToObj(i -> i % 20 == 0 ? 1 : 0.1).toList();

  private static final int MEASURED = 5;

  private final Sandbox sandbox;
  private final JoinedOrders orders;
  private final Report report;
  private int turn;

  JoinShares(Sandbox sandbox, int orders, Report report) {
    this.sandbox = sandbox;
    this.orders = JoinedOrders.create(sandbox, "join_shares", orders);
    this.report = report;
  }

  void measure(boolean withFlinkSql) throws Exception {
    try {
      measureTidemark();
      if (withFlinkSql) {
        measureFlinkSql();
      }
    } finally {
      sandbox.drop("join_shares");
    }
  }

  private void measureTidemark() throws Exception {
    String facts = "facts:\n  - table: fact.Joined\n    query: " + JoinedOrders.QUERY + "\n";
    try (Pipeline pipeline = new Pipeline(sandbox, orders.source(), facts + TUNING)) {
      pipeline.start(Pipeline.WHEN_STAGED);
      pipeline.awaitPublished();
      for (double percent : WARM_UP) {
        follow(pipeline, percent);
      }
      for (double percent : PERCENTS) {
        Samples visible = new Samples();
        Samples publish = new Samples();
        Samples again = new Samples();
        for (int i = 0; i < MEASURED; i++) {
          visible.add(follow(pipeline, percent));
          publish.add(
              Double.parseDouble(
                  pipeline.warehouse.value(
                      Pipeline.PUBLISH_MILLIS + " ORDER BY AuditID DESC LIMIT 1")));
          again.add(runQuery());
        }
        report.add(percent + "% of the orders: captured to visible, ms", visible);
        report.add(percent + "% of the orders: of which the publish, ms", publish);
        report.add(percent + "% of the orders: CREATE TABLE AS, ms", again);
        report.add(percent + "% of the orders: throughput", again.median() / visible.median());
      }
      JoinedOrders.requireSame(
          Drain.TIDEMARK,
          pipeline.warehouse.rows("SELECT * FROM fact.Joined_Current"),
          orders.source().rows(JoinedOrders.QUERY));
    }
  }

  private double follow(Pipeline pipeline, double percent) throws Exception {
    String last = pipeline.warehouse.value("SELECT MAX(AuditID) FROM dim.Audit");
    return orders.millisUntilVisible(
        percent, turn++, pipeline.warehouse, "SELECT 1 FROM dim.Audit WHERE AuditID > " + last, 1);
  }

  private double runQuery() throws SQLException {
    // The source's own dead rows must not slow it.
    orders.source().execute("VACUUM sales.Orders, sales.Lines");
    try (Connection connection = orders.source().connect();
        Statement statement = connection.createStatement()) {
      statement.execute("SET jit = off; SET work_mem = '128MB'; DROP TABLE IF EXISTS public.again");
      Instant start = Instant.now();
      statement.execute("CREATE TABLE public.again AS " + JoinedOrders.QUERY);
      return Samples.seconds(start, Instant.now()) * 1000;
    }
  }

  private void measureFlinkSql() throws Exception {
    Db source = orders.source();
    Process job = FlinkSqlJoin.start(source);
    try {
      JoinedOrders.firstSeen(source, hasQuantity(0), 500);
      for (double percent : WARM_UP) {
        followInFlinkSql(percent);
      }
      for (double percent : PERCENTS) {
        Samples visible = new Samples();
        for (int i = 0; i < MEASURED; i++) {
          visible.add(followInFlinkSql(percent));
          TimeUnit.MILLISECONDS.sleep(500);
        }
        report.add(percent + "% of the orders: Flink SQL, captured to visible, ms", visible);
      }
      JoinedOrders.requireSame(
          "Flink SQL",
          source.rows("SELECT * FROM " + FlinkSqlJoin.TARGET),
          source.rows(JoinedOrders.QUERY));
    } finally {
      job.destroyForcibly().waitFor();
    }
  }

  private double followInFlinkSql(double percent) throws Exception {
    long lines = 4 * Math.round(orders.orders() * percent / 100);
    return orders.millisUntilVisible(percent, turn++, orders.source(), hasQuantity(lines), 20);
  }

  /** Its upserts are no transaction, so they count as visible once the grand total is right. */
  private String hasQuantity(long more) {
    long now = Long.parseLong(orders.source().value("SELECT SUM(Quantity) FROM sales.Lines"));
    return "SELECT 1 FROM %s HAVING SUM(Quantity) = %s".formatted(FlinkSqlJoin.TARGET, now + more);
  }
}
