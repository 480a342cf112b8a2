package io.tidemark.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tidemark.model.ErrorCode;
import io.tidemark.testing.Cli;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What only SQL Server can show of the ways in which change rows differ from a table's rows. */
@Tag("server")
class SourceBlindSpotsTest {
  private static final String FACT =
      "facts: [{table: fact.Sale, from: s.Sale, dimensions: [%s], measures: [Amt]}]\n";

  @RegisterExtension final Site site = new Site();

  @BeforeEach
  void requireTsql() {
    site.skipIfSourceIs(
        Server.Kind.SANDBOX, "The sandbox has tests of its own for what it imitates of this");
  }

  @Test
  void textInAnotherCodePageIsRefusedUnlessItIsSaidToBeAscii() {
    site.capture(
        "s",
        "Sale",
        "ID int PRIMARY KEY, Amt int, Near varchar(9) COLLATE Latin1_General_CS_AS, Far varchar(9)"
            + " COLLATE Chinese_PRC_CI_AS, Wide nvarchar(9) COLLATE Chinese_PRC_CI_AS");

    site.pipeline.define(FACT.formatted("Near, Wide")).cli("init", "--dry-run").exitsWith(0);
    assertThat(site.pipeline.define(FACT.formatted("Far")).cli("init").exitsWith(1).err())
        .containsIgnoringCase("Far of s.Sale has another code page");
    site.pipeline
        .define(FACT.formatted("Far") + "assume: {s.Sale: {ascii-only: [Far]}}")
        .cli("init", "--dry-run")
        .exitsWith(0);
  }

  @Test
  void aPolicyInAnotherSchemaIsRefused() {
    site.skipIfSourceIs(Server.Kind.BABELFISH, "Babelfish has no security policies");
    site.capture("s", "Sale", "ID int PRIMARY KEY, Amt int");
    site.write(
        "CREATE SCHEMA guard",
        "CREATE FUNCTION guard.IsSmall (@amt int) RETURNS TABLE WITH SCHEMABINDING AS RETURN SELECT"
            + " 1 AS ok WHERE @amt < 50",
        "CREATE SECURITY POLICY guard.Small ADD FILTER PREDICATE guard.IsSmall(Amt) ON s.Sale");

    assertThat(site.pipeline.define(FACT.formatted("")).cli("init").exitsWith(1).err())
        .contains("Row-level security filters");
    site.write("ALTER SECURITY POLICY guard.Small WITH (STATE = OFF)");
    site.pipeline.init();
  }

  /** The column is dropped first so that the added one's id differs from its place in the row. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "ALTER TABLE s.Sale ADD Amt int NULL DEFAULT 5 WITH VALUES",
        "ALTER TABLE s.Sale ADD Amt int NOT NULL DEFAULT 5; ALTER TABLE s.Sale ALTER COLUMN Amt int"
            + " NULL"
      })
  void aDefaultForOlderRowsIsRefusedOrRecorded(String addition) {
    site.skipIfSourceIs(
        Server.Kind.BABELFISH, "Babelfish's stand-in for CDC records every default");
    site.write(
        "CREATE SCHEMA s",
        "CREATE TABLE s.Sale (Gone int, ID int PRIMARY KEY); ALTER TABLE s.Sale DROP COLUMN Gone",
        "INSERT INTO s.Sale VALUES (1), (2)",
        addition);
    site.servers.source().enableCdc(site.source, "s", "Sale");
    site.write("DELETE FROM s.Sale WHERE ID = 1");
    site.pipeline.awaitCaptured();
    boolean recorded = site.source.value("SELECT Amt FROM cdc.s_Sale_CT").equals("5");

    Cli init = site.pipeline.define(FACT.formatted("")).cli("init");

    assertThat(recorded || init.err().contains("was added with a default"))
        .as("CDC has NULL for the default, and init says: %s", init.err())
        .isTrue();
  }

  @Test
  void aCollationThatIsResetWhileNoJobRunsStopsAnExpressionOverIt() {
    site.skipIfSourceIs(
        Server.Kind.BABELFISH, "Babelfish's stand-in for CDC follows no schema change");
    site.capture(
        "s", "Sale", "ID int PRIMARY KEY, Amt int, Code varchar(5) COLLATE Latin1_General_BIN2");
    site.write("INSERT INTO s.Sale VALUES (1, 10, 'a')");
    site.pipeline
        .define(FACT.formatted("{Early: \"CASE WHEN Code < 'B' THEN 1 ELSE 0 END\"}"))
        .init()
        .start()
        .awaitPublished()
        .stop();

    site.write("ALTER TABLE s.Sale ALTER COLUMN Code varchar(5)", "DELETE FROM s.Sale");
    site.pipeline.awaitCaptured();

    assertThat(site.pipeline.start().awaitFailure().code()).isEqualTo(ErrorCode.COLUMN_RETYPED);
  }

  @Test
  void aVectorIsArchived() {
    assumeTrue(
        site.source.count("sys.types WHERE name = 'vector'") == 1, "The server has no type vector");
    site.capture("s", "Sale", "ID int PRIMARY KEY, V vector(2)");
    site.pipeline.define("archive: {tables: [s.Sale]}").init().start().awaitPublished();

    site.write("INSERT INTO s.Sale VALUES (1, '[1.5, -2]')");
    site.pipeline.awaitPublished();

    assertThat(site.warehouse.value("SELECT AfterJson FROM tidemark.ChangeArchive"))
        .isEqualTo("{\"ID\":1,\"V\":[1.5,-2.0]}");
  }
}
