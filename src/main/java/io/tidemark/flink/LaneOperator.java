package io.tidemark.flink;

import io.tidemark.model.StreamItem;
import io.tidemark.run.Lanes;
import java.util.HashSet;
import java.util.Set;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * Hands netted items and checkpoints to their sources' lanes. It never waits, and emits nothing.
 */
@SuppressWarnings("NullAway.Init") // Flink fills the transient field through its life cycle.
final class LaneOperator extends AbstractStreamOperator<StreamItem>
    implements OneInputStreamOperator<StreamItem, StreamItem> {
  private static final long serialVersionUID = 1L;

  private transient Set<Lanes.Open> lanes;
  private transient Set<Lanes.Open> inSlice;

  @Override
  public void open() {
    lanes = new HashSet<>();
    inSlice = new HashSet<>();
  }

  @Override
  public void processElement(StreamRecord<StreamItem> record) {
    Lanes.of(record.getValue())
        .ifPresent(
            open -> {
              open.lane().add(record.getValue());
              inSlice.add(open);
            });
  }

  /** Woken once for a slice, a worker stages its rows together. */
  @Override
  public void processWatermark(Watermark slice) {
    inSlice.forEach(Lanes.Open::wake);
    lanes.addAll(inSlice);
    inSlice.clear();
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpoint) {
    lanes.removeIf(Lanes.Open::isClosed);
    lanes.forEach(open -> open.lane().atBarrier(checkpoint));
  }

  @Override
  public void notifyCheckpointComplete(long checkpoint) throws Exception {
    super.notifyCheckpointComplete(checkpoint);
    for (Lanes.Open open : lanes) {
      if (open.lane().checkpointCompleted(checkpoint)) {
        open.wake();
      }
    }
  }
}
