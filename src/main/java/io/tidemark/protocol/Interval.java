package io.tidemark.protocol;

import java.time.Duration;

/** Something that is done at most once in a period, the first time at once. */
final class Interval {
  private final Clock clock;
  private final Duration period;
  private Duration next;

  Interval(Clock clock, Duration period) {
    this.clock = clock;
    this.period = period;
    this.next = clock.elapsed();
  }

  boolean isDue() {
    return clock.elapsed().compareTo(next) >= 0;
  }

  void restart() {
    next = clock.elapsed().plus(period);
  }
}
