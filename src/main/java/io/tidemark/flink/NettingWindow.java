package io.tidemark.flink;

import io.tidemark.model.StreamItem;
import io.tidemark.protocol.Netting;
import java.time.Duration;
import org.apache.flink.api.common.functions.AggregateFunction;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.functions.windowing.WindowFunction;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;
import org.apache.flink.util.Collector;

/**
 * Nets signed measures per key, in one window for each slice.
 *
 * <p>Flink's key is the shard of the fact's key, so a window costs one timer and one state entry
 * for many keys. Event time is the slice's number, so nothing is ever late; were a record dropped
 * as late, {@link CollectOperator} would miss it in its count and fail the job.
 */
final class NettingWindow {
  private NettingWindow() {}

  static DataStream<StreamItem> apply(KeyedStream<StreamItem, Integer> changes) {
    return changes
        .window(TumblingEventTimeWindows.of(Duration.ofMillis(1)))
        .aggregate(new Net(), new Emit(), CodecType.NETTING, CodecType.ITEM)
        .uid("net")
        .name("Net per key");
  }

  private static final class Net implements AggregateFunction<StreamItem, Netting, Netting> {
    private static final long serialVersionUID = 1L;

    @Override
    public Netting createAccumulator() {
      return new Netting();
    }

    @Override
    public Netting add(StreamItem item, Netting netting) {
      netting.add(item);
      return netting;
    }

    @Override
    public Netting getResult(Netting netting) {
      return netting;
    }

    @Override
    public Netting merge(Netting into, Netting other) {
      other.contents().forEach(into::add);
      return into;
    }
  }

  private static final class Emit
      implements WindowFunction<Netting, StreamItem, Integer, TimeWindow> {
    private static final long serialVersionUID = 1L;

    @Override
    public void apply(
        Integer shard, TimeWindow slice, Iterable<Netting> netted, Collector<StreamItem> out) {
      netted.forEach(netting -> netting.netted().forEach(out::collect));
    }
  }
}
