package io.tidemark.flink;

import io.tidemark.config.FeedConfig;
import io.tidemark.model.StreamItem;
import io.tidemark.protocol.Committable;
import org.apache.flink.runtime.metrics.MetricNames;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** Runs a {@link Stager} that reports at the end of each slice, with the slice as the timestamp. */
@SuppressWarnings("NullAway.Init") // Flink fills the transient fields through its life cycle.
final class StageOperator extends AbstractStreamOperator<Committable>
    implements OneInputStreamOperator<StreamItem, Committable> {
  private static final long serialVersionUID = 1L;

  private final FeedConfig pipeline;
  private transient StagingTask task;

  StageOperator(FeedConfig pipeline) {
    this.pipeline = pipeline;
  }

  @Override
  public void open() {
    task =
        new StagingTask(
            pipeline, getMetricGroup(), getMetricGroup().counter(MetricNames.NUM_RECORDS_SEND));
  }

  @Override
  public void processElement(StreamRecord<StreamItem> record) throws InterruptedException {
    task.add(record.getValue());
  }

  @Override
  public void processWatermark(Watermark slice) throws Exception {
    task.flush(false);
    task.prepareCommit()
        .forEach(report -> output.collect(new StreamRecord<>(report, slice.getTimestamp())));
    super.processWatermark(slice);
  }

  @Override
  public void close() throws Exception {
    if (task != null) {
      task.close();
    }
    super.close();
  }
}
