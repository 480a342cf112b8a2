package io.tidemark.testing;

import io.tidemark.protocol.Clock;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;

/**
 * The protocol's time on the harness. A step ends every pause at once, and the time jumps to where
 * the pause would have ended. Without steps it is real time, so the job goes on in the background.
 */
final class SteppedClock implements Clock {
  private long steps;
  private long skippedNanos;

  @Override
  public synchronized Duration elapsed() {
    return Duration.ofNanos(now());
  }

  @Override
  public synchronized void pause(Duration span) {
    long end = now() + span.toNanos();
    long stepsBefore = steps;
    try {
      while (steps == stepsBefore && now() < end) {
        TimeUnit.NANOSECONDS.timedWait(this, end - now());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("Stopped");
    }
    skippedNanos += Math.max(0, end - now());
  }

  synchronized void step() {
    steps++;
    notifyAll();
  }

  private long now() {
    return System.nanoTime() + skippedNanos;
  }
}
