package io.tidemark.acceptance;

import static java.util.stream.Collectors.joining;

import io.tidemark.testing.Cli;
import io.tidemark.testing.Db;
import io.tidemark.testing.Orders;
import io.tidemark.testing.TestPipeline;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Orders and their lines in a sandbox, as a joined fact and as a query, on the chosen warehouse.
 */
final class Mart {
  static final String QUERY =
      "SELECT CAST(o.OrderDate AS date) AS SaleDate, l.ProductID, SUM(l.Revenue) AS Revenue,"
          + " COUNT(*) AS Lines FROM sales.Lines l JOIN sales.Orders o ON o.OrderID = l.OrderID"
          + " GROUP BY CAST(o.OrderDate AS date), l.ProductID";

  static final String QUERY_FACT = "  - table: fact.Daily\n    query: " + QUERY + "\n";

  /** The columns of the joined fact's views, in the order of {@link Sales#totals}. */
  static final String COLUMNS =
      "SELECT SalesPersonID, ProductID, SaleDate, Quantity, Revenue FROM ";

  private Mart() {}

  static Site site() {
    return new Site(new Servers(new SandboxServer(), Servers.chosen().warehouse()));
  }

  /** Orders 1 to 6 are of 2022, 7 to 12 of 2023, and 13 has no date. Each has two lines. */
  static TestPipeline fill(Site site, String facts) {
    Orders.createTables(site.source);
    site.servers.source().enableCdc(site.source, "sales", "Orders");
    site.servers.source().enableCdc(site.source, "sales", "Lines");
    site.source.execute(
        """
        INSERT INTO sales.Orders SELECT n, NULLIF(n % 3, 0),
          CASE WHEN n < 13 THEN timestamp '2021-11-15' + n * interval '2 months' END, 1
        FROM generate_series(1, 13) n;
        INSERT INTO sales.Lines SELECT n, (n + 1) / 2, n % 3, n, n * 10.0001 FROM generate_series(1, 26) n\
        """);
    return site.pipeline.define(facts);
  }

  /** By itself, although the mart's other fact reads the same tables. */
  static Cli close(TestPipeline pipeline, String fact, String before, String... more) {
    return pipeline.cli(
        Stream.concat(
                Stream.of(
                    "close",
                    "--fact",
                    fact,
                    "--dimension",
                    "SaleDate",
                    "--before",
                    before,
                    "--allow-other-facts"),
                Stream.of(more))
            .toArray(String[]::new));
  }

  static List<String> sorted(Db database, String query) {
    return database.rows(query).stream().sorted().toList();
  }

  /** Moves every publish so far into the past, {@code perDay} to a day, in their order. */
  static List<String> backdate(Db warehouse, int perDay) {
    List<String> ids = warehouse.rows("SELECT AuditID FROM tidemark.Publish ORDER BY AuditID");
    OffsetDateTime first = OffsetDateTime.parse("2020-01-01T01:00:00Z");
    warehouse.execute(
        IntStream.range(0, ids.size())
            .mapToObj(
                i ->
                    "UPDATE tidemark.Publish SET CommitTime = '%s', UtcOffset = 0 WHERE AuditID = %s"
                        .formatted(
                            DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
                                first.plusDays(i / perDay).plusMinutes(i % perDay)),
                            ids.get(i)))
            .collect(joining(";\n")));
    return ids;
  }

  /** Such a time has no totals. A slow server can make any publish that long. */
  static boolean isInALongPublish(Db warehouse, String time) {
    String later =
        warehouse.url().startsWith("jdbc:postgresql:")
            ? "FromTime + interval '5 seconds'"
            : "DATEADD(second, 5, FromTime)";
    return warehouse.count(
            "tidemark.Publish WHERE FromTime < '%s' AND CommitTime > '%1$s' AND %s < CommitTime"
                .formatted(time, later))
        > 0;
  }
}
