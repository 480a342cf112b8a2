package io.tidemark.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;

@Command(
    name = "completion",
    description = "Print a script that completes commands in bash and zsh.",
    footer = "  source <(tidemark completion)")
final class CompletionCommand extends Subcommand {
  @Override
  public Integer call() {
    CommandSpec root = spec.root();
    out().println(AutoComplete.bash(root.name(), root.commandLine()));
    return 0;
  }
}
