package io.tidemark.warehouse.publish;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.model.TidemarkException;
import io.tidemark.testing.LogLines;
import io.tidemark.testing.Orders;
import io.tidemark.testing.TestPipeline;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** An error in the warehouse names its fact, and none of a row's values. */
class NamedErrorsTest {
  private static final String BY_REGION =
      "SELECT o.Region, SUM(l.Quantity) AS Units FROM sales.Lines l JOIN sales.Orders o ON"
          + " o.OrderID = l.OrderID GROUP BY o.Region";
  private static final String FACTS =
      """
      facts:
        - {table: fact.Lines, from: sales.Lines, measures: [Quantity]}
        - {table: fact.Regions, current: table, query: '%s'}
      """
          .formatted(BY_REGION);

  @RegisterExtension final LogLines log = new LogLines();
  @RegisterExtension final TestPipeline pipeline = TestPipeline.create().define(FACTS);

  @BeforeEach
  void load() {
    Orders.createTables(pipeline.source);
    pipeline.source.execute("ALTER TABLE sales.Orders ADD Region varchar(2)");
    Orders.enableCdc(pipeline.source);
    pipeline.source.execute(
        "INSERT INTO sales.Orders (OrderID, Region) VALUES (1, 'NW')", line(1, 1));
    pipeline.awaitCaptured();
    pipeline.init().start().awaitLoaded();
  }

  @Test
  void aGroupedColumnThatHasGrownIsNamedByCheckAndByTheStop() {
    pipeline.source.execute("ALTER TABLE sales.Orders ALTER Region TYPE varchar(20)");
    // Only the hidden table gets this value, so the publish that fails has not staged it.
    pipeline.source.execute("INSERT INTO sales.Orders (OrderID, Region) VALUES (2, 'Zanzibar')");
    pipeline.awaitPublished().stop();

    assertThat(pipeline.cli("check").exitsWith(1).out())
        .contains("fact.Regions: the source's Region now needs varchar(20)", "`tidemark init`");
    pipeline.source.execute(line(2, 1));
    assertRegionsMatch(pipeline.start());
    pipeline.source.execute(line(3, 2));

    TidemarkException stop = pipeline.awaitFailure();
    assertThat(stop)
        .hasMessageStartingWith("[VALUE_OVERFLOW] fact.Regions: Region has a value")
        .hasMessageContainingAll("varchar(2)", "`tidemark init`");
    assertNowhere("Zanzibar");
    pipeline.init().cli("check").exitsWith(0);
    assertRegionsMatch(pipeline.start());
  }

  @Test
  void eachStepNamesTheFactThatItWasAt() {
    pipeline.stop();
    pipeline.source.execute("UPDATE sales.Lines SET Quantity = 987654321");
    for (String table :
        List.of("tidemark.Stage_2", "tidemark.Hidden_2", "fact.Regions", "fact.Regions_Totals")) {
      pipeline.warehouse.execute(
          "ALTER TABLE " + table + " ADD CONSTRAINT Never CHECK (false) NOT VALID");

      assertThat(pipeline.start().awaitFailure())
          .as(table)
          .hasMessageStartingWith("[DATABASE_ERROR] fact.Regions: ")
          .hasMessageContaining("never");

      pipeline.warehouse.execute("ALTER TABLE " + table + " DROP CONSTRAINT Never");
    }
    assertRegionsMatch(pipeline.start());
  }

  @Test
  void verifyNamesTheFactThatItCannotRead() {
    pipeline.stop();
    pipeline.warehouse.execute(
        "DROP VIEW fact.Regions_Current CASCADE; ALTER TABLE fact.Regions_Totals ALTER Units TYPE"
            + " boolean USING true");
    assertThat(pipeline.cli("verify").exitsWith(1).err())
        .contains("fact.Regions: The warehouse refused");

    pipeline.warehouse.execute("ALTER TABLE tidemark.Hidden_2 DROP m0");
    assertThat(pipeline.cli("verify").exitsWith(1).err())
        .contains("fact.Regions: The warehouse refused", "m0");
  }

  private static String line(int id, int order) {
    return "INSERT INTO sales.Lines (LineID, OrderID, Quantity) VALUES (%s, %s, 5)"
        .formatted(id, order);
  }

  private static void assertRegionsMatch(TestPipeline pipeline) {
    pipeline.assertSame(BY_REGION, "SELECT * FROM fact.Regions_Current");
  }

  private void assertNowhere(String value) {
    assertThat(pipeline.warehouse.rows("SELECT * FROM tidemark.Failure"))
        .isNotEmpty()
        .noneMatch(row -> row.contains(value));
    assertThat(log.all()).noneMatch(line -> line.contains(value));
  }
}
