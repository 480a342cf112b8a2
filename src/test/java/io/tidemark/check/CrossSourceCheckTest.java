package io.tidemark.check;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.flink.Jobs;
import io.tidemark.testing.Orders;
import io.tidemark.testing.Regions;
import io.tidemark.testing.TestPipeline;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Sources that must not share a fact as they are. */
class CrossSourceCheckTest {
  private static final String TWICE = "reach the same database";

  @RegisterExtension final TestPipeline pipeline = TestPipeline.create().define(Regions.FACTS);
  @RegisterExtension final Regions regions = new Regions(() -> pipeline).add("north", "south");

  private String northByAnotherUrl() {
    return regions.db("north").url() + "&connectTimeout=20";
  }

  @Test
  void oneDatabaseUnderTwoUrlsIsRefusedByCheckAndInit() {
    regions.list("copy", northByAnotherUrl());

    assertThat(pipeline.cli("check").exitsWith(1).out()).contains("copy and north " + TWICE);
    assertThat(pipeline.cli("init").exitsWith(2).err()).contains("copy and north " + TWICE);
  }

  @Test
  void ofTwoFirstLoadsOfOneDatabaseOneIsPublished() {
    pipeline.init();
    regions.list("south", northByAnotherUrl());
    Jobs jobs = new Jobs(pipeline);
    jobs.checkpointByHand();
    pipeline.start();
    pipeline.eventually(
        () ->
            assertThat(pipeline.warehouse.count("tidemark.Writer WHERE Step = 'load: publishing'"))
                .isEqualTo(2));

    jobs.checkpointUntil(
        () ->
            assertThat(pipeline.warehouse.rows("SELECT Message FROM tidemark.Failure"))
                .singleElement()
                .asString()
                .contains(TWICE));
    assertThat(pipeline.warehouse.value("SELECT SUM(Revenue) FROM fact.Daily_Current"))
        .isEqualTo(regions.db("north").value("SELECT SUM(Revenue) FROM sales.Lines"));
  }

  @Test
  void aLoadedDatabaseIsRefusedUnderAnotherNameAndAsTheOnlySource() {
    pipeline.init().start();
    regions.awaitPublished("north", "south");
    pipeline.stop();

    regions.unlist("north");
    regions.list("south", regions.db("north").url());
    assertThat(pipeline.cli("resync").exitsWith(2).err()).contains("south and north " + TWICE);
    regions.list("south", regions.db("south").url());
    regions.list("renamed", northByAnotherUrl());
    assertThat(pipeline.cli("init").exitsWith(2).err()).contains("renamed and north " + TWICE);
    regions.list("renamed", regions.db("north").url());
    regions.db("north").execute("CALL sys.sp_cdc_disable_db()");
    Orders.enableCdc(regions.db("north"));
    assertThat(pipeline.cli("init").exitsWith(2).err()).contains("renamed and north " + TWICE);
    regions.list("renamed", northByAnotherUrl());
    assertThat(pipeline.cli("init", "--dry-run").exitsWith(2).err())
        .contains("rows of a removed source: north");
    regions.unlist("renamed");

    assertThat(pipeline.listSources(Map.of()).cli("init").exitsWith(2).err())
        .contains("cannot go back to `source`");
  }

  @Test
  void theFirstSourceMustBeTheOneThatThePipelineHad() {
    pipeline.listSources(Map.of()).init().start().awaitLoaded().stop();
    regions.unlist("north");
    regions.list("north", regions.db("north").url());

    assertThat(pipeline.cli("init").exitsWith(2).err())
        .contains("south is not the database that they came from");
  }

  @Test
  void aWiderSourceIsNamedAndSharesTheTable() {
    regions.add("west");
    regions
        .db("south")
        .execute(
            "ALTER TABLE sales.Lines ALTER ProductID TYPE bigint",
            "UPDATE sales.Lines SET ProductID = 5000000000 WHERE LineID = 1");
    pipeline.define(
        Orders.FACT
            + "  - table: fact.Q\n"
            + "    query: SELECT ProductID, COUNT(*) AS Lines FROM sales.Lines GROUP BY"
            + " ProductID\n");

    assertThat(pipeline.cli("check").exitsWith(0).out())
        .containsSubsequence("== across the sources", "warning", "south is wider", "ProductID")
        .doesNotContain("west is");
    pipeline.init().start();
    regions.awaitPublished("north", "south", "west");
    assertThat(
            pipeline.warehouse.value(
                "SELECT Source FROM fact.OrderLines_Current WHERE ProductID = 5000000000"))
        .isEqualTo("south");
    assertThat(pipeline.cli("init", "--source", "north", "--print").exitsWith(0).out())
        .contains("needs no change");
    assertThat(pipeline.cli("init", "--print").exitsWith(0).out()).contains("needs no change");

    pipeline.stop();
    regions.unlist("south");
    pipeline.init();
    assertThat(
            pipeline.warehouse.value(
                "SELECT Source FROM fact.Q_Current WHERE ProductID = 5000000000"))
        .isEqualTo("south");
  }

  @Test
  void aSourceWithAnotherTypeOrWithoutAColumnIsNamed() {
    regions.add("west");
    regions.db("north").execute("ALTER TABLE sales.Lines ALTER ProductID TYPE varchar(10)");
    assertThat(pipeline.cli("check").exitsWith(1).out())
        .containsSubsequence("== across the sources", "differ in their schema", "north: ");
    assertThat(pipeline.cli("init").exitsWith(1).err())
        .contains("north: ")
        .doesNotContain("west: ");

    regions.unlist("north");
    regions.db("west").execute("ALTER TABLE sales.Lines DROP Quantity");
    assertThat(pipeline.cli("check").exitsWith(1).err()).contains("need a look: west.");
    assertThat(pipeline.cli("init").exitsWith(2).err()).contains("The source west: ", "Quantity");
    pipeline.cli("init", "--source", "south").exitsWith(0);
  }

  @Test
  void whatCannotBeMeantForSeveralSourcesIsRefused() {
    assertThat(pipeline.cli("status", "--source", "nort").exitsWith(2).err())
        .contains("[north, south]");
    assertThat(pipeline.cli("enable").exitsWith(2).err()).contains("--source");
    assertThat(pipeline.cli("enable", "--source", "South").exitsWith(0).out()).startsWith("--");
    assertThat(pipeline.cli("adopt").exitsWith(2).err()).contains("file that has `source`");
    assertThat(pipeline.cli("resync", "--db-snapshot", "s").exitsWith(2).err())
        .contains("--source");
    pipeline.define(
        "facts:\n"
            + "  - {table: fact.T, from: sales.Lines, dimensions: [{source: ProductID}], measures:"
            + " [Revenue]}\n");
    assertThat(pipeline.cli("init").exitsWith(2).err()).contains("`sources` needs that name");
    assertThat(pipeline.listSources(Map.of()).cli("verify", "--source", "north").exitsWith(2).err())
        .contains("the file has `source`");
  }
}
