package io.tidemark.source.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.model.ErrorCode;
import io.tidemark.model.TidemarkException;
import io.tidemark.testing.Stops;
import io.tidemark.testing.TestPipeline;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** CDC records a computed column as NULL, so the pipeline depends on its formula's columns. */
class ComputedColumnTest {
  private static final String FACTS =
      """
      facts:
        - {table: fact.Listed, from: s.Lines, measures: [Total], join: [{from: s.Bins, key: Bin, dimensions: [Zone]}]}
        - table: fact.Queried
          query: SELECT b.Zone, SUM(l.Total) AS Total FROM s.Lines l JOIN s.Bins b ON b.Bin = l.Bin GROUP BY b.Zone
      """;

  @RegisterExtension final TestPipeline pipeline = TestPipeline.create().define(FACTS);

  @BeforeEach
  void createTables() {
    pipeline.source.execute(
        """
        CREATE SCHEMA s;
        CREATE TABLE s.Lines (ID int PRIMARY KEY, Qty int, Price int, Shelf int,
          Total int GENERATED ALWAYS AS (Qty * Price) STORED, Bin int GENERATED ALWAYS AS (Shelf / 10) STORED);
        CREATE TABLE s.Bins (Bin int PRIMARY KEY, Zone int);
        INSERT INTO s.Lines VALUES (1, 2, 5, 11), (2, 3, 7, 19), (3, 1, 100, 25), (4, 1, 1, NULL);
        INSERT INTO s.Bins VALUES (1, 1), (2, 2)
        """);
  }

  @Test
  void enableCapturesTheFormulasColumnsAndANewFormulaStopsTheJob() {
    captureOnly("ID, Total, Bin");
    pipeline.cli("enable", "--apply").exitsWith(0);
    pipeline.init().start().awaitPublished();
    pipeline.source.execute("UPDATE s.Lines SET Shelf = 21, Qty = 4 WHERE ID IN (1, 4)");
    assertTotalsMatch();

    pipeline.source.execute(
        "ALTER TABLE s.Lines DROP Total, ADD Total int GENERATED ALWAYS AS (Qty + Price) STORED",
        "UPDATE s.Lines SET Qty = 9 WHERE ID = 2");
    TidemarkException stop = pipeline.awaitFailure();
    assertThat(stop.code()).isEqualTo(ErrorCode.DEFINITION_CHANGED);
    assertThat(stop.detail())
        .contains("fact.Listed is", "fact.Queried is", "qty * price", "qty + price");

    Stops.resyncAndStart(pipeline.init());
    assertTotalsMatch();
  }

  @Test
  void theComputedColumnItselfNeedsNoCaptureAndItsFormulasColumnsAreChecked() {
    captureOnly("ID, Qty, Price, Shelf");
    pipeline.cli("enable", "--apply").exitsWith(0);
    assertThat(pipeline.source.count("cdc.change_tables")).as("one for each table").isEqualTo(2);
    pipeline.init().start();
    assertTotalsMatch();
    assertThat(pipeline.cli("status").out()).doesNotContain("total", "bin,");

    pipeline.stop();
    // As if the login could not see whether older rows store the default.
    pipeline.source.execute(
        "ALTER TABLE s.Lines ALTER Qty SET DEFAULT 1", "DROP VIEW sys.unfilled_columns");
    assertThat(pipeline.cli("check").exitsWith(1).out())
        .contains("qty of s.lines allows NULL and has a default");
    pipeline.source.execute("CALL sys.sp_mask_column('s', 'Lines', 'Price')");
    assertThat(pipeline.cli("check").exitsWith(1).out()).contains("masks for the values of price");
  }

  /** PostgreSQL takes no such formula and hides none, so the catalog is made to report them. */
  @Test
  void aFormulaThatIsNotDeterministicOrCannotBeSeenIsRefused() {
    pipeline.cli("enable", "--apply").exitsWith(0);
    pipeline.source.execute(
        """
        ALTER VIEW sys.computed_columns RENAME TO real_formulas;
        CREATE VIEW sys.computed_columns AS SELECT object_id, column_id,
          CASE name WHEN 'total' THEN '([Qty]*datepart(day,getdate()))' END AS definition FROM sys.real_formulas
        """);

    String refusal = pipeline.cli("init").exitsWith(2).err();

    for (String fact : new String[] {"fact.Listed: ", "fact.Queried: "}) {
      assertThat(refusal)
          .containsPattern(
              fact
                  + ".*line \\d+.*: total is a computed column.*GETDATE\\(\\) can give the same"
                  + " row")
          .containsPattern(
              fact
                  + ".*line \\d+.*: bin is a computed column.*Grant it VIEW DEFINITION on s.lines");
    }
  }

  private void captureOnly(String columns) {
    pipeline.source.execute(
        "CALL sys.sp_cdc_enable_db()",
        "CALL sys.sp_cdc_enable_table('s', 'Lines', NULL, captured_column_list => '%s')"
            .formatted(columns));
  }

  private void assertTotalsMatch() {
    String totals = "SELECT Zone, SUM(Total) FROM s.Lines JOIN s.Bins USING (Bin) GROUP BY 1";
    pipeline.assertSame(totals, "SELECT Zone, Total FROM fact.Listed_Current");
    pipeline.assertSame(totals, "SELECT Zone, Total FROM fact.Queried_Current");
  }
}
