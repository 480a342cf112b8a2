package io.tidemark.flink;

import io.tidemark.config.PipelineConfig;
import io.tidemark.model.Batch;
import io.tidemark.model.Increment;
import io.tidemark.model.Lsn;
import io.tidemark.model.StreamItem;
import io.tidemark.model.TidemarkException;
import io.tidemark.pipeline.Output;
import io.tidemark.pipeline.PipelineRun;
import io.tidemark.pipeline.RunStatus;
import io.tidemark.pipeline.Submission;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.flink.api.common.functions.OpenContext;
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
 * The shell that puts a {@link PipelineRun} into Flink: it cuts the rows into slices, and keeps the
 * mark in state. It holds the checkpoint lock only to emit.
 */
@SuppressWarnings("NullAway.Init") // Flink fills the transient fields through its life cycle.
final class ChangeSource extends SourceBase<StreamItem>
    implements CheckpointedFunction, CheckpointListener {
  private static final long serialVersionUID = 1L;

  /** Bounds one publish, which must end well within the checkpoint timeout. */
  private static final long INCREMENTS_PER_CHECKPOINT = 50;

  private final PipelineConfig config;
  private final Submission submission;
  private final JobAge age = JobAge.startingNow();

  private transient ListState<SourceState> stored;
  private transient SourceState state;
  private transient PipelineRun run;
  private transient RunStatus status;
  private transient SourceMetrics metrics;
  private transient CountDownLatch settled;
  private transient AtomicLong rowsSinceCheckpoint;
  private transient volatile boolean stopped;

  ChangeSource(PipelineConfig config, Submission submission) {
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
    state = SourceState.INITIAL;
    for (SourceState restored : stored.get()) {
      // The open slice's windows hold rows of an increment that is now abandoned.
      state = restored.nextSlice();
    }
    // Restored committables are published while tasks start, and so before any checkpoint
    // completes.
    settled = new CountDownLatch(context.isRestored() ? 1 : 0);
    rowsSinceCheckpoint = new AtomicLong();
    status = new RunStatus();
    run = new PipelineRun(config, submission, status);
  }

  @Override
  public void open(OpenContext context) {
    getRuntimeContext()
        .registerUserCodeClassLoaderReleaseHookIfAbsent(
            BundledDrivers.HOOK, BundledDrivers::deregister);
    metrics = new SourceMetrics(getRuntimeContext().getMetricGroup(), status);
  }

  @Override
  public void run(SourceContext<StreamItem> context) throws InterruptedException {
    settled.await();
    if (stopped) {
      return;
    }
    String description =
        "job "
            + getRuntimeContext().getJobInfo().getJobId()
            + " in process "
            + ManagementFactory.getRuntimeMXBean().getName();
    try {
      run.run(
          new Slicer(context),
          description,
          state.mark().equals(Lsn.ZERO) ? null : state.mark(),
          age.hasRunBefore(getRuntimeContext().getTaskInfo().getAttemptNumber()));
    } catch (TidemarkException e) {
      throw Fatal.end(config, e);
    } catch (RuntimeException e) {
      throw stopped ? e : Restart.because(e);
    } finally {
      stopped = true;
    }
  }

  @Override
  public void snapshotState(FunctionSnapshotContext context) throws Exception {
    stored.update(List.of(state));
  }

  @Override
  public void notifyCheckpointComplete(long checkpoint) {
    rowsSinceCheckpoint.set(0);
    settled.countDown();
  }

  @Override
  public void cancel() {
    stopped = true;
    // Flink can cancel a task that has not yet been initialized.
    if (run != null) {
      run.stop();
      settled.countDown();
    }
  }

  @Override
  public void close() {
    if (run != null) {
      run.release();
    }
  }

  private final class Slicer implements Output {
    private final SourceContext<StreamItem> context;
    private long rowsInSlice;

    Slicer(SourceContext<StreamItem> context) {
      this.context = context;
    }

    @Override
    public void emit(Batch batch) {
      long weight = batch.weight();
      synchronized (context.getCheckpointLock()) {
        collect(batch);
        metrics.emitted(batch);
        rowsInSlice += weight;
        if (rowsInSlice >= config.tuning().sliceRows()) {
          endSlice();
        }
      }
      rowsSinceCheckpoint.addAndGet(batch.rows().size());
    }

    /** Under one hold of the lock, so that no barrier can part a marker from its rows. */
    @Override
    public void close(Increment increment) {
      synchronized (context.getCheckpointLock()) {
        collect(increment);
        metrics.closed(increment);
        state = new SourceState(increment.to().lsn(), increment.id(), state.slice());
        endSlice();
      }
    }

    @Override
    public boolean isBackedUp() {
      return rowsSinceCheckpoint.get()
          > INCREMENTS_PER_CHECKPOINT * config.tuning().incrementRows();
    }

    private void collect(StreamItem item) {
      if (stopped) {
        throw new CancellationException("The source has stopped");
      }
      context.collectWithTimestamp(item, state.slice());
    }

    private void endSlice() {
      context.emitWatermark(new Watermark(state.slice()));
      state = state.nextSlice();
      rowsInSlice = 0;
    }
  }
}
