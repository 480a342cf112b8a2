package io.tidemark.cli;

import io.tidemark.check.Checkup;
import io.tidemark.config.FeedConfig;
import io.tidemark.config.PipelineConfig;
import io.tidemark.flink.LocalJob;
import io.tidemark.jdbc.Database;
import io.tidemark.model.Changelog;
import io.tidemark.model.Printable;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.TransientFault;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "run",
    description = {
      "Run the job in this process, until it is stopped.",
      "It loads what the facts lack, then follows the changes. It opens no port. It"
          + " is safe to stop at any time, and goes on from the warehouse's mark."
    },
    footer = {
      "  tidemark run",
      "  tidemark run -f sales.yaml -D parallelism.default=4",
      "  tidemark run --web-ui -D rest.port=8081",
      "  tidemark run --take-over"
    })
final class RunCommand extends PipelineCommand {
  private static final Duration POLL = Duration.ofMillis(100);

  @Option(names = "--take-over", description = "Displace a job that is writing to the pipeline.")
  private boolean takeOver;

  @Mixin private WebUiOption webUi;

  @Option(names = "-D", paramLabel = "KEY=VALUE", description = "A Flink setting.")
  private Map<String, String> settings = new HashMap<>();

  @Override
  int run(PipelineConfig file, Database warehouse) throws Exception {
    requireWebUiForItsSettings();
    PipelineConfig config = sourceName == null ? file : PipelineConfig.ofOnly(chosen(file).get(0));
    requireAnyFit(config.feeds(), warehouse);
    warehouse.close();
    try (StopSignal stop = new StopSignal();
        LocalJob job = LocalJob.start(config, takeOver, settings, webUi.wanted)) {
      out()
          .println(
              webUi.wanted
                  ? "Flink's web UI: " + job.webUi()
                  : "The job has started. Ctrl-C stops it. Flink's web UI is off, without"
                      + " --web-ui.");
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

  private void requireWebUiForItsSettings() {
    for (String key : settings.keySet()) {
      if (key.startsWith("rest.") && !webUi.wanted) {
        throw Errors.usage(
            "-D %s is a setting of Flink's web UI, which is off. Add --web-ui, or leave the setting out. %s"
                .formatted(Printable.of(key), Changelog.step("The web UI is off")));
      }
    }
  }

  /**
   * Fails unless at least one source passes the checks. The job itself would wait for a server that
   * is down, and record a mistake in the file as the pipeline's failure. Whoever has just typed the
   * command should hear of both at once.
   */
  private void requireAnyFit(List<FeedConfig> sources, Database warehouse) {
    for (FeedConfig config : sources) {
      try (Database source = new Database(config.source(), config.tuning())) {
        Checkup.beforeStart(config, source, warehouse, warning -> {});
        return;
      } catch (TidemarkException | TransientFault e) {
        if (config.equals(sources.get(sources.size() - 1))) {
          throw e;
        }
        warn(config.label("%s: ") + e.getMessage());
      }
    }
  }
}
