package io.tidemark.flink;

import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;

/**
 * Tells a job's first start, where a refused login is a mistake in the pipeline file, from its
 * restarts, where it is an outage. Restored state cannot tell: a new job may have a savepoint.
 */
record JobAge(Instant submitted) implements Serializable {
  private static final Duration LONGEST_START = Duration.ofMinutes(10);

  static JobAge startingNow() {
    return new JobAge(Instant.now());
  }

  /**
   * The job's age is checked too, because a JobManager that takes over counts attempts from 0
   * again.
   */
  boolean hasRunBefore(int attempt) {
    return attempt > 0 || Instant.now().isAfter(submitted.plus(LONGEST_START));
  }
}
