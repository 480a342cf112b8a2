package io.tidemark.warehouse.install;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.tidemark.testing.Db;
import io.tidemark.testing.Orders;
import io.tidemark.testing.Regions;
import io.tidemark.testing.TestPipeline;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A removed source's rows stay, so the same database under a new name would count twice. */
class RemovedSourceTest {
  @RegisterExtension final TestPipeline pipeline = TestPipeline.create().define(Regions.FACTS);
  @RegisterExtension final Regions regions = new Regions(() -> pipeline);

  @Test
  void aNewSourceIsRefusedUntilTheUserSaysWhichDatabaseItIs() {
    regions.add("north", "south");
    pipeline.init().start();
    regions.awaitPublished("north", "south");
    pipeline.stop();
    regions.unlist("south");
    pipeline.init();

    Db south = regions.db("south");
    south.execute("CALL sys.sp_cdc_disable_db()", "UPDATE sales.Lines SET Revenue = Revenue + 1");
    Orders.enableCdc(south);
    String moved = south.url() + "&connectTimeout=77";
    regions.list("sud", moved);
    assertThat(pipeline.cli("init").exitsWith(2).err())
        .contains("removed source: south", "count twice", "--new-database", "CHANGELOG.md");
    assertThat(pipeline.warehouse.count("tidemark.Source")).isEqualTo(2);

    regions.unlist("sud");
    regions.add("west");
    pipeline.cli("init", "--source", "west").exitsWith(2);
    pipeline.cli("init", "--source", "west", "--new-database").exitsWith(0);

    regions.list("south", moved);
    pipeline.init().cli("resync", "--source", "south").exitsWith(0);
    pipeline.start();
    regions.assertMatch("north", "south", "west");
    assertThat(regions.shown("Current")).isEqualTo(regions.daily("north", "south", "west"));
  }

  @Test
  void aNewSourceIsComparedWithTheListedOnesThatInitLeavesOut() {
    regions.add("north", "south");
    pipeline.init().start();
    regions.awaitPublished("north", "south");
    pipeline.stop();

    Db south = regions.db("south");
    south.execute("CALL sys.sp_cdc_disable_db()");
    Orders.enableCdc(south);
    regions.list("sud", south.url() + "&connectTimeout=77");
    assertThat(pipeline.cli("init", "--source", "sud").exitsWith(2).err()).contains("count twice");

    regions.list("south", south.url().replaceFirst("\\?", "_gone?"));
    assertThat(pipeline.cli("init", "--source", "sud").err())
        .contains("south has rows, but cannot be read", "count twice", "--new-database");
    assertThat(pipeline.warehouse.count("tidemark.Source")).isEqualTo(2);

    regions.unlist("sud");
    regions.add("west");
    pipeline.cli("init", "--source", "west", "--new-database").exitsWith(0);
    regions.list("south", south.url());
    regions.add("east");
    pipeline.cli("init", "--source", "east").exitsWith(0);
    assertThat(pipeline.warehouse.count("tidemark.Source")).isEqualTo(4);
  }

  @Test
  void itHoldsNoTimeBack() {
    regions.add("north", "south");
    pipeline.init().start();
    regions.awaitPublished("north", "south");
    pipeline.stop();
    regions.unlist("south");
    pipeline.init().start();

    String asOfNow = "AsOf('" + regions.db("north").value("SELECT clock_timestamp()") + "')";

    pipeline.eventually(
        () -> assertThatCode(() -> regions.shown(asOfNow)).doesNotThrowAnyException());
    assertThat(regions.shown(asOfNow)).isEqualTo(regions.daily("north", "south"));
  }

  @Test
  void oneThatWasNeverLoadedIsInNobodysWay() {
    regions.add("north", "typo");
    pipeline.init();
    regions.unlist("typo");
    regions.add("south");

    pipeline.init();

    assertThat(pipeline.warehouse.rows("SELECT Name FROM tidemark.Source WHERE Removed = 0"))
        .containsExactlyInAnyOrder("north", "south");
  }
}
