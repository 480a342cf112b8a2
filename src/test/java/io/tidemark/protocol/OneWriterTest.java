package io.tidemark.protocol;

import static io.tidemark.testing.StatementName.ADVANCE_MARK;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.flink.Jobs;
import io.tidemark.model.ErrorCode;
import io.tidemark.testing.Background;
import io.tidemark.testing.Cli;
import io.tidemark.testing.GrandTotal;
import io.tidemark.testing.Job;
import io.tidemark.testing.Leftovers;
import io.tidemark.testing.Sales;
import io.tidemark.testing.SalesWriter;
import io.tidemark.testing.Seeds;
import io.tidemark.testing.TcpProxy;
import io.tidemark.testing.TestPipeline;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Of two jobs on one pipeline, one publishes and the other ends and says why. */
class OneWriterTest {
  private static final int ROWS = 100;

  @RegisterExtension final TestPipeline pipeline = Sales.pipeline().awkward();
  @TempDir Path savepoints;

  private final Jobs jobs = new Jobs(pipeline);

  @Test
  void aSecondJobGivesUpUnlessItIsToldToTakeOver() {
    pipeline.source.execute(Sales.insertMany(1, ROWS, ROWS));
    // The first beats quickly, and the others never take it for dead.
    pipeline.tune("writer-timeout", "2s").init().start().awaitPublished();
    pipeline.tune("writer-timeout", "1h");
    String first = writer();

    try (Background reader = GrandTotal.watch(pipeline);
        Background sales = SalesWriter.transfers(pipeline.source, ROWS, Seeds.seed())) {
      Cli refused = pipeline.cli("run").exitsWith(1);
      assertThat(refused.err()).contains("WRITER_ACTIVE", "--take-over", jobs.id().toString());
      assertThat(writer()).isEqualTo(first);
      assertThat(jobs.restarts()).isZero();

      try (Job successor = pipeline.startAnother(true)) {
        assertThat(pipeline.awaitFailure())
            .hasMessageContainingAll("WRITER_DISPLACED", "has taken the pipeline sales over");
        sales.stop();
        Sales.assertTotalsMatch(pipeline);

        // Having taken over once gives it no right to do so again.
        try (Job third = pipeline.startAnother(true)) {
          assertThat(successor.awaitFailure().code()).isEqualTo(ErrorCode.WRITER_DISPLACED);
          Sales.assertTotalsMatch(pipeline);
          assertThat(third.hasEnded()).isFalse();
        }
      }
      reader.awaitMore(1);
    }
    assertThat(pipeline.warehouse.count("tidemark.Failure")).isZero();
    assertThat(pipeline.warehouse.count("tidemark.Writer WHERE State = 'ACTIVE'")).isZero();
    Leftovers.assertNone(pipeline);
  }

  @Test
  void aFrozenJobThatWakesFindsItselfReplacedAndDoesNotComeBack() {
    pipeline.source.execute(Sales.insertMany(1, ROWS, ROWS));
    try (TcpProxy network = new TcpProxy(pipeline.warehouse)) {
      pipeline.tune("writer-timeout", "2s").connectThrough(pipeline.source.url(), network.url());
      pipeline.init().start().awaitPublished();
      String first = writer();

      try (Background reader = GrandTotal.watch(pipeline);
          Background sales = SalesWriter.transfers(pipeline.source, ROWS, Seeds.seed())) {
        sales.awaitMore(10);
        jobs.from(jobs.savepoint(savepoints));
        // It freezes inside a publish, and so with the pipeline's lock.
        assertThat(network.hangAt(ADVANCE_MARK)).succeedsWithin(TestPipeline.PATIENCE);
        network.hang();

        pipeline.connectThrough(pipeline.source.url(), pipeline.warehouse.url());
        try (Job second = pipeline.startAnother(false)) {
          pipeline.eventually(() -> assertThat(writer()).isNotEqualTo(first));
          pipeline.awaitPublished();
          network.resume();
          network.cut();

          assertThat(pipeline.awaitFailure().code()).isEqualTo(ErrorCode.WRITER_DISPLACED);
          sales.stop();
          Sales.assertTotalsMatch(pipeline);
          assertThat(second.hasEnded()).isFalse();
          pipeline.eventually(() -> assertThat(Leftovers.stagedBatches(pipeline)).isZero());
        }
        reader.awaitMore(1);
      }
      Leftovers.assertNone(pipeline);
    }
  }

  private String writer() {
    return pipeline.warehouse.value(
        "SELECT WriterID FROM tidemark.Writer WHERE State <> 'DISPLACED'");
  }
}
