package io.tidemark.cli;

import io.tidemark.config.FeedConfig;
import io.tidemark.config.PipelineFile;
import io.tidemark.jdbc.Database;
import java.nio.file.Path;
import java.util.List;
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

  @Option(
      names = "--source",
      paramLabel = "NAME",
      description = "Only this one of the file's sources.")
  @Nullable String sourceName;

  /** A copy to read in the file's place. deploy/upgrade falls back to one. */
  @Option(names = "--read-from", hidden = true)
  private @Nullable Path copy;

  @Override
  public final Integer call() throws Exception {
    FeedConfig config = PipelineFile.read(file, Objects.requireNonNullElse(copy, file));
    try (Database warehouse = new Database(config.warehouse(), config.tuning())) {
      return run(config, warehouse);
    } finally {
      out().flush();
    }
  }

  /** Returns the exit code. */
  abstract int run(FeedConfig config, Database warehouse) throws Exception;

  /** All of the file's sources, or the one that was named. */
  List<FeedConfig> chosen(FeedConfig config) {
    if (sourceName == null) {
      return config.perSource();
    }
    if (config.sources() == null) {
      throw Errors.usage(
          "--source names one of `sources`, but the file has `source`. Leave it out.");
    }
    List<FeedConfig> named =
        config.perSource().stream()
            .filter(each -> sourceName.equalsIgnoreCase(each.sourceName()))
            .toList();
    if (named.isEmpty()) {
      throw Errors.usage(
          "The pipeline file has no source %s. Choose one of %s."
              .formatted(
                  sourceName, config.perSource().stream().map(FeedConfig::sourceName).toList()));
    }
    return named;
  }
}
