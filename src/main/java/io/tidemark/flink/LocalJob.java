package io.tidemark.flink;

import io.tidemark.config.PipelineConfig;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.TidemarkException;
import io.tidemark.spill.TemporaryFolder;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.client.JobInitializationException;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.util.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** The job on a Flink of its own in this process. */
public final class LocalJob implements AutoCloseable {
  private static final String LOOPBACK = "127.0.0.1";

  private static final Map<String, String> DEFAULTS =
      Map.ofEntries(
          Map.entry("parallelism.default", "1"),
          Map.entry("execution.checkpointing.interval", "400ms"),
          // A barrier waits behind a publish, and a load is one publish.
          Map.entry("execution.checkpointing.timeout", "1h"),
          // In one process, a restart mends nothing that fails a checkpoint, such as a full disk.
          // It would only end the heartbeat that reports the stall.
          Map.entry(
              "execution.checkpointing.tolerable-failed-checkpoints",
              String.valueOf(Integer.MAX_VALUE)),
          Map.entry("restart-strategy.type", "exponential-delay"),
          Map.entry("restart-strategy.exponential-delay.max-backoff", "30s"),
          Map.entry("rest.bind-address", LOOPBACK),
          // rest.bind-port defaults to rest.port, so setting only this lets a user override either.
          Map.entry("rest.port", "0"),
          Map.entry("jobmanager.bind-host", LOOPBACK),
          Map.entry("taskmanager.bind-host", LOOPBACK),
          // By default, any page in a browser on this machine may read the web UI's answers.
          Map.entry("web.access-control-allow-origin", "http://" + LOOPBACK),
          // These only hide buttons. LocalCluster removes what is behind them.
          Map.entry("web.submit.enable", "false"),
          Map.entry("web.cancel.enable", "false"));

  private final MiniCluster cluster;
  private final TemporaryFolder folder;
  private final FolderWatch watch;
  private final CompletableFuture<JobResult> result;

  private LocalJob(
      MiniCluster cluster, TemporaryFolder folder, CompletableFuture<JobResult> result) {
    this.cluster = cluster;
    this.folder = folder;
    this.watch = new FolderWatch(folder);
    this.result = result;
  }

  /** Takes Flink's own configuration keys in {@code settings}. */
  public static LocalJob start(
      PipelineConfig config, boolean takeOver, Map<String, String> settings, boolean webUi)
      throws Exception {
    TemporaryFolder folder = createFolder();
    Configuration configuration = Configuration.fromMap(DEFAULTS);
    // Without a folder Flink keeps checkpoints in memory, up to 5 MB: less than a slice's windows.
    configuration.setString("execution.checkpointing.dir", folder.path().toUri().toString());
    // The default is one folder for all users, and only the first of them could write to it.
    configuration.setString("web.tmpdir", folder.path().toString());
    // Flink unpacks a large jar here, which would otherwise stay behind after a kill.
    configuration.setString("io.tmp.dirs", folder.path().toString());
    settings.forEach(configuration::setString);
    MiniCluster cluster = null;
    try {
      JobGraph graph = graph(config, takeOver, configuration);
      cluster =
          new LocalCluster(
              new MiniClusterConfiguration.Builder()
                  .setConfiguration(configuration)
                  .setCommonBindAddress(LOOPBACK)
                  .setNumSlotsPerTaskManager(graph.getMaximumParallelism())
                  .build(),
              webUi);
      cluster.start();
      cluster.submitJob(graph).get();
      return new LocalJob(cluster, folder, cluster.requestJobResult(graph.getJobID()));
    } catch (Exception e) {
      Optional<String> trouble = folder.trouble();
      release(cluster, folder);
      if (trouble.isPresent() && !(e instanceof TidemarkException)) {
        throw new TidemarkException(
            ErrorCode.CHECK_FAILED, "Flink cannot start: %s\n%s".formatted(e, trouble.get()), e);
      }
      throw e;
    }
  }

  private static TemporaryFolder createFolder() {
    try {
      return TemporaryFolder.create("flink");
    } catch (IOException e) {
      Path parent = TemporaryFolder.parent();
      throw new TidemarkException(
          ErrorCode.CHECK_FAILED,
          "Flink needs the temporary folder %s, which %s. %s"
              .formatted(
                  parent,
                  Files.exists(parent) ? "cannot be written: " + e : "does not exist",
                  TemporaryFolder.FIX),
          e);
    }
  }

  private static JobGraph graph(
      PipelineConfig config, boolean takeOver, Configuration configuration) {
    try {
      StreamExecutionEnvironment env = new StreamExecutionEnvironment(configuration);
      Topology.build(env, config, takeOver);
      StreamGraph graph = env.getStreamGraph();
      graph.setJobName(Topology.jobName(config));
      return graph.getJobGraph();
    } catch (IllegalArgumentException e) {
      throw new TidemarkException(
          ErrorCode.BAD_FLINK_SETTINGS, "Flink refuses a setting: " + e.getMessage(), e);
    }
  }

  /** The web UI's address. The job must have been started with {@code webUi}. */
  public URI webUi() {
    return cluster.getRestAddress().join();
  }

  public boolean hasEnded() {
    return result.isDone();
  }

  /** Waits for the job to end, and throws what ended it unless it was stopped. */
  public void await() {
    Optional<Throwable> failure =
        result
            .join()
            .getSerializedThrowable()
            .map(error -> error.deserializeError(getClass().getClassLoader()));
    if (failure.isPresent()) {
      throw ExceptionUtils.findThrowable(failure.get(), TidemarkException.class)
          .<RuntimeException>map(error -> error)
          .orElseGet(() -> explain(failure.get()));
    }
  }

  private static RuntimeException explain(Throwable failure) {
    Throwable root = failure;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    if (failure instanceof JobInitializationException) {
      return new TidemarkException(
          ErrorCode.BAD_FLINK_SETTINGS,
          "Flink cannot start the job with these settings: " + root.getMessage(),
          failure);
    }
    return new IllegalStateException("The job failed: " + root, failure);
  }

  Path folder() {
    return folder.path();
  }

  MiniCluster cluster() {
    return cluster;
  }

  @Override
  public void close() {
    watch.close();
    release(cluster, folder);
  }

  /** What was read but not published is read again by the next start. */
  private static void release(@Nullable MiniCluster cluster, TemporaryFolder folder) {
    if (cluster != null) {
      if (cluster.isRunning()) {
        // Cancelling first lets the source hand the pipeline back.
        cluster.listJobs().join().stream()
            .filter(job -> !job.getJobState().isGloballyTerminalState())
            .forEach(
                job ->
                    cluster
                        .cancelJob(job.getJobId())
                        .thenCompose(ack -> cluster.requestJobResult(job.getJobId()))
                        .handle((ended, failure) -> true)
                        .join());
      }
      cluster.closeAsync().join();
    }
    folder.close();
  }
}
