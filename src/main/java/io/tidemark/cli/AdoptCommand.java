package io.tidemark.cli;

import io.tidemark.admin.Adoption;
import io.tidemark.config.FeedConfig;
import io.tidemark.config.PipelineConfig;
import io.tidemark.jdbc.Database;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "adopt",
    description = {
      "Take over a stored procedure's tables, with no reload.",
      "Disable the procedure first. This does the work of init, and compares the facts with the"
          + " source at the procedure's mark. If they differ it exits with 1, and a resync must"
          + " come before the job starts."
    },
    footer = "  tidemark adopt --pipeline sales.yaml")
final class AdoptCommand extends PerSourceCommand {
  @Option(
      names = "--leave-out",
      paramLabel = "COLUMN",
      description = "A column of the table that the job need not fill. May be repeated.")
  private List<String> leaveOut = new ArrayList<>();

  @Override
  int run(PipelineConfig config, Database warehouse) throws Exception {
    if (config.hasSources()) {
      throw Errors.usage(
          "A stored procedure's table has the rows of one database. Adopt it with a file that has"
              + " `source`, and then change that to `sources`.");
    }
    return super.run(config, warehouse);
  }

  @Override
  int run(FeedConfig config, Database source, Database warehouse) {
    Adoption.Outcome outcome =
        new Adoption(source, warehouse, config, new ProgressLines(err()))
            .run(leaveOut, new DifferenceText(out(), DifferenceText.DEFAULT_LIMIT));
    if (outcome.adopted().isEmpty()) {
      out().println("The pipeline " + config.name() + " has no table left to adopt.");
      return 0;
    }
    outcome.adopted().forEach(table -> out().println("Adopted " + table + "."));
    outcome.notes().forEach(out()::println);
    out()
        .println(
            "Disable the stored procedure and whatever schedules it: if it runs again, the job"
                + " stops.");
    out()
        .println(
            outcome.matches()
                ? "Then start the job."
                : "Then run `tidemark resync` to append the corrections, and start the job.");
    return outcome.matches() ? 0 : 1;
  }
}
