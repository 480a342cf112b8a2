package io.tidemark.benchmark;

import io.tidemark.sandbox.Sandbox;
import io.tidemark.testing.Db;
import io.tidemark.testing.Orders;

/** Whether publishing one reassigned order costs more when there are more orders. */
final class JoinCost {
  private static final int WARM_UP = 10;
  private static final int MEASURED = 21;

  private JoinCost() {}

  static void measure(Sandbox sandbox, Report report) throws Exception {
    double small = medianMillis(sandbox, 100_000, report);
    double large = medianMillis(sandbox, 1_000_000, report);
    report.add("ten times the orders, times the time", large / small);
  }

  private static double medianMillis(Sandbox sandbox, int orders, Report report) throws Exception {
    sandbox.drop("orders");
    sandbox.createSource("orders");
    Db source = new Db(sandbox.jdbcUrl("orders"));
    Orders.createTables(source);
    source.execute(
        "INSERT INTO sales.Orders SELECT n, n % 50, DATE '2020-01-01' + n % 1499, 1 FROM"
            + " generate_series(1, "
            + orders
            + ") n",
        "INSERT INTO sales.Lines SELECT n, 1 + (n - 1) / 2, n % 401, 1, 9.99 FROM"
            + " generate_series(1, "
            + 2 * orders
            + ") n");
    Orders.enableCdc(source);
    try (Pipeline pipeline = new Pipeline(sandbox, source, Orders.FACT)) {
      Pipeline.awaitCapture(source);
      pipeline.start();
      pipeline.awaitPublished();
      for (int i = 1; i <= WARM_UP + MEASURED; i++) {
        source.execute("UPDATE sales.Orders SET SalesPersonID = 99 WHERE OrderID = " + i * 3001);
        Pipeline.awaitCapture(source);
        pipeline.awaitPublished();
      }
      Samples millis = new Samples();
      pipeline
          .warehouse
          .rows(
              Pipeline.PUBLISH_MILLIS
                  + " WHERE a.NumRecords = 4 ORDER BY AuditID OFFSET "
                  + WARM_UP)
          .forEach(value -> millis.add(Double.parseDouble(value)));
      Backlog.requireTotals(
          Drain.TIDEMARK,
          Backlog.checksum(pipeline.warehouse, Orders.FACT_TABLE),
          Backlog.checksum(source, Orders.JOINED));
      report.add("publishing one reassigned order of %,d, ms".formatted(orders), millis);
      return millis.median();
    } finally {
      sandbox.drop("orders");
    }
  }
}
