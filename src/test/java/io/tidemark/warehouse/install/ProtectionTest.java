package io.tidemark.warehouse.install;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidemark.model.ErrorCode;
import io.tidemark.testing.Cli;
import io.tidemark.testing.Orders;
import io.tidemark.testing.TestPipeline;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** No table or view that Tidemark makes shows a reader what a fact's policy hides. */
class ProtectionTest {
  private static final String AS_TABLE = Orders.FACT + "    current: table\n";
  private static final String CURRENT = "fact.OrderLines_Current";
  private static final String[] CLOSE = {
    "close", "--fact", "OrderLines", "--dimension", "SaleDate", "--before", "2025-01-01"
  };
  private static final AtomicInteger NUMBERS = new AtomicInteger();

  @RegisterExtension final TestPipeline pipeline = Orders.pipeline();

  private final String role = "protection_reader_" + NUMBERS.incrementAndGet();

  @BeforeEach
  void load() {
    pipeline.source.execute(
        "INSERT INTO sales.Orders VALUES (1, 7, '2024-03-01', 1), (2, 8, '2024-03-01', 1)",
        "INSERT INTO sales.Lines VALUES (1, 1, 100, 2, 10), (2, 2, 200, 2, 100)");
    pipeline.init().start().awaitLoaded().stop();
    pipeline.warehouse.execute(
        """
        CREATE ROLE %1$s; GRANT USAGE ON SCHEMA fact, tidemark TO %1$s;
        CREATE TABLE fact.Allowed AS SELECT 7 AS Person;
        GRANT SELECT ON ALL TABLES IN SCHEMA fact TO %1$s;
        GRANT SELECT ON tidemark.Publish, tidemark.Fact, tidemark.FactAbsence TO %1$s;
        ALTER DEFAULT PRIVILEGES IN SCHEMA fact GRANT SELECT ON TABLES TO %1$s\
        """
            .formatted(role));
  }

  @Test
  void theViewFailsFromTheMomentOfAPolicyAndFollowsItAfterInit() throws SQLException {
    assertThat(revenueIn(CURRENT)).isEqualTo(revenueOf("7, 8"));
    protectFact();
    assertThatThrownBy(() -> revenueIn(CURRENT))
        .hasMessageContainingAll("row-level security", "tidemark init");
    assertThat(pipeline.warehouse.count(CURRENT)).as("for the owner").isEqualTo(2);

    pipeline.init();
    assertThat(revenueIn(CURRENT)).isEqualTo(revenueOf("7"));
    assertThat(revenueIn("fact.OrderLines_AsOfAudit(1)")).isEqualTo(revenueOf("7"));
    assertThat(pipeline.cli("init", "--print").out()).contains("needs no change");

    pipeline
        .define(
            Orders.FACT
                .replace("ProductID,", "ProductID: CAST(ProductID AS bigint),")
                .replace("Revenue]", "Revenue, Lines: 1]"))
        .init();
    assertThat(revenueIn(CURRENT)).isEqualTo(revenueOf("7"));
    pipeline.cli("drop", "--fact", "OrderLines", "--apply").exitsWith(0);
    pipeline.warehouse.execute("DROP TABLE fact.OrderLines");
  }

  @Test
  void aTableOfTotalsIsRefusedUntilItHasThePolicy() throws SQLException {
    protectFact();
    Cli refused = pipeline.define(AS_TABLE).cli("init").exitsWith(1);
    assertThat(refused.err()).contains("row-level security", "orderlines_totals", "CHANGELOG.md");
    assertThat(pipeline.warehouse.value("SELECT to_regclass('fact.OrderLines_Totals')"))
        .isEqualTo("NULL");

    runAdvice(refused.err());
    pipeline.init().start();
    pipeline.source.execute("UPDATE sales.Lines SET Revenue = Revenue + 1");
    pipeline.awaitPublished();
    assertThat(revenueIn(CURRENT)).isEqualTo(revenueOf("7"));
    assertThat(revenueIn("fact.OrderLines_Totals")).isEqualTo(revenueOf("7"));
    pipeline.cli("verify").exitsWith(0);

    pipeline.define(Orders.FACT).init();
    assertThat(revenueIn(CURRENT)).isEqualTo(revenueOf("7"));
  }

  @Test
  void aCloseIsRefusedUntilWhatItSetsAsideHasThePolicy() throws SQLException {
    protectFact();
    pipeline.start().awaitPublished();
    runAdvice(pipeline.cli(CLOSE).exitsWith(1).err());
    pipeline.cli(CLOSE).exitsWith(0);

    pipeline.source.execute("UPDATE sales.Lines SET Revenue = Revenue * 2");
    pipeline.awaitPublished();
    assertThat(revenueIn("fact.OrderLines_AfterClose WHERE Tidemark_Late = 1")).isEqualTo(10);
    assertThat(revenueIn("fact.OrderLines_AfterClose WHERE Tidemark_Late = 2")).isEqualTo(-10);
    assertThat(revenueIn(Orders.FACT_TABLE)).isEqualTo(20);
  }

  @Test
  void aPolicyThatComesOrChangesLaterIsAProblemUntilEveryTableFollows() throws SQLException {
    pipeline.define(AS_TABLE).init();
    pipeline.warehouse.execute("GRANT SELECT ON ALL TABLES IN SCHEMA tidemark TO " + role);
    protectFact();
    pipeline.init();
    assertThatThrownBy(() -> revenueIn(CURRENT)).hasMessageContaining("row-level security");
    assertThat(pipeline.start().awaitFailure().code()).isEqualTo(ErrorCode.WAREHOUSE_ALTERED);
    pipeline.cli("check").exitsWith(1);

    runAdvice(pipeline.cli("verify").exitsWith(1).err());
    assertThat(revenueIn(CURRENT)).isEqualTo(revenueOf("7"));
    assertThatThrownBy(() -> asReader("SELECT COUNT(*) FROM tidemark.Hidden_1"))
        .hasMessageContaining("permission denied");

    pipeline.warehouse.execute("ALTER POLICY own ON fact.OrderLines USING (SalesPersonID = 8)");
    runAdvice(pipeline.cli("verify").exitsWith(1).err());
    assertThat(revenueIn(CURRENT)).isEqualTo(revenueOf("8"));
    pipeline.cli("verify").exitsWith(0);
  }

  @Test
  void aReaderOfAllDataIsKeptFromTheHiddenTables() throws SQLException {
    // Roles belong to the server, so the other tests must not meet this one.
    pipeline.warehouse.execute("GRANT pg_read_all_data TO " + role);
    try {
      protectFact();
      pipeline.init();

      runAdvice(pipeline.cli("verify").exitsWith(1).err());

      assertThat(asReader("SELECT COUNT(*) FROM tidemark.Hidden_1")).isZero();
      pipeline.start().source.execute("UPDATE sales.Lines SET Revenue = Revenue + 1");
      pipeline.awaitPublished().cli("verify").exitsWith(0);
      assertThat(revenueIn(CURRENT)).isEqualTo(revenueOf("7"));
    } finally {
      pipeline.warehouse.execute("REVOKE pg_read_all_data FROM " + role);
    }
  }

  @Test
  void aPrintedScriptFillsNoTotalsAsALoginThatAPolicyBinds() {
    pipeline.define(AS_TABLE).init();
    String script =
        pipeline
            .define(AS_TABLE.replace("Quantity, ", ""))
            .cli("init", "--print")
            .exitsWith(0)
            .out();
    protectFact();
    pipeline.warehouse.execute(
        "ALTER TABLE fact.OrderLines FORCE ROW LEVEL SECURITY",
        "DO $$ DECLARE t regclass; BEGIN FOR t IN SELECT oid FROM pg_class WHERE relkind IN ('r',"
            + " 'v') AND relnamespace IN ('fact'::regnamespace, 'tidemark'::regnamespace) LOOP"
            + " EXECUTE format('ALTER TABLE %s OWNER TO "
            + role
            + "', t); END LOOP; END $$",
        "ALTER SCHEMA fact OWNER TO %1$s; ALTER SCHEMA tidemark OWNER TO %1$s".formatted(role));

    assertThatThrownBy(() -> pipeline.warehouse.execute("SET ROLE " + role, script))
        .hasMessageContaining("Row-level security hides rows of fact.orderlines");
  }

  @Test
  void theTablesThatAnEditMakesAreClosedToReadersOfEveryNewTable() {
    protectFact();
    pipeline.warehouse.execute(
        "ALTER DEFAULT PRIVILEGES IN SCHEMA tidemark GRANT SELECT ON TABLES TO " + role);

    pipeline.define(Orders.FACT.replace("Quantity, ", "")).init().start().awaitLoaded();

    for (String table : List.of("Hidden_3", "Stage_4")) {
      assertThatThrownBy(() -> asReader("SELECT COUNT(*) FROM tidemark." + table))
          .hasMessageContaining("permission denied");
    }
  }

  @Test
  void aViewOfAnEarlierReleaseIsAProblemUntilInit() throws SQLException {
    pipeline.warehouse.execute(
        "CREATE OR REPLACE VIEW %s AS SELECT ProductID, SalesPersonID, SaleDate, SUM(Quantity) AS Quantity, SUM(Revenue) AS Revenue FROM fact.OrderLines GROUP BY 1, 2, 3"
            .formatted(CURRENT));
    protectFact();
    assertThat(pipeline.cli("verify").exitsWith(1).err())
        .contains("shows every row to its readers");

    pipeline.init().cli("verify").exitsWith(0);
    assertThat(revenueIn(CURRENT)).isEqualTo(revenueOf("7"));
  }

  @Test
  void whoIsDeniedAFactGetsNothingByDefaultPrivilegesOrByAPublicFunction() {
    pipeline.warehouse.execute(
        "REVOKE SELECT ON fact.OrderLines, %s FROM %s".formatted(CURRENT, role));

    pipeline.define(AS_TABLE.replace("Quantity, ", "")).init().start().awaitLoaded();
    pipeline.cli(CLOSE).exitsWith(0);

    for (String suffix :
        List.of("Current", "Totals", "AfterClose", pipeline.asOfMark(), "AsOfAudit(1)")) {
      assertThatThrownBy(() -> revenueIn("fact.OrderLines_" + suffix))
          .as(suffix)
          .hasMessageContaining("permission denied");
    }
  }

  private void protectFact() {
    pipeline.warehouse.execute(
        """
        ALTER TABLE fact.OrderLines ENABLE ROW LEVEL SECURITY;
        CREATE POLICY own ON fact.OrderLines USING (EXISTS (SELECT FROM fact.Allowed a WHERE a.Person = SalesPersonID))\
        """);
  }

  private void runAdvice(String message) {
    pipeline.warehouse.execute(
        message.substring(
            message.indexOf("try again:") + "try again:".length(), message.lastIndexOf(';')));
  }

  private long revenueOf(String persons) {
    return Long.parseLong(
        pipeline.source.value(
            "SELECT SUM(l.Revenue) FROM sales.Lines l JOIN sales.Orders o USING (OrderID) WHERE o.SalesPersonID IN (%s)"
                .formatted(persons)));
  }

  private long revenueIn(String rows) throws SQLException {
    return asReader("SELECT SUM(Revenue) FROM " + rows);
  }

  private long asReader(String query) throws SQLException {
    try (Connection connection = pipeline.warehouse.connect();
        Statement statement = connection.createStatement()) {
      statement.execute("SET ROLE " + role);
      ResultSet result = statement.executeQuery(query);
      result.next();
      return result.getLong(1);
    }
  }
}
