package io.tidemark.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;

import io.tidemark.testing.TestPipeline;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.JobID;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.checkpoint.CheckpointStatsSnapshot;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.runtime.executiongraph.AccessExecution;
import org.apache.flink.runtime.executiongraph.AccessExecutionGraph;
import org.apache.flink.runtime.minicluster.MiniCluster;

/** Does to a pipeline's running job what an operator or a failing machine would, on Flink. */
public final class Jobs {
  /** A cluster keeps its dead TaskManagers in the list that numbers them. */
  private static final Map<MiniCluster, Integer> LOST_TASK_MANAGERS = new WeakHashMap<>();

  private final TestPipeline pipeline;

  /** The pipeline's jobs that start from now on run on Flink. */
  public Jobs(TestPipeline pipeline) {
    this.pipeline = pipeline.onFlink();
  }

  /** Jobs that start from now on take a checkpoint only when asked. */
  public void checkpointByHand() {
    // Flink draws the first checkpoint's delay between these two.
    pipeline
        .flink("execution.checkpointing.interval", "1h")
        .flink("execution.checkpointing.min-pause", "1h");
  }

  public void checkpointByTimer() {
    pipeline
        .flink("execution.checkpointing.interval", "50ms")
        .flink("execution.checkpointing.min-pause", "0ms");
  }

  /** Takes checkpoints until the assertion holds. */
  public void checkpointUntil(Runnable assertion) {
    awaitRunning();
    pipeline.eventually(
        () -> {
          result(cluster().triggerCheckpoint(id()));
          assertion.run();
        });
  }

  /** It publishes nothing, and the job runs on. */
  public String savepoint(Path directory) {
    awaitRunning();
    return result(
        cluster()
            .triggerSavepoint(
                id(), directory.toUri().toString(), false, SavepointFormatType.CANONICAL));
  }

  public String stopWithSavepoint(Path directory, boolean drain) {
    awaitRunning();
    String savepoint =
        result(
            cluster()
                .stopWithSavepoint(
                    id(), directory.toUri().toString(), drain, SavepointFormatType.CANONICAL));
    pipeline.job().await();
    pipeline.stop();
    return savepoint;
  }

  /** Jobs that start from now on restore this savepoint. */
  public TestPipeline from(String savepoint) {
    return pipeline.flink("execution.state-recovery.path", savepoint);
  }

  public TestPipeline fromNoState() {
    return pipeline.withoutFlink("execution.state-recovery.path");
  }

  /** Replaces the TaskManager, and returns once all tasks run again. */
  public void failTasks() {
    awaitRunning();
    int before = restarts();
    result(
        cluster().terminateTaskManager(LOST_TASK_MANAGERS.merge(cluster(), 1, Integer::sum) - 1));
    try {
      cluster().startTaskManager();
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
    pipeline.eventually(() -> assertThat(restarts()).isGreaterThan(before));
    awaitRunning();
  }

  public int restarts() {
    return tasks().stream().mapToInt(AccessExecution::getAttemptNumber).max().orElseThrow();
  }

  public void awaitCheckpoints(int more) {
    long goal = completedCheckpoints() + more;
    pipeline.eventually(() -> assertThat(completedCheckpoints()).isGreaterThanOrEqualTo(goal));
  }

  public long completedCheckpoints() {
    return checkpoints().getCounts().getNumberOfCompletedCheckpoints();
  }

  public long largestCheckpointBytes() {
    return checkpoints().getSummaryStats().getStateSizeStats().getMaximum();
  }

  private void awaitRunning() {
    pipeline.eventually(
        () ->
            assertThat(tasks())
                .extracting(AccessExecution::getState)
                .containsOnly(ExecutionState.RUNNING));
  }

  private List<AccessExecution> tasks() {
    List<AccessExecution> tasks = new ArrayList<>();
    graph().getAllExecutionVertices().forEach(task -> tasks.add(task.getCurrentExecutionAttempt()));
    return tasks;
  }

  private CheckpointStatsSnapshot checkpoints() {
    awaitRunning();
    return graph().getCheckpointStatsSnapshot();
  }

  private AccessExecutionGraph graph() {
    return result(cluster().getExecutionGraph(id()));
  }

  public JobID id() {
    return result(cluster().listJobs()).iterator().next().getJobId();
  }

  LocalJob local() {
    return assertInstanceOf(FlinkJob.class, pipeline.job(), "Ask for Flink before the start")
        .local();
  }

  private MiniCluster cluster() {
    return local().cluster();
  }

  private static <T> T result(CompletableFuture<T> future) {
    return future.orTimeout(TestPipeline.PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
  }
}
