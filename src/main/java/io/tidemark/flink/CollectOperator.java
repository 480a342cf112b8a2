package io.tidemark.flink;

import io.tidemark.protocol.Collector;
import io.tidemark.protocol.Committable;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessage;
import org.apache.flink.streaming.api.connector.sink2.CommittableSummary;
import org.apache.flink.streaming.api.connector.sink2.CommittableWithLineage;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** Runs the {@link Collector} between the staging tasks and the committer. */
final class CollectOperator extends AbstractStreamOperator<CommittableMessage<Committable>>
    implements OneInputStreamOperator<
        CommittableMessage<Committable>, CommittableMessage<Committable>> {
  private static final long serialVersionUID = 1L;

  private long lastCheckpoint;

  @SuppressWarnings("NullAway.Init") // Set with the state.
  private transient Collector collector;

  @SuppressWarnings("NullAway.Init") // Set with the state.
  private transient DrainGuard drainGuard;

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    super.initializeState(context);
    lastCheckpoint = context.getRestoredCheckpointId().orElse(0);
    collector = new Collector();
    drainGuard = new DrainGuard(context.getOperatorStateStore());
  }

  @Override
  public void processElement(StreamRecord<CommittableMessage<Committable>> record) {
    if (record.getValue() instanceof CommittableWithLineage<Committable> message) {
      collector.add(message.getCommittable());
    }
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpoint) {
    lastCheckpoint = checkpoint;
    Committable committable = collector.atBarrier(checkpoint).orElse(null);
    if (committable == null) {
      return;
    }
    output.collect(new StreamRecord<>(new CommittableSummary<>(0, 1, checkpoint, 1, 1, 0)));
    output.collect(new StreamRecord<>(new CommittableWithLineage<>(committable, checkpoint, 0)));
  }

  /**
   * Emits what is left under the next checkpoint's id. Flink commits only ids up to a completed
   * checkpoint, so a special id for the end of input would never be committed.
   */
  @Override
  public void finish() throws Exception {
    drainGuard.inputHasEnded();
    prepareSnapshotPreBarrier(lastCheckpoint + 1);
  }
}
