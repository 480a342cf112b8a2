package io.tidemark.cli;

import io.tidemark.check.Checkup;
import io.tidemark.config.PipelineConfig;
import io.tidemark.flink.LocalJob;
import io.tidemark.jdbc.Database;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.TransientFault;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "run",
    description = {
      "Run the job in this process, until it is stopped.",
      "It loads what the facts lack, then follows the changes. Flink's web UI is on a free loopback"
          + " port. It is safe to stop at any time, and goes on from the warehouse's mark."
    },
    footer = {
      "  tidemark run",
      "  tidemark run -f sales.yaml -D parallelism.default=4 -D rest.bind-port=8081",
      "  tidemark run --take-over"
    })
final class RunCommand extends PipelineCommand {
  private static final Duration POLL = Duration.ofMillis(100);

  @Option(names = "--take-over", description = "Displace a job that is writing to the pipeline.")
  private boolean takeOver;

  @Option(names = "-D", paramLabel = "KEY=VALUE", description = "A Flink setting.")
  private Map<String, String> settings = new HashMap<>();

  @Override
  int run(PipelineConfig file, Database warehouse) throws Exception {
    PipelineConfig config = sourceName == null ? file : chosen(file).get(0).alone();
    requireAnyFit(config.perSource(), warehouse);
    warehouse.close();
    try (StopSignal stop = new StopSignal();
        LocalJob job = LocalJob.start(config, takeOver, settings)) {
      out().println("Flink's web UI: " + job.webUi());
      while (!job.hasEnded()) {
        if (stop.await(POLL)) {
          err().println("Stopping. The next start goes on from the warehouse's mark.");
          return 0;
        }
      }
      job.await();
    }
    return 0;
  }

  /**
   * The job would wait for a server that is down, and record a mistake in the file as the
   * pipeline's failure. Whoever has just typed the command should hear of both at once.
   */
  private void requireAnyFit(List<PipelineConfig> sources, Database warehouse) {
    for (PipelineConfig config : sources) {
      try (Database source = new Database(config.source(), config.tuning())) {
        Checkup.beforeStart(config, source, warehouse, warning -> {});
        return;
      } catch (TidemarkException | TransientFault e) {
        if (config.equals(sources.get(sources.size() - 1))) {
          throw e;
        }
        warn(config.sourceName() + ": " + e.getMessage());
      }
    }
  }
}
