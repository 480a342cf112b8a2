package io.tidemark.cli;

import io.tidemark.check.Checkup;
import io.tidemark.check.CrossSourceCheck;
import io.tidemark.check.ViewSurvey;
import io.tidemark.config.PipelineConfig;
import io.tidemark.config.PipelineFile;
import io.tidemark.config.QueryObstacles;
import io.tidemark.jdbc.Database;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.Finding;
import io.tidemark.model.Finding.Level;
import io.tidemark.model.Findings;
import io.tidemark.model.Printable;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "check",
    description = {
      "List every problem with connections, rights, CDC and columns.",
      "It only reads, and gives each problem with its fix. Exits with 1 if it finds one, or"
          + " with 3 if a database is out of reach."
    },
    footer = {"  tidemark check -f sales.yaml", "  tidemark check --rows"})
final class CheckCommand extends PipelineCommand {
  private static final int LABEL_WIDTH = 13;

  @Option(
      names = "--rows",
      description =
          "Also scan the source's tables and unpublished changes, and show the first row that an"
              + " expression fails on.")
  private boolean rows;

  @Option(
      names = "--views",
      description = "Instead, say which of the source's views a fact can keep. It needs no CDC.")
  private boolean views;

  private final CrossSourceCheck across = new CrossSourceCheck();

  @Override
  PipelineConfig read(Path pipeline, Path from) {
    return PipelineFile.readWithObstacles(pipeline, from);
  }

  @Override
  int run(PipelineConfig config, Database warehouse) throws Exception {
    if (views && rows) {
      throw badArgument("--views reads no rows. Leave out one of --views and --rows.");
    } else if (views) {
      return forEach(
          chosen(config), (feed, source) -> report(source.call(sql -> ViewSurvey.of(sql, feed))));
    }
    int exitCode =
        forEach(
            chosen(config),
            (feed, source) -> report(Checkup.all(config, feed, source, warehouse, across, rows)));
    if (chosen(config).size() > 1) {
      out().println("== across the sources");
      exitCode = Math.max(exitCode, report(across.findings()));
    }
    // A query that no fact can follow makes the file invalid, with the same exit code as in every
    // other command.
    return QueryObstacles.of(config.first()).hasProblems()
        ? ErrorCode.BAD_PIPELINE.exitCode()
        : exitCode;
  }

  private int report(Findings findings) {
    // The worst come last, where a terminal leaves them in view.
    for (Level level : Level.values()) {
      findings.of(level).forEach(this::print);
    }
    List<Finding> problems = findings.of(Level.PROBLEM);
    out()
        .printf(
            "%nProblems: %s. Warnings: %s. Not checked: %s.%n",
            problems.size(),
            findings.of(Level.WARNING).size(),
            findings.of(Level.NOT_CHECKED).size());
    if (problems.stream().anyMatch(problem -> problem.code() == ErrorCode.UNREACHABLE)) {
      return ErrorCode.UNREACHABLE.exitCode();
    }
    return problems.isEmpty() ? 0 : ErrorCode.CHECK_FAILED.exitCode();
  }

  private void print(Finding finding) {
    String label = finding.level().name().toLowerCase(Locale.ROOT).replace('_', ' ');
    for (String line : Printable.lines(finding.message()).lines().toList()) {
      out().println(label + " ".repeat(LABEL_WIDTH - label.length()) + line);
      label = "";
    }
  }
}
