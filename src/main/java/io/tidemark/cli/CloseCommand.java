package io.tidemark.cli;

import static java.util.stream.Collectors.joining;

import io.tidemark.admin.Close;
import io.tidemark.config.FeedConfig;
import io.tidemark.config.PipelineConfig;
import io.tidemark.ir.Closing;
import io.tidemark.jdbc.Database;
import io.tidemark.model.Printable;
import io.tidemark.model.TableName;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "close",
    description = {
      "Fix a fact's totals below a bound, whatever the source does later.",
      "It first verifies those keys. Later changes to them go to <fact>_AfterClose. The job must be"
          + " running, and the source may be purged once this has returned. It is safe to interrupt"
          + " or repeat."
    },
    footer = {
      "  tidemark close --fact SalesDetail --dimension SaleDate --before 2023-01-01",
      "  tidemark close --fact Monthly --dimension Year,Month --before 2024,5"
    })
final class CloseCommand extends PerSourceCommand {
  @Option(
      names = "--fact",
      paramLabel = "TABLE",
      required = true,
      description = "The fact to close. Repeat it for facts that read the same tables.")
  private List<String> facts = new ArrayList<>();

  @Option(
      names = "--dimension",
      paramLabel = "NAME",
      required = true,
      description =
          "Its dimension that has the periods, or several, as in Year,Month. NULL is never closed.")
  private List<String> dimensions = new ArrayList<>();

  @Option(
      names = "--before",
      paramLabel = "VALUE",
      required = true,
      description = "The lowest value that stays open, or one for each dimension.")
  private List<String> before = new ArrayList<>();

  @Option(
      names = "--as-of",
      paramLabel = "AUDIT",
      description = "Close at the totals of an earlier publish, which undoes a purge since.")
  private @Nullable Long asOf;

  @Option(names = "--allow-future", description = "Close keys that new rows may still get.")
  private boolean allowFuture;

  @Option(names = "--allow-drift", description = "Close without comparing with the source.")
  private boolean allowDrift;

  @Option(
      names = "--allow-other-facts",
      description = "Close although a purge would reduce other facts.")
  private boolean allowOtherFacts;

  @Option(names = "--name", paramLabel = "TEXT", description = "Recorded beside the audit row.")
  private @Nullable String name;

  @Option(
      names = "--timeout",
      paramLabel = "DURATION",
      converter = DurationConverter.class,
      description = "The longest wait for the job to publish the latest changes. Default: 15min.")
  private Duration timeout = Duration.ofMinutes(15);

  @Option(
      names = "--reseal",
      description =
          "Accept closed totals as they are, if they were altered or lack a late correction.")
  private boolean reseal;

  @Option(
      names = "--print",
      description = "Only print the SQL that a fact's first close needs, for an administrator.")
  private boolean print;

  @Override
  int run(PipelineConfig config, Database warehouse) throws Exception {
    // The sources share the one table that the script creates.
    return print
        ? forEach(chosen(config).subList(0, 1), (first, source) -> run(first, source, warehouse))
        : super.run(config, warehouse);
  }

  @Override
  int run(FeedConfig config, Database source, Database warehouse) {
    List<TableName> tables =
        facts.stream().map(fact -> FactNames.inFile(fact, config)).distinct().toList();
    Close close = new Close(source, warehouse, config, new ProgressLines(err()));
    if (print) {
      tables.forEach(table -> out().print(close.preparation(table)));
      return 0;
    }
    List<String> names =
        dimensions.stream().flatMap(each -> FactNames.dimensions(each).stream()).toList();
    List<Closing.Limit> bound = Closing.Limit.pair(names, before, /* whole= */ true);
    Close.Outcome outcome =
        close.run(tables, new Close.Request(bound, name, asOf, allowed(), timeout));
    String keys =
        String.join(", ", names)
            + " before "
            + bound.stream().map(Closing.Limit::before).collect(joining(", "));
    for (TableName table : tables) {
      Long auditId =
          outcome.auditIds().entrySet().stream()
              .filter(each -> each.getKey().matches(table))
              .map(Map.Entry::getValue)
              .findFirst()
              .orElse(null);
      out()
          .println(
              Printable.of(
                  auditId == null
                      ? "%s is already closed for %s.".formatted(table, keys)
                      : "%s is closed for %s, as of audit id %s.".formatted(table, keys, auditId)));
    }
    outcome.closings().forEach(closing -> StatusText.unsettled(closing, 0).forEach(out()::println));
    if (outcome.exposed().isEmpty()) {
      out()
          .println(
              "The source's rows for those keys may be purged, once the warehouse is backed up.");
    } else {
      out()
          .println(
              "A purge of its source tables would still reduce these, unless they are closed for"
                  + " the same rows:");
      outcome.exposed().forEach(other -> out().println("  " + Printable.of(other)));
    }
    if (!outcome.noted()) {
      out()
          .println(
              "The source has no marker table to note the close in, so nothing would stop a"
                  + " warehouse that is restored from before it.");
    }
    return 0;
  }

  private Set<Close.Allowed> allowed() {
    Map<Close.Allowed, Boolean> given =
        Map.of(
            Close.Allowed.FUTURE, allowFuture,
            Close.Allowed.DRIFT, allowDrift,
            Close.Allowed.OTHER_FACTS, allowOtherFacts,
            Close.Allowed.RESEAL, reseal);
    return given.keySet().stream().filter(given::get).collect(Collectors.toSet());
  }

  @Override
  boolean printsForPrograms() {
    return print;
  }
}
