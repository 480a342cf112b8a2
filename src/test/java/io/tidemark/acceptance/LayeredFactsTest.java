package io.tidemark.acceptance;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tidemark.compile.Compiler;
import io.tidemark.model.ErrorCode;
import io.tidemark.testing.Cli;
import io.tidemark.testing.TestPipeline;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Layered queries together with the other features. */
class LayeredFactsTest {
  private static final String LATEST =
      "SELECT Product, SUM(Qty * Cost) AS Total FROM dbo.Sales JOIN (SELECT Product AS P, Cost,"
          + " ROW_NUMBER() OVER (PARTITION BY Product ORDER BY Since DESC) AS n FROM dbo.Costs) c"
          + " ON P = Product AND n = 1 GROUP BY Product";
  private static final String BY_DAY = "SELECT Day, SUM(Qty) AS Qty FROM dbo.Sales GROUP BY Day";

  @RegisterExtension final Site site = new Site();

  @BeforeEach
  void createTables() {
    site.capture("dbo", "Sales", "ID int PRIMARY KEY, Day date NOT NULL, Product int, Qty int");
    site.capture("dbo", "Costs", "ID int PRIMARY KEY, Product int, Since date, Cost int");
    site.write(
        "INSERT INTO dbo.Sales VALUES (1, '2024-01-10', 1, 2), (2, '2024-01-10', 2, 5), (3,"
            + " '2024-02-10', 1, 3)",
        "INSERT INTO dbo.Costs VALUES (1, 1, '2023-01-01', 10), (2, 1, '2024-01-01', 20), (3, 2,"
            + " '2023-01-01', 1)");
  }

  @Test
  void aTableOfTotalsThePastAndAnEditAllFollowALayeredQuery() {
    define("{table: fact.F, current: table, query: \"" + LATEST + "\"}")
        .init()
        .start()
        .awaitLoaded();
    String load = site.warehouse.value("SELECT MAX(AuditID) FROM dim.Audit");
    site.write("DELETE FROM dbo.Costs WHERE ID = 2");
    assertRows("F_Current", "1|50", "2|5");

    site.pipeline.stop();
    define("{table: fact.F, current: table, query: \"" + LATEST.replace("n = 1", "n = 2") + "\"}")
        .init()
        .start()
        .awaitLoaded();
    site.write("INSERT INTO dbo.Costs VALUES (4, 2, '2025-01-01', 7)");

    assertRows("F_Current", "2|5");
    assertRows("F_AsOfAudit(" + load + ")", "1|100", "2|5");
    site.assertNoDrift();
  }

  @Test
  void verifyFindsADamagedLayerAndAResyncMendsIt() {
    define(fact("F", LATEST)).init().start().awaitLoaded();
    site.writeWarehouse(
        "UPDATE tidemark.Hidden_2 SET m0 = 2 WHERE Version > 0 AND KeyHash = (SELECT"
            + " MIN(KeyHash) FROM tidemark.Hidden_2)");

    assertThat(site.pipeline.cli("verify").exitsWith(1).out())
        .contains("tidemark.Hidden_2", "differs from the tables that it is made from in 1 of 3");
    site.pipeline.cli("resync", "--wait").exitsWith(0);
    site.pipeline.cli("verify").exitsWith(0);
  }

  @Test
  void aFailureInALayerFailsEveryRowUntilItIsCorrected() {
    define(
            fact(
                "F",
                "SELECT Day, COUNT(*) AS N FROM dbo.Sales WHERE Qty > (SELECT MAX(t.q) FROM (SELECT"
                    + " SUM(s.Qty / c.Cost) AS q FROM dbo.Sales s JOIN dbo.Costs c ON c.ID = s.ID"
                    + " GROUP BY s.Product) t) GROUP BY Day"))
        .init()
        .start()
        .awaitLoaded();
    site.write("UPDATE dbo.Costs SET Cost = 0 WHERE ID = 1");
    site.pipeline.awaitPublished();

    assertThatThrownBy(
            () -> site.warehouse.rows("SELECT N FROM fact.F_Current WHERE Day = '2024-01-10'"))
        .message()
        .containsIgnoringCase("has rows for which (Qty / Cost) fails");
    site.write("UPDATE dbo.Costs SET Cost = 9 WHERE ID = 1");
    assertRows("F_Current", "2024-01-10|1");
  }

  @Test
  void aViewIsKeptAndItsNewTextIsAnEdit() {
    site.skipIfSourceIs(Server.Kind.BABELFISH, "Its decoding crashes after CREATE VIEW.");
    site.write(
        "CREATE SCHEMA report",
        "CREATE VIEW report.Large AS SELECT ID, Product, Qty FROM dbo.Sales WHERE Qty > 2");
    site.write(
        "CREATE VIEW report.Totals AS SELECT Product, SUM(Qty) AS Qty FROM report.Large GROUP BY"
            + " Product");
    define("{table: fact.F, view: report.Totals}").init().start().awaitLoaded();
    assertRows("F_Current", "1|3", "2|5");
    site.assertNoDrift();
    site.pipeline.stop();

    site.write("DROP VIEW report.Totals", "DROP VIEW report.Large");
    site.write("CREATE VIEW report.Large AS SELECT ID, Product, Qty FROM dbo.Sales WHERE Qty > 1");
    site.write(
        "CREATE VIEW report.Totals AS SELECT Product, SUM(Qty) AS Qty FROM report.Large GROUP BY"
            + " Product");

    assertThat(site.pipeline.start().awaitFailure().code()).isEqualTo(ErrorCode.DEFINITION_CHANGED);
    site.pipeline.init().start().awaitLoaded();
    assertRows("F_Current", "1|5", "2|5");
  }

  @Test
  void aViewThatChangesUnderTheJobStopsItAndPastingItsNewTextIsAnEdit() {
    site.skipIfSourceIs(Server.Kind.BABELFISH, "Its decoding crashes after CREATE VIEW.");
    String select = "SELECT ID, Qty FROM dbo.Sales WHERE Qty > ";
    site.write("CREATE VIEW dbo.Large AS " + select + 2);
    define("{table: fact.F, view: dbo.Large}").init().start().awaitLoaded();

    site.write("DROP VIEW dbo.Large");
    site.write("CREATE VIEW dbo.Large AS " + select + 4);
    site.write("UPDATE dbo.Sales SET Qty = 1 WHERE ID = 1");
    site.pipeline.awaitFailure();

    define(fact("F", select + 4)).init().start().awaitLoaded();
    assertRows("F_Current", "2|5");
  }

  @Test
  void aViewWhoseStarIsOutOfDateIsRefused() {
    site.write("CREATE VIEW dbo.Everything AS SELECT * FROM dbo.Sales");
    if (site.servers.source().kind() == Server.Kind.SANDBOX) {
      site.write("COMMENT ON VIEW dbo.Everything IS 'SELECT * FROM dbo.Sales'");
    }
    define("{table: fact.F, view: dbo.Everything}").cli("explain").exitsWith(0);

    site.write("ALTER TABLE dbo.Sales ADD Salary int");

    assertThat(site.pipeline.cli("init").exitsWith(2).err()).contains("sp_refreshview");
  }

  @Test
  void verifyRunsAStarWithTheColumnsThatInitSawAndListingMoreIsAnEdit() {
    site.capture("dbo", "Tags", "Tag int, Kind int");
    site.write("INSERT INTO dbo.Tags VALUES (1, 1), (1, 1)");
    define(fact("F", "SELECT DISTINCT * FROM dbo.Tags WHERE dbo.Tags.Kind = 1"))
        .init()
        .start()
        .awaitLoaded()
        .stop();
    site.write("ALTER TABLE dbo.Tags ADD Note int");
    site.write("INSERT INTO dbo.Tags VALUES (1, 1, 7)");
    site.pipeline.init().start();
    assertRows("F_Current", "1|1");
    site.pipeline.cli("verify").exitsWith(0);
    site.pipeline.stop();

    define(fact("F", "SELECT DISTINCT Tag, Kind, Note FROM dbo.Tags WHERE Kind = 1"));

    assertThat(site.pipeline.cli("explain").exitsWith(0).out()).containsIgnoringCase("Note");
  }

  @Test
  void aSchemaTellsASubquerysTableFromOneOfTheSameName() {
    site.capture("archive", "Sales", "ID int PRIMARY KEY");
    site.write("INSERT INTO archive.Sales VALUES (2)");
    define(
            fact(
                "F",
                "SELECT ID FROM dbo.Sales WHERE NOT EXISTS (SELECT 1 FROM archive.Sales WHERE"
                    + " archive.Sales.ID = dbo.Sales.ID)"))
        .init()
        .start()
        .awaitLoaded();

    assertRows("F_Current", "1", "3");
  }

  @Test
  void whatAFilterGuardsIsComputedOnlyForTheRowsThatItKeeps() {
    site.capture("dbo", "Readings", "ID int PRIMARY KEY, Meter int, Pack int, Shown varchar(9)");
    site.write("INSERT INTO dbo.Readings VALUES (1, 6, 0, 'n/a'), (2, 6, 2, '41')");
    define(
            fact(
                "Packs",
                "SELECT Meter / Pack AS N FROM (SELECT DISTINCT Meter, Pack FROM dbo.Readings) d"
                    + " WHERE Pack <> 0"),
            fact(
                "Latest",
                "SELECT CAST(Shown AS int) AS N FROM (SELECT Shown, ROW_NUMBER() OVER (PARTITION BY"
                    + " Meter ORDER BY ID DESC) AS r FROM dbo.Readings) t WHERE r = 1"),
            fact(
                "Above",
                "SELECT t.N FROM dbo.Readings r CROSS APPLY (SELECT COUNT(*) AS N FROM dbo.Sales s"
                    + " WHERE s.Qty / r.Pack > 1) t WHERE r.Pack <> 0"))
        .init()
        .start()
        .awaitLoaded();

    assertRows("Packs_Current", "3");
    assertRows("Latest_Current", "41");
    assertRows("Above_Current", "1");
  }

  @Test
  void aViewAndAUnionCanReadTheClock() {
    String ageing =
        "SELECT COUNT(*) AS N FROM (SELECT Day FROM dbo.Sales UNION ALL SELECT Since FROM"
            + " dbo.Costs) u WHERE Day < GETUTCDATE()";
    define(
            fact("Aged", ageing),
            fact("Read", "SELECT N, SYSUTCDATETIME() AS ReadAt FROM fact.Aged_Current"))
        .init()
        .start()
        .awaitLoaded();

    assertRows("Aged_Current", "6");
    site.pipeline.cli("verify").exitsWith(0);
  }

  @Test
  void aWiderTextNeedsNoRebuild() {
    site.skipIfSourceIs(Server.Kind.BABELFISH, "Its change tables do not follow ALTER COLUMN.");
    site.capture("dbo", "People", "ID int PRIMARY KEY, Name varchar(5)");
    define(fact("F", "SELECT Name FROM dbo.People WHERE ID IN (SELECT Product FROM dbo.Sales)"))
        .init()
        .start()
        .awaitLoaded()
        .stop();

    site.write("ALTER TABLE dbo.People ALTER COLUMN Name varchar(20)");
    site.write("INSERT INTO dbo.People VALUES (1, 'Bartholomew')");
    site.pipeline.init().start();

    assertRows("F_Current", "Bartholomew");
    assertThat(site.warehouse.count("tidemark.FactVersion")).isZero();
  }

  @Test
  void rowLevelSecurityIsRefusedWhereARowNeedsOthers() {
    assumeTrue(site.servers.warehouse().kind() == Server.Kind.SANDBOX, "It has PostgreSQL's DDL.");
    define(
            fact(
                "F",
                "SELECT Product, 100 * SUM(Qty) / (SELECT SUM(Qty) FROM dbo.Sales) AS Share FROM"
                    + " dbo.Sales GROUP BY Product"))
        .init();

    site.warehouse.execute("ALTER TABLE fact.F ENABLE ROW LEVEL SECURITY");

    assertThat(site.pipeline.cli("check").exitsWith(1).out())
        .contains("compute each row from others too");
  }

  @Test
  void aTieExcusesNoViewThatHasBeenChanged() {
    assumeTrue(site.servers.warehouse().kind() == Server.Kind.SANDBOX, "It has PostgreSQL's DDL.");
    define(fact("F", "SELECT TOP 1 ID FROM dbo.Sales ORDER BY Day")).init().start().awaitLoaded();

    site.warehouse.execute("CREATE OR REPLACE VIEW fact.F_Current AS SELECT 3 AS ID");

    site.pipeline.cli("verify").exitsWith(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT ID, ROW_NUMBER() OVER (ORDER BY Day) AS n FROM dbo.Sales WHERE Qty > 1",
        "SELECT TOP 2 ID, Day FROM dbo.Sales WHERE Qty > 1 ORDER BY Day DESC"
      })
  void norDoesItExcuseARowThatAFaultyPlanLoses(String query) {
    site.write("INSERT INTO dbo.Sales VALUES (0, '2024-01-10', 3, 9), (4, '2024-01-10', 3, 9)");
    define(fact("Right", query), fact("Wrong", query.replace("> 1", "> 0"))).init();
    site.warehouse.execute(
        "UPDATE tidemark.Fact SET Definition = REPLACE(Definition, '] > 0', '] <> 3')");
    site.pipeline.start().awaitLoaded();

    site.pipeline.cli("verify", "--fact", "Right").exitsWith(0);
    assertThat(site.pipeline.cli("verify", "--fact", "Wrong").exitsWith(1).out())
        .contains("differs from its query");
  }

  @Test
  void anObstacleInAViewIsShownInItsText() {
    site.write(
        "CREATE VIEW dbo.Odd AS SELECT "
            + (site.servers.source().kind() == Server.Kind.SANDBOX ? "random()" : "RAND()")
            + " AS R FROM dbo.Sales");

    assertThat(define("{table: fact.F, view: dbo.Odd}").cli("check").exitsWith(1).out())
        .contains("fact.F: The view dbo.Odd, line 1, column", "another value later");
  }

  @Test
  void aFactCanNameAnotherWhichCanThenNotBeClosed() {
    define(
            fact("Best", "SELECT TOP 1 * FROM fact.Days_Current d ORDER BY d.Qty DESC"),
            fact(
                "Days",
                "WITH s AS (SELECT * FROM dbo.Sales) "
                    + BY_DAY.replace("dbo.Sales", "s")
                    + " ORDER BY Day"))
        .init()
        .start()
        .awaitLoaded();
    site.write("UPDATE dbo.Sales SET Qty = 30 WHERE ID = 3");

    assertRows("Best_Current", "2024-02-10|30");
    site.assertNoDrift();
    assertThat(close("Days").exitsWith(1).err()).contains("fact.Best names fact.Days_Current");
    assertThat(close("Best").exitsWith(1).err()).contains("A close is exact only for one GROUP BY");
  }

  @Test
  void aClosedFactCanNeitherBeNamedNorBecomeLayered() {
    define(fact("Days", BY_DAY)).init().start().awaitLoaded();
    close("Days").exitsWith(0);
    site.pipeline.stop();

    assertThat(
            define(
                    fact("Days", BY_DAY),
                    fact("Best", "SELECT MAX(Qty) AS Qty FROM fact.Days_Current"))
                .cli("init")
                .exitsWith(2)
                .err())
        .contains("fact.Days is closed");
    assertThat(
            define(
                    fact(
                        "Days",
                        BY_DAY.replace(
                            "GROUP", "WHERE Product IN (SELECT Product FROM dbo.Costs) GROUP")))
                .cli("init")
                .err())
        .contains("A close is exact only for one GROUP BY");
  }

  @Test
  void factsThatNameEachOtherAreRefused() {
    assertThat(
            define(
                    fact("A", "SELECT * FROM fact.B_Current"),
                    fact("B", "SELECT * FROM fact.A_Current"))
                .cli("init")
                .exitsWith(2)
                .err())
        .contains("is defined by way of itself");
  }

  @Test
  void aStarKeepsTheColumnsThatInitSaw() {
    define(
            fact(
                "F",
                "SELECT *, Qty + 1 FROM dbo.Sales s JOIN dbo.Costs c ON c.ID = s.ID WHERE s.ID ="
                    + " 1"))
        .init()
        .start()
        .awaitLoaded()
        .stop();
    site.write("ALTER TABLE dbo.Sales ADD Note int", "UPDATE dbo.Sales SET Qty = 4");
    site.pipeline.start();

    assertRows("F_Current", "1|2024-01-10|1|4|1|1|2023-01-01|10|5");
    assertThat(site.warehouse.columns("SELECT * FROM fact.F_Current"))
        .map(name -> name.toLowerCase(Locale.ROOT))
        .containsExactly(
            "id", "day", "product", "qty", "id_2", "product_2", "since", "cost", "column9");
    site.pipeline.cli("verify").exitsWith(0);
  }

  @Test
  void theClockIsThatOfTheReadingOrOfAsOf() {
    site.capture("dbo", "Offers", "ID int PRIMARY KEY, Ends datetime2(3)");
    define(fact("F", "SELECT COUNT(*) AS Running FROM dbo.Offers WHERE Ends > SYSUTCDATETIME()"))
        .init()
        .start()
        .awaitLoaded();
    site.write("INSERT INTO dbo.Offers VALUES (1, '2999-01-01')");
    site.pipeline.awaitPublished();
    String before = site.pipeline.asOfMark();
    String auditId = site.warehouse.value("SELECT MAX(AuditID) FROM dim.Audit");
    assertRows("F_Current", "1");

    // An end that lay ahead at that commit, and has passed now. No change of the source could give
    // it.
    site.writeWarehouse(
        "UPDATE fact.F SET Ends = '"
            + LocalDateTime.now(ZoneOffset.UTC).truncatedTo(ChronoUnit.MILLIS)
            + "'");

    assertRows("F_Current", "0");
    assertRows("F_" + before, "1");
    assertRows("F_AsOfAudit(" + auditId + ")", "1");
  }

  @Test
  void aZoneThatTheSourceIsNotInIsRefused() {
    String zone =
        site.servers.warehouse().kind() == Server.Kind.SANDBOX
            ? "Pacific/Chatham"
            : "Chatham Islands Standard Time";
    site.skipIfWarehouseIs(Server.Kind.BABELFISH, "No source here knows the names of its zones.");
    site.pipeline.define(
        "time-zone: "
            + zone
            + "\nfacts:\n  - "
            + fact("F", "SELECT ID FROM dbo.Sales WHERE Day < GETDATE()")
            + "\n");

    assertThat(site.pipeline.cli("init").exitsWith(2).err())
        .contains("The source's clock is not in the zone " + zone);
  }

  @Test
  void verifyRaisesNoAlarmWhereSqlLeavesTheResultOpen() {
    site.write("UPDATE dbo.Sales SET Qty = 4 - ID, Product = 1");
    define(fact("F", "SELECT TOP 1 Qty FROM dbo.Sales ORDER BY Product"))
        .init()
        .start()
        .awaitLoaded();

    assertRows("F_Current", "1");
    assertThat(site.pipeline.cli("verify").exitsWith(0).out())
        .contains("leaves the order of some rows open");
  }

  @Test
  void anOrderThatPostgresCannotBeSureOfFailsTheView() {
    assumeTrue(
        site.servers.warehouse().kind() == Server.Kind.SANDBOX, "SQL Server has the collation.");
    site.capture(
        "dbo",
        "People",
        "ID int PRIMARY KEY, Score int, Name nvarchar(9) COLLATE Latin1_General_CI_AS");
    site.write("INSERT INTO dbo.People VALUES (1, 9, N'Cy'), (2, 5, N'a-c'), (3, 5, N'ab')");
    define(fact("F", "SELECT TOP 1 ID FROM dbo.People ORDER BY Score DESC, Name"))
        .init()
        .start()
        .awaitLoaded();
    assertRows("F_Current", "1");

    site.write("DELETE FROM dbo.People WHERE ID = 1");
    site.pipeline.awaitPublished();

    assertThatThrownBy(() -> site.warehouse.rows("SELECT * FROM fact.F_Current"))
        .hasMessageContaining("PostgreSQL cannot be sure");
  }

  @Test
  void checkAndExplainNameEachStepThatCanCostAsMuchAsATable() {
    define(
        fact(
            "Ranked",
            "SELECT SUM(n) AS N FROM (SELECT RANK() OVER (ORDER BY Qty) AS n FROM dbo.Sales) t"),
        fact(
            "Above",
            "SELECT COUNT(*) AS N FROM dbo.Sales WHERE Qty > (SELECT AVG(Cost) FROM dbo.Costs)"),
        fact(
            "Share",
            "SELECT Product, 100 * SUM(Qty) / (SELECT SUM(Qty) FROM dbo.Sales) AS Share FROM"
                + " dbo.Sales GROUP BY ROLLUP (Product)"),
        fact("Latest", LATEST),
        fact("Rolled", sumOf("COUNT(DISTINCT Qty) AS n FROM dbo.Sales GROUP BY ROLLUP (Product)")),
        fact("Summed", sumOf("SUM(Qty) AS n FROM dbo.Sales GROUP BY ROLLUP (Product)")),
        fact("Largest", sumOf("MAX(Qty) AS n FROM dbo.Sales GROUP BY Product")),
        fact(
            "Pivoted",
            sumOf(
                "[1] AS n FROM (SELECT Product, Qty FROM dbo.Sales) s PIVOT (MAX(Qty) FOR Product"
                    + " IN ([1], [2])) p")));

    assertThat(site.pipeline.cli("check").out())
        .containsPattern("fact.Rolled: layer \\d .* each change reads them all again")
        .containsPattern("fact.Pivoted: layer \\d .* each change reads them all again")
        .containsPattern("fact.Ranked: layer 1 .* each change reads them all again")
        .containsPattern("fact.Above: no equality of two columns joins dbo.Sales to layer 1")
        .doesNotContainPattern("fact.(Share|Latest|Summed|Largest): ");
    assertThat(site.pipeline.cli("explain", "--fact", "Ranked").exitsWith(0).out())
        .contains("finishes layer 1 again, by a SCAN");
    assertThat(site.pipeline.cli("explain", "--fact", "Above").exitsWith(0).out())
        .contains("SCAN Sales");
    assertThat(
            site.pipeline.cli("explain", "--fact", "Latest").exitsWith(0).out()
                + site.pipeline.cli("explain", "--fact", "Share").out())
        .doesNotContain("SCAN");
    assertThat(site.pipeline.cli("explain", "--fact", "Largest").out())
        .containsIgnoringCase("again, reading all its values, for each changed (Product)");
  }

  private static String sumOf(String select) {
    return "SELECT SUM(n) AS N FROM (SELECT " + select + ") t";
  }

  @Test
  void aQueryJustInsideTheLimitsFollowsChanges() {
    // Each term has a table and a layer, and each SELECT a table of its own.
    String select =
        IntStream.range(0, Compiler.MAX_TABLES - 1)
            .mapToObj(
                "(SELECT COUNT_BIG(*) FROM dbo.Costs c WHERE c.Product = s.Product AND c.Cost > %s)"
                    ::formatted)
            .collect(joining(" + ", "SELECT ", " AS N FROM dbo.Sales s"));
    String rest =
        " UNION ALL SELECT SUM(Qty) FROM dbo.Sales"
            .repeat(Compiler.MAX_INPUTS - 2 * (2 * Compiler.MAX_TABLES - 1));
    String query = select + " UNION ALL " + select + rest;
    assertThat(
            define(fact("F", query + " UNION ALL SELECT 1 FROM dbo.Sales"))
                .cli("init")
                .exitsWith(2)
                .err())
        .contains("more than 120 tables and subqueries");

    define(fact("F", query)).init().start().awaitLoaded();
    site.write(
        "UPDATE dbo.Costs SET Cost = 23 - Cost; UPDATE dbo.Sales SET Product = 3 - Product, Qty ="
            + " 1");

    site.pipeline.assertSame(
        site.servers.source().sql(query.replace("COUNT_BIG", "COUNT")),
        "SELECT * FROM fact.F_Current");
  }

  private TestPipeline define(String... facts) {
    return site.pipeline.define(Stream.of(facts).collect(joining("\n  - ", "facts:\n  - ", "\n")));
  }

  private static String fact(String name, String query) {
    return "{table: fact.%s, query: \"%s\"}".formatted(name, query);
  }

  private Cli close(String fact) {
    return site.pipeline.cli(
        "close", "--fact", fact, "--dimension", "Day", "--before", "2024-02-01");
  }

  private void assertRows(String view, String... rows) {
    site.pipeline.awaitPublished();
    assertThat(site.warehouse.rows("SELECT * FROM fact." + view)).containsExactlyInAnyOrder(rows);
  }
}
