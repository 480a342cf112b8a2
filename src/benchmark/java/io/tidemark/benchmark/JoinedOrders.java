package io.tidemark.benchmark;

import io.tidemark.sandbox.Sandbox;
import io.tidemark.testing.Db;
import io.tidemark.testing.Orders;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;

/** Order headers of four lines each in a source, and a share of them that changes. */
record JoinedOrders(Db source, int orders) {
  static final String QUERY =
      "SELECT o.SalesPersonID, CAST(o.OrderDate AS date) AS SaleDate, SUM(l.Quantity) AS Quantity,"
          + " SUM(l.Revenue) AS Revenue FROM sales.Lines l JOIN sales.Orders o ON o.OrderID ="
          + " l.OrderID GROUP BY o.SalesPersonID, CAST(o.OrderDate AS date)";

  static JoinedOrders create(Sandbox sandbox, String database, int orders) {
    sandbox.drop(database);
    sandbox.createSource(database);
    Db source = new Db(sandbox.jdbcUrl(database));
    Orders.createTables(source);
    source.execute(
        "INSERT INTO sales.Orders SELECT n, n %% 50, DATE '2020-01-01' + n %% 1499, n %% 7 FROM generate_series(1, %s) n"
            .formatted(orders),
        "INSERT INTO sales.Lines SELECT n, 1 + (n - 1) / 4, n %% 401, 1 + n %% 9, 5 + n %% 9973 * 0.01 FROM generate_series(1, %s) n"
            .formatted(4 * orders),
        "CREATE INDEX ON sales.Lines (OrderID)",
        "VACUUM ANALYZE");
    Orders.enableCdc(source);
    Pipeline.awaitCapture(source);
    return new JoinedOrders(source, orders);
  }

  /**
   * Gives scattered orders another salesperson, and changes all their lines, in one transaction.
   */
  void change(double percent, int turn) {
    int every = (int) Math.round(100 / percent);
    String picked =
        "OrderID IN (SELECT generate_series(%s, %s, %s))"
            .formatted(1 + turn * 7 % every, orders, every);
    source.execute(
        """
        UPDATE sales.Orders SET SalesPersonID = (SalesPersonID + 1) %% 50 WHERE %1$s;
        UPDATE sales.Lines SET Quantity = Quantity + 1, Revenue = Revenue + 1.25 WHERE %1$s\
        """
            .formatted(picked));
  }

  /** A query that gives a row once the next change has been captured. */
  private String nextIsCaptured() {
    String last = source.value("SELECT encode(sys.fn_cdc_get_max_lsn(), 'hex')");
    return "SELECT 1 FROM cdc.sales_orders_ct WHERE __$start_lsn > decode('%s', 'hex') ORDER BY __$start_lsn LIMIT 1"
        .formatted(last);
  }

  /** The milliseconds from the capture of a change until a query of some database gives a row. */
  double millisUntilVisible(double percent, int turn, Db database, String visible, int pauseMillis)
      throws Exception {
    String isCaptured = nextIsCaptured();
    FutureTask<Instant> captured = new FutureTask<>(() -> firstSeen(source, isCaptured, 1));
    FutureTask<Instant> seen = new FutureTask<>(() -> firstSeen(database, visible, pauseMillis));
    Stream.of(captured, seen).map(Thread::new).forEach(Thread::start);
    change(percent, turn);
    return Samples.seconds(captured.get(), seen.get()) * 1000;
  }

  /** When a query first gave a row. */
  static Instant firstSeen(Db database, String query, int pauseMillis) throws Exception {
    Instant deadline = Instant.now().plus(Duration.ofMinutes(10));
    try (Connection connection = database.connect();
        PreparedStatement statement = connection.prepareStatement(query)) {
      while (Instant.now().isBefore(deadline)) {
        try (ResultSet row = statement.executeQuery()) {
          if (row.next()) {
            return Instant.now();
          }
        }
        Thread.sleep(pauseMillis);
      }
    }
    throw new IllegalStateException("No row came of " + query);
  }

  static void requireSame(String contender, List<String> found, List<String> expected) {
    if (!found.stream().sorted().toList().equals(expected.stream().sorted().toList())) {
      throw new IllegalStateException(contender + " differs from its query on the source");
    }
  }
}
