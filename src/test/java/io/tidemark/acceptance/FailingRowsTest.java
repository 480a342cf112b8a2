package io.tidemark.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tidemark.testing.Cli;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A view fails just as long as its query would, and the job goes on meanwhile. */
class FailingRowsTest {
  private static final String JOINED = " FROM dbo.Sales s JOIN dbo.Rates r ON r.ID = s.RateID";

  @RegisterExtension final Site site = new Site();

  @BeforeEach
  void createTables() {
    String name = "Name nvarchar(9) COLLATE SQL_Latin1_General_CP1_CI_AS";
    site.capture(
        "dbo",
        "Sales",
        "ID int PRIMARY KEY, RateID int, Day date, qty int NOT NULL, Share float, " + name);
    site.capture("dbo", "Rates", "ID int PRIMARY KEY, rate int, " + name);
    site.write(
        "INSERT INTO dbo.Rates VALUES (1, 2, N'Aero')",
        "INSERT INTO dbo.Sales VALUES (1, 1, '2024-01-10', 10, 0.5, N'AERO')");
  }

  private void start(String query) {
    site.pipeline.define("facts:\n  - {table: fact.F, query: \"" + query + "\"}\n");
    site.pipeline.init().start().awaitLoaded();
  }

  private void change(String transaction) {
    site.write(transaction);
    site.pipeline.awaitPublished();
  }

  private List<String> shown(String view) {
    return site.warehouse.rows("SELECT v FROM fact.F_" + view);
  }

  private void assertFails(String view, String why) {
    assertThatThrownBy(() -> shown(view)).hasMessageContainingAll("fact.F", why);
  }

  @Test
  void aZeroDivisorFailsTheViewAndACloseUntilItIsCorrected() {
    start("SELECT s.Day, SUM(s.Qty / r.Rate) AS v" + JOINED + " GROUP BY s.Day");

    change("UPDATE dbo.Rates SET Rate = 0");
    String failing = site.warehouse.value("SELECT MAX(AuditID) FROM tidemark.Publish");
    assertFails("Current", "(qty / rate)");
    assertThat(site.pipeline.cli("verify").exitsWith(1).out()).contains("fails on the source");
    site.skipIfWarehouseIs(Server.Kind.BABELFISH, "A failed conversion lacks its error number.");
    assertThat(close().exitsWith(1).err()).contains("The view of fact.F fails");

    change("UPDATE dbo.Rates SET Rate = 5");
    assertThat(shown("Current")).containsExactly("2");
    assertFails("AsOfAudit(" + failing + ")", "(qty / rate)");
    site.pipeline.cli("verify").exitsWith(0);

    change("DELETE FROM dbo.Sales");
    assertThat(close("--as-of", failing).exitsWith(1).err()).contains("as of audit id " + failing);
  }

  private Cli close(String... options) {
    Stream<String> january =
        Stream.of("close", "--fact", "F", "--dimension", "Day", "--before", "2024-02-01");
    return site.pipeline.cli(Stream.concat(january, Stream.of(options)).toArray(String[]::new));
  }

  @Test
  void rowsThatNeverExistedTogetherCauseNoFailure() {
    site.skipIfWarehouseIs(Server.Kind.BABELFISH, "Its TRY_CAST ignores a precision.");
    String sum = "SUM(CAST(s.Qty * r.Rate AS decimal(5,0)))";
    start("SELECT COALESCE(%1$s, 0) AS v%2$s HAVING %1$s <> 0".formatted(sum, JOINED));

    // Each new value, times the other table's old one, has too many digits.
    change("UPDATE dbo.Sales SET Qty = 90000; UPDATE dbo.Rates SET Rate = 1");
    change(
        "BEGIN TRANSACTION; UPDATE dbo.Sales SET Qty = 1; UPDATE dbo.Rates SET Rate = 70000;"
            + " COMMIT");
    assertThat(shown("Current")).containsExactly("70000");

    change("UPDATE dbo.Sales SET Qty = 2");
    assertFails("Current", "AS decimal(5,0))");
    site.pipeline.cli("verify").exitsWith(1);
  }

  /** Each can take the larger Qty, or the larger Rate, but not both. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          CAST(s.Qty AS bigint) * 5 * (CAST(r.Rate AS bigint) * 5) | 50000000000
          CAST(s.Qty * r.Rate * s.Qty % 7 AS bigint)               | 5
          s.Qty * r.Rate * 0.5                                     | 1000000000
          """)
  void norDoTheyInAnIntegerOfAnySize(String value, BigDecimal expected) {
    start("SELECT SUM(%s) AS v%s".formatted(value, JOINED));

    change("UPDATE dbo.Rates SET Rate = 0; UPDATE dbo.Sales SET Qty = 2000000000");
    change(
        "BEGIN TRANSACTION; UPDATE dbo.Sales SET Qty = 1; UPDATE dbo.Rates SET Rate = 2000000000;"
            + " COMMIT");
    assertThat(new BigDecimal(shown("Current").get(0))).isEqualByComparingTo(expected);
    change(
        "BEGIN TRANSACTION; UPDATE dbo.Rates SET Rate = 0; UPDATE dbo.Sales SET Qty = 2000000000;"
            + " COMMIT");
    assertThat(new BigDecimal(shown("Current").get(0))).isZero();

    change("UPDATE dbo.Rates SET Rate = 2000000000");
    assertFails("Current", "fails, as by a zero divisor or an overflow");
  }

  @Test
  void norDoTheyInARounding() {
    site.skipIfWarehouseIs(Server.Kind.BABELFISH, "Its TRY_CAST ignores a precision.");
    start("SELECT SUM(ROUND(CAST(s.Qty / 100.0 AS decimal(3,2)), r.Rate)) AS v" + JOINED);

    String both =
        "BEGIN TRANSACTION; UPDATE dbo.Sales SET Qty = %s; UPDATE dbo.Rates SET Rate = %s; COMMIT";
    change(both.formatted(111, 1));
    change(both.formatted(999, 2));
    change(both.formatted(111, 1));
    assertThat(shown("Current")).containsExactly("1.1");

    change("UPDATE dbo.Sales SET Qty = 999");
    assertFails("Current", "ROUND(");
  }

  @Test
  void floatsCancelExactlyAndOneThatDoesNotFitFailsTheView() {
    start("SELECT SUM(Share) AS v FROM dbo.Sales");

    change("INSERT INTO dbo.Sales (ID, Qty, Share) VALUES (2, 1, 1e16), (3, 1, 1e17), (4, 1, 0.1)");
    assertFails("Current", "sums a float in v");

    change("DELETE FROM dbo.Sales WHERE ID > 1");
    assertThat(shown("Current")).containsExactly("0.5");
  }

  @Test
  void verifyAllowsForARowThatTheNoiseOfFloatsDrops() {
    site.write(
        "INSERT INTO dbo.Sales (ID, Qty, Share) VALUES (2, 1, 1e9), (3, 1, 1e-9), (4, 1, -1e9)");
    start("SELECT Qty, SUM(Share) AS v FROM dbo.Sales GROUP BY Qty HAVING SUM(Share) <> 0");

    assertThat(shown("Current")).as("the source adds in order, and gets 0").hasSize(2);
    site.pipeline.cli("verify").exitsWith(0);
  }

  @Test
  void postgresFailsWhereItCannotBeSureThatTwoTextsDiffer() {
    site.skipIfWarehouseIs(Server.Kind.BABELFISH, "It has the collation itself.");
    site.skipIfWarehouseIs(Server.Kind.SQL_SERVER, "It has the collation itself.");
    start("SELECT COUNT(*) AS v FROM dbo.Sales s JOIN dbo.Rates r ON r.Name = s.Name");
    assertThat(shown("Current")).containsExactly("1");

    change("UPDATE dbo.Sales SET Name = N'Æro'");
    assertFails("Current", "cannot be sure");

    change("UPDATE dbo.Sales SET Name = N'aero '");
    assertThat(shown("Current")).containsExactly("1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Finnish_Swedish_CI_AI  | Wik   | Vik
          Danish_Norwegian_CI_AS | Århus | Aarhus
          Lithuanian_CI_AI       | Yra   | Ira
          """)
  void soItDoesForLettersThatALanguageTakesForOne(String collation, String one, String other) {
    assumeTrue(site.servers.warehouse().kind() == Server.Kind.SANDBOX, "It has the collation.");
    start("SELECT COUNT(DISTINCT Name COLLATE %s) AS v FROM dbo.Sales".formatted(collation));

    change("INSERT INTO dbo.Sales (ID, Qty, Name) VALUES (2, 1, N'%s')".formatted(one));
    assertThat(shown("Current")).containsExactly("2");

    change("INSERT INTO dbo.Sales (ID, Qty, Name) VALUES (3, 1, N'%s')".formatted(other));
    assertFails("Current", "cannot be sure");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT LEFT(MAX(Name%s), 2) AS v FROM dbo.Sales",
        "SELECT SUBSTRING(s.Name%s, 1, r.Rate) AS v" + JOINED
      })
  void postgresFailsWhereSqlServerWouldCutAnEmoji(String query) {
    assumeTrue(site.servers.warehouse().kind() == Server.Kind.SANDBOX, "It cuts as the source.");
    site.pipeline
        .define(
            "facts:\n  - {table: fact.F, query: \"%s\"}\n  - {table: fact.Whole, query: \"%s\"}\n"
                .formatted(
                    query.formatted(""), query.formatted(" COLLATE Latin1_General_100_CI_AS_SC")))
        .init()
        .start()
        .awaitLoaded();
    assertThat(shown("Current")).containsExactly("AE");

    change("UPDATE dbo.Sales SET Name = N'a😀b'");

    assertFails("Current", "Add COLLATE Latin1_General_100_CI_AS_SC");
    assertThat(site.warehouse.rows("SELECT v FROM fact.Whole_Current")).containsExactly("a😀");
  }

  @Test
  void aSumOfAColumnThatStartsToAllowNullGetsACount() {
    site.skipIfSourceIs(Server.Kind.BABELFISH, "It cannot make a column allow NULL.");
    start("SELECT SUM(Qty) AS v FROM dbo.Sales");
    site.pipeline.stop();

    site.write(
        site.servers.source().kind() == Server.Kind.SANDBOX
            ? "ALTER TABLE dbo.Sales ALTER Qty DROP NOT NULL"
            : "ALTER TABLE dbo.Sales ALTER COLUMN Qty int NULL",
        "UPDATE dbo.Sales SET Qty = NULL");

    assertThat(site.pipeline.start().awaitFailure()).hasMessageContaining("qty now allows NULL");
    site.pipeline.init().start().awaitLoaded();
    assertThat(shown("Current")).containsExactly("NULL");
  }
}
