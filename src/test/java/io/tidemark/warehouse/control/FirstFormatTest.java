package io.tidemark.warehouse.control;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.Orders;
import io.tidemark.testing.Stops;
import io.tidemark.testing.TestPipeline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A warehouse of the first release, which may have to take that release back. */
class FirstFormatTest {
  private static final String LEAST_TO_WRITE = "SELECT MAX(Version) FROM tidemark.SchemaVersion";

  @RegisterExtension final TestPipeline pipeline = Orders.pipeline();

  @Test
  void itIsMigratedBesideTheJobAndBarsThatReleaseOnlyAtTheFirstClose() throws IOException {
    pipeline.warehouse.execute(
        Files.readString(Path.of("src/test/resources/formats/1/joined/warehouse.sql")));
    pipeline.source.execute(
        "INSERT INTO sales.Orders VALUES (1, 7, '2024-03-01', 1)",
        "INSERT INTO sales.Lines VALUES (1, 1, 100, 2, 20)");
    Stops.resyncAndStart(pipeline);
    Orders.assertTotalsMatch(pipeline);
    pipeline.cli("verify").exitsWith(0);
    pipeline.cli("status").exitsWith(0);
    assertProbeNamesTheStep();
    String[] close = {
      "close", "--fact", "OrderLines", "--dimension", "SaleDate", "--before", "2025-01-01"
    };
    for (String[] command :
        List.of(
            close,
            new String[] {"compact", "--older-than", "1d"},
            new String[] {"resync", "--fact", "OrderLines"})) {
      assertThat(pipeline.cli(command).exitsWith(1).err()).contains("not set up for this release");
    }

    pipeline.init();
    awaitTheJobsVerify();
    pipeline.source.execute("UPDATE sales.Lines SET Revenue = 30");
    pipeline.cli("resync", "--fact", "OrderLines", "--wait").exitsWith(0);
    pipeline.cli("compact", "--older-than", "0s", "--apply").exitsWith(0);
    assertThat(pipeline.warehouse.value(LEAST_TO_WRITE)).isEqualTo("1");

    pipeline.cli(close).exitsWith(0);
    assertThat(pipeline.warehouse.value(LEAST_TO_WRITE)).isEqualTo("2");
    pipeline.source.execute("DELETE FROM sales.Lines");
    pipeline.awaitPublished();
    assertThat(pipeline.warehouse.value("SELECT Revenue FROM fact.OrderLines_Current"))
        .isEqualTo("30");
    pipeline.cli("verify").exitsWith(0);
  }

  @Test
  void aLoginThatMayNotMigrateRunsTheJobAndIsToldWhatAnAdministratorDoes() throws IOException {
    pipeline.warehouse.execute(
        Files.readString(Path.of("src/test/resources/formats/1/joined/warehouse.sql")),
        "CREATE ROLE first_release LOGIN",
        "GRANT USAGE ON SCHEMA tidemark, fact, dim, util TO first_release",
        "GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA tidemark, fact, dim, util TO"
            + " first_release");
    pipeline.source.execute(
        "INSERT INTO sales.Orders VALUES (1, 7, '2024-03-01', 1)",
        "INSERT INTO sales.Lines VALUES (1, 1, 100, 2, 20)");
    pipeline.connectThrough(
        pipeline.source.url(),
        pipeline.warehouse.url().replace("user=postgres", "user=first_release"));
    Stops.resyncAndStart(pipeline);
    Orders.assertTotalsMatch(pipeline);
    assertProbeNamesTheStep();
    pipeline.stop();

    pipeline.define(Orders.FACT + "upkeep: {verify-every: 1d}\n");
    assertThat(pipeline.start().awaitFailure())
        .hasMessageContainingAll("NOT_INITIALIZED", "administrator", "`tidemark init`", "--print");
    assertThat(pipeline.cli("init").exitsWith(1).err())
        .contains("administrator", "`tidemark init`", "--print");

    pipeline.warehouse.execute(pipeline.cli("init", "--print").exitsWith(0).out());
    assertThat(pipeline.start().awaitFailure())
        .hasMessageContaining("tidemark.Upkeep")
        .hasMessageContaining("grant SELECT, UPDATE");

    pipeline.warehouse.execute("GRANT SELECT ON tidemark.Upkeep TO first_release");
    pipeline.define(Orders.FACT).init().start();
    pipeline.eventually(this::assertProbeNamesTheStep);
    pipeline.warehouse.execute("GRANT UPDATE ON tidemark.Upkeep TO first_release");
    awaitTheJobsVerify();
    pipeline.source.execute("UPDATE sales.Lines SET Revenue = 30");
    Orders.assertTotalsMatch(pipeline);
    pipeline.cli("check").exitsWith(0);
  }

  private void assertProbeNamesTheStep() {
    String step = "\"The job verifies daily\" in CHANGELOG.md";
    assertThat(pipeline.cli("status", "--max-lag", "1h").exitsWith(1).err())
        .contains("The job cannot verify", step);
    assertThat(pipeline.cli("check").exitsWith(0).out()).contains(step);
  }

  private void awaitTheJobsVerify() {
    pipeline.eventually(
        () -> {
          assertThat(pipeline.warehouse.value("SELECT DriftKeys FROM tidemark.Upkeep"))
              .isEqualTo("0");
          pipeline.cli("status", "--max-lag", "1h").exitsWith(0);
        });
  }
}
