package io.tidemark.flink;

import io.tidemark.config.FeedConfig;
import io.tidemark.model.StreamItem;
import io.tidemark.protocol.Committable;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.api.connector.sink2.CommitterInitContext;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.SupportsCommitter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessage;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessageTypeInfo;
import org.apache.flink.streaming.api.connector.sink2.SupportsPreCommitTopology;
import org.apache.flink.streaming.api.datastream.DataStream;

/**
 * The two-phase-commit sink: many tasks stage, one operator collects, one committer publishes.
 *
 * <p>It does not use XA. Each subtask would commit alone, so that readers could see part of a
 * source transaction; XA needs MS DTC; and a transaction in doubt blocks readers.
 */
final class FactSink extends SinkBase<StreamItem>
    implements SupportsCommitter<Committable>, SupportsPreCommitTopology<Committable, Committable> {
  private static final long serialVersionUID = 1L;

  private final FeedConfig config;
  private final JobAge age = JobAge.startingNow();

  FactSink(FeedConfig config) {
    this.config = config;
  }

  @Override
  public SinkWriter<StreamItem> createWriter(WriterInitContext context) {
    return new StagingTask(config, context.metricGroup());
  }

  @Override
  public DataStream<CommittableMessage<Committable>> addPreCommitTopology(
      DataStream<CommittableMessage<Committable>> reports) {
    return reports
        .global()
        .transform(
            "Collect", CommittableMessageTypeInfo.of(FactSink::serializer), new CollectOperator())
        .uid("collect")
        .setParallelism(1)
        .setMaxParallelism(1)
        .global();
  }

  @Override
  public Committer<Committable> createCommitter(CommitterInitContext context) {
    return new PublishingCommitter(config, context, age);
  }

  @Override
  public SimpleVersionedSerializer<Committable> getWriteResultSerializer() {
    return serializer();
  }

  @Override
  public SimpleVersionedSerializer<Committable> getCommittableSerializer() {
    return serializer();
  }

  private static SimpleVersionedSerializer<Committable> serializer() {
    return new VersionedSerializer<>(Codecs.COMMITTABLE);
  }
}
