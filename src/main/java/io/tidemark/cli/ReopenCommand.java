package io.tidemark.cli;

import io.tidemark.admin.Reopen;
import io.tidemark.config.FeedConfig;
import io.tidemark.jdbc.Database;
import io.tidemark.model.Printable;
import io.tidemark.model.TableName;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "reopen",
    description = {
      "Append what a close has set aside, and follow those keys again.",
      "It refuses to take in a purge, for which it needs the job to be running. It is safe to"
          + " interrupt or repeat."
    },
    footer = {
      "  tidemark reopen --fact SalesDetail --from 2024-03-01",
      "  tidemark reopen --fact SalesDetail --from 2024-03-01 --apply"
    })
final class ReopenCommand extends PerSourceCommand {
  @Option(
      names = "--fact",
      paramLabel = "TABLE",
      required = true,
      description = "The fact to reopen.")
  private String fact = "";

  @Option(
      names = "--from",
      paramLabel = "VALUE",
      description =
          "The lowest value to reopen, or one for each of the bound's dimensions. By default, all"
              + " are.")
  private List<String> from = new ArrayList<>();

  @Option(
      names = "--allow-purge",
      description = "Also take rows that the source has deleted out of the totals.")
  private boolean allowPurge;

  @Option(
      names = "--lost",
      description = "Only give up a close that a restore of the warehouse has lost.")
  private boolean lost;

  @Option(
      names = "--timeout",
      paramLabel = "DURATION",
      converter = DurationConverter.class,
      description = "The longest wait for the job to publish the latest changes. Default: 15min.")
  private Duration timeout = Duration.ofMinutes(15);

  @Option(names = "--apply", description = "Reopen. Without it, the effect is only shown.")
  private boolean apply;

  @Override
  int run(FeedConfig config, Database source, Database warehouse) {
    TableName table = FactNames.inFile(fact, config);
    Reopen reopen = new Reopen(source, warehouse, config, table, from);
    out().println(lost ? giveUp(reopen, table) : reopen(reopen, table));
    return 0;
  }

  private String reopen(Reopen reopen, TableName table) {
    String range = from.isEmpty() ? "" : " from " + Printable.of(String.join(", ", from));
    String none = "%s has no closed keys%s.".formatted(table, range);
    Reopen.Preview preview = reopen.preview().orElse(null);
    if (preview == null) {
      return none;
    }
    if (!apply) {
      return "Reopening %s%s would append %s. %s"
          .formatted(
              table,
              range,
              StatusText.net(preview.net()),
              preview.mayHavePurge()
                  ? "Some of that is a purge, or may be. Add --apply --allow-purge to take it out"
                      + " of the totals."
                  : "Add --apply to do it.");
    }
    if (!allowPurge) {
      reopen.requireNoPurge(timeout, new ProgressLines(err()));
    }
    return reopen
        .apply(allowPurge)
        .map(rows -> "%s is open%s. Rows appended: %s.".formatted(table, range, rows))
        .orElse(none);
  }

  private String giveUp(Reopen reopen, TableName table) {
    if (!from.isEmpty()) {
      throw Errors.usage("--lost reopens nothing that the warehouse has closed. Leave --from out.");
    }
    if (reopen.lostCloses(apply) == 0) {
      return "The warehouse has every close of %s that the source knows of.".formatted(table);
    }
    return apply
        ? "The job can start, and will take any purge since the lost close out of %s. `tidemark close --as-of` undoes that."
            .formatted(table)
        : "The warehouse has lost a close of %s. Add --apply to go on without it.".formatted(table);
  }
}
