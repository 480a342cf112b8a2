package io.tidemark.acceptance;

import static io.tidemark.acceptance.Server.Kind.SANDBOX;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.Orders;
import io.tidemark.testing.Regions;
import io.tidemark.testing.Sales;
import io.tidemark.testing.TestPipeline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A T-SQL warehouse that was set up by the first release's {@code init --print}. */
@Tag("server")
class MigrationTest {
  private static final Path FIRST_RELEASE =
      Path.of("src/test/resources/formats/1/joined/init-sql-server.sql");
  private static final String SOURCE_TOTALS = Sales.totals(Orders.JOINED);
  private static final String CURRENT = Mart.COLUMNS + "fact.OrderLines_Current";

  @RegisterExtension final Site site = Mart.site();
  @RegisterExtension final Regions regions = new Regions(() -> site.pipeline);

  private TestPipeline pipeline;
  private List<String> atLoad;
  private String load;

  @BeforeEach
  void setUpAsTheFirstRelease() throws IOException {
    site.skipIfWarehouseIs(SANDBOX, "OlderFormatTest migrates a PostgreSQL warehouse");
    site.warehouse.execute(Files.readString(FIRST_RELEASE));
    regions.add("north");
    pipeline = site.pipeline.listSources(Map.of()).define(Orders.FACT);
  }

  private void load() {
    pipeline.start().awaitLoaded();
    atLoad = Mart.sorted(site.source, SOURCE_TOTALS);
    load = site.warehouse.value("SELECT MAX(AuditID) FROM dim.Audit");
    site.source.execute("UPDATE sales.Orders SET SalesPersonID = 9 WHERE OrderID < 4");
    pipeline.assertSame(SOURCE_TOTALS, CURRENT);
  }

  @Test
  void initMigratesIt() {
    assertThat(pipeline.cli("status").exitsWith(1).err()).contains("OLDER_FORMAT");
    pipeline.cli("init", "--dry-run").exitsWith(0);
    assertThat(pipeline.cli("verify").exitsWith(1).err()).contains("OLDER_FORMAT");

    pipeline.init();
    load();
    pipeline.cli("verify").exitsWith(0);
    pipeline.cli("status").exitsWith(0);
    site.source.execute("UPDATE sales.Lines SET Revenue = Revenue + 1");
    pipeline.assertSame(SOURCE_TOTALS, CURRENT);

    Mart.close(pipeline, "OrderLines", "2023-01-01").exitsWith(0);
    assertLoadedOnce();
    site.assertNoDrift();
  }

  @Test
  void anAdministratorRunsThePrintedScripts() {
    site.warehouse.execute(pipeline.cli("init", "--print").exitsWith(0).out());
    assertThat(pipeline.cli("init", "--print").exitsWith(0).out()).contains("needs no change");
    load();
    site.warehouse.execute(
        Mart.close(pipeline, "OrderLines", "2023-01-01", "--print").exitsWith(0).out());

    assertThat(site.warehouse.count("fact.OrderLines_AfterClose")).isZero();
    site.source.execute("UPDATE sales.Lines SET Revenue = Revenue + 1");
    pipeline.assertSame(SOURCE_TOTALS, CURRENT);
    assertLoadedOnce();
  }

  @Test
  void oneScriptMigratesItAndGivesItSources() {
    regions.add("south");
    site.warehouse.execute(pipeline.cli("init", "--print").exitsWith(0).out());
    pipeline.start();
    regions.awaitPublished("north", "south");
    atLoad = Mart.sorted(site.source, SOURCE_TOTALS);
    load = regions.lastAuditId("north");
    regions.change("north", "south");

    for (String name : List.of("north", "south")) {
      assertThat(Mart.sorted(site.warehouse, CURRENT + " WHERE Source = '" + name + "'"))
          .isEqualTo(Mart.sorted(regions.db(name), SOURCE_TOTALS));
    }
    assertThat(asOfLoad(" WHERE Source = 'north'")).isEqualTo(atLoad);
    pipeline.cli("verify").exitsWith(0);
  }

  private void assertLoadedOnce() {
    assertThat(asOfLoad("")).isEqualTo(atLoad);
    assertThat(site.warehouse.count("tidemark.Publish WHERE Kind IN ('load', 'resync')")).isOne();
  }

  private List<String> asOfLoad(String where) {
    return Mart.sorted(
        site.warehouse, Mart.COLUMNS + "fact.OrderLines_AsOfAudit(" + load + ")" + where);
  }
}
