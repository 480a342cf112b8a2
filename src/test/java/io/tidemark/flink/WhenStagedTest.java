package io.tidemark.flink;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.model.ErrorCode;
import io.tidemark.testing.Background;
import io.tidemark.testing.GrandTotal;
import io.tidemark.testing.Leftovers;
import io.tidemark.testing.Sales;
import io.tidemark.testing.SalesWriter;
import io.tidemark.testing.Seeds;
import io.tidemark.testing.Stops;
import io.tidemark.testing.TestPipeline;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** {@code publish: when-staged}, in a job that takes a checkpoint only when it is told to. */
class WhenStagedTest {
  @RegisterExtension final TestPipeline pipeline = Sales.pipeline().awkward();
  private final Jobs jobs = new Jobs(pipeline);

  @BeforeEach
  void sell() {
    pipeline.source.execute(Sales.insertMany(1, 200, 40));
    pipeline.tune("publish", "when-staged").tune("slice-rows", "7").parallelism(3).init();
    jobs.checkpointByHand();
  }

  @Test
  void wholeTransactionsArePublishedWithoutAnyCheckpointAndThroughFailures() {
    Sales.assertTotalsMatch(pipeline.start());
    try (Background reader = GrandTotal.watch(pipeline);
        Background writer = SalesWriter.transfers(pipeline.source, 200, Seeds.seed())) {
      for (int i = 0; i < 3; i++) {
        writer.awaitMore(20);
        pipeline.awaitPublished().failTasks();
      }
      pipeline.cli("resync", "--wait").exitsWith(0);
      reader.awaitMore(1);
    }
    Sales.assertTotalsMatch(pipeline);
    Leftovers.assertNone(pipeline);
  }

  /** The load and each update are above the bound on unpublished rows, which is 50 here. */
  @Test
  void withoutAnyCheckpointItGoesOnBeyondItsBoundOnUnpublishedRows() {
    pipeline.source.execute(Sales.insertMany(201, 400, 100));
    Sales.assertTotalsMatch(pipeline.tune("increment-rows", "1").start());
    for (int i = 0; i < 3; i++) {
      pipeline.source.execute("UPDATE " + Sales.TABLE + " SET Revenue = Revenue + 1");
      Sales.assertTotalsMatch(pipeline);
    }
  }

  @Test
  void aSavepointOfEitherModeStartsTheOther(@TempDir Path savepoints) {
    // Flink chains operators of one parallelism, which changes what a savepoint must match.
    Sales.assertTotalsMatch(pipeline.parallelism(1).start());
    String whenStaged = jobs.savepoint(savepoints);
    pipeline.stop();

    pipeline.source.execute("UPDATE " + Sales.TABLE + " SET Revenue = 1");
    jobs.checkpointByTimer();
    jobs.from(whenStaged).tune("publish", "at-checkpoint");
    Sales.assertTotalsMatch(pipeline.start());
    String atCheckpoint = jobs.savepoint(savepoints);
    pipeline.stop();

    pipeline.source.execute("DELETE FROM " + Sales.TABLE + " WHERE ID < 50");
    jobs.checkpointByHand();
    Sales.assertTotalsMatch(jobs.from(atCheckpoint).tune("publish", "when-staged").start());
    String toRescale = jobs.savepoint(savepoints);
    pipeline.stop();

    pipeline.source.execute("DELETE FROM " + Sales.TABLE + " WHERE ID < 90");
    Sales.assertTotalsMatch(jobs.from(toRescale).parallelism(3).start());
    assertThat(jobs.restarts()).isZero();
  }

  @Test
  void aRefusedPublishEndsTheJobWithItsCode() {
    Sales.assertTotalsMatch(pipeline.start());
    Stops.after(
        pipeline,
        ErrorCode.MARK_MOVED,
        () -> pipeline.warehouse.execute("UPDATE util.HWM SET maxLSN = '0X00000000000000000001'"));
    Stops.recover(pipeline);
  }
}
