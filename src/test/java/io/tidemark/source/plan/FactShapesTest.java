package io.tidemark.source.plan;

import static io.tidemark.testing.StatementName.SUM_TABLE;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.model.ErrorCode;
import io.tidemark.model.TidemarkException;
import io.tidemark.testing.Leftovers;
import io.tidemark.testing.Sales;
import io.tidemark.testing.TestPipeline;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a pipeline file can ask for, beyond the plain sales fact. */
class FactShapesTest {
  @RegisterExtension final TestPipeline pipeline = Sales.pipeline();

  @Test
  void factsOnSeveralTablesArePublishedTogether() {
    capture("Refunds", "ID int PRIMARY KEY, Amount decimal(9,2), Approved int");
    pipeline.source.execute(Sales.insert(1, 1, 1001, 3, "30"));
    pipeline.define(
        """
        facts:
          - table: fact.Monthly
            from: STAGING.salesdetailsource
            dimensions:
              - Month: DATETRUNC(month, SaleDate)
              - Size: CASE WHEN quantity > 5 THEN 'large?' ELSE 'it''s small' END
            measures:
              - Gross: Revenue * 1.2
              - Lines: 1
          - table: fact.Refunded
            from: staging.Refunds
            where: Approved = 1
            measures: [Amount]
        """);
    pipeline.parallelism(2).init().start().awaitPublished();

    for (String transaction :
        List.of(
            "UPDATE %s SET Quantity = 6; INSERT INTO staging.Refunds VALUES (1, 5, 1), (2, 7, 0)"
                .formatted(Sales.TABLE),
            "UPDATE staging.Refunds SET Approved = 1 - Approved",
            "UPDATE staging.Refunds SET Approved = NULL")) {
      pipeline.source.execute(transaction);
      pipeline.awaitPublished();
    }

    String nth = "(SELECT COUNT(*) FROM dim.Audit a WHERE a.AuditID <= f.AuditID)";
    assertThat(
            pipeline.warehouse.rows(
                "SELECT " + nth + ", Month, Size, Gross, Lines FROM fact.Monthly f"))
        .containsExactlyInAnyOrder(
            "1|2024-03-01|it's small|36|1",
            "2|2024-03-01|it's small|-36|-1",
            "2|2024-03-01|large?|36|1");
    assertThat(pipeline.warehouse.rows("SELECT " + nth + ", Amount FROM fact.Refunded f"))
        .containsExactlyInAnyOrder("2|5", "3|2", "4|-7");
    pipeline.assertAuditAgrees("fact.Monthly", "fact.Refunded");
  }

  @Test
  void textKeysKeepTheirCaseAndLoseTrailingSpacesInTheLoadAndInChanges() {
    pipeline.source.execute(
        "CREATE COLLATION anycase (provider = icu, locale = 'und-u-ks-level2', deterministic ="
            + " false)");
    capture("Items", "ID int PRIMARY KEY, Name varchar(30) COLLATE anycase, Memo text, Units int");
    String insert =
        """
        INSERT INTO staging.Items SELECT %s + n, name, name, 1 FROM unnest(ARRAY['Widget', 'widget',
          'Widget ', NULL, '', ' ', 'NULL', 'a"b\\c,{d}', E'two\\nlines', 'Größe 😀'])
          WITH ORDINALITY AS names (name, n)\
        """;
    pipeline.source.execute(insert.formatted(0));
    pipeline.define(
        "facts: [{table: fact.Items, from: staging.Items, dimensions: [Name, Memo], measures:"
            + " [Units]}]");
    pipeline.init().start().awaitPublished();

    pipeline.source.execute(
        insert.formatted(100),
        "UPDATE staging.Items SET Units = 10 WHERE ID < 100",
        "DELETE FROM staging.Items WHERE ID IN (2, 3)");

    pipeline.awaitPublished();
    assertThat(
            pipeline.warehouse.rows("SELECT quote_nullable(Name), Units FROM fact.Items_Current"))
        .containsExactlyInAnyOrder(
            "'Widget'|12",
            "'widget'|1",
            "NULL|11",
            "''|22",
            "'NULL'|11",
            "E'a\"b\\\\c,{d}'|11",
            "'two\nlines'|11",
            "'Größe 😀'|11");
    assertThat(pipeline.warehouse.count("fact.Items WHERE Name IS DISTINCT FROM Memo")).isZero();
  }

  @Test
  void aTableWithoutAKeyIsLoadedOnlyWhileItIsQuietAndThenFollowed() {
    capture("Clicks", "Page int, Clicks bigint");
    String twins = "INSERT INTO staging.Clicks VALUES (1, %1$s), (1, %1$s), (2, 1), (2, 1)";
    pipeline.define(
        "facts: [{table: fact.Clicks, from: staging.Clicks, dimensions: [Page], measures:"
            + " [Clicks]}]");
    pipeline.init().awaitCaptured();
    pipeline.source.execute("CALL sys.sp_cdc_stop_job()", twins.formatted(Long.MAX_VALUE));
    pipeline.start();
    pipeline.eventually(
        () ->
            assertThat(
                    pipeline.source.count(
                        Leftovers.sessionsAt(SUM_TABLE)
                            + " AND backend_xmin IS NOT NULL AND state = 'idle in transaction'"))
                .isPositive());
    pipeline.source.execute("CALL sys.sp_cdc_start_job()");

    TidemarkException refusal = pipeline.awaitFailure();
    assertThat(refusal.code()).isEqualTo(ErrorCode.NO_ROW_KEY);
    assertThat(pipeline.warehouse.count("dim.Audit")).isZero();

    pipeline.start().awaitPublished();
    pipeline.source.execute(
        twins.formatted(Long.MIN_VALUE),
        "UPDATE staging.Clicks SET Page = 3 WHERE Clicks > 1",
        "DELETE FROM staging.Clicks WHERE ctid = (SELECT MIN(ctid) FROM staging.Clicks WHERE Page ="
            + " 2)");

    pipeline.assertSame(
        "SELECT Page, SUM(Clicks) FROM staging.Clicks GROUP BY Page",
        "SELECT Page, Clicks FROM fact.Clicks_Current");
  }

  private void capture(String table, String columns) {
    pipeline.source.execute(
        "CREATE TABLE staging." + table + " (" + columns + ")",
        "CALL sys.sp_cdc_enable_table('staging', '" + table + "', NULL)");
  }
}
