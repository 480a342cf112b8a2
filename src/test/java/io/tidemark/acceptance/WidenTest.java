package io.tidemark.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tidemark.testing.Orders;
import io.tidemark.testing.TestPipeline;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@code init --widen} under what users have added to a fact, on the chosen warehouse. */
class WidenTest {
  @RegisterExtension final Site site = Mart.site();

  private TestPipeline pipeline;

  @BeforeEach
  void createNarrowTable() {
    pipeline = Mart.fill(site, Orders.FACT);
    site.warehouse.execute(
        "CREATE SCHEMA fact",
        "CREATE TABLE fact.Amounts (Amount int PRIMARY KEY)",
        "CREATE TABLE fact.OrderLines (SalesPersonID int, ProductID int, SaleDate date, Quantity"
            + " int, Revenue decimal(19,4), AuditID bigint)");
    pipeline.init();
  }

  @Test
  void postgresCarriesConstraintsAlongAndAGeneratedColumnIsNamed() {
    assumeTrue(site.servers.warehouse().kind() == Server.Kind.SANDBOX, "This is PostgreSQL's way");
    site.warehouse.execute(
        """
        ALTER TABLE fact.OrderLines ALTER Quantity SET DEFAULT 0, ADD CHECK (Quantity < 1000), ADD FOREIGN KEY (Quantity) REFERENCES fact.Amounts,
          ADD Twice int GENERATED ALWAYS AS (Quantity * 2) STORED;
        CREATE STATISTICS fact.Pairs ON Quantity, Revenue FROM fact.OrderLines\
        """);

    assertThat(pipeline.cli("init", "--widen", "--dry-run").exitsWith(1).err())
        .contains("depend on it: column twice of table fact.orderlines.");

    site.warehouse.execute("ALTER TABLE fact.OrderLines DROP Twice");
    pipeline.cli("init", "--widen").exitsWith(0);
    assertThat(pipeline.cli("init", "--widen", "--print").out()).contains("needs no change");
  }

  @Test
  void sqlServersConstraintsAreNamedByADryRun() {
    site.skipIfWarehouseIs(Server.Kind.SANDBOX, "PostgreSQL carries them along");
    site.warehouse.execute(
        "ALTER TABLE fact.OrderLines ADD CONSTRAINT NoneSold DEFAULT 0 FOR Quantity",
        "ALTER TABLE fact.OrderLines ADD CONSTRAINT NoMoney DEFAULT 0 FOR Revenue",
        "ALTER TABLE fact.OrderLines ADD CONSTRAINT Modest CHECK (Quantity < 1000)",
        "ALTER TABLE fact.OrderLines ADD CONSTRAINT Listed FOREIGN KEY (Quantity) REFERENCES"
            + " fact.Amounts");

    assertThat(pipeline.cli("init", "--widen", "--dry-run").exitsWith(1).err())
        .containsIgnoringCase("check Modest")
        .containsIgnoringCase("foreign key Listed")
        .containsOnlyOnce("default ")
        .as("a decimal with a default may get more digits")
        .doesNotContainIgnoringCase("Revenue");
  }

  @Test
  void statisticsAColumnstoreIndexAndAMaskAreNamedAndNothingElseIsInTheWay() {
    assumeTrue(
        site.servers.warehouse().kind() == Server.Kind.SQL_SERVER, "Only SQL Server has them");
    site.warehouse.execute(
        "ALTER TABLE fact.OrderLines ADD DEFAULT 0 FOR Revenue",
        "CREATE STATISTICS Spread ON fact.OrderLines (Revenue)",
        "CREATE NONCLUSTERED COLUMNSTORE INDEX Wide ON fact.OrderLines (ProductID, Quantity)",
        "ALTER TABLE fact.OrderLines ALTER COLUMN Revenue ADD MASKED WITH (FUNCTION ="
            + " 'default()')");

    assertThat(pipeline.cli("init", "--widen", "--dry-run").exitsWith(1).err())
        .contains("statistics Spread", "index Wide", "its mask");

    site.warehouse.execute(
        "DROP STATISTICS fact.OrderLines.Spread",
        "DROP INDEX Wide ON fact.OrderLines",
        "ALTER TABLE fact.OrderLines ALTER COLUMN Revenue DROP MASKED");
    pipeline.cli("init", "--widen").exitsWith(0);
  }
}
