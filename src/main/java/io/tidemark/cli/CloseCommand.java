package io.tidemark.cli;

import io.tidemark.admin.Close;
import io.tidemark.config.FeedConfig;
import io.tidemark.config.PipelineConfig;
import io.tidemark.ir.Closing;
import io.tidemark.jdbc.Database;
import io.tidemark.model.Printable;
import io.tidemark.model.TableName;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "close",
    description = {
      "Fix a fact's totals below a value, whatever the source does later.",
      "Later changes to those keys go to <fact>_AfterClose. The job must be running, and the source"
          + " may be purged once this has returned. It is safe to interrupt or repeat."
    },
    footer = {"  tidemark close --fact SalesDetail --dimension SaleDate --before 2023-01-01"})
final class CloseCommand extends PerSourceCommand {
  @Option(
      names = "--fact",
      paramLabel = "TABLE",
      required = true,
      description = "The fact to close.")
  private String fact = "";

  @Option(
      names = "--dimension",
      paramLabel = "NAME",
      required = true,
      description = "Its dimension that has the periods. NULL is never closed.")
  private String dimension = "";

  @Option(
      names = "--before",
      paramLabel = "VALUE",
      required = true,
      description = "The lowest value that stays open.")
  private String before = "";

  @Option(names = "--name", paramLabel = "TEXT", description = "Recorded beside the audit row.")
  private @Nullable String name;

  @Option(
      names = "--timeout",
      paramLabel = "DURATION",
      converter = DurationConverter.class,
      description = "The longest wait for the job to publish the latest changes. Default: 15min.")
  private Duration timeout = Duration.ofMinutes(15);

  @Option(names = "--reseal", description = "Accept closed totals that have been altered by hand.")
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
    TableName table = FactNames.inFile(fact, config);
    Close close = new Close(source, warehouse, config, table);
    if (print) {
      out().print(close.preparation());
      return 0;
    }
    Optional<Long> auditId =
        close.run(
            new Close.Request(FactNames.dimension(dimension), before, name, reseal),
            timeout,
            new ProgressLines(err()));
    out()
        .println(
            Printable.of(
                auditId
                    .map(
                        id ->
                            "%s is closed for %s before %s, as of audit id %s."
                                .formatted(table, dimension, before, id))
                    .orElse(
                        "%s is already closed for %s before %s."
                            .formatted(table, dimension, before))));
    List<Close.Exposed> exposed = close.exposed();
    if (exposed.isEmpty()) {
      out()
          .println(
              "The source's rows for those keys may be purged, once the warehouse is backed up.");
      return 0;
    }
    out()
        .println(
            "A purge of its source tables would still reduce these, unless they are closed for the"
                + " same rows:");
    for (Close.Exposed other : exposed) {
      Closing closing = other.closing();
      out()
          .println(
              Printable.of(
                  "  "
                      + other.table()
                      + (other.feed().equals(config.name())
                          ? ""
                          : " of the pipeline " + other.feed())
                      + (closing == null
                          ? ""
                          : ", closed for %s before %s"
                              .formatted(closing.dimension(), closing.before()))));
    }
    return 0;
  }

  @Override
  boolean printsForPrograms() {
    return print;
  }
}
