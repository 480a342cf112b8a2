package io.tidemark.protocol;

import io.tidemark.model.Batch;
import io.tidemark.model.Increment;

/** Where a run sends what it reads. Any thread may call it; after a stop, calls throw. */
public interface Output {
  void emit(Batch batch);

  /** Emits the closed increment and records the new mark, as one step. */
  void close(Increment increment);

  /** Whether so much is waiting to be published that no further increment should begin yet. */
  boolean isBackedUp();
}
