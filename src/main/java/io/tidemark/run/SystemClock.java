package io.tidemark.run;

import io.tidemark.model.Pause;
import io.tidemark.protocol.Clock;
import java.time.Duration;

/** The JVM's timer, which no setting of the machine's clock moves. */
public enum SystemClock implements Clock {
  INSTANCE;

  @Override
  public Duration elapsed() {
    return Duration.ofNanos(System.nanoTime());
  }

  @Override
  public void pause(Duration span) {
    Pause.of(span);
  }
}
