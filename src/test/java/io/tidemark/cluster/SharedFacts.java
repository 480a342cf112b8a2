package io.tidemark.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.Background;
import io.tidemark.testing.Db;
import io.tidemark.testing.GrandTotal;
import io.tidemark.testing.Sales;
import io.tidemark.testing.TestPipeline;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The facts of a deployment with {@code sources}, and what SQL on each source says they must be.
 */
final class SharedFacts {
  private static final String DAILY =
      "SELECT s.SaleDate, p.Category, SUM(s.Revenue) AS Revenue, COUNT(*) AS Lines, COUNT(DISTINCT"
          + " s.ProductID) AS Products FROM staging.SalesDetailSource s LEFT JOIN staging.Product p"
          + " ON p.ProductID = s.ProductID GROUP BY s.SaleDate, p.Category";

  static final String YAML =
      Sales.FACT + "  - table: fact.Daily\n    current: table\n    query: " + DAILY + "\n";

  /** The writers go on changing the day before it. */
  private static final String BOUND = "2024-03-02";

  private static final String CLOSED = "SaleDate < '" + BOUND + "'";
  private static final String COLUMNS = "SELECT SaleDate, Category, Revenue, Lines, Products FROM ";
  private static final String DELTAS =
      "SELECT SaleDate, Category, Products_Of, Revenue, Lines FROM ";

  /** The query's answer from {@link #DELTAS}, without the product's views. */
  private static final String SUMS =
      """
      SELECT SaleDate, Category, SUM(Revenue), SUM(Lines), COUNT(*) FROM (
        SELECT SaleDate, Category, SUM(Revenue) AS Revenue, SUM(Lines) AS Lines FROM (%s) d
        GROUP BY SaleDate, Category, Products_Of HAVING SUM(Revenue) <> 0 OR SUM(Lines) <> 0) p
      GROUP BY SaleDate, Category
      """;

  private final TestPipeline pipeline;
  private final Db warehouse;
  private final Map<String, List<String>> closedTotals = new HashMap<>();

  SharedFacts(TestPipeline pipeline) {
    this.pipeline = pipeline;
    this.warehouse = pipeline.warehouse;
  }

  /**
   * Adds the join's parent, which a sale of another product inserts, updates or deletes. The pause
   * holds transactions open, and has any number of sources write as much in all.
   */
  static void prepare(Db source, int sources) {
    source.execute(
        """
        CREATE TABLE staging.Product (ProductID int PRIMARY KEY, Category int);
        INSERT INTO staging.Product SELECT n, n %% 4 FROM generate_series(0, 39) n;
        CREATE FUNCTION staging.Reclassify() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
          INSERT INTO staging.Product AS p VALUES (NEW.ProductID, 0)
            ON CONFLICT (ProductID) DO UPDATE SET Category = p.Category + 1;
          DELETE FROM staging.Product WHERE Category > 3;
          RETURN NULL;
        END $$;
        CREATE TRIGGER Reclassify AFTER UPDATE OF ProductID ON %1$s
          FOR EACH ROW EXECUTE FUNCTION staging.Reclassify();
        CREATE FUNCTION staging.Pause() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
          PERFORM pg_sleep(0.004 * %2$s);
          RETURN NULL;
        END $$;
        CREATE TRIGGER Pause AFTER INSERT OR UPDATE OR DELETE ON %1$s EXECUTE FUNCTION staging.Pause()\
        """
            .formatted(Sales.TABLE, sources),
        "CALL sys.sp_cdc_enable_table('staging', 'Product', NULL)");
  }

  /** The sources must be at rest. */
  void closePeriod(List<SourceDatabase> sources) {
    for (SourceDatabase source : sources) {
      List<String> totals = source.db.rows(COLUMNS + "(" + DAILY + ") d WHERE " + CLOSED);
      assertThat(totals).isNotEmpty();
      closedTotals.put(source.name, totals);
    }
    pipeline
        .cli(
            "close",
            "--fact",
            "Daily",
            "--dimension",
            "SaleDate",
            "--before",
            BOUND,
            "--allow-other-facts")
        .exitsWith(0);
  }

  /**
   * Fails on seeing part of a transaction, or a closed key change. It reads only the latest
   * publishes, since summing all would take a core. {@link #assertMatch} goes over the rest.
   */
  Background watch(List<SourceDatabase> sources) {
    for (String table : tables()) {
      warehouse.execute(
          "CREATE INDEX IF NOT EXISTS %s_Reader ON %s (AuditID)"
              .formatted(table.replace('.', '_'), table));
    }
    String latest =
        "AuditID > (SELECT MAX(AuditID) - %s FROM dim.Audit)".formatted(4 * sources.size());
    return GrandTotal.watch(warehouse, "SELECT COUNT(*) FROM (" + unsound(latest) + ") u", "0");
  }

  /** The publishes that move a source's revenue after its first, or that touch a closed key. */
  private String unsound(String which) {
    String rows = "SELECT '%s' AS Fact, Source, AuditID, Revenue FROM %s WHERE " + which;
    String query =
        """
        SELECT Fact, Source, AuditID FROM (%s) f GROUP BY Fact, Source, AuditID HAVING SUM(Revenue) <>
          CASE AuditID WHEN (SELECT MIN(p.AuditID) FROM tidemark.Publish p WHERE p.Pipeline = 'sales/' || f.Source)
          THEN %s ELSE 0 END
        """
            .formatted(
                String.join(
                    " UNION ALL ",
                    tables().stream()
                        .map(table -> rows.formatted(table.replace("_AfterClose", ""), table))
                        .toList()),
                Deployment.ROWS * 10);
    return closedTotals.isEmpty()
        ? query
        : query
            + """
            UNION ALL SELECT 'closed', Source, AuditID FROM fact.Daily WHERE %s AND %s AND AuditID >
              (SELECT MAX(AuditID) FROM tidemark.Publish WHERE Kind = 'close')
            """
                .formatted(which, CLOSED);
  }

  private List<String> tables() {
    return closedTotals.isEmpty()
        ? List.of(Sales.FACT_TABLE, "fact.Daily")
        : List.of(Sales.FACT_TABLE, "fact.Daily", "fact.Daily_AfterClose");
  }

  /** The sources must be at rest, and all their commits published. */
  void assertMatch(List<SourceDatabase> sources, List<String> otherTables) {
    for (SourceDatabase source : sources) {
      String own = " WHERE Source = '" + source.name + "'";
      assertRows(Sales.totals(Sales.FACT_TABLE + own), source.db.rows(Sales.totals(Sales.TABLE)));
      String rows = DELTAS + "fact.Daily" + own;
      String current = COLUMNS + "fact.Daily_Current" + own;
      List<String> closed = closedTotals.get(source.name);
      if (closed == null) {
        assertRows(current, source.db.rows(DAILY));
      } else {
        String open = "(" + CLOSED + ") IS NOT TRUE";
        assertRows(
            current + " AND " + open, source.db.rows(COLUMNS + "(" + DAILY + ") d WHERE " + open));
        assertRows(current + " AND " + CLOSED, closed);
        assertRows(SUMS.formatted(rows + " AND " + CLOSED), closed);
        assertThat(warehouse.count("fact.Daily_AfterClose" + own)).as("set aside").isPositive();
        rows += " UNION ALL " + DELTAS + "fact.Daily_AfterClose" + own;
      }
      assertRows(SUMS.formatted(rows), source.db.rows(DAILY));
    }
    assertRows(unsound("true"), List.of());
    assertAuditAgrees(Stream.concat(tables().stream(), otherTables.stream()).toList());
  }

  /**
   * Each audit row counts its facts, and no two of one source overlap. One without facts must be a
   * close, or record a span for which {@code _AsOf} has no totals.
   */
  private void assertAuditAgrees(List<String> tables) {
    assertRows(
        """
        SELECT a.AuditID, a.NumRecords, f.AuditID, f.n FROM dim.Audit a FULL JOIN
          (SELECT AuditID, COUNT(*) AS n FROM (SELECT AuditID FROM %s) u GROUP BY AuditID) f
          ON f.AuditID = a.AuditID
        WHERE a.NumRecords IS DISTINCT FROM COALESCE(f.n, 0) OR f.n IS NULL
          AND a.AuditID NOT IN
            (SELECT AuditID FROM tidemark.Publish WHERE Kind = 'close' OR UnknownFrom IS NOT NULL)
        """
            .formatted(String.join(" UNION ALL SELECT AuditID FROM ", tables)),
        List.of());
    assertRows(
        """
        SELECT AuditID FROM (SELECT AuditID, FromLSN,
          LAG(ToLSN) OVER (PARTITION BY Pipeline ORDER BY AuditID) AS Earlier FROM tidemark.Publish) p
        WHERE FromLSN < Earlier
        """,
        List.of());
  }

  private void assertRows(String query, List<String> expected) {
    assertThat(warehouse.rows(query)).as(query).containsExactlyInAnyOrderElementsOf(expected);
  }
}
