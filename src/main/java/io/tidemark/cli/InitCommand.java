package io.tidemark.cli;

import io.tidemark.admin.Setup;
import io.tidemark.config.PipelineConfig;
import io.tidemark.jdbc.Database;
import io.tidemark.warehouse.install.Installer;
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
      names = "--bar-first-release",
      description = "Keep release 1.0 from writing, even if other pipelines' jobs may run it.")
  private boolean barFirstRelease;

  /** deploy/upgrade passes it, with --dry-run, if it would fall back to the first release. */
  @Option(names = "--keep-first-release", hidden = true)
  private boolean keepFirstRelease;

  @Override
  int run(PipelineConfig config, Database warehouse) {
    Map<Installer.Option, Boolean> given =
        Map.of(
            Installer.Option.WIDEN,
            widen,
            Installer.Option.PREVIEW,
            dryRun && !print,
            Installer.Option.NEW_DATABASE,
            newDatabase,
            Installer.Option.KEEP_REMOVED_ROWS,
            keepRemovedRows,
            Installer.Option.BAR_FIRST_RELEASE,
            barFirstRelease);
    Set<Installer.Option> options =
        given.keySet().stream().filter(given::get).collect(Collectors.toSet());
    Script script =
        print || dryRun
            ? Setup.plan(config, chosen(config), warehouse, options)
            : Setup.run(config, chosen(config), warehouse, options);
    if (keepFirstRelease && script.barsEarlierReleases()) {
      throw Errors.usage(
          "This file would bar the running release from the warehouse, so the upgrade could not"
              + " fall back. Upgrade the jar with the present file first, or give --no-fallback.");
    }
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
