package io.tidemark.model;

import java.time.Duration;
import java.util.concurrent.CancellationException;

/** Sleeps, and throws {@link CancellationException} if the thread is interrupted. */
public final class Pause {
  private Pause() {}

  public static void of(Duration duration) {
    try {
      Thread.sleep(duration.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("Stopped");
    }
  }
}
