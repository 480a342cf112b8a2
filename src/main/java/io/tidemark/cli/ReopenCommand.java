package io.tidemark.cli;

import io.tidemark.admin.Reopen;
import io.tidemark.config.FeedConfig;
import io.tidemark.jdbc.Database;
import io.tidemark.model.Printable;
import io.tidemark.model.TableName;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "reopen",
    description = {
      "Append what a close has set aside, and follow those keys again.",
      "If the source has been purged since, that takes the purged rows out of the totals. It is"
          + " safe to interrupt or repeat."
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
      description = "The lowest value to reopen. By default, all are.")
  private @Nullable String from;

  @Option(names = "--apply", description = "Reopen. Without it, the effect is only shown.")
  private boolean apply;

  @Override
  int run(FeedConfig config, Database source, Database warehouse) {
    TableName table = FactNames.inFile(fact, config);
    String range = from == null ? "" : " from " + Printable.of(from);
    Reopen reopen = new Reopen(warehouse, config, table, from);
    Optional<String> outcome =
        reopen
            .preview()
            .map(StatusText::net)
            .flatMap(
                net ->
                    apply
                        ? reopen
                            .apply()
                            .map(
                                rows ->
                                    "%s is open%s. Rows appended: %s. `tidemark verify` shows whether the source has lost any of those keys unseen."
                                        .formatted(table, range, rows))
                        : Optional.of(
                            "Reopening %s%s would append %s. Add --apply to do it."
                                .formatted(table, range, net)));
    out().println(outcome.orElse("%s has no closed keys%s.".formatted(table, range)));
    return 0;
  }
}
