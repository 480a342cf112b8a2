package io.tidemark.cli;

import io.tidemark.cli.demo.Demo;
import io.tidemark.cli.demo.View;
import io.tidemark.flink.LocalJob;
import io.tidemark.sandbox.Sandbox;
import java.io.Closeable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CancellationException;
import org.apache.commons.io.file.PathUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "demo",
    description = {
      "Watch the job keep a small mart current, with nothing to set up.",
      "Runs a sandbox, a sales workload and the job in this process. At the end it compares"
          + " source and facts, and exits 0 only if they match."
    },
    footer = {"  tidemark demo", "  tidemark demo --seconds 600 --web-ui"})
final class DemoCommand extends Subcommand {
  @Option(
      names = "--seconds",
      paramLabel = "N",
      description = "How long the sales go on (default: ${DEFAULT-VALUE}).")
  private int seconds = 30;

  @Mixin private WebUiOption webUi;
  @Mixin private PgBinOption postgres;

  @Override
  public Integer call() throws Exception {
    if (seconds < 1) {
      throw badArgument("--seconds must be 1 or more, not " + seconds + ".");
    }
    try (StopSignal stop = new StopSignal()) {
      Path directory = Files.createTempDirectory("tidemark-demo");
      try (Closeable ignored = () -> PathUtils.deleteDirectory(directory)) {
        return runIn(directory, stop) ? 0 : 1;
      }
    } catch (CancellationException e) {
      err().println("\nThe demo was stopped, and its files are removed.");
      return StopSignal.INTERRUPTED;
    }
  }

  private boolean runIn(Path directory, StopSignal stop) throws Exception {
    out().println("Starting the sandbox: PostgreSQL that imitates SQL Server's CDC.");
    try (Sandbox sandbox = Sandbox.start(postgres.sandboxIn(directory).withFsync(false));
        Demo demo = new Demo(sandbox, directory, out())) {
      demo.prepare();
      pause(stop, Duration.ZERO);
      try (LocalJob job = LocalJob.start(demo.config(), false, Map.of(), webUi.wanted)) {
        out().println();
        if (webUi.wanted) {
          out().println("  Flink's web UI  " + job.webUi());
        }
        out().println("  Source          " + SandboxCommand.psql(sandbox, Sandbox.SOURCE));
        out().println("  Warehouse       " + SandboxCommand.psql(sandbox, Sandbox.WAREHOUSE));
        out().println("  Pipeline file   " + demo.pipelineFile());
        out().println();
        return demo.run(
            Duration.ofSeconds(seconds),
            View.on(out(), spec.commandLine().getColorScheme().ansi()),
            length -> {
              pause(stop, length);
              if (job.hasEnded()) {
                job.await();
                throw new CancellationException("The job has ended");
              }
            });
      }
    }
  }

  private static void pause(StopSignal stop, Duration length) {
    if (stop.await(length)) {
      throw new CancellationException("The demo was interrupted");
    }
  }
}
