package io.tidemark.cli;

import io.tidemark.config.PipelineConfig;
import io.tidemark.jdbc.Database;
import io.tidemark.model.Spans;
import io.tidemark.status.Health;
import io.tidemark.status.PipelineStatus;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "status",
    description = {
      "Show how current the facts are, and which stage is behind.",
      "It asks only the databases, so it needs no way to reach Flink."
    },
    footer = {"  tidemark status", "  tidemark status --json --max-lag 2min"})
final class StatusCommand extends PerSourceCommand {
  @Option(names = "--json", description = "Print one JSON object for each source.")
  private boolean json;

  @Option(
      names = "--max-lag",
      paramLabel = "DURATION",
      converter = DurationConverter.class,
      description =
          "Exit with 1 if the lag is longer than this (such as 30s or 5min) or unknown, or if"
              + " capture or the job has stopped.")
  private @Nullable Duration maxLag;

  @Override
  int run(PipelineConfig config, Database source, Database warehouse) {
    PipelineStatus status = PipelineStatus.read(config, source, warehouse);
    out().println(json ? StatusJson.of(status, config).toPrettyString() : StatusText.of(status));
    status.errors().forEach(error -> err().println(error.getMessage()));
    Optional<String> breach = maxLag == null ? Optional.empty() : breach(status.health(), maxLag);
    breach.ifPresent(why -> err().println("--max-lag is not met: " + why + "."));
    return status.errors().stream()
        .mapToInt(error -> error.code().exitCode())
        .max()
        .orElse(breach.isPresent() ? 1 : 0);
  }

  private static Optional<String> breach(Health health, Duration limit) {
    Duration lag = health.lags().total();
    if (health.verdict().isStopped()) {
      return Optional.of(health.verdict().label());
    } else if (lag == null) {
      return Optional.of("the lag is unknown");
    }
    return lag.compareTo(limit) > 0
        ? Optional.of("the lag is " + Spans.text(lag))
        : Optional.empty();
  }

  @Override
  boolean printsForPrograms() {
    return json;
  }
}
