package io.tidemark.protocol.simulation;

import io.tidemark.model.Increment;
import io.tidemark.model.IncrementId;
import java.util.HashMap;
import java.util.Map;

/** Checks that an increment is published only after a checkpoint that was taken after its end. */
final class CheckpointOracle {
  private final Map<IncrementId, Long> barrierBefore = new HashMap<>();
  private long completed;

  /** Takes the last checkpoint that the increment's task has taken, or 0. */
  void closed(Increment increment, long barrier) {
    barrierBefore.put(increment.id(), barrier);
  }

  void completed(long checkpoint) {
    completed = checkpoint;
  }

  void requireCovered(Increment increment) {
    if (completed <= barrierBefore.get(increment.id())) {
      throw new Violation(
          "Published too soon: no checkpoint has completed after " + increment.id());
    }
  }
}
