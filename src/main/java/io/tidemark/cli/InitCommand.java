package io.tidemark.cli;

import io.tidemark.admin.Init;
import io.tidemark.config.PipelineConfig;
import io.tidemark.jdbc.Database;
import io.tidemark.warehouse.install.InitPlanner;
import io.tidemark.warehouse.install.Script;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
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

  @Option(
      names = "--dry-run",
      description = "Only say what it would do, and fail if it could not. The job may be running.")
  private boolean dryRun;

  @Option(
      names = "--new-database",
      description = "Confirm that no new source is an old one under another name.")
  private boolean newDatabase;

  @Option(
      names = "--keep-removed-rows",
      description = "Edit facts although a removed source's rows keep the old definition.")
  private boolean keepRemovedRows;

  @Option(
      names = "--keep-closed-rows",
      description = "Add a column although it is NULL in closed keys that the source cannot fill.")
  private boolean keepClosedRows;

  @Override
  int run(PipelineConfig config, Database warehouse) {
    Map<InitPlanner.Option, Boolean> given =
        Map.of(
            InitPlanner.Option.WIDEN,
            widen,
            InitPlanner.Option.PREVIEW,
            dryRun && !print,
            InitPlanner.Option.NEW_DATABASE,
            newDatabase,
            InitPlanner.Option.KEEP_REMOVED_ROWS,
            keepRemovedRows,
            InitPlanner.Option.KEEP_CLOSED_ROWS,
            keepClosedRows);
    Set<InitPlanner.Option> options =
        given.keySet().stream().filter(given::get).collect(Collectors.toSet());
    Init init = new Init(config, chosen(config), warehouse, options);
    Script script = print ? init.plan() : dryRun ? init.dryRun() : init.run();
    script.warnings().forEach(this::warn);
    if (print) {
      out().print(script);
      return 0;
    }
    out()
        .println(
            dryRun && !script.isEmpty()
                ? "`tidemark init` can set the warehouse up. Nothing was changed."
                : "The warehouse is set up for the pipeline " + config.name() + ".");
    script.notes().forEach(out()::println);
    return 0;
  }
}
