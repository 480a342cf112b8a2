package io.tidemark.cli;

import io.tidemark.config.FeedConfig;
import io.tidemark.config.PipelineConfig;
import io.tidemark.jdbc.Database;

/**
 * A command that does its work for each source in turn. One that fails does not stop the others.
 */
abstract class PerSourceCommand extends PipelineCommand {
  @Override
  int run(PipelineConfig config, Database warehouse) throws Exception {
    return forEach(chosen(config), (each, source) -> run(each, source, warehouse));
  }

  /** Returns the exit code. */
  abstract int run(FeedConfig config, Database source, Database warehouse) throws Exception;
}
