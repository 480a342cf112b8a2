package io.tidemark.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidemark.model.Batch;
import io.tidemark.model.Increment;
import io.tidemark.model.Lsn;
import io.tidemark.model.RestartNeeded;
import io.tidemark.model.StreamItem;
import io.tidemark.protocol.Output;
import io.tidemark.protocol.Submission;
import io.tidemark.run.PipelineRun;
import io.tidemark.run.SystemClock;
import io.tidemark.status.RunStatus;
import io.tidemark.testing.Leftovers;
import io.tidemark.testing.Sales;
import io.tidemark.testing.TestPipeline;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The two-phase commit, one step at a time, on what a real run has read. */
class SinkProtocolTest {
  @RegisterExtension final TestPipeline pipeline = Sales.pipeline();

  private SteppedSink sink;

  @BeforeEach
  void loadFiveSales() throws Exception {
    pipeline.source.execute(Sales.insertMany(1, 5, 5));
    pipeline.tune("sum-in-source", "never").init();
    sink = new SteppedSink(pipeline.config());
    sink.publish(read());
  }

  @AfterEach
  void closeSink() throws Exception {
    sink.close();
  }

  @Test
  void aRunThatIsKilledAfterEachChangeRowInTurnPublishesTheTransactionOnce() throws Exception {
    String changeKeys =
        "UPDATE %s SET ID = ID + 100, ProductID = ProductID + 37, Revenue = Revenue + ID;"
            .formatted(Sales.TABLE);
    pipeline.source.execute(changeKeys + changeKeys);

    List<StreamItem> items = read();
    assertThat(items).filteredOn(Batch.class::isInstance).hasSizeGreaterThan(9);
    for (int sent = 1; sent <= batches(items).size(); sent++) {
      sink.publish(items.subList(0, items.indexOf(batches(items).get(sent - 1)) + 1));
      assertOnlyTheLoadIsPublished();
      sink.close();
      sink = new SteppedSink(pipeline.config());
      items = read();
    }
    sink.publish(items);

    assertPublishedInOneBatch();
    assertThat(Leftovers.stagedBatches(pipeline)).isZero();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void aCheckpointThatIsAbortedForOneWriterOnlySplitsNothing(int other) throws Exception {
    pipeline.source.execute(Sales.insertMany(10, 200, 200));
    sink.write(read());

    sink.abortAfter(other);
    sink.checkpoint();
    assertOnlyTheLoadIsPublished();
    sink.complete();

    assertPublishedInOneBatch();
  }

  @Test
  void aLostNoticeOfCompletionIsMadeUpByTheNext() throws Exception {
    pipeline.source.execute(Sales.insertMany(10, 200, 200));
    sink.write(read());

    sink.checkpoint();
    sink.checkpoint();
    sink.complete();

    assertPublishedInOneBatch();
  }

  @Test
  void aRowThatNeverReachesAWriterStopsThePublish() throws Exception {
    pipeline.source.execute(Sales.insertMany(10, 200, 200));
    List<StreamItem> items = read();
    items.remove(batches(items).get(0));

    assertThatThrownBy(() -> sink.publish(items))
        .isInstanceOf(RestartNeeded.class)
        .hasMessageContaining("The source emitted 191 rows");
    assertOnlyTheLoadIsPublished();
  }

  @Test
  void stagedRowsThatVanishStopThePublish() throws Exception {
    pipeline.source.execute(Sales.insertMany(10, 200, 200));
    sink.write(read());
    sink.checkpoint();
    pipeline.warehouse.execute(
        "DELETE FROM %1$s WHERE Batch = (SELECT MIN(Batch) FROM %1$s)"
            .formatted(Leftovers.stagingTables(pipeline).get(0)));

    assertThatThrownBy(sink::complete)
        .isInstanceOf(RestartNeeded.class)
        .hasMessageContaining("where 191 were staged");
    assertOnlyTheLoadIsPublished();
  }

  @Test
  void anIncrementThatDoesNotStartAtTheMarkIsRefused() throws Exception {
    pipeline.source.execute(Sales.insert(10, 1, 1, 1, "1"));
    List<StreamItem> items = read(Sales.insert(11, 1, 1, 1, "2"));
    List<StreamItem> second = items.subList(items.indexOf(batches(items).get(1)), items.size());

    assertThatThrownBy(() -> sink.publish(second))
        .isInstanceOf(RestartNeeded.class)
        .hasMessageContaining("but the warehouse has published");
    assertOnlyTheLoadIsPublished();
  }

  @Test
  void aRunThatHasBeenReplacedCannotPublish() throws Exception {
    pipeline.source.execute(Sales.insert(10, 1, 1, 1, "1"));
    sink.write(read());
    sink.checkpoint();
    List<StreamItem> successor = read();

    assertThatThrownBy(sink::complete)
        .isInstanceOf(RestartNeeded.class)
        .hasMessageContaining("no longer the writer");
    assertOnlyTheLoadIsPublished();

    try (SteppedSink other = new SteppedSink(pipeline.config())) {
      other.publish(successor);
    }
    assertPublishedInOneBatch();
  }

  private void assertOnlyTheLoadIsPublished() {
    assertThat(pipeline.warehouse.value("SELECT COUNT(*), SUM(Revenue) FROM fact.SalesDetail"))
        .isEqualTo("5|50");
    assertThat(pipeline.warehouse.count("dim.Audit")).isOne();
  }

  private void assertPublishedInOneBatch() {
    assertThat(pipeline.warehouse.rows(Sales.totals(Sales.FACT_TABLE)))
        .containsExactlyInAnyOrderElementsOf(pipeline.source.rows(Sales.totals(Sales.TABLE)));
    assertThat(pipeline.warehouse.count("dim.Audit")).isEqualTo(2);
    pipeline.assertAuditAgrees(Sales.FACT_TABLE);
  }

  private static List<StreamItem> batches(List<StreamItem> items) {
    return items.stream().filter(Batch.class::isInstance).toList();
  }

  /** What a new run emits up to now, and then for each of the further transactions. */
  private List<StreamItem> read(String... transactions) throws Exception {
    Recording recording = new Recording();
    PipelineRun run =
        new PipelineRun(
            pipeline.config(),
            new Submission(UUID.randomUUID().toString(), true),
            new RunStatus(),
            SystemClock.INSTANCE,
            null);
    FutureTask<Boolean> reading =
        new FutureTask<>(
            () -> {
              run.run(recording, "a test", Lsn.ZERO, false);
              return true;
            });
    new Thread(reading).start();
    try {
      recording.awaitAllCommits(reading);
      for (String transaction : transactions) {
        pipeline.source.execute(transaction);
        recording.awaitAllCommits(reading);
      }
    } finally {
      run.stop();
      reading.get();
    }
    return recording.items;
  }

  private final class Recording implements Output {
    final List<StreamItem> items = Collections.synchronizedList(new ArrayList<>());
    private volatile Lsn mark = Lsn.ZERO;

    @Override
    public void emit(Batch batch) {
      items.add(batch);
    }

    @Override
    public void close(Increment increment) {
      items.add(increment);
      mark = increment.to().lsn();
    }

    @Override
    public boolean isBackedUp() {
      return false;
    }

    void awaitAllCommits(Future<Boolean> reading) {
      Lsn end = Lsn.parse(pipeline.awaitCaptured());
      pipeline.eventually(() -> assertThat(reading.isDone() || !end.isAfter(mark)).isTrue());
    }
  }
}
