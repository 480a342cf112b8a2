package io.tidemark.flink;

import io.tidemark.config.FeedConfig;
import io.tidemark.model.StreamItem;
import io.tidemark.protocol.Committable;
import io.tidemark.protocol.Publisher;
import io.tidemark.protocol.StagedIncrements;
import io.tidemark.run.SystemClock;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.metrics.Counter;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * Publishes increments as soon as they are staged, and emits nothing. It goes on gathering while a
 * publish is under way, and lets a barrier pass only once all before it is published.
 */
@SuppressWarnings("NullAway.Init") // Flink fills the transient fields through its life cycle.
final class PublishOperator extends AbstractStreamOperator<StreamItem>
    implements OneInputStreamOperator<Committable, StreamItem> {
  private static final long serialVersionUID = 1L;

  private final FeedConfig pipeline;
  private transient SinkConnection connection;
  private transient Publisher publisher;
  private transient StagedIncrements staged;
  private transient Counter factRows;
  private transient CompletableFuture<Void> published;

  PublishOperator(FeedConfig pipeline) {
    this.pipeline = pipeline;
  }

  @Override
  public void open() {
    // Increments arrive only after the source has reached the warehouse.
    connection = new SinkConnection(pipeline, getMetricGroup(), true);
    publisher = new Publisher(connection.warehouse(), pipeline.tuning(), SystemClock.INSTANCE, -1);
    staged = new StagedIncrements();
    factRows = getMetricGroup().addGroup("tidemark").counter("factRows");
    published = CompletableFuture.completedFuture(null);
  }

  @Override
  public void processElement(StreamRecord<Committable> report) {
    staged.add(report.getTimestamp(), report.getValue());
  }

  @Override
  public void processWatermark(Watermark slice) throws InterruptedException {
    staged.reached(slice.getTimestamp());
    published = published.thenRunAsync(this::publishStaged, connection.worker());
    if (staged.isBackedUp()) {
      connection.await(published);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // What a timer throws fails the task.
  private void publishStaged() {
    try {
      staged.take().ifPresent(increments -> factRows.inc(publisher.publish(increments)));
    } catch (RuntimeException | Error e) {
      // A timer has the task's own thread meet the failure, however idle its input is.
      getProcessingTimeService().registerTimer(0, time -> connection.await(published));
      throw e;
    }
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpoint) throws InterruptedException {
    connection.await(published);
  }

  @Override
  public void close() throws Exception {
    if (connection != null) {
      connection.close();
    }
    super.close();
  }
}
