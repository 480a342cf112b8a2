package io.tidemark.warehouse.install;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.Items;
import io.tidemark.testing.Manual;
import io.tidemark.testing.Sales;
import io.tidemark.testing.TestPipeline;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Runs the queries of docs/analysts.md and docs/archive.md, in their order there. */
class AnalystQueriesTest {
  private static final String MONTH_END = "2025-04-01T00:00:00+02:00";

  @RegisterExtension final TestPipeline pipeline = TestPipeline.create();

  @Test
  void eachGivesWhatThePageSays() {
    pipeline.source.execute(
        """
        CREATE SCHEMA staging;
        CREATE TABLE staging.SalesDetailSource ("ID" int PRIMARY KEY, SalesPersonID int,
          ProductID int, SaleDate date, Quantity int, "Revenue" decimal(19,4))\
        """);
    pipeline.define(Sales.FACT + "archive: {tables: [" + Sales.TABLE + "]}");
    pipeline.cli("enable", "--authors", "--apply").exitsWith(0);
    pipeline.source.execute(sale(1, "199.98"), sale(2, "50"));
    pipeline.awaitCaptured();
    pipeline.init().start().awaitPublished();
    String loaded = pipeline.warehouse.value("SELECT CommitTime FROM tidemark.Publish");
    Items.awaitNextTick(pipeline);
    pipeline.source.execute(
        "SET tidemark.app_user = 'till 4'; SET tidemark.reason = 'Refund'",
        "UPDATE " + Sales.TABLE + " SET \"Revenue\" = 179.98 WHERE \"ID\" = 1",
        "DELETE FROM " + Sales.TABLE + " WHERE \"ID\" = 2");
    pipeline.awaitPublished().stop();
    pipeline.source.execute(sale(3, "5"));
    pipeline.awaitCaptured();
    Items.purge(pipeline, Sales.INSTANCE);
    pipeline.cli("resync", "--reason", "purged").exitsWith(0);
    pipeline.start().awaitPublished();

    String otherServer =
        pipeline.warehouse.url().contains("sqlserver") ? "PostgreSQL" : "SQL Server";
    Iterator<List<String>> results =
        Stream.of("docs/analysts.md", "docs/archive.md")
            .flatMap(page -> Manual.blocks(page, "sql").stream())
            .map(query -> query.replace(MONTH_END, loaded))
            .filter(query -> !query.startsWith("-- " + otherServer))
            .map(pipeline.warehouse::rows)
            .iterator();

    assertRows(results.next(), "7|184.98");
    assertRows(results.next(), "sales|*");
    assertRows(results.next(), "7|249.98");
    assertRows(results.next(), "2025-03-01|-65");
    assertRows(results.next(), pipeline.warehouse.value("SELECT MAX(AuditID) FROM dim.Audit"));
    assertRows(results.next(), "249.98");
    assertRows(results.next(), "*|purged|5");
    assertRows(
        results.next(),
        "*|insert|NULL|postgres|NULL|NULL",
        "*|update|[\"Revenue\"]|postgres|till 4|Refund");
    assertRows(results.next(), Sales.TABLE + "|postgres|till 4|Refund|1");
    assertRows(results.next(), "*|{\"ID\":1}|till 4|199.9800|179.9800");
    assertRows(results.next(), Sales.TABLE + "|*|0X*|0X*|Cleanup purged*");
    assertThat(results).isExhausted();
  }

  private static String sale(int id, String revenue) {
    return "INSERT INTO %s VALUES (%s, 1, 7, '2025-03-01', 1, %s)"
        .formatted(Sales.TABLE, id, revenue);
  }

  /** A star stands for any text. */
  private static void assertRows(List<String> rows, String... expected) {
    assertThat(rows).hasSameSizeAs(expected);
    for (int i = 0; i < expected.length; i++) {
      assertThat(rows.get(i)).matches(Pattern.quote(expected[i]).replace("*", "\\E.*\\Q"));
    }
  }
}
