package io.tidemark.protocol;

import java.time.Duration;

/** Time for the protocol. It only ever compares two readings, so no setting of a clock matters. */
public interface Clock {
  /** Since an arbitrary origin. It never falls. */
  Duration elapsed();

  void pause(Duration span);
}
