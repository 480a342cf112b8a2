package io.tidemark.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tidemark.testing.Orders;
import io.tidemark.testing.Regions;
import io.tidemark.testing.TestPipeline;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Security policies, masks and denials on a fact in SQL Server. */
@Tag("server")
class ProtectedFactsTest {
  private static final String AS_TABLE = Orders.FACT + "    current: table\n";

  @RegisterExtension final Site site = Mart.site();
  @RegisterExtension final Regions regions = new Regions(() -> site.pipeline);

  private TestPipeline pipeline;

  @BeforeEach
  void onlyOnSqlServer() {
    assumeTrue(
        site.servers.warehouse().kind() == Server.Kind.SQL_SERVER,
        "Babelfish has no policies or masks, and ProtectionTest covers PostgreSQL");
    pipeline = site.pipeline.define(Orders.FACT);
  }

  @Test
  void aTableOfTotalsIsRefusedUntilItHasThePolicyAndTheMask() {
    Mart.fill(site, Orders.FACT).init().start().awaitLoaded();
    filter("@product = 1 OR USER_NAME() = 'dbo'");
    site.warehouse.execute(
        "ALTER TABLE fact.OrderLines ALTER COLUMN Revenue ADD MASKED WITH (FUNCTION = 'default()')",
        "CREATE USER reader WITHOUT LOGIN",
        "GRANT SELECT ON SCHEMA::fact TO reader");

    runAdvice(pipeline.define(AS_TABLE).cli("init").exitsWith(1).err());
    pipeline.init();

    assertThat(asReader("SELECT DISTINCT ProductID, Revenue FROM fact.OrderLines_Current"))
        .containsExactly("1|0");
    pipeline.cli("verify").exitsWith(0);

    site.warehouse.execute("ALTER ROLE db_datareader ADD MEMBER reader");
    runAdvice(pipeline.cli("verify").exitsWith(1).err());
    assertThatThrownBy(() -> asReader("SELECT * FROM tidemark.Hidden_1"))
        .hasMessageContaining("denied");
    pipeline.cli("verify").exitsWith(0);

    pipeline.define(Orders.FACT).init();
    assertThat(site.warehouse.value("SELECT OBJECT_ID('fact.OrderLines_Totals')"))
        .isEqualTo("NULL");
  }

  @Test
  void anAdministratorWhomThePolicyBindsFillsNoTotals() {
    Mart.fill(site, Orders.FACT).init().start().awaitLoaded().stop();
    filter("@product = 1");
    runAdvice(pipeline.define(AS_TABLE).cli("init").exitsWith(1).err());

    assertThat(pipeline.cli("init").exitsWith(1).err()).contains("Row-level security hides rows");
    assertThat(site.warehouse.count("fact.OrderLines_Totals")).isZero();
  }

  @Test
  void aDenialOnTheFactHoldsForItsTotals() {
    Mart.fill(site, Orders.FACT).init();
    site.warehouse.execute(
        "CREATE USER reader WITHOUT LOGIN",
        "GRANT SELECT ON SCHEMA::fact TO reader",
        "DENY SELECT ON fact.OrderLines TO reader");

    pipeline.define(AS_TABLE).init();

    assertThatThrownBy(() -> asReader("SELECT * FROM fact.OrderLines_Totals"))
        .hasMessageContaining("denied");
  }

  @Test
  void aPolicyThatHidesOlderRowsStopsOneSourcesResyncBesideAnother() {
    regions.add("north", "south");
    pipeline.init().start();
    regions.awaitPublished("north", "south");
    String loaded = site.warehouse.value("SELECT MAX(AuditID) FROM dim.Audit");
    filter("@audit > " + loaded);

    pipeline.cli("resync", "--source", "north").exitsWith(0);

    pipeline.eventually(
        () ->
            assertThat(site.warehouse.rows("SELECT Code FROM tidemark.Failure"))
                .contains("WAREHOUSE_ALTERED"));
    assertThat(site.warehouse.count("fact.OrderLines")).as("rows appended since").isZero();
  }

  private void filter(String condition) {
    site.warehouse.execute(
        "CREATE FUNCTION fact.Shown(@product int, @audit bigint) RETURNS TABLE WITH SCHEMABINDING"
            + " AS RETURN SELECT 1 AS shown WHERE "
            + condition,
        "CREATE SECURITY POLICY fact.Few ADD FILTER PREDICATE fact.Shown(ProductID, %s) ON fact.OrderLines"
            .formatted(condition.contains("@audit") ? "AuditID" : "0"));
  }

  private void runAdvice(String message) {
    site.warehouse.execute(
        message.lines().filter(line -> line.startsWith("  ")).toArray(String[]::new));
  }

  private List<String> asReader(String query) {
    return site.warehouse.rows("EXECUTE AS USER = 'reader'; " + query);
  }
}
