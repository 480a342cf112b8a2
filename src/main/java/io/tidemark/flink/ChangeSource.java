package io.tidemark.flink;

import io.tidemark.config.FeedConfig;
import io.tidemark.jdbc.SessionPool;
import io.tidemark.model.StreamItem;
import io.tidemark.protocol.Slicer;
import io.tidemark.protocol.SourceState;
import io.tidemark.run.SourceKeeper;
import io.tidemark.run.SourceTask;
import io.tidemark.run.SubmittedJob;
import io.tidemark.run.SystemClock;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.CheckpointListener;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.OperatorStateStore;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.ThreadSafeSimpleCounter;
import org.apache.flink.metrics.groups.OperatorMetricGroup;
import org.apache.flink.runtime.metrics.MetricNames;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.operators.util.SimpleVersionedListState;
import org.apache.flink.streaming.api.watermark.Watermark;

/**
 * The shell that puts a {@link SourceTask} into Flink, and keeps each source's mark in state. The
 * pipeline's sources are dealt out to its tasks in the file's order.
 */
@SuppressWarnings("NullAway.Init") // Flink fills the transient fields through its life cycle.
final class ChangeSource extends SourceBase<StreamItem>
    implements CheckpointedFunction, CheckpointListener {
  private static final long serialVersionUID = 1L;

  private final SubmittedJob job;
  private final JobAge age = JobAge.startingNow();

  private transient ListState<Map.Entry<String, SourceState>> marks;
  private transient volatile SourceTask task;

  ChangeSource(SubmittedJob job) {
    this.job = job;
  }

  @Override
  public void initializeState(FunctionInitializationContext context) throws Exception {
    Map<String, SourceState> restored = restoreMarks(context.getOperatorStateStore());
    TaskInfo info = getRuntimeContext().getTaskInfo();
    boolean hasRunBefore = age.hasRunBefore(info.getAttemptNumber());
    List<FeedConfig> feeds =
        job.pipeline().feeds().stream()
            .filter(
                feed ->
                    feed.position().index() % info.getNumberOfParallelSubtasks()
                        == info.getIndexOfThisSubtask())
            .toList();
    SessionPool pool = job.newPool(feeds.size());
    List<SourceKeeper> keepers = new ArrayList<>();
    for (FeedConfig feed : feeds) {
      SourceState state =
          context.isRestored() ? restored.getOrDefault(feed.name(), SourceState.INITIAL) : null;
      keepers.add(new SourceKeeper(job, feed, state, hasRunBefore, SystemClock.INSTANCE, pool));
    }
    OperatorMetricGroup metrics = getRuntimeContext().getMetricGroup();
    Counter staged = new ThreadSafeSimpleCounter();
    if (job.usesLanes()) {
      metrics.counter(MetricNames.NUM_RECORDS_SEND, staged);
    }
    task = new SourceTask(keepers, pool, keeper -> new SourceMetrics(metrics, staged, job, keeper));
  }

  private Map<String, SourceState> restoreMarks(OperatorStateStore store) throws Exception {
    Map<String, SourceState> restored = new HashMap<>();
    // Every task sees all marks, since a rescale or a new source moves sources between tasks.
    marks =
        new SimpleVersionedListState<>(
            store.getUnionListState(bytes("marks")),
            new VersionedSerializer<>(Codecs.NAMED_SOURCE_STATE));
    marks.get().forEach(mark -> restored.put(mark.getKey(), mark.getValue()));
    // Formats 1 and 2 stored the mark of a file with `source` here, without its name.
    ListState<SourceState> unnamed =
        new SimpleVersionedListState<>(
            store.getListState(bytes("mark")), new VersionedSerializer<>(Codecs.SOURCE_STATE));
    unnamed.get().forEach(mark -> restored.put(job.pipeline().name(), mark));
    unnamed.clear();
    return restored;
  }

  private static ListStateDescriptor<byte[]> bytes(String name) {
    return new ListStateDescriptor<>(name, BytePrimitiveArraySerializer.INSTANCE);
  }

  @Override
  public void open(OpenContext context) {
    getRuntimeContext()
        .registerUserCodeClassLoaderReleaseHookIfAbsent(
            BundledDrivers.HOOK, BundledDrivers::deregister);
  }

  @Override
  public void run(SourceContext<StreamItem> context) throws InterruptedException {
    if (job.usesLanes() || task.keepers().isEmpty()) {
      // No row will enter the stream here, so no window need wait, not even a restored one.
      context.emitWatermark(Watermark.MAX_WATERMARK);
    }
    String description =
        "job %s in process %s"
            .formatted(
                getRuntimeContext().getJobInfo().getJobId(),
                ManagementFactory.getRuntimeMXBean().getName());
    try {
      task.run(
          new SourceTask.Host(context.getCheckpointLock(), new ToWindow(context), description));
    } catch (ExecutionException e) {
      throw TaskFailure.of(job.pipeline().first(), e);
    }
  }

  @Override
  public void snapshotState(FunctionSnapshotContext context) throws Exception {
    marks.clear();
    for (SourceKeeper keeper : task.keepers()) {
      marks.add(Map.entry(keeper.config().name(), keeper.atBarrier(context.getCheckpointId())));
    }
  }

  @Override
  public void notifyCheckpointComplete(long checkpoint) {
    task.keepers().forEach(keeper -> keeper.checkpointCompleted(checkpoint));
  }

  @Override
  public void cancel() {
    // Flink can cancel a task that has not yet been initialized.
    if (task != null) {
      task.stop();
    }
  }

  @Override
  public void close() {
    if (task != null) {
      task.close();
    }
  }

  private record ToWindow(SourceContext<StreamItem> context) implements Slicer.Downstream {
    @Override
    public void collect(StreamItem item, long slice) {
      context.collectWithTimestamp(item, slice);
    }

    @Override
    public void endSlice(long slice) {
      context.emitWatermark(new Watermark(slice));
    }
  }
}
