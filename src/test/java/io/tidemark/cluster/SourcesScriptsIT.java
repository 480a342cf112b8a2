package io.tidemark.cluster;

import static io.tidemark.cluster.FlinkRest.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.Db;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The deploy scripts, when not every one of the {@code sources} is well. */
@Tag("cluster")
class SourcesScriptsIT {
  @RegisterExtension final Deployment deployment = new Deployment(List.of("north", "south"));

  private final Db warehouse = deployment.pipeline.warehouse;

  @Test
  void aStoppedSourceFailsASubmitButNoUpgradeAndIsMendedInTheRunningJob() {
    refuseRowsOf("south");
    assertThat(deployment.start("deploy/submit", "-p", "2").exitsWith(1))
        .contains("The source south has stopped.")
        .doesNotContain("source north");
    String first = deployment.rest().onlyJob();
    deployment.awaitPublished(deployment.sources.subList(0, 1));

    acceptAllRows();
    assertThat(deployment.start("deploy/resync", "--source", "west").exitsWith(2))
        .contains("has no source west");
    assertThat(deployment.start("deploy/resync", "--source", "south").exitsWith(0))
        .contains("is done");
    assertThat(warehouse.rows("SELECT Pipeline FROM tidemark.Resync"))
        .containsExactly("sales/south");
    assertStillRunsAndIsExact(first);

    refuseRowsOf("north");
    patiently("north to stop")
        .until(() -> warehouse.count("tidemark.Failure WHERE Pipeline = 'sales/north'") > 0);
    assertThat(deployment.start("deploy/upgrade", "-p", "3").exitsWith(0))
        .containsPattern("The source north .* It was not publishing before either")
        .doesNotContain("source south");
    String second = deployment.rest().onlyJob();
    patiently("north to stop again")
        .until(() -> warehouse.count("tidemark.Failure WHERE Pipeline = 'sales/north'") > 1);

    acceptAllRows();
    assertThat(deployment.start("deploy/resync").exitsWith(0))
        .containsSubsequence("== north", "is done", "== south", "is done");
    assertStillRunsAndIsExact(second);
  }

  @Test
  void anUpgradeFallsBackFromANewSourceThatStopsAndAResyncStartsAnEndedJob() {
    deployment.submit("-p", "2");
    deployment.addSource("west");
    refuseRowsOf("west");
    assertThat(deployment.start("deploy/upgrade", "--init").exitsWith(1))
        .contains("The source west has stopped.", "the earlier version runs again");
    deployment.awaitPublished(deployment.sources.subList(0, 2));

    acceptAllRows();
    deployment.start("deploy/upgrade", "--init").exitsWith(0);
    assertThat(warehouse.rows("SELECT Pipeline FROM tidemark.Publish WHERE Kind = 'load'"))
        .contains("sales/west");

    deployment.rest().cancel(deployment.rest().onlyJob());
    assertThat(deployment.start("deploy/resync").exitsWith(0))
        .containsSubsequence("== west", "requested", "Submitted job")
        .containsSubsequence(
            "Submitted job", "== north", "is done", "== south", "is done", "== west", "is done");
    assertStillRunsAndIsExact(deployment.rest().onlyJob());
  }

  @Test
  void aSubmitNamesASourceThatCannotPublishAndLeavesTheJobRunning() throws SQLException {
    try (Connection holder = warehouse.connect();
        Statement statement = holder.createStatement()) {
      holder.setAutoCommit(false);
      statement.execute("SELECT 1 FROM tidemark.Pipeline WHERE Name = 'sales/south' FOR UPDATE");
      assertThat(deployment.start("deploy/submit", "--timeout", "30").exitsWith(1))
          .contains("The source south does not publish.");
    }
    assertStillRunsAndIsExact(deployment.rest().onlyJob());
  }

  private void refuseRowsOf(String source) {
    warehouse.execute(
        "ALTER TABLE fact.SalesDetail ADD CONSTRAINT Refusal CHECK (Source <> '%s') NOT VALID"
            .formatted(source));
  }

  private void acceptAllRows() {
    warehouse.execute("ALTER TABLE fact.SalesDetail DROP CONSTRAINT Refusal");
  }

  private void assertStillRunsAndIsExact(String job) {
    assertThat(deployment.rest().onlyJob()).isEqualTo(job);
    deployment.awaitPublishing(job);
    deployment.assertTotalsMatch();
  }
}
