package io.tidemark.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Text as keys and as names. */
class TextTest {
  @RegisterExtension final Site site = new Site();

  @Test
  void theViewMergesSpellingsAndShowsOneThatTheSourceStillHas() {
    String text = " nvarchar(20) COLLATE Latin1_General_CI_AS";
    site.capture("shop", "Items", "Code" + text + " PRIMARY KEY, Product" + text + ", N int");
    site.write(
        "INSERT INTO shop.Items VALUES ('a', 'Widget', 1), ('b', 'widget', 2), ('c', 'Widget ', 4),"
            + " ('d', NULL, 8), ('e', '', 16)");
    start();
    assertThat(site.warehouseRows("SELECT LOWER(Product), N FROM fact.Items_Current"))
        .containsExactlyInAnyOrder("widget|7", "NULL|8", "|16");
    site.writeWarehouse(
        "CREATE TABLE fact.Products (Name nvarchar(20))", "INSERT INTO fact.Products VALUES ('')");
    assertThat(
            site.warehouseRows(
                "SELECT N FROM fact.Items_Current JOIN fact.Products ON Name = Product"))
        .as("a join with a column in the database's collation")
        .containsExactly("16");

    site.write(
        "DELETE FROM shop.Items WHERE Code IN ('b', 'c')",
        "INSERT INTO shop.Items VALUES ('f', 'WIDGET', 32), ('g', ' ', 64)",
        "UPDATE shop.Items SET Product = 'WIDGET' WHERE Code = 'a'");
    site.assertNoDrift();
    assertThat(site.warehouseRows("SELECT Product, N FROM fact.Items_Current"))
        .containsExactlyInAnyOrder("WIDGET|33", "NULL|8", "|80");

    // To the source this is the same row under another spelling of its key.
    site.pipeline.stop();
    site.write(
        "DELETE FROM shop.Items WHERE Code = 'a'", "INSERT INTO shop.Items VALUES ('A', 'x', 128)");
    site.pipeline.cli("verify").exitsWith(0);
  }

  @Test
  @Tag("server")
  void aVarcharThatBecomesUnicodeKeepsItsKeysApart() {
    site.skipIfSourceIs(Server.Kind.SANDBOX, "It has one kind of text.");
    site.capture("shop", "Items", "ID int PRIMARY KEY, Product varchar(20), N int");
    site.write("INSERT INTO shop.Items VALUES (1, 'a', 1)");
    start();
    site.pipeline.stop();

    site.write("ALTER TABLE shop.Items ALTER COLUMN Product nvarchar(20)");
    site.write("INSERT INTO shop.Items VALUES (2, N'東京', 2), (3, N'大阪', 4)");

    assertThat(site.pipeline.start().awaitFailure()).hasMessageContaining("is now nvarchar(20)");
    site.pipeline.init().start().awaitLoaded();
    assertThat(site.warehouseRows("SELECT Product, N FROM fact.Items_Current"))
        .containsExactlyInAnyOrder("a|1", "東京|2", "大阪|4");
  }

  @Test
  void aLargeKeyThatAnUpdateLeavesAloneIsNotTakenForNull() {
    String product = "世".repeat(5000);
    site.capture("shop", "Items", "ID int PRIMARY KEY, Product nvarchar(max), N int");
    site.write("INSERT INTO shop.Items VALUES (1, N'" + product + "', 10), (2, NULL, 1)");
    start();

    site.write("UPDATE shop.Items SET N = 25 WHERE ID = 1");
    site.pipeline.awaitPublished();
    assertThat(site.warehouseRows("SELECT Product, N FROM fact.Items"))
        .containsExactlyInAnyOrder(product + "|10", "NULL|1", product + "|15");

    site.write("UPDATE shop.Items SET Product = 'now set' WHERE ID = 2");
    site.assertNoDrift();
    site.pipeline.stop();
    site.write("UPDATE shop.Items SET N = N + 1");
    site.pipeline.cli("verify").exitsWith(0);
  }

  @Test
  void namesMayHoldSpacesBracketsQuotesReservedWordsAndOtherScripts() {
    site.capture(
        "côte d'azur",
        spelled("order ]]details\"").replace("]]", "]"),
        spelled(
            "[key] int PRIMARY KEY, [select] int, [why? 100%s] int, [数量] int, [a]]b\"c'd] int"));
    String table = spelled("[côte d'azur].[order ]]details\"]");
    site.write("INSERT INTO " + table + " VALUES (1, 2, 3, 4, 5)");
    site.pipeline.awaitCaptured();
    site.pipeline
        .define(
            spelled(
                """
                facts:
                  - table: "[it's; --].[факт ]]?\\"]"
                    from: "[Côte d'Azur].[Order ]]Details\\"]"
                    where: "[KEY] > 0 AND '?' <> '%s'"
                    dimensions: [select, "[why? 100%s]"]
                    measures:
                      - 数量
                      - "[order by]": "2 * [a]]b\\"c'd]"
                """))
        .init()
        .start()
        .awaitPublished();

    site.write("UPDATE " + table + spelled(" SET [数量] = 7"));
    site.assertNoDrift();

    assertThat(
            site.warehouseRows(
                spelled(
                    "SELECT [select], [why? 100%s], [数量], [order by] FROM [it's; --].[факт"
                        + " ]]?\"_Current]")))
        .containsExactly("2|3|7|10");
    site.pipeline.stop();
    site.write("DELETE FROM " + table);
    // Babelfish shows no definition for a function of such a name, and cannot alter one.
    if (site.servers.warehouse().kind() != Server.Kind.BABELFISH) {
      site.pipeline.init();
    }
    site.pipeline.cli("verify").exitsWith(0);
  }

  /**
   * Babelfish takes no bracket inside a name, finds no rights on a table with a quote in its name,
   * and sends names as varchar.
   */
  private String spelled(String text) {
    boolean babelfish =
        site.servers.source().kind() == Server.Kind.BABELFISH
            || site.servers.warehouse().kind() == Server.Kind.BABELFISH;
    return babelfish
        ? text.replace("]]", "").replace("数量", "größe").replaceAll("факт [?]\\\\?\"", "faît ?")
        : text;
  }

  private void start() {
    site.pipeline.awaitCaptured();
    site.pipeline
        .define(
            "facts: [{table: fact.Items, from: shop.Items, dimensions: [Product], measures: [N]}]")
        .init()
        .start()
        .awaitPublished();
  }
}
