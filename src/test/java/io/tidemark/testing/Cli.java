package io.tidemark.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.cli.Main;
import java.io.PrintWriter;
import java.io.StringWriter;

/** The outcome of a command that ran in this process. */
public record Cli(int exitCode, String out, String err) {
  public static Cli run(String... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int exitCode =
        Main.commandLine(arguments)
            .setOut(new PrintWriter(out))
            .setErr(new PrintWriter(err))
            .execute(arguments);
    return new Cli(exitCode, out.toString(), err.toString());
  }

  public Cli exitsWith(int expected) {
    assertThat(exitCode).as("exit code of:%n%s%s", out, err).isEqualTo(expected);
    return this;
  }
}
