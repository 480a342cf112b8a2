package io.tidemark.flink;

import io.tidemark.model.StreamItem;
import io.tidemark.protocol.Netting;
import java.io.Serializable;
import java.time.Duration;
import java.util.function.Function;
import org.apache.flink.api.common.functions.AggregateFunction;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamUtils;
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

  static DataStream<StreamItem> apply(DataStream<StreamItem> changes) {
    return net(changes.keyBy(StreamItem::shard, Types.INT), new Net<>(item -> item));
  }

  /** For items whose keys are already those of the task that they are in. */
  static DataStream<StreamItem> applyInPlace(DataStream<Tuple2<Integer, StreamItem>> changes) {
    return net(
        DataStreamUtils.reinterpretAsKeyedStream(changes, keyed -> keyed.f0, Types.INT),
        new Net<>(keyed -> keyed.f1));
  }

  private static <T> DataStream<StreamItem> net(KeyedStream<T, Integer> changes, Net<T> net) {
    return changes
        .window(TumblingEventTimeWindows.of(Duration.ofMillis(1)))
        .aggregate(net, new Emit(), CodecType.NETTING, CodecType.ITEM)
        .uid("net")
        .name("Net per key");
  }

  private interface ItemOf<T> extends Function<T, StreamItem>, Serializable {}

  private static final class Net<T> implements AggregateFunction<T, Netting, Netting> {
    private static final long serialVersionUID = 1L;

    private final ItemOf<T> itemOf;

    Net(ItemOf<T> itemOf) {
      this.itemOf = itemOf;
    }

    @Override
    public Netting createAccumulator() {
      return new Netting();
    }

    @Override
    public Netting add(T record, Netting netting) {
      netting.add(itemOf.apply(record));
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
