package io.tidemark.status;

import io.tidemark.model.Spans;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs each trouble once when it begins and once when it ends. */
final class HealthLog {
  private static final Logger LOG = LoggerFactory.getLogger(HealthLog.class);

  private @Nullable Verdict stall;
  private boolean nearCleanup;

  void note(Health health, @Nullable Duration retention) {
    noteStall(health);
    Duration left = health.lags().untilCleanup();
    if (left != null && retention != null) {
      noteCleanup(left, retention);
    }
  }

  private void noteStall(Health health) {
    Verdict now = health.verdict().isStopped() ? health.verdict() : null;
    if (now == stall) {
      return;
    }
    if (now != null) {
      LOG.warn("{} has stalled. {}", subject(now), health.reason());
    } else if (stall != null) {
      LOG.info("{} has recovered. {}", subject(stall), health.reason());
    }
    stall = now;
  }

  /** Warns at a quarter and clears at half, so that a mark near one limit does not fill the log. */
  private void noteCleanup(Duration left, Duration retention) {
    if (!nearCleanup && left.compareTo(retention.dividedBy(4)) < 0) {
      nearCleanup = true;
      LOG.warn(
          "CDC's cleanup may purge unpublished changes in {}. Raise its retention of {} with"
              + " sys.sp_cdc_change_job, or a resync will be needed.",
          Spans.text(left),
          Spans.text(retention));
    } else if (nearCleanup && left.compareTo(retention.dividedBy(2)) > 0) {
      nearCleanup = false;
      LOG.info("The mark is clear of CDC's cleanup again, by {}.", Spans.text(left));
    }
  }

  private static String subject(Verdict stall) {
    return stall == Verdict.CAPTURE_STALLED ? "Capture" : "The job";
  }
}
