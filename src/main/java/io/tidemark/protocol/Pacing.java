package io.tidemark.protocol;

import io.tidemark.config.Tuning;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/**
 * Adapts each read to the previous ones: how many commits it covers, whether the source sums it,
 * and its timeout.
 */
final class Pacing {
  private static final int FIRST_COMMITS = 50;
  private static final int MAX_GROWTH = 16;
  private static final int MAX_COMMITS = 1_000_000;

  /**
   * So many examined rows count as one sent row. Rows that the source sums away still take time,
   * and a read must end within its timeout.
   */
  private static final int EXAMINED_PER_SENT = 25;

  /** A smaller read says too little about how often keys repeat. */
  private static final long ROWS_TO_JUDGE = 50_000;

  private static final int READS_BETWEEN_TRIALS = 32;

  private final Tuning tuning;
  private int commitsPerPart = FIRST_COMMITS;
  private int unsummedReadsLeft;
  private boolean behind;
  private Duration timeout;

  Pacing(Tuning tuning) {
    this.tuning = tuning;
    this.timeout = tuning.queryTimeout();
  }

  /** How many commits one reader takes of a backlog. */
  int commitsPerPart() {
    return commitsPerPart;
  }

  /** Whether the last read left a backlog, which is then worth sharing among the readers. */
  boolean isBehind() {
    return behind;
  }

  boolean summed() {
    return switch (tuning.sumInSource()) {
      case ALWAYS -> true;
      case NEVER -> false;
      case AUTO -> unsummedReadsLeft == 0;
    };
  }

  Duration timeout() {
    return timeout;
  }

  /**
   * Raises the timeout in steps, because a hung connection and a huge transaction look alike at
   * first.
   */
  void timedOut() {
    timeout =
        Collections.min(
            List.of(
                timeout.multipliedBy(4), Collections.max(List.of(timeout, tuning.scanTimeout()))));
  }

  /**
   * Takes the counts of a read.
   *
   * @param backlog whether it stopped short of the captured maximum
   * @param cutShort whether it had fewer commits than it was allowed
   */
  void read(Counts counts, boolean backlog, boolean cutShort) {
    timeout = tuning.queryTimeout();
    behind = backlog;
    if (unsummedReadsLeft > 0) {
      unsummedReadsLeft--;
    } else if (counts.examined() >= ROWS_TO_JUDGE && counts.sent() > counts.examined() * 0.75) {
      unsummedReadsLeft = READS_BETWEEN_TRIALS;
    }
    long load = Math.max(counts.sent(), counts.examined() / EXAMINED_PER_SENT);
    double room = tuning.incrementRows() / Math.max(1.0, (double) load);
    if ((backlog && !cutShort) || room < 1) {
      commitsPerPart =
          (int) Math.max(1, Math.min(MAX_COMMITS, commitsPerPart * Math.min(MAX_GROWTH, room)));
    }
  }
}
