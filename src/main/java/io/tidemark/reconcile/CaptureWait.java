package io.tidemark.reconcile;

import io.tidemark.cdc.CaptureFence;
import io.tidemark.cdc.CommitLog;
import io.tidemark.cdc.ScanVoid;
import io.tidemark.cdc.SourceSample;
import io.tidemark.jdbc.Database;
import io.tidemark.jdbc.PassingFault;
import io.tidemark.model.Lsn;
import io.tidemark.model.Pause;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * A scan's questions to the source. Each is asked again after a fault, so that the scan is kept.
 */
final class CaptureWait {
  private static final Duration PAUSE = Duration.ofMillis(100);
  private static final int ATTEMPTS = 5;

  private final Database source;
  private final Progress progress;

  CaptureWait(Database source, Progress progress) {
    this.source = source;
    this.progress = progress;
  }

  <T> T ask(Database.Work<T> question) {
    for (int attempt = 1; ; attempt++) {
      try {
        return source.call(question);
      } catch (PassingFault e) {
        if (e instanceof ScanVoid || attempt == ATTEMPTS) {
          throw e;
        }
        Pause.of(PAUSE.multipliedBy(attempt));
      }
    }
  }

  <T> T until(Database.Work<Optional<T>> question, String description) {
    while (true) {
      Optional<T> answer = ask(question);
      if (answer.isPresent()) {
        return answer.get();
      }
      pause(description);
    }
  }

  /** Empty after {@code limit}, or once capture has stood still for longer than when it is idle. */
  Optional<Lsn> forFence(CaptureFence fence, Duration limit) {
    Instant deadline = Instant.now().plus(limit);
    Instant stalled = deadline;
    Lsn seen = null;
    while (true) {
      Optional<Lsn> reached = ask(fence::reached);
      if (reached.isPresent()) {
        return reached;
      }
      Lsn max = ask(sql -> new CommitLog(sql).capturedMax());
      Instant now = Instant.now();
      if (!max.equals(seen)) {
        seen = max;
        stalled = now.plus(SourceSample.ENTRY_OVERDUE);
      }
      if (now.isAfter(deadline) || now.isAfter(stalled)) {
        return Optional.empty();
      }
      pause("waiting for capture to pass the scan");
    }
  }

  private void pause(String description) {
    progress.step(description);
    Pause.of(PAUSE);
  }
}
