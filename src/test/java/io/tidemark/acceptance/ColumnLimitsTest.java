package io.tidemark.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A fact table that someone else made, with columns that do not take every value. */
class ColumnLimitsTest {
  @RegisterExtension final Site site = new Site();

  @Test
  void tooLargeAnIntegerIsNamed() {
    assertThat(stopAt("N'b', 40000, 1"))
        .startsWith(
            "[VALUE_OVERFLOW] fact.Items: N has a value that does not fit its column, which is"
                + " smallint");
  }

  @Test
  void tooLargeADecimalIsNamed() {
    site.skipIfWarehouseIs(Server.Kind.BABELFISH, "Babelfish stores it, and cannot read it back");
    assertThat(stopAt("N'b', 1, -1000"))
        .startsWith(
            "[VALUE_OVERFLOW] fact.Items: Amount has a value that does not fit its column, which is"
                + " decimal(5,2)");
  }

  @Test
  void aNullIsNamed() {
    site.skipIfWarehouseIs(Server.Kind.BABELFISH, "Babelfish describes every column as nullable");
    assertThat(stopAt("NULL, 1, 1")).startsWith("[DATABASE_ERROR] fact.Items: Product has a NULL");
  }

  private String stopAt(String values) {
    start("nvarchar(20) NOT NULL");
    site.write("INSERT INTO shop.Items VALUES (2, " + values + ")");
    return site.pipeline.awaitFailure().getMessage();
  }

  /** The first would become a question mark, and the second a plain A. */
  @ParameterizedTest
  @CsvSource({"世", "Ā"})
  @Tag("server")
  void aCharacterBeyondTheCodePageStopsTheJob(String product) {
    site.skipIfWarehouseIs(Server.Kind.SANDBOX, "PostgreSQL has no code page for a column");
    site.skipIfWarehouseIs(Server.Kind.BABELFISH, "Babelfish stores any character in a varchar");
    start("varchar(20) COLLATE Latin1_General_CI_AS");

    site.write("INSERT INTO shop.Items VALUES (2, N'" + product + "', 1, 1)");

    String message = site.pipeline.awaitFailure().getMessage();
    assertThat(message)
        .contains("fact.Items: Product has a character", "nvarchar(20)")
        .doesNotContain(product);
    assertThat(site.warehouseRows("SELECT Product FROM fact.Items")).containsExactly("café");
  }

  private void start(String productType) {
    site.capture(
        "shop", "Items", "ID int PRIMARY KEY, Product nvarchar(20), N int, Amount decimal(9,2)");
    site.write("INSERT INTO shop.Items VALUES (1, N'café', 32767, 999.99)");
    site.writeWarehouse(
        "CREATE SCHEMA fact",
        "CREATE TABLE fact.Items (Product %s, N smallint, Amount decimal(5,2), AuditID bigint)"
            .formatted(productType));
    site.pipeline.awaitCaptured();
    site.pipeline
        .define(
            "facts: [{table: fact.Items, from: shop.Items, dimensions: [Product], measures: [N,"
                + " Amount]}]")
        .init()
        .start()
        .awaitLoaded();
  }
}
