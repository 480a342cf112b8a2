package io.tidemark.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.model.ErrorCode;
import io.tidemark.testing.TestPipeline;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Change tables that are asked about together. */
class QuietTablesTest {
  private static final int TABLES = 4;

  @RegisterExtension final Site site = new Site();

  @Test
  void aChangeToAnyOfThemIsPublishedAndAnAlteredOneIsNoticed() {
    StringBuilder file = new StringBuilder("archive: {tables: [shop.T0]}\nfacts:\n");
    for (int i = 0; i < TABLES; i++) {
      site.capture("shop", "T" + i, "ID int PRIMARY KEY, Amount int");
      if (i > 0) {
        file.append("  - {table: fact.T%1$s, from: shop.T%1$s, measures: [Amount]}\n".formatted(i));
      }
    }
    TestPipeline pipeline = site.pipeline.define(file.toString()).init().start().awaitPublished();

    for (int i = 1; i < TABLES; i++) {
      site.write("INSERT INTO shop.T%1$s VALUES (1, %1$s)".formatted(i));
      pipeline.assertSame("SELECT Amount FROM shop.T" + i, "SELECT Amount FROM fact.T" + i);
    }
    site.write("INSERT INTO shop.T0 VALUES (1, 1)");
    pipeline.assertSame("SELECT 'insert'", "SELECT Operation FROM tidemark.ChangeArchive");

    site.write("ALTER TABLE shop.T2 DROP COLUMN Amount");
    assertThat(pipeline.awaitFailure().code()).isEqualTo(ErrorCode.COLUMN_DROPPED);
  }
}
