package io.tidemark.flink;

import io.tidemark.config.FeedConfig;
import io.tidemark.model.StreamItem;
import io.tidemark.protocol.Committable;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessage;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessageTypeInfo;
import org.apache.flink.streaming.runtime.operators.sink.CommitterOperatorFactory;
import org.apache.flink.streaming.runtime.operators.sink.SinkWriterOperatorFactory;
import org.apache.flink.streaming.util.OneInputStreamOperatorTestHarness;

/** Flink's own sink operators around two writers, the collector and the committer, step by step. */
final class SteppedSink implements AutoCloseable {
  private final FactSink sink;
  private final List<OneInputStreamOperatorTestHarness<StreamItem, CommittableMessage<Committable>>>
      writers = new ArrayList<>();
  private final OneInputStreamOperatorTestHarness<
          CommittableMessage<Committable>, CommittableMessage<Committable>>
      collector;
  private final OneInputStreamOperatorTestHarness<
          CommittableMessage<Committable>, CommittableMessage<Committable>>
      committer;
  private long checkpoint;

  SteppedSink(FeedConfig config) throws Exception {
    sink = new FactSink(config);
    for (int i = 0; i < 2; i++) {
      writers.add(
          open(
              new OneInputStreamOperatorTestHarness<>(
                  new SinkWriterOperatorFactory<StreamItem, Committable>(sink), 2, 2, i)));
    }
    collector = open(new OneInputStreamOperatorTestHarness<>(new CollectOperator()));
    committer =
        open(
            new OneInputStreamOperatorTestHarness<>(
                new CommitterOperatorFactory<Committable>(sink, false, true)));
  }

  private <T> OneInputStreamOperatorTestHarness<T, CommittableMessage<Committable>> open(
      OneInputStreamOperatorTestHarness<T, CommittableMessage<Committable>> operator)
      throws Exception {
    operator.setup(
        CommittableMessageTypeInfo.of(sink::getCommittableSerializer)
            .createSerializer(new SerializerConfigImpl()));
    operator.open();
    return operator;
  }

  void write(List<StreamItem> items) throws Exception {
    for (StreamItem item : items) {
      writers.get(item.shard() % 2).processElement(item, 0);
    }
  }

  /** A checkpoint that one writer takes part in, before all others learn that it was aborted. */
  void abortAfter(int writer) throws Exception {
    pass(++checkpoint, writers.get(writer), collector);
  }

  /** Takes a checkpoint, but does not yet tell anyone that it is complete. */
  void checkpoint() throws Exception {
    checkpoint++;
    for (var writer : writers) {
      pass(checkpoint, writer, collector);
    }
    pass(checkpoint, collector, committer);
    committer.snapshot(checkpoint, 0);
  }

  void complete() throws Exception {
    committer.notifyOfCompletedCheckpoint(checkpoint);
  }

  void publish(List<StreamItem> items) throws Exception {
    write(items);
    checkpoint();
    complete();
  }

  private static <T> void pass(
      long barrier,
      OneInputStreamOperatorTestHarness<?, T> from,
      OneInputStreamOperatorTestHarness<T, ?> to)
      throws Exception {
    from.prepareSnapshotPreBarrier(barrier);
    for (T message : from.extractOutputValues()) {
      to.processElement(message, 0);
    }
    from.getOutput().clear();
  }

  /** As in a crash: the operators are not told that their input has ended. */
  @Override
  public void close() throws Exception {
    for (var writer : writers) {
      writer.getOperator().close();
    }
    committer.getOperator().close();
  }
}
