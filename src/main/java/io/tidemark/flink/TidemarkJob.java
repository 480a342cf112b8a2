package io.tidemark.flink;

import io.tidemark.config.PipelineConfig;
import io.tidemark.config.PipelineFile;
import io.tidemark.config.QueryCopies;
import java.nio.file.Path;
import java.util.Objects;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * The main class of the job's jar: {@code flink run tidemark.jar --pipeline FILE}. It touches no
 * database, so the machine that submits the job needs neither access nor passwords.
 */
@Command(name = "flink run tidemark.jar")
public final class TidemarkJob {
  @Option(
      names = {"-f", "--pipeline"},
      paramLabel = "FILE")
  private Path pipeline = Path.of("pipeline.yaml");

  /**
   * A copy of the pipeline file to read in its place. The queries are saved beside the copy, so
   * that deploy/upgrade can fall back to it.
   */
  @Option(names = "--read-from", paramLabel = "COPY")
  private @Nullable Path copy;

  /** Builds the job and prints its name, without submitting it. */
  @Option(names = "--dry-run")
  private boolean dryRun;

  @Option(names = "--take-over")
  private boolean takeOver;

  private TidemarkJob() {}

  public static void main(String[] args) throws Exception {
    TidemarkJob options = CommandLine.populateCommand(new TidemarkJob(), args);
    PipelineConfig config =
        PipelineFile.read(
            options.pipeline, Objects.requireNonNullElse(options.copy, options.pipeline));
    if (options.copy != null) {
      QueryCopies.keep(config, options.copy);
    }
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
    Topology.build(env, config, options.takeOver);
    if (options.dryRun) {
      env.getStreamGraph();
      System.out.println("Job name: " + Topology.jobName(config));
    } else {
      env.execute(Topology.jobName(config));
    }
  }
}
