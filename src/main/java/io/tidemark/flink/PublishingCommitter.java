package io.tidemark.flink;

import io.tidemark.config.FeedConfig;
import io.tidemark.protocol.Committable;
import io.tidemark.protocol.Publisher;
import io.tidemark.run.SystemClock;
import java.util.Collection;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.api.connector.sink2.CommitterInitContext;
import org.apache.flink.metrics.Counter;

/** Phase two: publishes a checkpoint's increments once that checkpoint is complete. */
final class PublishingCommitter implements Committer<Committable> {

  private final SinkConnection connection;
  private final Publisher publisher;
  private final Counter factRows;

  PublishingCommitter(FeedConfig config, CommitterInitContext context, JobAge age) {
    long restored = context.getRestoredCheckpointId().orElse(Publisher.NOT_RESTORED);
    // After a restore this can be the job's first connection. A wrong password must then fail at
    // once, and not be retried as an outage.
    boolean reached =
        restored == Publisher.NOT_RESTORED
            || age.hasRunBefore(context.getTaskInfo().getAttemptNumber());
    this.connection = new SinkConnection(config, context.metricGroup(), reached);
    this.publisher =
        new Publisher(connection.warehouse(), config.tuning(), SystemClock.INSTANCE, restored);
    this.factRows = context.metricGroup().addGroup("tidemark").counter("factRows");
  }

  @Override
  public void commit(Collection<CommitRequest<Committable>> requests) throws InterruptedException {
    for (CommitRequest<Committable> request : requests) {
      factRows.inc(connection.call(() -> publisher.publish(request.getCommittable())));
    }
  }

  @Override
  public void close() {
    connection.close();
  }
}
