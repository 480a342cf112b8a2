package io.tidemark.compile;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.model.ErrorCode;
import io.tidemark.testing.TestPipeline;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Edits of a query, changes to its columns' types, and damage to its tables. */
class ChangedQueryTest {
  private static final String QUERY =
      "SELECT p.Name, COUNT(*) AS Lines, COALESCE(SUM(l.Qty * o.Rate), 0) AS Amount FROM dbo.Lines"
          + " l JOIN dbo.Orders o ON o.ID = l.OrderID LEFT JOIN dbo.People p ON p.ID = o.PersonID"
          + " GROUP BY p.Name HAVING COUNT(*) > 0";
  private static final String CURRENT = "SELECT * FROM fact.Q0_Current";

  @RegisterExtension final TestPipeline pipeline = Shop.pipeline(QUERY);

  @Test
  void onlyAnEditOfItsMeaningNeedsAResync() {
    List<String> loaded = pipeline.source.rows("SELECT Name, NULL, Amount FROM (" + QUERY + ") q");
    pipeline.init().start().assertSame(QUERY, CURRENT);
    pipeline.stop();

    pipeline.define(
        Shop.facts(
            "-- Reworded.\n"
                + QUERY.replace("p.", "who.").replace("People p", "[people] AS who WITH (NOLOCK)")
                + "\nORDER BY 2;"));
    pipeline.source.execute(
        "ALTER TABLE dbo.People ALTER Name TYPE varchar(40)",
        "UPDATE dbo.People SET Name = 'Al' WHERE ID = 1");
    pipeline.start().assertSame(QUERY, CURRENT);
    pipeline.stop();

    for (String edited :
        new String[] {
          QUERY.replace("LEFT JOIN", "JOIN"),
          QUERY.replace("Qty * o", "Qty + o"),
          QUERY.replace("> 0", "> 1"),
          QUERY.replace("o.ID = l", "o.ID <= l"),
          QUERY.replace("AS Amount", "AS Value")
        }) {
      assertThat(pipeline.define(Shop.facts(edited)).cli("verify").exitsWith(1).err())
          .as(edited)
          .contains("DEFINITION_CHANGED");
    }

    String edited =
        QUERY.replace("LEFT JOIN", "JOIN").replace("COUNT(*) AS Lines", "MAX(o.Day) AS Last");
    assertThat(pipeline.define(Shop.facts(edited)).start().awaitFailure().code())
        .isEqualTo(ErrorCode.DEFINITION_CHANGED);
    pipeline.init().cli("resync").exitsWith(0);
    pipeline
        .start()
        .eventually(
            () ->
                assertThat(pipeline.warehouse.value("SELECT State FROM tidemark.Fact"))
                    .isEqualTo("LIVE"));
    pipeline.assertSame(edited, CURRENT);
    pipeline.assertSame(
        edited, "SELECT * FROM fact.Q0_AsOf((SELECT MarkTime FROM tidemark.Pipeline))");
    for (String past :
        List.of(
            "_AsOfAudit((SELECT MIN(AuditID) FROM dim.Audit))",
            "_AsOf((SELECT MIN(CommitTime) FROM tidemark.Publish))")) {
      assertThat(pipeline.warehouse.rows("SELECT Name, Last, Amount FROM fact.Q0" + past))
          .containsExactlyInAnyOrderElementsOf(loaded);
    }
    pipeline.cli("verify").exitsWith(0);
  }

  @Test
  void aListedFactBecomesAQueryAndKeepsItsRows() {
    pipeline.define(
        "facts:\n"
            + "  - {table: fact.Q0, from: dbo.Lines, dimensions: [ProductID], measures:"
            + " [Qty]}\n");
    pipeline
        .init()
        .start()
        .assertSame(
            "SELECT ProductID, SUM(Qty) FROM dbo.Lines GROUP BY ProductID HAVING SUM(Qty) <> 0",
            CURRENT);
    pipeline.stop();
    String loaded =
        "SELECT ProductID, Qty FROM fact.Q0 WHERE AuditID = (SELECT MIN(AuditID) FROM dim.Audit)"
            + " ORDER BY 1";
    List<String> history = pipeline.warehouse.rows(loaded);

    String query =
        "SELECT ProductID, COALESCE(SUM(Qty), 0) * 0.5 AS Qty FROM dbo.Lines GROUP BY ProductID";
    pipeline.define(Shop.facts(query)).init().cli("resync").exitsWith(0);
    pipeline
        .start()
        .eventually(
            () ->
                assertThat(pipeline.warehouse.value("SELECT State FROM tidemark.Fact"))
                    .isEqualTo("LIVE"));

    pipeline.assertSame(query, CURRENT);
    assertThat(pipeline.warehouse.rows(loaded)).isNotEmpty().isEqualTo(history);
  }

  @Test
  void aWiderOperandOfTheWarehousesArithmeticStopsTheJob() {
    pipeline.init().start().assertSame(QUERY, CURRENT);

    pipeline.source.execute(
        "ALTER TABLE dbo.Orders ALTER Rate TYPE numeric(30,4)", "UPDATE dbo.Orders SET Rate = 2");

    assertThat(pipeline.awaitFailure().code()).isEqualTo(ErrorCode.COLUMN_RETYPED);
  }

  @Test
  void verifyFindsADamagedFactOrHiddenTableAndResyncMendsIt() {
    pipeline.init().start().assertSame(QUERY, CURRENT);

    pipeline.warehouse.execute("UPDATE fact.Q0 SET Lines = Lines + 1 WHERE Name = 'Bo'");
    assertThat(pipeline.cli("verify").exitsWith(1).out())
        .contains("Name=\"Bo\"")
        .doesNotContain("Ann");
    pipeline.cli("verify", "--dimension", "Name", "--to", "Az").exitsWith(0);
    pipeline.cli("resync", "--wait").exitsWith(0);
    pipeline.cli("verify").exitsWith(0);

    // No order names this person yet, so the fact is still right.
    pipeline.warehouse.execute("DELETE FROM tidemark.Hidden_3 WHERE k0 = 3");
    assertThat(pipeline.cli("verify").exitsWith(1).out()).contains("tidemark.Hidden_3");
    pipeline.source.execute("DELETE FROM dbo.People WHERE ID = 3");
    assertThat(pipeline.awaitFailure().code()).isEqualTo(ErrorCode.WAREHOUSE_ALTERED);

    pipeline.cli("resync").exitsWith(0);
    pipeline.start().assertSame(QUERY, CURRENT);
    pipeline.cli("verify").exitsWith(0);
  }
}
