package io.tidemark.warehouse.install;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.Manual;
import io.tidemark.testing.Orders;
import io.tidemark.testing.Stops;
import io.tidemark.testing.TestPipeline;
import io.tidemark.warehouse.control.Format;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A released format is refused until {@code init} has migrated it, and no job is locked out. */
class OlderFormatTest {
  private static final String VERSION = "SELECT MAX(Version) FROM tidemark.SchemaVersion";
  private static final String CLOSE =
      "close --fact OrderLines --dimension SaleDate --before 2025-01-01";

  @RegisterExtension final TestPipeline pipeline = Orders.pipeline();

  private void restore(int format) {
    pipeline.warehouse.execute(
        Manual.file("src/test/resources/formats/" + format + "/joined/warehouse.sql"));
    pipeline.source.execute(
        "INSERT INTO sales.Orders VALUES (1, 7, '2024-03-01', 1)",
        "INSERT INTO sales.Lines VALUES (1, 1, 100, 2, 20)");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void everyCommandThatReadsTheWarehouseSaysToRunInit(int format) {
    restore(format);

    for (String command :
        List.of(
            "status",
            "verify",
            "resync",
            "resync --fact OrderLines",
            CLOSE,
            CLOSE + " --print",
            "reopen --fact OrderLines --apply",
            "compact --older-than 1d --apply",
            "cleanup --keep 0s --apply",
            "adopt",
            "drop --fact OrderLines --apply")) {
      assertThat(pipeline.cli(command.split(" ")).exitsWith(1).err())
          .as(command)
          .contains("OLDER_FORMAT", "has format " + format, "`tidemark init`", "CHANGELOG.md");
    }
    assertThat(pipeline.cli("check").exitsWith(1).out())
        .contains("has format " + format, "`tidemark init`");
    assertThat(pipeline.warehouse.value(VERSION)).isEqualTo("" + format);
    assertThat(pipeline.warehouse.count("tidemark.Resync")).isZero();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void migrationWaitsForEveryPipelinesJobAndEndsTheirRuns(int format) {
    restore(format);
    pipeline.warehouse.execute(
        """
        INSERT INTO tidemark.Pipeline (Name, HwmTable, Run) VALUES ('stock', 'util.Stock', 1);
        INSERT INTO tidemark.Writer (Pipeline, WriterID, Run, Description, State, Since, Heartbeat)
        VALUES ('stock', 'w', 1, 'elsewhere', 'ACTIVE', now(), now());
        UPDATE tidemark.Writer SET State = 'ACTIVE', Heartbeat = now(), TimeoutSeconds = 3600\
        """);
    String freeze = "UPDATE tidemark.Writer SET Heartbeat = '2020-01-01' WHERE Pipeline = ";

    for (String command : List.of("init", "init --print")) {
      assertThat(pipeline.cli(command.split(" ")).exitsWith(1).err())
          .contains("WRITER_ACTIVE", "sales (the generator), stock (elsewhere).");
    }
    assertThat(pipeline.cli("init", "--dry-run").exitsWith(1).err())
        .contains("release: stock (elsewhere).");

    pipeline.warehouse.execute(freeze + "'stock'");
    assertThat(pipeline.cli("init", "--dry-run").exitsWith(0).out())
        .contains("from format " + format);
    assertThat(pipeline.cli("init").exitsWith(1).err()).contains("release: sales (the generator).");
    assertThat(pipeline.warehouse.value(VERSION)).isEqualTo("" + format);
    assertThat(pipeline.warehouse.count("tidemark.Pipeline WHERE Run <> 0")).isEqualTo(2);

    pipeline.warehouse.execute(freeze + "'sales'");
    pipeline.init();
    assertThat(pipeline.warehouse.value(VERSION)).isEqualTo("" + Format.CURRENT);
    assertThat(pipeline.warehouse.count("tidemark.Pipeline WHERE Run <> 0")).isZero();
    assertThat(pipeline.warehouse.count("tidemark.Writer WHERE State = 'ACTIVE'")).isZero();
    assertThat(pipeline.warehouse.rows("SELECT Pipeline FROM tidemark.Upkeep"))
        .containsExactlyInAnyOrder("sales", "stock");
    assertThat(pipeline.cli("init", "--print").exitsWith(0).out()).contains("needs no change");
  }

  @Test
  void aSecondFormatThatStillHasTheNumberOneIsMigratedFromTheSecond() {
    restore(2);
    pipeline.warehouse.execute(
        "UPDATE tidemark.SchemaVersion SET Version = 1",
        "UPDATE tidemark.Upkeep SET Error = 'The job could not verify. Connection reset'");

    assertThat(pipeline.cli("init").exitsWith(0).out()).contains("from format 2");

    Stops.resyncAndStart(pipeline);
    pipeline.eventually(
        () ->
            assertThat(pipeline.cli("status", "--max-lag", "1h").exitsWith(0).out())
                .contains("with no drift"));
  }

  @Test
  void aLoginThatMayNotMigrateIsToldWhatAnAdministratorDoes() {
    restore(1);
    pipeline.warehouse.execute(
        "CREATE ROLE first_release LOGIN",
        "GRANT USAGE ON SCHEMA tidemark, fact, dim, util TO first_release",
        "GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA tidemark, fact, dim, util TO"
            + " first_release");
    pipeline.connectThrough(
        pipeline.source.url(),
        pipeline.warehouse.url().replace("user=postgres", "user=first_release"));

    for (String command : List.of("init --dry-run", "init")) {
      assertThat(pipeline.cli(command.split(" ")).exitsWith(1).err())
          .contains("administrator", "`tidemark init`", "--print");
    }

    pipeline.warehouse.execute(pipeline.cli("init", "--print").exitsWith(0).out());
    assertThat(pipeline.start().awaitFailure())
        .hasMessageContaining("tidemark.Upkeep")
        .hasMessageContaining("grant SELECT, UPDATE");

    pipeline.warehouse.execute("GRANT SELECT ON tidemark.Upkeep TO first_release");
    assertThat(pipeline.init().start().awaitFailure())
        .hasMessageContainingAll("GRANT UPDATE", "upkeep");

    pipeline.warehouse.execute("GRANT UPDATE ON tidemark.Upkeep TO first_release");
    Stops.resyncAndStart(pipeline);
    pipeline.eventually(
        () -> {
          assertThat(pipeline.warehouse.value("SELECT DriftKeys FROM tidemark.Upkeep"))
              .isEqualTo("0");
          pipeline.cli("status", "--max-lag", "1h").exitsWith(0);
        });
    pipeline.source.execute("UPDATE sales.Lines SET Revenue = 30");
    Orders.assertTotalsMatch(pipeline);
    pipeline.cli("check").exitsWith(0);

    pipeline.cli("resync", "--fact", "OrderLines", "--wait").exitsWith(0);
    pipeline.cli("compact", "--older-than", "0s", "--apply").exitsWith(0);
  }
}
