package io.tidemark.compile;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.Sales;
import io.tidemark.testing.TestPipeline;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** PostgreSQL's 63 bytes hold 21 CJK characters. */
class LongNamesTest {
  private static final String STEM = "一二三四五六七八九十一二三四五六七八九";

  /** The first two are equal once they are cut, and the third's stored name just fits. */
  private static final String QUERY =
      "SELECT ProductID, SUM(Revenue) * 2 AS [%1$s甲], SUM(Quantity) * 3 AS [%1$s乙], MAX(Quantity)"
          + " AS [%1$s丙], COUNT(Note) + 1 AS [%2$s] FROM staging.SalesDetailSource GROUP BY"
          + " ProductID";

  @RegisterExtension final TestPipeline pipeline = Sales.pipeline();

  @Test
  void storedColumnsAreCutToFitAndFollowARename() {
    pipeline.source.execute(Sales.insertMany(1, 9, 3));
    define(STEM + "丁", "").init().start().awaitLoaded();
    pipeline.source.execute(
        "UPDATE " + Sales.TABLE + " SET Quantity = ID, Note = 'n' WHERE ID > 4");
    assertSameAsSource();
    pipeline.stop();
    assertThat(
            pipeline.warehouse.count(
                "information_schema.columns WHERE column_name = '" + STEM + "丙_of'"))
        .as("the name that earlier releases stored")
        .isOne();

    String renamed = "新" + STEM;
    define(renamed, "renamed: {%s丁: %s}".formatted(STEM, renamed)).init();

    assertThat(pipeline.warehouse.rows("SELECT State FROM tidemark.Fact"))
        .as("no rebuild is due")
        .containsExactly("LIVE");
    pipeline.start();
    assertSameAsSource();
  }

  @Test
  void aNameThatAnalystsWouldSeeIsRefusedAndNotCut() {
    assertThat(define(STEM + "丁戊己", "").cli("init").exitsWith(2).err())
        .contains(STEM + "丁戊己 is over PostgreSQL's 63 bytes");
  }

  private TestPipeline define(String alias, String option) {
    return pipeline.define(
        "facts:\n  - table: fact.Long\n    query: %s\n    %s\n"
            .formatted(QUERY.formatted(STEM, alias), option));
  }

  private void assertSameAsSource() {
    pipeline.assertSame(
        "SELECT ProductID, SUM(Revenue) * 2, SUM(Quantity) * 3, MAX(Quantity), COUNT(Note) + 1 FROM"
            + " "
            + Sales.TABLE
            + " GROUP BY ProductID",
        "SELECT * FROM fact.Long_Current");
  }
}
