package io.tidemark.compile;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.TestPipeline;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Each kind of query follows its tables, through changes that match and unmatch rows. */
class QueryFactTest {
  /** The sandbox runs the query itself as the oracle, unless T-SQL differs. */
  private record Case(String query, String oracle) {
    Case(String query) {
      this(query, query);
    }
  }

  private static final List<Case> CASES =
      List.of(
          new Case(
              "SELECT ProductID AS Branch, COUNT(*) AS N FROM dbo.Lines GROUP BY ProductID UNION"
                  + " ALL SELECT 0, COUNT(*) FROM dbo.Lines"),
          new Case(
              "SELECT ProductID, SUM(Qty) AS Qty, COUNT(*) AS Lines, COUNT(Price) AS Priced,"
                  + " MIN(Price) AS Low, MAX(Price) AS High, COUNT(DISTINCT OrderID) AS Orders FROM"
                  + " dbo.Lines WHERE Qty IS NOT NULL GROUP BY ProductID"),
          new Case(
              "SELECT COUNT(*) AS Lines, COALESCE(SUM(Total), 0) AS Total, MAX(Qty) AS Most FROM"
                  + " dbo.Lines WHERE Qty > 3"),
          new Case(
              """
              SELECT c.Name AS Category, COALESCE(SUM(l.Qty * (l.Price - k.Cost)), 0) AS Margin, COUNT(DISTINCT o.PersonID) AS People
              FROM dbo.Lines l JOIN dbo.Orders o ON o.ID = l.OrderID JOIN dbo.Products p ON p.ID = l.ProductID
              LEFT JOIN dbo.Categories c ON c.ID = p.CategoryID
              JOIN dbo.Costs k ON k.ProductID = l.ProductID AND o.Day >= k.Since AND (k.Until IS NULL OR o.Day <= k.Until)
              GROUP BY c.Name\
              """),
          new Case(
              """
              SELECT COALESCE(b.Name, p.Name, 'nobody') AS Who, COUNT(*) AS Orders, COUNT(b.ID) AS Bossed
              FROM dbo.Orders o LEFT JOIN dbo.People p ON p.ID = o.PersonID LEFT JOIN dbo.People b ON b.ID = p.BossID
              GROUP BY COALESCE(b.Name, p.Name, 'nobody')\
              """),
          new Case(
              """
              SELECT p.Name, COUNT(l.ID) AS Lines, COALESCE(SUM(l.Qty), 0) AS Qty
              FROM dbo.Orders o JOIN dbo.Lines l ON l.OrderID = o.ID RIGHT JOIN dbo.People p ON p.ID = o.PersonID GROUP BY p.Name\
              """),
          new Case(
              "SELECT o.Day, COUNT(*) AS Empty FROM dbo.Orders o LEFT JOIN dbo.Lines l ON l.OrderID"
                  + " = o.ID WHERE l.ID IS NULL GROUP BY o.Day"),
          new Case(
              """
              WITH Moves (Product, Kind, Amount) AS (
                SELECT ProductID, 'sale', Price FROM dbo.Lines UNION ALL SELECT ProductID, 'cost', -Cost FROM dbo.Costs
                UNION ALL SELECT NULL, 'order', 1 FROM dbo.Orders)
              SELECT p.Name, m.Kind, COALESCE(SUM(m.Amount), 0) AS Amount FROM Moves m LEFT JOIN dbo.Products p ON p.ID = m.Product
              GROUP BY p.Name, m.Kind HAVING COUNT(*) > 1 OR m.Kind = 'cost'\
              """),
          new Case(
              """
              SELECT 'lines' AS Kind, o.PersonID AS K, COUNT(*) AS N FROM dbo.Lines l, dbo.Orders o WHERE o.ID = l.OrderID GROUP BY o.PersonID
              UNION ALL SELECT 'costs', ProductID, SUM(Cost) FROM dbo.Costs GROUP BY ProductID
              UNION ALL SELECT 'people', NULL, COUNT(*) FROM dbo.People\
              """),
          new Case(
              """
              SELECT d.Known, CONCAT(d.Name, '!') AS Label, COUNT(*) AS Orders FROM dbo.Orders o
              LEFT JOIN (SELECT ID, 1 AS Known, COALESCE(Name, '?') AS Name FROM dbo.People) d ON d.ID = o.PersonID
              GROUP BY d.Known, CONCAT(d.Name, '!')\
              """),
          // In these two, a condition spares some rows a division by zero.
          new Case(
              """
              SELECT COALESCE(SUM(CASE WHEN o.ID = 4 THEN l.Qty WHEN 8 / (o.ID - 4) < -3 THEN 1 END), 0) AS Compared,
                     COALESCE(SUM(COALESCE(CASE WHEN o.ID = 3 THEN l.ID END, 8 / (o.ID - 3))), 0) AS Fallback,
                     COUNT(CASE WHEN l.ID <> 4 AND o.ID > 0 THEN CONCAT(8 / (l.ID - 4), '%') END) AS Called
              FROM dbo.Lines l JOIN dbo.Orders o ON o.ID = l.OrderID\
              """),
          new Case(
              """
              SELECT MAX(CASE WHEN m.Qty <> 0 THEN m.Total / m.Qty END) AS Most
              FROM (SELECT ID AS Total, Qty FROM dbo.Lines UNION ALL SELECT 0, 0 FROM dbo.Orders) m\
              """),
          new Case(
              """
              -- As it comes from an editor.
              SELECT [Year] = YEAR(o.[Day]), Speed = IIF(o.Rush = 1, 'rush', 'usual'), AVG(l.Price) AS Price, AVG(l.Qty) AS Qty,
                     SUM(l.Total / o.Rate) AS Converted, 100.0 * SUM(l.Qty) / COUNT(*) AS Share
              FROM Lines AS l WITH (NOLOCK) INNER JOIN [dbo].[Orders] o (NOLOCK) ON l.OrderID = o.ID
              GROUP BY YEAR(o.[Day]), IIF(o.Rush = 1, 'rush', 'usual') ORDER BY 1 DESC;
              GO\
              """,
              """
              SELECT EXTRACT(year FROM o.Day), CASE WHEN o.Rush THEN 'rush' ELSE 'usual' END, trunc(AVG(l.Price), 6), trunc(AVG(l.Qty)),
                     COALESCE(SUM(trunc(l.Total::numeric(40,20) / o.Rate, 12)), 0), trunc(100.0 * COALESCE(SUM(l.Qty), 0) / COUNT(*), 12)
              FROM dbo.Lines l JOIN dbo.Orders o ON l.OrderID = o.ID GROUP BY 1, 2\
              """));

  private static final List<String> CHANGES =
      List.of(
          "INSERT INTO dbo.People VALUES (9, 'Cy', 2); INSERT INTO dbo.Orders VALUES (7, 9,"
              + " '2024-03-01', NULL, false, 2)",
          "DELETE FROM dbo.Categories WHERE ID = 1; UPDATE dbo.Products SET CategoryID = 2 WHERE ID"
              + " = 2; UPDATE dbo.Costs SET Until = '2024-01-05' WHERE ID = 1",
          "UPDATE dbo.People SET ID = 5 WHERE ID = 1; UPDATE dbo.Lines SET OrderID = 4, Qty = 5"
              + " WHERE ID IN (1, 4); DELETE FROM dbo.Orders WHERE ID = 2",
          "DELETE FROM dbo.Lines; DELETE FROM dbo.People",
          "INSERT INTO dbo.Lines VALUES (1, 1, 1, 9, 0.01), (2, 3, 2, 0, 0); INSERT INTO dbo.People"
              + " VALUES (1, 'Di', 1)");

  @Test
  void everyQueryEqualsItselfOnTheSourceAfterEachChange() {
    try (TestPipeline pipeline =
        Shop.pipeline(CASES.stream().map(Case::query).toArray(String[]::new))) {
      pipeline.init().start();
      assertAllSame(pipeline, "_Current");
      String loaded = pipeline.warehouse.value("SELECT MAX(AuditID) FROM dim.Audit");
      List<List<String>> then =
          CASES.stream().map(each -> pipeline.source.rows(each.oracle())).toList();

      for (String change : CHANGES) {
        pipeline.source.execute(change);
        assertAllSame(pipeline, "_Current");
        pipeline.cli("verify").exitsWith(0);
      }
      pipeline.cli("resync", "--wait").exitsWith(0);

      assertAllSame(pipeline, "_AsOf(now())");
      assertThat(
              pipeline.warehouse.rows(
                  "SELECT AuditID FROM tidemark.Publish WHERE Kind = 'resync' AND AuditID IS NOT"
                      + " NULL"))
          .as("corrections")
          .isEmpty();
      for (int i = 0; i < CASES.size(); i++) {
        assertThat(
                pipeline.warehouse.rows("SELECT * FROM fact.Q" + i + "_AsOfAudit(" + loaded + ")"))
            .containsExactlyInAnyOrderElementsOf(then.get(i));
      }
    }
  }

  private static void assertAllSame(TestPipeline pipeline, String view) {
    for (int i = 0; i < CASES.size(); i++) {
      pipeline.assertSame(CASES.get(i).oracle(), "SELECT * FROM fact.Q" + i + view);
    }
  }
}
