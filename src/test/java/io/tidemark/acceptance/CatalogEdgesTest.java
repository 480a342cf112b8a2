package io.tidemark.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.jdbc.Database;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.TableName;
import io.tidemark.source.cdc.CaptureInstance;
import io.tidemark.source.cdc.Catalog;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What only SQL Server can show of keys, masks, defaults and retypes. */
@Tag("server")
class CatalogEdgesTest {
  private static final String FACT =
      "facts: [{table: fact.Sale, from: s.Sale, measures: [{Amt: \"%s\"}]}]";

  @RegisterExtension final Site site = new Site();

  @BeforeEach
  void requireSqlServer() {
    site.skipIfSourceIs(
        Server.Kind.BABELFISH, "Babelfish's stand-in for CDC follows no schema change");
    site.skipIfSourceIs(
        Server.Kind.SANDBOX, "The sandbox has tests of its own for what it imitates of this");
  }

  @Test
  void aComputedPartOfAKeyIsLeftOut() {
    site.capture(
        "s",
        "Sale",
        "ID int NOT NULL, Bucket AS ID % 4 PERSISTED NOT NULL, Amt int, PRIMARY KEY (ID, Bucket)");

    assertThat(instance().rowKey()).containsExactly("ID");
  }

  @Test
  void anIncludedColumnIsNoPartOfAKey() {
    site.write(
        "CREATE SCHEMA s",
        "CREATE TABLE s.Sale (ID int NOT NULL, Amt int NOT NULL)",
        "CREATE UNIQUE INDEX ByID ON s.Sale (ID) INCLUDE (Amt)",
        "EXEC sys.sp_cdc_enable_table N's', N'Sale', @role_name = NULL, @index_name = N'ByID'");

    assertThat(instance().rowKey()).containsExactly("ID");
  }

  @Test
  void aLoginThatMayUnmaskIsNotStoppedByAMask() {
    load("Amt int", "Amt");

    site.write(
        "ALTER TABLE s.Sale ALTER COLUMN Amt ADD MASKED WITH (FUNCTION = 'default()')",
        "UPDATE s.Sale SET Amt = 7");

    site.pipeline.assertSame("SELECT SUM(Amt) FROM s.Sale", "SELECT Amt FROM fact.Sale_Current");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          money                                    | decimal(19,4)                            | CAST(Amt / 3 AS decimal(19,8))
          char(5)                                  | char(9)                                  | DATALENGTH(Amt)
          nvarchar(5) COLLATE Latin1_General_CI_AS | nvarchar(5) COLLATE Latin1_General_BIN2 | CASE WHEN Amt < 'a' THEN 1 ELSE 2 END
          """)
  void aRetypeUnderAnExpressionIsInTheCatalogAndInTheHistory(
      String before, String after, String expression) {
    load("Amt " + before, expression);

    site.write("ALTER TABLE s.Sale ALTER COLUMN Amt " + after, "UPDATE s.Sale SET Amt = '7'");

    assertThat(site.pipeline.awaitFailure().code()).isEqualTo(ErrorCode.COLUMN_RETYPED);
    site.pipeline.awaitCaptured();
    assertThat(site.pipeline.start().awaitFailure().code()).isEqualTo(ErrorCode.COLUMN_RETYPED);
  }

  @Test
  void anOfflineRebuildWithoutCdcGivesOldRowsTheirDefault() {
    site.write(
        "CREATE SCHEMA s",
        "CREATE TABLE s.Sale (ID int PRIMARY KEY)",
        "INSERT INTO s.Sale VALUES (1)",
        "ALTER TABLE s.Sale ADD Amt int NULL DEFAULT 5 WITH VALUES",
        "ALTER INDEX ALL ON s.Sale REBUILD WITH (ONLINE = OFF)");
    site.servers.source().enableCdc(site.source, "s", "Sale");
    site.pipeline.define(FACT.formatted("Amt")).init().start().awaitPublished();
    site.pipeline.cli("check").exitsWith(0);

    site.write("UPDATE s.Sale SET Amt = 7");

    site.pipeline.assertSame("SELECT SUM(Amt) FROM s.Sale", "SELECT Amt FROM fact.Sale_Current");
  }

  private void load(String column, String expression) {
    site.capture("s", "Sale", "ID int PRIMARY KEY, " + column);
    site.write("INSERT INTO s.Sale VALUES (1, '10')");
    site.pipeline.define(FACT.formatted(expression)).init().start().awaitPublished();
  }

  private CaptureInstance instance() {
    try (Database source = site.openSource()) {
      return source
          .call(sql -> new Catalog(sql).table(new TableName("s", "Sale")))
          .orElseThrow()
          .instances()
          .get(0);
    }
  }
}
