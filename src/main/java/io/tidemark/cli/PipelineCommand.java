package io.tidemark.cli;

import io.tidemark.config.FeedConfig;
import io.tidemark.config.PipelineConfig;
import io.tidemark.config.PipelineFile;
import io.tidemark.jdbc.Database;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.TransientFault;
import java.nio.file.Path;
import java.util.ArrayList;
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
    PipelineConfig config = read(file, Objects.requireNonNullElse(copy, file));
    try (Database warehouse = new Database(config.first().warehouse(), config.tuning())) {
      return run(config, warehouse);
    } finally {
      out().flush();
    }
  }

  PipelineConfig read(Path pipeline, Path from) {
    return PipelineFile.read(pipeline, from);
  }

  /** Returns the exit code. */
  abstract int run(PipelineConfig config, Database warehouse) throws Exception;

  /** All of the file's sources, or the one that was named. */
  List<FeedConfig> chosen(PipelineConfig config) {
    if (sourceName == null) {
      return config.feeds();
    }
    if (!config.hasSources()) {
      throw Errors.usage(
          "--source names one of `sources`, but the file has `source`. Leave it out.");
    }
    List<FeedConfig> named =
        config.feeds().stream()
            .filter(each -> sourceName.equalsIgnoreCase(each.sourceName()))
            .toList();
    if (named.isEmpty()) {
      throw Errors.usage(
          "The pipeline file has no source %s. Choose one of %s."
              .formatted(sourceName, config.feeds().stream().map(FeedConfig::sourceName).toList()));
    }
    return named;
  }

  /** Returns the exit code. */
  interface Work {
    int on(FeedConfig config, Database source) throws Exception;
  }

  /** Whether its output is SQL or JSON, in which a heading has no place. */
  boolean printsForPrograms() {
    return false;
  }

  /** Returns the highest exit code. */
  int forEach(List<FeedConfig> sources, Work work) throws Exception {
    int exitCode = 0;
    List<String> failed = new ArrayList<>();
    for (FeedConfig config : sources) {
      int own = forOne(config, work);
      exitCode = Math.max(exitCode, own);
      if (own != 0) {
        failed.add(config.label("%s"));
      }
    }
    if (sources.size() > 1 && !failed.isEmpty()) {
      err()
          .printf(
              "%s of %s sources need a look: %s.%n",
              failed.size(), sources.size(), String.join(", ", failed));
    }
    return exitCode;
  }

  private int forOne(FeedConfig config, Work work) throws Exception {
    try (Database source = new Database(config.source(), config.tuning())) {
      if (!printsForPrograms()) {
        out().append(config.label("== %s%n")).flush();
      }
      return work.on(config, source);
    } catch (TidemarkException | TransientFault e) {

      err().print(config.label("%s: "));
      return Errors.report(
          e, err(), spec.root().userObject() instanceof Main main && main.isVerbose());
    }
  }
}
