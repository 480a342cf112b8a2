package io.tidemark.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.config.Tuning;
import io.tidemark.model.Batch;
import io.tidemark.model.Increment;
import io.tidemark.model.IncrementId;
import io.tidemark.model.Key;
import io.tidemark.model.Lsn;
import io.tidemark.model.Mark;
import io.tidemark.model.PackedRows;
import io.tidemark.model.Row;
import io.tidemark.run.SystemClock;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** A lane's bounds, which the simulator's few rows do not reach. */
class LaneTest {
  private static final long RUN = 7;
  private static final Mark MARK =
      new Mark(Lsn.ZERO, "", OffsetDateTime.parse("2024-03-01T00:00:00Z"));

  private final List<Integer> staged = new ArrayList<>();
  private int publishes;

  /** It accepts everything. */
  private final Warehouse warehouse =
      (Warehouse)
          Proxy.newProxyInstance(
              getClass().getClassLoader(),
              new Class<?>[] {Warehouse.class},
              (proxy, method, arguments) ->
                  switch (method.getName()) {
                    case "published" -> new Published(RUN, id(0), null, 0, 0);
                    case "stage" -> staged.add(((List<?>) arguments[2]).size());
                    case "transaction" -> (long) ++publishes;
                    case "stagedRuns" -> Set.of();
                    default -> null;
                  });

  @Test
  void aLargeSliceFillsItUntilTheStagersHaveTakenTheirParts() {
    Lane lane = new Lane(Tuning.DEFAULTS.with(Tuning.Publish.WHEN_STAGED), 3);
    Lane.Worker publisher = worker(lane, 0);
    lane.collect(batch(0, 30_000), 0);
    lane.collect(batch(1, 30_000), 0);
    lane.collect(end(1, 60_000), 0);
    lane.endSlice(0);
    assertThat(lane.isFull()).isTrue();
    assertThat(publisher.hasWork()).isFalse();

    assertThat(worker(lane, 1).step().staged()).isEqualTo(60_000);

    assertThat(lane.isFull()).isFalse();
    assertThat(staged).containsExactly(30_000, 30_000);
    assertThat(publishes).isZero();
    assertThat(publisher.hasWork()).isTrue();
  }

  @Test
  void unpublishedRowsPauseTheRunUntilTheirCheckpointHasLetThemGo() {
    Lane lane = new Lane(Tuning.DEFAULTS, 1);
    Lane.Worker worker = worker(lane, 0);
    long rows = Slicer.INCREMENTS_PER_PUBLISH * Tuning.DEFAULTS.incrementRows() + 1;
    lane.collect(new Batch(id(1), 1, 0, PackedRows.NONE, rows), 0);
    lane.atBarrier(1);
    lane.collect(end(1, rows), 0);
    lane.endSlice(0);
    lane.atBarrier(2);

    lane.checkpointCompleted(1);
    worker.step();
    assertThat(lane.isBackedUp()).isTrue();

    lane.checkpointCompleted(2);
    worker.step();
    assertThat(lane.isBackedUp()).isFalse();
  }

  @Test
  void emptyIncrementsPauseTheRunOnlyWhileAPublishIsBehindAndThenGoTogether() {
    Lane lane = new Lane(Tuning.DEFAULTS, 1);
    for (int number = 1; number <= 1001; number++) {
      lane.collect(end(number, 0), number);
      lane.endSlice(number);
    }
    assertThat(lane.isBackedUp()).isFalse();

    lane.atBarrier(1);
    lane.checkpointCompleted(1);
    assertThat(lane.isBackedUp()).isTrue();

    worker(lane, 0).step();
    assertThat(lane.isBackedUp()).isFalse();
    assertThat(publishes).isOne();
  }

  private Lane.Worker worker(Lane lane, int number) {
    return lane.new Worker(number, warehouse, SystemClock.INSTANCE);
  }

  private static Batch batch(int shard, int rows) {
    List<Row> distinct =
        LongStream.range(0, rows)
            .mapToObj(key -> new Row(Key.of(List.of(key)), BigDecimal.ONE))
            .toList();
    return new Batch(id(1), 1, shard, PackedRows.of(distinct), rows);
  }

  private static Increment end(long number, long rows) {
    return new Increment(
        id(number), id(number - 1), Lsn.ZERO, null, MARK, List.of(), List.of(), 0, rows, List.of());
  }

  private static IncrementId id(long number) {
    return new IncrementId(RUN, number);
  }
}
