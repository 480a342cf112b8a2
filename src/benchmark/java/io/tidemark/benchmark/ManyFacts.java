package io.tidemark.benchmark;

import static java.util.stream.Collectors.joining;

import io.tidemark.sandbox.Sandbox;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** What thirty facts over two tables cost the source, beside what one of them does. */
final class ManyFacts {
  private static final List<String> OF_ORDERS =
      List.of(
          "o.SalesPersonID",
          "CAST(o.OrderDate AS date)",
          "YEAR(o.OrderDate)",
          "MONTH(o.OrderDate)",
          "o.Status");
  private static final List<String> OF_LINES = List.of("l.ProductID % 10", "l.ProductID / 100");
  private static final List<String> SUMS =
      List.of("l.Revenue", "l.Quantity", "l.Revenue * l.Quantity");

  /** The job's sessions report it when they end, at the latest. */
  private static final String BUSY =
      "SELECT active_time FROM pg_stat_database WHERE datname = current_database()";

  private final Sandbox sandbox;
  private final JoinedOrders orders;
  private final Report report;

  /** Milliseconds in the source's statements, beyond those of a start with nothing to read. */
  private record Cost(double load, double changes) {}

  ManyFacts(Sandbox sandbox, int orders, Report report) {
    this.sandbox = sandbox;
    this.orders = JoinedOrders.create(sandbox, "many_facts", orders);
    this.report = report;
  }

  void measure() throws Exception {
    List<String> queries = new ArrayList<>();
    for (String first : OF_ORDERS) {
      for (String second : OF_LINES) {
        for (String sum : SUMS) {
          queries.add(
              "SELECT %1$s AS A, %2$s AS B, SUM(%3$s) AS Total FROM sales.Lines l JOIN sales.Orders o ON o.OrderID = l.OrderID GROUP BY %1$s, %2$s"
                  .formatted(first, second, sum));
        }
      }
    }
    try {
      Cost one = costOf("1 fact", queries.subList(0, 1));
      Cost all = costOf(queries.size() + " facts", queries);
      report.add(
          "thirty times the facts, times the source's time for the load", all.load / one.load);
      report.add(
          "thirty times the facts, times the source's time for changes", all.changes / one.changes);
    } finally {
      sandbox.drop("many_facts");
    }
  }

  private Cost costOf(String label, List<String> queries) throws Exception {
    String facts =
        IntStream.range(0, queries.size())
            .mapToObj(i -> "  - table: fact.F%s\n    query: %s\n".formatted(i, queries.get(i)))
            .collect(joining("", "facts:\n", "tuning: {poll-interval: 1s}\n"));
    try (Pipeline pipeline = new Pipeline(sandbox, orders.source(), facts)) {
      double load = busyDuringRun(pipeline);
      double start = busyDuringRun(pipeline);
      for (int turn = 0; turn < 3; turn++) {
        orders.change(10, turn);
      }
      orders.source().execute("VACUUM ANALYZE");
      Cost cost = new Cost(load - start, busyDuringRun(pipeline) - start);
      report.add(label + ": the source's time for a start, ms", start);
      report.add(label + ": the source's time for the load, ms", cost.load);
      report.add(label + ": the source's time for changes, ms", cost.changes);
      report.add(
          label + ": hidden tables",
          pipeline.warehouse.count("pg_tables WHERE tablename LIKE 'hidden%'"));
      for (int i = 0; i < queries.size(); i++) {
        JoinedOrders.requireSame(
            "fact.F" + i,
            pipeline.warehouse.rows("SELECT * FROM fact.F" + i + "_Current"),
            orders.source().rows(queries.get(i).replaceAll("(YEAR|MONTH)\\(", "EXTRACT($1 FROM ")));
      }
      return cost;
    }
  }

  /** From a job's start, with its checks, until it has published all. */
  private double busyDuringRun(Pipeline pipeline) throws Exception {
    Pipeline.awaitCapture(orders.source());
    double before = busy();
    pipeline.start();
    pipeline.awaitPublished();
    pipeline.stop();
    return busy() - before;
  }

  private double busy() throws InterruptedException {
    TimeUnit.SECONDS.sleep(2);
    return Double.parseDouble(orders.source().value(BUSY));
  }
}
