package io.tidemark.verify;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.Cli;
import io.tidemark.testing.Db;
import io.tidemark.testing.Sales;
import io.tidemark.testing.TestPipeline;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@code init} switches {@code current} while {@code verify} runs. */
class SwitchedCurrentTest {
  private static final String WITH_TABLE = Sales.FACT + "    current: table\n";

  @RegisterExtension final TestPipeline pipeline = Sales.pipeline().tune("lock-timeout", "1h");

  @Test
  void aTableOfTotalsThatGoesIsNoError() throws Exception {
    pipeline.source.execute(Sales.insertMany(1, 3, 3));
    pipeline.define(WITH_TABLE).init().start().awaitLoaded().stop();
    String toView = pipeline.define(Sales.FACT).cli("init", "--print").exitsWith(0).out();

    // The switch commits once verify has read that there is a table, and waits for it.
    try (Connection init = pipeline.warehouse.connect();
        Statement statement = init.createStatement()) {
      statement.execute(toView.replace("COMMIT;", ""));
      CompletableFuture<Cli> verify = verifyUntilItWaits(pipeline.warehouse);
      statement.execute("COMMIT");

      assertThat(verify.get().exitsWith(0).out()).contains("Keys compared: 3.");
    }
  }

  @Test
  void norIsOneThatGoesOrComesDuringTheScan() throws Exception {
    pipeline.source.execute(Sales.insertMany(1, 3, 3));
    pipeline.define(WITH_TABLE).init().start().awaitLoaded().stop();

    for (String next : List.of(Sales.FACT, WITH_TABLE)) {
      try (Connection holder = pipeline.source.connect();
          Statement statement = holder.createStatement()) {
        statement.execute("BEGIN; LOCK TABLE cdc." + Sales.INSTANCE + "_CT");
        CompletableFuture<Cli> verify = verifyUntilItWaits(pipeline.source);
        pipeline.define(next).init();
        statement.execute("COMMIT");

        assertThat(verify.get().exitsWith(0).out()).contains("Keys compared: 3.");
      }
    }
  }

  private CompletableFuture<Cli> verifyUntilItWaits(Db at) {
    String file = pipeline.file().toString();
    CompletableFuture<Cli> verify =
        CompletableFuture.supplyAsync(() -> Cli.run("verify", "-f", file));
    pipeline.eventually(
        () ->
            assertThat(
                    at.count(
                        "pg_stat_activity WHERE datname = current_database() AND wait_event_type ="
                            + " 'Lock'"))
                .isPositive());
    return verify;
  }
}
