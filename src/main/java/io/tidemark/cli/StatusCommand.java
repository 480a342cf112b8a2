package io.tidemark.cli;

import io.tidemark.config.FeedConfig;
import io.tidemark.jdbc.Database;
import io.tidemark.model.Printable;
import io.tidemark.model.Spans;
import io.tidemark.status.Health;
import io.tidemark.status.PipelineStatus;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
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
              + " capture or the job has stopped. Also if the facts have drifted from the source,"
              + " or the job's verify is failing or over a day late.")
  private @Nullable Duration maxLag;

  @Override
  int run(FeedConfig config, Database source, Database warehouse) {
    PipelineStatus status = PipelineStatus.read(config, source, warehouse);
    out().println(json ? StatusJson.of(status, config).toPrettyString() : StatusText.of(status));
    status.errors().forEach(error -> err().println(error.getMessage()));
    List<String> breaches = maxLag == null ? List.of() : breaches(status, maxLag);
    breaches.forEach(why -> err().println("--max-lag is not met: " + Printable.lines(why)));
    return status.errors().stream()
        .mapToInt(error -> error.code().exitCode())
        .max()
        .orElse(breaches.isEmpty() ? 0 : 1);
  }

  private static List<String> breaches(PipelineStatus status, Duration limit) {
    return Stream.of(
            breach(status.health(), limit).map(why -> why + "."),
            Optional.ofNullable(status.warehouse()).flatMap(stored -> stored.upkeep().alarm()))
        .flatMap(Optional::stream)
        .toList();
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
