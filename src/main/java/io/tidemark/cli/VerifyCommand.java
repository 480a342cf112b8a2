package io.tidemark.cli;

import io.tidemark.admin.WholeVerification;
import io.tidemark.config.FactConfig;
import io.tidemark.config.FeedConfig;
import io.tidemark.jdbc.Database;
import io.tidemark.model.TableName;
import io.tidemark.verify.DimensionRange;
import io.tidemark.verify.Verification;
import io.tidemark.verify.VerifyReport;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "verify",
    description = {
      "Compare source and facts, and list the keys that differ.",
      "It is exact while the source and the job are busy, and changes no fact. A full run over all"
          + " facts counts as the job's daily one. Totals that do not fit in memory go to temporary"
          + " files. Exits with 1 if a key differs."
    },
    footer = {
      "  tidemark verify",
      "  tidemark verify --fact fact.SalesDetail --json",
      "  tidemark verify --dimension SaleDate --from 2024-03-01 --to 2024-03-31"
    })
final class VerifyCommand extends PerSourceCommand {
  @Option(
      names = "--json",
      description = "Print every difference, as one JSON document for each source.")
  private boolean json;

  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "List at most so many keys of each fact as text (default: ${DEFAULT-VALUE}).")
  private int limit = DifferenceText.DEFAULT_LIMIT;

  @Option(
      names = "--quick",
      description =
          "Compare only the totals, and do not run each fact's own query on the source. A range"
              + " implies it.")
  private boolean quick;

  @Option(names = "--fact", paramLabel = "TABLE", description = "Compare only this fact.")
  private @Nullable String fact;

  @Option(
      names = "--dimension",
      paramLabel = "NAME",
      description =
          "Compare only a range of this dimension, in the facts that have it. Text is ordered by"
              + " character code, and NULL is in no range.")
  private @Nullable String dimension;

  @Option(names = "--from", paramLabel = "VALUE", description = "The range's lowest value.")
  private @Nullable String from;

  @Option(names = "--to", paramLabel = "VALUE", description = "The range's highest value.")
  private @Nullable String to;

  @Override
  int run(FeedConfig config, Database source, Database warehouse) throws IOException {
    if (limit < 0) {
      throw Errors.usage("--limit cannot be negative.");
    }
    if ((dimension == null) != (from == null && to == null)) {
      throw Errors.usage("A range needs --dimension, and --from or --to or both.");
    }
    Verification verification =
        new Verification(
            source,
            () -> new Database(config.source(), config.tuning()),
            warehouse,
            config,
            new ProgressLines(err()));
    VerifyReport report =
        json ? new DifferenceJson(out(), config) : new DifferenceText(out(), limit);
    DimensionRange.Typed range =
        dimension == null
            ? null
            : new DimensionRange.Typed(FactNames.dimension(dimension), from, to);
    Verification.Depth depth = quick ? Verification.Depth.TOTALS : Verification.Depth.OWN_QUERY;
    Verification.Drift drift =
        fact == null && range == null
            ? WholeVerification.run(verification, warehouse, config, depth, report)
            : verification.run(tables(config), range, depth, report);
    return drift.keys() == 0 ? 0 : 1;
  }

  private List<TableName> tables(FeedConfig config) {
    List<TableName> all = config.facts().stream().map(FactConfig::table).toList();
    return fact == null ? all : FactNames.matching(fact, all, FactNames.IN_FILE);
  }

  @Override
  boolean printsForPrograms() {
    return json;
  }
}
