package io.tidemark.cli;

import io.tidemark.config.PipelineConfig;
import io.tidemark.config.PipelineFile;
import io.tidemark.jdbc.Database;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command that works on a pipeline file. Each database is connected to only when it is used. */
abstract class PipelineCommand extends Subcommand {
  @Option(
      names = {"-f", "--pipeline"},
      paramLabel = "FILE",
      description = "The pipeline file (default: ${DEFAULT-VALUE}).")
  private Path file = Path.of("pipeline.yaml");

  /** A copy to read in the file's place. deploy/upgrade falls back to one. */
  @Option(names = "--read-from", hidden = true)
  private @Nullable Path copy;

  @Override
  public final Integer call() throws Exception {
    PipelineConfig config = PipelineFile.read(file, Objects.requireNonNullElse(copy, file));
    try (Database source = new Database(config.source(), config.tuning());
        Database warehouse = new Database(config.warehouse(), config.tuning())) {
      return run(config, source, warehouse);
    } finally {
      out().flush();
    }
  }

  /** Returns the exit code. */
  abstract int run(PipelineConfig config, Database source, Database warehouse) throws Exception;
}
