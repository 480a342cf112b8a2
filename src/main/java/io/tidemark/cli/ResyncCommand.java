package io.tidemark.cli;

import static java.util.Objects.requireNonNull;

import io.tidemark.admin.ResyncRequest;
import io.tidemark.config.FeedConfig;
import io.tidemark.config.PipelineConfig;
import io.tidemark.jdbc.Database;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "resync",
    description = {
      "Have the job append what makes the facts equal the source.",
      "No fact row is changed, and the source may keep taking writes. A running job does it at"
          + " once, a stopped one when it next starts. It is safe to interrupt or repeat."
    },
    footer = {
      "  tidemark resync --reason 'changes purged on 3 May' --wait",
      "  tidemark resync --db-snapshot Sales_resync"
    })
final class ResyncCommand extends PerSourceCommand {
  @Option(
      names = "--fact",
      paramLabel = "TABLE",
      description = "Rebuild only this fact, while the others go on.")
  private @Nullable String fact;

  @Option(names = "--reason", paramLabel = "TEXT", description = "Recorded beside the audit row.")
  private @Nullable String reason;

  @Option(
      names = "--db-snapshot",
      paramLabel = "NAME",
      description =
          "Read this database snapshot instead of the live tables. If it does not exist, the SQL"
              + " that creates it is printed.")
  private @Nullable String dbSnapshot;

  @Option(
      names = "--wait",
      description =
          "Wait for the result. Exits with 1 if the resync is given up, the job fails, or no job"
              + " runs for the --job-timeout.")
  private boolean wait;

  @Option(
      names = "--job-timeout",
      paramLabel = "DURATION",
      converter = DurationConverter.class,
      description =
          "How long --wait waits for a job to start. Default: three times tuning.writer-timeout, a"
              + " minute.")
  private @Nullable Duration jobTimeout;

  private final Map<FeedConfig, ResyncWatch> requested = new LinkedHashMap<>();

  /** All are requested before any is waited for, so that they run side by side. */
  @Override
  int run(PipelineConfig config, Database warehouse) throws Exception {
    if (dbSnapshot != null && chosen(config).size() > 1) {
      throw Errors.usage("A database snapshot is of one source. Name it with --source.");
    }
    int exitCode = super.run(config, warehouse);
    if (!wait) {
      return exitCode;
    }
    Duration patience =
        Objects.requireNonNullElse(jobTimeout, config.tuning().writerTimeout().multipliedBy(3));
    return Math.max(
        exitCode,
        forEach(
            List.copyOf(requested.keySet()),
            (each, source) -> requireNonNull(requested.get(each)).await(patience) ? 0 : 1));
  }

  @Override
  int run(FeedConfig config, Database source, Database warehouse) {

    List<String> warnings = new ArrayList<>();
    ResyncRequest request =
        ResyncRequest.make(
            source,
            warehouse,
            config,
            fact == null ? null : FactNames.inFile(fact, config),
            reason,
            dbSnapshot,
            warnings::add);
    warnings.forEach(this::warn);

    out()
        .printf(
            request.repeated() ? "Resync %s is already requested.%n" : "Resync %s is requested.%n",
            request.id());
    ResyncWatch watch = ResyncWatch.fromNow(config, warehouse, request.id(), out(), err());
    requested.put(config, watch);
    if (!wait) {
      out()
          .println(
              watch.isJobRunning()
                  ? "The running job does it now. Repeat the command with --wait to follow it."
                  : watch.noJob());
    }
    return 0;
  }
}
