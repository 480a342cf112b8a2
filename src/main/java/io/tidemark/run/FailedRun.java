package io.tidemark.run;

import io.tidemark.config.FeedConfig;
import io.tidemark.config.PipelineConfig;
import io.tidemark.jdbc.Database;
import io.tidemark.model.TidemarkException;
import io.tidemark.protocol.Restarts;
import io.tidemark.protocol.Writer;
import io.tidemark.status.Monitor;
import io.tidemark.warehouse.control.LeaseTable;
import io.tidemark.warehouse.control.Resyncs;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What {@link Restarts} asks and does after a run has failed, over JDBC. */
record FailedRun(PipelineConfig pipeline, FeedConfig config, PipelineRun run, Database warehouse)
    implements Restarts.Failed {
  private static final Logger LOG = LoggerFactory.getLogger(FailedRun.class);

  @Override
  public boolean wasWriter() {
    return run.wasWriter();
  }

  @Override
  public boolean wasPublishing() {
    return run.status().monitor().filter(Monitor::isPublishing).isPresent();
  }

  @Override
  public void report(RuntimeException failure) {
    if (!(failure instanceof TidemarkException cause)) {
      FatalErrors.logRestart("source", failure);
      return;
    }
    TidemarkException error =
        !wasWriter()
            ? cause
            : new TidemarkException(
                cause.code(),
                "%s\nOnly this source has stopped. `tidemark resync --source %s` starts it again in the running job."
                    .formatted(cause.detail(), config.sourceName()),
                cause);
    LOG.error("The source stops, and the others go on. {}", error.getMessage());
    FatalErrors.record(config, error, run::impatientWarehouse);
  }

  @Override
  public void standAside() {
    run.standAside();
  }

  @Override
  public List<Writer> writersOfAllSources() {
    return pipeline.feeds().stream()
        .flatMap(feed -> warehouse.call(sql -> new LeaseTable(sql, feed.name()).current()).stream())
        .toList();
  }

  @Override
  public Optional<Instant> resyncAsked() {
    return warehouse.call(sql -> new Resyncs(sql, config.name()).lastAsked());
  }
}
