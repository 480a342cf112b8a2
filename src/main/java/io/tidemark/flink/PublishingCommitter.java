package io.tidemark.flink;

import static java.util.Objects.requireNonNull;

import io.tidemark.config.PipelineConfig;
import io.tidemark.model.RestartNeeded;
import io.tidemark.warehouse.Publisher;
import io.tidemark.warehouse.Refusal;
import java.util.Collection;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.api.connector.sink2.CommitterInitContext;
import org.apache.flink.metrics.Counter;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Phase two: publishes a checkpoint's increments once that checkpoint is complete. */
final class PublishingCommitter implements Committer<Committable> {
  private static final Logger LOG = LoggerFactory.getLogger(PublishingCommitter.class);

  private final SinkConnection connection;
  private final Publisher publisher;
  private final Counter factRows;
  private final long restoredCheckpoint;

  PublishingCommitter(PipelineConfig config, CommitterInitContext context) {
    this.connection = new SinkConnection(config, context);
    this.publisher = new Publisher(connection.database(), config);
    this.factRows = context.metricGroup().addGroup("tidemark").counter("factRows");
    this.restoredCheckpoint = context.getRestoredCheckpointId().orElse(-1);
  }

  @Override
  public void commit(Collection<CommitRequest<Committable>> requests) throws InterruptedException {
    for (CommitRequest<Committable> request : requests) {
      factRows.inc(connection.call(() -> publish(request.getCommittable())));
    }
  }

  private long publish(Committable committable) {
    try {
      return publisher.publish(committable.increments(), committable.staged());
    } catch (RuntimeException e) {
      if (!maySkip(committable.checkpoint(), restoredCheckpoint, e)) {
        throw e instanceof Refusal ? new RestartNeeded(requireNonNull(e.getMessage())) : e;
      }

      // Safe: the source has not begun, and will read on from wherever the warehouse then stands.
      LOG.info(
          "Restored checkpoint {} is not published again. {}",
          committable.checkpoint(),
          e.getMessage());
      return 0;
    }
  }

  /**
   * A restored checkpoint that the warehouse rejects would stop every start, also the one that
   * brings the repair. After any other failure it is kept, since it may hold hours of reading.
   */
  static boolean maySkip(long checkpoint, long restoredCheckpoint, RuntimeException failure) {
    return checkpoint <= restoredCheckpoint && Publisher.isRejection(failure);
  }

  @Override
  public void close() {
    connection.close();
  }
}
