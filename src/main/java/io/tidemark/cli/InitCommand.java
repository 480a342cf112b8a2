package io.tidemark.cli;

import io.tidemark.admin.Setup;
import io.tidemark.config.PipelineConfig;
import io.tidemark.jdbc.Database;
import io.tidemark.warehouse.install.Installer;
import io.tidemark.warehouse.install.Script;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "init",
    description = {
      "Create or migrate the warehouse's tables and views.",
      "It is safe to repeat. Run it before the first start, and again after a change to the"
          + " facts in the pipeline file."
    },
    footer = {"  tidemark init", "  tidemark init --print > warehouse.sql"})
final class InitCommand extends PipelineCommand {
  @Option(names = "--print", description = "Print the SQL instead of running it.")
  private boolean print;

  @Option(names = "--widen", description = "Give existing measure columns the widest type.")
  private boolean widen;

  @Override
  int run(PipelineConfig config, Database source, Database warehouse) {
    Set<Installer.Option> options = widen ? Set.of(Installer.Option.WIDEN) : Set.of();
    if (print) {
      out().print(Setup.plan(source, warehouse, config, options));
      return 0;
    }
    Script script = Setup.run(source, warehouse, config, options);

    out().println("The warehouse is set up for the pipeline " + config.name() + ".");
    script.notes().forEach(out()::println);
    return 0;
  }
}
