package io.tidemark.cli;

import io.tidemark.config.FeedConfig;
import io.tidemark.jdbc.Database;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.TransientFault;
import java.util.ArrayList;
import java.util.List;

/**
 * A command that does its work for each source in turn. One that fails does not stop the others.
 */
abstract class PerSourceCommand extends PipelineCommand {
  /** Returns the exit code. */
  interface Work {
    int on(FeedConfig config, Database source) throws Exception;
  }

  @Override
  int run(FeedConfig config, Database warehouse) throws Exception {
    return forEach(chosen(config), (each, source) -> run(each, source, warehouse));
  }

  /** Returns the exit code. */
  abstract int run(FeedConfig config, Database source, Database warehouse) throws Exception;

  /** Whether its output is SQL or JSON, in which a heading has no place. */
  boolean printsForPrograms() {
    return false;
  }

  /** Returns the highest exit code. */
  int forEach(List<FeedConfig> sources, Work work) throws Exception {
    int exitCode = 0;
    List<String> failed = new ArrayList<>();
    for (FeedConfig config : sources) {
      int own = forOne(config, work);
      exitCode = Math.max(exitCode, own);
      if (own != 0) {
        failed.add(String.valueOf(config.sourceName()));
      }
    }
    if (sources.size() > 1 && !failed.isEmpty()) {
      err()
          .printf(
              "%s of %s sources need a look: %s.%n",
              failed.size(), sources.size(), String.join(", ", failed));
    }
    return exitCode;
  }

  private int forOne(FeedConfig config, Work work) throws Exception {
    try (Database source = new Database(config.source(), config.tuning())) {
      if (config.sources() != null && !printsForPrograms()) {
        out().println("== " + config.sourceName());
      }
      return work.on(config, source);
    } catch (TidemarkException | TransientFault e) {
      if (config.sources() == null) {
        throw e;
      }
      err().print(config.sourceName() + ": ");
      return Errors.report(
          e, err(), spec.root().userObject() instanceof Main main && main.isVerbose());
    }
  }
}
