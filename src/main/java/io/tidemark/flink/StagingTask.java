package io.tidemark.flink;

import io.tidemark.config.FeedConfig;
import io.tidemark.model.StreamItem;
import io.tidemark.protocol.Committable;
import io.tidemark.protocol.Stager;
import java.util.Collection;
import org.apache.flink.api.connector.sink2.CommittingSinkWriter;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.groups.SinkWriterMetricGroup;

/** Runs a {@link Stager} as Flink's sink writer. */
final class StagingTask implements CommittingSinkWriter<StreamItem, Committable> {
  private final SinkConnection connection;
  private final Stager stager;
  private final Counter sent;

  StagingTask(FeedConfig config, SinkWriterMetricGroup metrics) {
    // Rows arrive only after the source has reached the warehouse.
    this.connection = new SinkConnection(config, metrics, true);
    this.stager = new Stager(connection.warehouse());
    this.sent = metrics.getNumRecordsSendCounter();
  }

  @Override
  public void write(StreamItem item, Context context) throws InterruptedException {
    if (stager.add(item)) {
      flush(false);
    }
  }

  @Override
  public void flush(boolean endOfInput) throws InterruptedException {
    if (stager.hasRows()) {
      sent.inc(connection.call(stager::flush));
    }
  }

  @Override
  public Collection<Committable> prepareCommit() {
    return stager.report().stream().toList();
  }

  @Override
  public void close() {
    connection.close();
  }
}
