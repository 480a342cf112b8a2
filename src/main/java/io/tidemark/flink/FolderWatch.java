package io.tidemark.flink;

import io.tidemark.spill.TemporaryFolder;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Says when the folder for checkpoints fails. The command line hides Flink's own warning. */
final class FolderWatch implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(FolderWatch.class);
  private static final long INTERVAL_SECONDS = 2;

  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(new ExecutorThreadFactory("folder-watch"));
  private final TemporaryFolder folder;
  private boolean troubled;

  @SuppressWarnings("FutureReturnValueIgnored") // It ends with the timer.
  FolderWatch(TemporaryFolder folder) {
    this.folder = folder;
    timer.scheduleWithFixedDelay(this::look, INTERVAL_SECONDS, INTERVAL_SECONDS, TimeUnit.SECONDS);
  }

  private void look() {
    Optional<String> trouble = folder.trouble();
    if (trouble.isPresent() && !troubled) {
      LOG.warn("Publishing waits whenever a checkpoint cannot be saved. {}", trouble.get());
    } else if (trouble.isEmpty() && troubled) {
      LOG.info("The temporary folder {} can be used again.", folder.path());
    }
    troubled = trouble.isPresent();
  }

  @Override
  public void close() {
    timer.shutdown();
  }
}
