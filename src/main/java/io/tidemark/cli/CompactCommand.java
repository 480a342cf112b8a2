package io.tidemark.cli;

import io.tidemark.admin.Compact;
import io.tidemark.config.FeedConfig;
import io.tidemark.jdbc.Database;
import io.tidemark.warehouse.install.Blockers;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "compact",
    description = {
      "Keep one publish a day of older history.",
      "Totals do not change, and neither does any audit id that is kept. It runs beside the job,"
          + " and is safe to interrupt or repeat."
    },
    footer = {"  tidemark compact --older-than 30d", "  tidemark compact --older-than 30d --apply"})
final class CompactCommand extends PerSourceCommand {
  @Option(
      names = "--older-than",
      paramLabel = "DURATION",
      required = true,
      converter = DurationConverter.class,
      description = "Compact the days that ended at least this long ago, such as 30d.")
  private Duration olderThan = Duration.ZERO;

  @Option(names = "--apply", description = "Compact. Without it, the publishes are only counted.")
  private boolean apply;

  @Override
  int run(FeedConfig config, Database source, Database warehouse) {
    Compact compact = new Compact(warehouse, config, olderThan);
    Compact.Counts counts =
        apply
            ? new Blockers(warehouse).named(() -> compact.apply(new ProgressLines(err())))
            : compact.preview();
    if (counts.publishes() == counts.kept()) {
      out().println("There is nothing to compact.");
    } else {
      out()
          .printf(
              apply
                  ? "%s publishes are compacted to %s.%n"
                  : "%s publishes would become %s. Add --apply to do it.%n",
              counts.publishes(),
              counts.kept());
    }
    return 0;
  }
}
