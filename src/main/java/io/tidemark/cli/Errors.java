package io.tidemark.cli;

import io.tidemark.model.ErrorCode;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.TransientFault;
import io.tidemark.sandbox.SandboxException;
import io.tidemark.sql.Names;
import java.io.PrintWriter;
import java.util.Collection;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns what went wrong into a short message and an exit code. */
final class Errors {
  /** What shells report for a command whose reader has gone. */
  private static final int CLOSED_PIPE = 141;

  /** The JVM would exit with 1, which from verify means drift. */
  private static final int OUT_OF_MEMORY = 4;

  private Errors() {}

  /** Options that do not fit each other or the pipeline file. */
  static TidemarkException usage(String message) {
    return new TidemarkException(ErrorCode.BAD_PIPELINE, message);
  }

  static int reportUsage(ParameterException error) {
    CommandLine command = error.getCommandLine();
    PrintWriter err = command.getErr();
    String seeHelp = "\nSee `" + command.getCommandSpec().qualifiedName() + " --help`.";
    if (error instanceof UnmatchedArgumentException unmatched) {
      err.println(explain(unmatched) + seeHelp);
    } else if (command.getSubcommands().isEmpty()) {
      err.println(error.getMessage() + seeHelp);
    } else {
      command.usage(err);
    }
    return ExitCode.USAGE;
  }

  static int report(Throwable error, PrintWriter err, boolean verbose) {
    if (error instanceof OutOfMemoryError) {
      err.println(
          "The command ran out of memory. Give it more, as with TIDEMARK_JAVA_OPTS=-Xmx2g.");
      return OUT_OF_MEMORY;
    }
    if (error instanceof StandardOutput.Failure failure && failure.isClosedPipe()) {
      return CLOSED_PIPE;
    }
    boolean expected =
        error instanceof TidemarkException
            || error instanceof TransientFault
            || error instanceof SandboxException
            || error instanceof StandardOutput.Failure;
    if (verbose) {
      error.printStackTrace(err);
    } else if (expected) {
      err.println(error.getMessage());
    } else {
      err.println(error + "\nRun again with --verbose to see where it failed.");
    }
    if (error instanceof TidemarkException known) {
      return known.code().exitCode();
    }
    return error instanceof TransientFault ? ErrorCode.UNREACHABLE.exitCode() : ExitCode.SOFTWARE;
  }

  /** Names the command or option that was probably meant. picocli's own guesses are too many. */
  private static String explain(UnmatchedArgumentException error) {
    CommandSpec command = error.getCommandLine().getCommandSpec();
    String typed = error.getUnmatched().get(0);
    if (typed.startsWith("-")) {
      String name = typed.split("=", 2)[0];
      return "Unknown option '" + name + "'." + nearest(name, command.optionsMap().keySet());
    }
    if (command.subcommands().isEmpty()) {
      return "Unexpected argument '" + typed + "'.";
    }
    return "Unknown command '" + typed + "'." + nearest(typed, command.subcommands().keySet());
  }

  private static String nearest(String typed, Collection<String> names) {
    // One-letter options are left out, since each is a single edit away from every other.
    return Names.suggest(typed, names.stream().filter(name -> name.length() > 2).sorted().toList())
        .map(name -> " Did you mean '" + name + "'?")
        .orElse("");
  }
}
