package io.tidemark.cli;

import io.tidemark.model.Printable;
import io.tidemark.model.TableName;
import io.tidemark.sql.Names;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** A command that returns its exit code. Both of its streams flush at the end of each line. */
abstract class Subcommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  PrintWriter out() {
    return spec.commandLine().getOut();
  }

  /** For progress and warnings, which a pipe should not get. */
  PrintWriter err() {
    return spec.commandLine().getErr();
  }

  void warn(String warning) {
    err().println("Warning: " + Printable.lines(warning));
  }

  TableName tableArgument(String typed) {
    try {
      return Names.table(typed);
    } catch (IllegalArgumentException e) {
      throw badArgument(Printable.of(String.valueOf(e.getMessage())));
    }
  }

  /** It is printed with a pointer to the command's help. */
  ParameterException badArgument(String problem) {
    return new ParameterException(spec.commandLine(), problem);
  }
}
