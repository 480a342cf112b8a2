package io.tidemark.admin;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.Cli;
import io.tidemark.testing.Regions;
import io.tidemark.testing.TestPipeline;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The default verify of a pipeline with {@code sources}, joins, a table of totals and a close. */
class DailyVerifyOfSourcesTest {
  private static final String MAKE_DUE =
      "UPDATE tidemark.Upkeep SET VerifiedAt = VerifiedAt - interval '24 hours'";
  private static final String DUE = "tidemark.Upkeep WHERE VerifiedAt < now() - interval '1 hour'";

  @RegisterExtension
  final TestPipeline pipeline =
      TestPipeline.create().define(Regions.FACTS).tune("writer-timeout", "3s");

  @RegisterExtension final Regions regions = new Regions(() -> pipeline).add("north", "south");

  @Test
  void sourcesThatAreDueTogetherAreScannedInTurn() throws SQLException {
    pipeline.tune("lock-timeout", "1h").parallelism(2).init().start();
    regions.awaitPublished("north", "south");

    // A comparison of either source comes to a stop at the table of totals.
    try (Connection holder = pipeline.warehouse.connect();
        Statement statement = holder.createStatement()) {
      statement.execute("BEGIN; LOCK TABLE fact.Daily_Totals");
      pipeline.warehouse.execute(MAKE_DUE);
      pipeline.eventually(() -> assertThat(status().out()).contains("under way"));
      for (int beat = 0; beat < 8; beat++) {
        awaitHeartbeat();
        assertThat(status().out()).containsOnlyOnce("under way").containsOnlyOnce("due since");
      }
    }

    pipeline.eventually(() -> assertThat(pipeline.warehouse.count(DUE)).isZero());
    assertThat(pipeline.warehouse.rows("SELECT DriftKeys FROM tidemark.Freshness"))
        .containsExactly("0", "0");
  }

  @Test
  void driftThatTheFactsOpenRowsDoNotShowFailsTheProbeToo() {
    pipeline.init().start();
    regions.awaitPublished("north", "south");
    pipeline
        .cli(
            "close",
            "--fact",
            "OrderLines",
            "--dimension",
            "SaleDate",
            "--before",
            "2023-01-01",
            "--allow-other-facts")
        .exitsWith(0);
    String hidden =
        pipeline.warehouse.value(
            "SELECT MIN(InputID) FROM tidemark.Input WHERE Pipeline = 'sales/south'");

    for (String damage :
        List.of(
            "UPDATE tidemark.Hidden_" + hidden + " SET m1 = m1 %s 1",
            "UPDATE fact.Daily_Totals SET Revenue = Revenue %s 1 WHERE Source = 'south'",
            "UPDATE fact.OrderLines SET Revenue = Revenue %s 1 WHERE Source = 'south' AND SaleDate"
                + " < '2023-01-01'")) {
      pipeline.warehouse.execute(damage.formatted("+"), MAKE_DUE);
      pipeline.eventually(() -> assertThat(pipeline.warehouse.count(DUE)).isZero());
      assertThat(status().exitsWith(1).err())
          .as(damage)
          .contains("have drifted", "1 of 2 sources need a look: south");
      pipeline.warehouse.execute(damage.formatted("-"));
    }
    pipeline.cli("verify").exitsWith(0);
    status().exitsWith(0);
  }

  private Cli status() {
    return pipeline.cli("status", "--max-lag", "1h");
  }

  private void awaitHeartbeat() {
    String heartbeat = "SELECT MIN(Heartbeat) FROM tidemark.Writer";
    String last = pipeline.warehouse.value(heartbeat);
    pipeline.eventually(() -> assertThat(pipeline.warehouse.value(heartbeat)).isNotEqualTo(last));
  }
}
