package io.tidemark.flink;

import io.tidemark.config.FeedConfig;
import io.tidemark.config.PipelineConfig;
import io.tidemark.model.Batch;
import io.tidemark.model.Increment;
import io.tidemark.model.Lsn;
import io.tidemark.model.StreamItem;
import io.tidemark.protocol.Slicer;
import io.tidemark.protocol.SourceState;
import io.tidemark.protocol.Submission;
import io.tidemark.run.SourceKeeper;
import io.tidemark.run.SourceThreads;
import io.tidemark.run.SystemClock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.groups.OperatorMetricGroup;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.operators.util.SimpleVersionedListState;
import org.apache.flink.streaming.api.watermark.Watermark;

/**
 * {@link ChangeSource} for {@code sources}. Each task reads some of them, a {@link SourceKeeper}
 * for each, and gives every item a key that keeps it in the task. So the task's watermark is its
 * own, and no source waits for another's.
 */
@SuppressWarnings("NullAway.Init") // Flink fills the transient fields through its life cycle.
final class MultiSourceReader extends ParallelSourceBase<Tuple2<Integer, StreamItem>>
    implements CheckpointedFunction {
  private static final long serialVersionUID = 1L;

  private static final int SECONDS_TO_END = 15;

  private final PipelineConfig pipeline;
  private final Submission submission;
  private final JobAge age = JobAge.startingNow();

  private transient ListState<Map.Entry<String, SourceState>> stored;
  private transient Slicer slicer;
  private transient List<Member> members;
  private transient CompletableFuture<Boolean> ended;

  MultiSourceReader(PipelineConfig pipeline, Submission submission) {
    this.pipeline = pipeline;
    this.submission = submission;
  }

  @Override
  public void initializeState(FunctionInitializationContext context) throws Exception {
    // Every task sees all marks, since a rescale or a new source moves sources between tasks.
    stored =
        new SimpleVersionedListState<>(
            context
                .getOperatorStateStore()
                .getUnionListState(
                    new ListStateDescriptor<>("marks", BytePrimitiveArraySerializer.INSTANCE)),
            new VersionedSerializer<>(Codecs.NAMED_SOURCE_STATE));
    Map<String, SourceState> restored = new HashMap<>();
    // The clock lies beyond the slices of a job that had one source, whose windows may be restored.
    long slice = System.currentTimeMillis();
    for (Map.Entry<String, SourceState> state : stored.get()) {
      restored.put(state.getKey(), state.getValue());
      slice = Math.max(slice, state.getValue().slice());
    }
    slicer =
        new Slicer(pipeline.tuning(), new SourceState(Lsn.ZERO, SourceState.INITIAL.last(), slice));
    ended = new CompletableFuture<>();

    TaskInfo task = getRuntimeContext().getTaskInfo();
    List<FeedConfig> all = pipeline.feeds();
    List<Member> own = new ArrayList<>();
    int key = -1;
    for (int i = task.getIndexOfThisSubtask();
        i < all.size();
        i += task.getNumberOfParallelSubtasks()) {
      key = nextKeyOf(task, key);
      own.add(
          new Member(
              all.get(i), key, restored.getOrDefault(all.get(i).name(), SourceState.INITIAL)));
    }
    members = own;
  }

  private static int nextKeyOf(TaskInfo task, int after) {
    return IntStream.iterate(after + 1, key -> key + 1)
        .filter(
            key ->
                task.getIndexOfThisSubtask()
                    == KeyGroupRangeAssignment.assignKeyToParallelOperator(
                        key,
                        task.getMaxNumberOfParallelSubtasks(),
                        task.getNumberOfParallelSubtasks()))
        .findFirst()
        .orElseThrow();
  }

  @Override
  public void open(OpenContext context) {
    getRuntimeContext()
        .registerUserCodeClassLoaderReleaseHookIfAbsent(
            BundledDrivers.HOOK, BundledDrivers::deregister);
  }

  @Override
  public void run(SourceContext<Tuple2<Integer, StreamItem>> context) throws InterruptedException {
    String description = ChangeSource.describe(getRuntimeContext());
    boolean hasRunBefore = age.hasRunBefore(getRuntimeContext().getTaskInfo().getAttemptNumber());
    for (Member member : members) {
      member.start(context, description, hasRunBefore);
    }
    try {
      ended.get();
    } catch (ExecutionException e) {
      throw TaskFailure.of(pipeline.first(), e);
    } finally {
      cancel();
    }
  }

  @Override
  public void snapshotState(FunctionSnapshotContext context) throws Exception {
    long slice = slicer.state().slice();
    stored.update(
        members.stream()
            .map(
                member ->
                    Map.entry(
                        member.config.name(),
                        new SourceState(member.read.mark(), member.read.last(), slice)))
            .toList());
  }

  @Override
  public void cancel() {
    // Flink can cancel a task that has not yet been initialized.
    if (members != null) {
      ended.complete(true);
      members.forEach(member -> member.keeper.stop());
    }
  }

  /** Each source ends on its own thread, so that a silent warehouse costs one wait and not many. */
  @Override
  public void close() {
    cancel();
    if (members != null) {
      CompletableFuture.allOf(
              members.stream().map(member -> member.done).toArray(CompletableFuture<?>[]::new))
          .completeOnTimeout(null, SECONDS_TO_END, TimeUnit.SECONDS)
          .join();
    }
  }

  /** One of the task's sources. */
  private final class Member {
    private final FeedConfig config;
    private final int key;
    private final SourceKeeper keeper;
    private final SourceMetrics metrics;
    private final Counter factRows;
    private CompletableFuture<Boolean> done = CompletableFuture.completedFuture(true);
    private SourceState read;

    Member(FeedConfig config, int key, SourceState read) {
      this.config = config;
      this.key = key;
      this.read = read;
      this.keeper = new SourceKeeper(pipeline, config, submission, SystemClock.INSTANCE);
      OperatorMetricGroup task = getRuntimeContext().getMetricGroup();
      MetricGroup own = task.addGroup("tidemark").addGroup("source", config.sourceName());
      this.metrics = SourceMetrics.ofOneOfSeveral(task, own, keeper);
      this.factRows = own.counter("factRows");
    }

    void start(
        SourceContext<Tuple2<Integer, StreamItem>> context,
        String description,
        boolean hasRunBefore) {
      Lsn readBefore = read.mark().equals(Lsn.ZERO) ? null : read.mark();
      done = new CompletableFuture<>();
      Runnable keep =
          () -> {
            try {
              keeper.keep(new Emitter(context), description, readBefore, hasRunBefore);
            } catch (InterruptedException | RuntimeException | Error e) {
              ended.completeExceptionally(e);
            } finally {
              keeper.release();
              done.complete(true);
            }
          };
      new SourceThreads(config).newThread(keep).start();
    }

    private final class Emitter implements SourceKeeper.Outlet, Slicer.Downstream {
      private final SourceContext<Tuple2<Integer, StreamItem>> context;

      Emitter(SourceContext<Tuple2<Integer, StreamItem>> context) {
        this.context = context;
      }

      @Override
      public void emit(Batch batch) {
        inTask(
            () -> {
              slicer.emit(batch, this);
              metrics.emitted(batch);
            });
      }

      @Override
      public void close(Increment increment) {
        inTask(
            () -> {
              slicer.close(increment, this);
              read = slicer.state();
              metrics.closed(increment);
            });
      }

      /** The window runs in here, and its faults are the whole task's. */
      private void inTask(Runnable work) {
        synchronized (context.getCheckpointLock()) {
          if (ended.isDone()) {
            throw new CancellationException("The source has stopped");
          }
          try {
            work.run();
          } catch (RuntimeException | Error e) {
            ended.completeExceptionally(e);
            throw e;
          }
        }
      }

      @Override
      public void published(long rows) {
        factRows.inc(rows);
      }

      @Override
      public void collect(StreamItem item, long slice) {
        context.collectWithTimestamp(Tuple2.of(key, item), slice);
      }

      @Override
      public void endSlice(long slice) {
        context.emitWatermark(new Watermark(slice));
      }
    }
  }
}
