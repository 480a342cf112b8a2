package io.tidemark.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.Drafts;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** What {@code tidemark new} asks of the catalog, and that its fact then runs. */
class DraftTest {
  @RegisterExtension final Site site = new Site();
  @TempDir Path folder;

  @BeforeEach
  void createTables() {
    site.write(
        "CREATE SCHEMA s",
        "CREATE TABLE s.Orders (Firm int NOT NULL, Num int NOT NULL, Placed datetime NOT NULL,"
            + " Freight money, PRIMARY KEY (Firm, Num))",
        "CREATE TABLE s.Product (ID int NOT NULL, BrandID int, PRIMARY KEY (ID))",
        "CREATE TABLE s.OrderLines (Line int NOT NULL, OrderNum int NOT NULL, Firm int NOT NULL,"
            + " Product int, Qty smallint, Amount money, Tax numeric(9,2), Discount real,"
            + " PRIMARY KEY (Firm, OrderNum, Line),"
            + " FOREIGN KEY (Firm, OrderNum) REFERENCES s.Orders (Firm, Num),"
            + " FOREIGN KEY (Product) REFERENCES s.Product (ID))");
  }

  @Test
  void aDraftFromTablesWithoutCdcKeepsTheirTotals() {
    assertThat(draft())
        .containsIgnoringCase("\n      JOIN s.Orders o ON o.Firm = t.Firm AND o.Num = t.OrderNum\n")
        .containsIgnoringCase("\n      LEFT JOIN s.Product p ON p.ID = t.Product\n")
        .containsIgnoringCase("-- , t.Line\n")
        .containsIgnoringCase("-- , CAST(t.Discount AS decimal(19,4))");

    for (String table : List.of("Orders", "Product", "OrderLines")) {
      site.servers.source().enableCdc(site.source, "s", table);
    }
    site.write(
        "INSERT INTO s.Orders VALUES (1, 2, '2024-03-01T23:59:00', 5), (2, 1,"
            + " '2024-03-02T00:00:00', 5)",
        "INSERT INTO s.Product VALUES (1, 70)",
        "INSERT INTO s.OrderLines VALUES (1, 2, 1, 1, 2, 19.99, 0.5, 0), (2, 2, 1, 1, 3, 0.01, 1,"
            + " 0)");
    site.pipeline.init().start().awaitPublished();
    site.write("INSERT INTO s.OrderLines VALUES (1, 1, 2, NULL, 4, 7.5, NULL, 0.1)");

    site.assertNoDrift();
    assertThat(site.warehouseRows("SELECT * FROM fact.OrderLines_Current"))
        .containsExactlyInAnyOrder(
            "1|1|2024-03-01|70|5|20|1.5|2", "2|NULL|2024-03-02|NULL|4|7.5|NULL|1");
  }

  @Test
  void aKeyThatWasAddedWithoutACheckIsJoinedSoThatNoRowIsLost() {
    site.skipIfSourceIs(Server.Kind.SANDBOX, "FactDraftTest has this in PostgreSQL's words");
    site.skipIfSourceIs(
        Server.Kind.BABELFISH, "Babelfish's catalog calls every foreign key trusted");
    site.write(
        "CREATE TABLE s.Firm (ID int PRIMARY KEY)",
        "ALTER TABLE s.OrderLines WITH NOCHECK ADD FOREIGN KEY (Firm) REFERENCES s.Firm (ID)");

    assertThat(draft()).contains("\n      LEFT JOIN s.Firm f ON f.ID = t.Firm\n");
  }

  private String draft() {
    return new Drafts(site.pipeline, folder.resolve("pipeline.yaml")).define("s.OrderLines");
  }
}
