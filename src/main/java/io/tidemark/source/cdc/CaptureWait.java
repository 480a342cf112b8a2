package io.tidemark.source.cdc;

import io.tidemark.jdbc.Database;
import io.tidemark.model.Lsn;
import io.tidemark.model.Pause;
import io.tidemark.model.TransientFault;
import io.tidemark.protocol.ScanVoid;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * Runs the small queries that a scan needs beside its snapshot, and waits for capture. Each query
 * is retried after a fault, so that a long scan is not lost to one.
 */
public final class CaptureWait {
  private static final Duration PAUSE = Duration.ofMillis(100);
  private static final int ATTEMPTS = 5;

  final Database source;
  final Progress progress;

  /**
   * Multiplies the time limits. It doubles with each scan that is given up, so that a scan ends at
   * last even if capture is slow.
   */
  private long patience = 1;

  /** {@code source} must not retry. Keep one for all attempts at a scan. */
  public CaptureWait(Database source, Progress progress) {
    this.source = source;
    this.progress = progress;
  }

  <T> T ask(Database.Work<T> question) {
    for (int attempt = 1; ; attempt++) {
      try {
        return source.call(question);
      } catch (TransientFault e) {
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

  /**
   * Waits for capture to pass the fence. Empty after {@code limit}, or once capture has stood still
   * for longer than an idle server would explain.
   */
  Optional<Lsn> forFence(CaptureFence fence, Duration limit) {
    CaptureJobs jobs = ask(sql -> SourceDialect.of(sql.dialect()).jobs(sql));
    Duration idle = SourceSample.ENTRY_OVERDUE.plus(jobs.pollInterval()).multipliedBy(patience);
    Instant deadline = Instant.now().plus(limit.multipliedBy(patience));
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
        stalled = now.plus(idle);
      }
      if (now.isAfter(deadline) || now.isAfter(stalled)) {
        patience *= 2;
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
