package io.tidemark.flink;

import io.tidemark.config.FeedConfig;
import io.tidemark.model.Batch;
import io.tidemark.model.Increment;
import io.tidemark.model.Lsn;
import io.tidemark.model.StreamItem;
import io.tidemark.model.TidemarkException;
import io.tidemark.protocol.Output;
import io.tidemark.protocol.Slicer;
import io.tidemark.protocol.SourceState;
import io.tidemark.protocol.Submission;
import io.tidemark.run.PipelineRun;
import io.tidemark.run.SystemClock;
import io.tidemark.status.RunStatus;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.api.common.state.CheckpointListener;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.operators.util.SimpleVersionedListState;
import org.apache.flink.streaming.api.watermark.Watermark;

/**
 * The shell that puts a {@link PipelineRun} into Flink: it hands rows to the {@link Slicer}, and
 * keeps the mark in state. It holds the checkpoint lock only to emit.
 */
@SuppressWarnings("NullAway.Init") // Flink fills the transient fields through its life cycle.
final class ChangeSource extends SourceBase<StreamItem>
    implements CheckpointedFunction, CheckpointListener {
  private static final long serialVersionUID = 1L;

  private final FeedConfig config;
  private final Submission submission;
  private final JobAge age = JobAge.startingNow();

  private transient ListState<SourceState> stored;
  private transient Slicer slicer;
  private transient PipelineRun run;
  private transient RunStatus status;
  private transient SourceMetrics metrics;
  private transient CountDownLatch mayBegin;

  private transient volatile boolean stopped;

  ChangeSource(FeedConfig config, Submission submission) {
    this.config = config;
    this.submission = submission;
  }

  @Override
  public void initializeState(FunctionInitializationContext context) throws Exception {
    stored =
        new SimpleVersionedListState<>(
            context
                .getOperatorStateStore()
                .getListState(
                    new ListStateDescriptor<>("mark", BytePrimitiveArraySerializer.INSTANCE)),
            new VersionedSerializer<>(Codecs.SOURCE_STATE));
    SourceState restored = context.isRestored() ? SourceState.INITIAL : null;
    for (SourceState state : stored.get()) {
      restored = state;
    }
    slicer = new Slicer(config.tuning(), restored);
    mayBegin = new CountDownLatch(slicer.mayBegin() ? 0 : 1);
    status = new RunStatus();
    run = new PipelineRun(config, submission, status, SystemClock.INSTANCE);
  }

  @Override
  public void open(OpenContext context) {
    getRuntimeContext()
        .registerUserCodeClassLoaderReleaseHookIfAbsent(
            BundledDrivers.HOOK, BundledDrivers::deregister);
    metrics = SourceMetrics.ofOnly(getRuntimeContext().getMetricGroup(), status);
  }

  @Override
  public void run(SourceContext<StreamItem> context) throws InterruptedException {
    mayBegin.await();
    if (stopped) {
      return;
    }
    String description = describe(getRuntimeContext());
    Lsn readBefore = slicer.state().mark();
    try {
      run.run(
          new Emitter(context),
          description,
          readBefore.equals(Lsn.ZERO) ? null : readBefore,
          age.hasRunBefore(getRuntimeContext().getTaskInfo().getAttemptNumber()));
    } catch (TidemarkException e) {
      throw TaskFailure.end(config, e);
    } catch (RuntimeException e) {
      throw stopped ? e : TaskFailure.restart(e);
    } finally {
      stopped = true;
    }
  }

  /** Where a task runs, for people. */
  static String describe(RuntimeContext task) {
    return "job %s in process %s"
        .formatted(task.getJobInfo().getJobId(), ManagementFactory.getRuntimeMXBean().getName());
  }

  @Override
  public void snapshotState(FunctionSnapshotContext context) throws Exception {
    stored.update(List.of(slicer.state()));
  }

  @Override
  public void notifyCheckpointComplete(long checkpoint) {
    slicer.checkpointCompleted();
    mayBegin.countDown();
  }

  @Override
  public void cancel() {
    stopped = true;
    // Flink can cancel a task that has not yet been initialized.
    if (run != null) {
      run.stop();
      mayBegin.countDown();
    }
  }

  @Override
  public void close() {
    if (run != null) {
      run.release();
    }
  }

  private final class Emitter implements Output, Slicer.Downstream {
    private final SourceContext<StreamItem> context;

    Emitter(SourceContext<StreamItem> context) {
      this.context = context;
    }

    @Override
    public void emit(Batch batch) {
      synchronized (context.getCheckpointLock()) {
        slicer.emit(batch, this);
        metrics.emitted(batch);
      }
    }

    @Override
    public void close(Increment increment) {
      synchronized (context.getCheckpointLock()) {
        slicer.close(increment, this);
        metrics.closed(increment);
      }
    }

    @Override
    public boolean isBackedUp() {
      return slicer.isBackedUp();
    }

    @Override
    public void allPublished() {
      slicer.allPublished();
    }

    @Override
    public void collect(StreamItem item, long slice) {
      if (stopped) {
        throw new CancellationException("The source has stopped");
      }
      context.collectWithTimestamp(item, slice);
    }

    @Override
    public void endSlice(long slice) {
      context.emitWatermark(new Watermark(slice));
    }
  }
}
