package io.tidemark.protocol;

import io.tidemark.model.Increment;
import io.tidemark.model.StagedRows;
import java.util.List;

/**
 * Closed increments and the counts of staged rows: from one staging task, or all that a checkpoint
 * publishes.
 *
 * @param checkpoint the checkpoint that publishes it; 0 in a {@link #report}
 */
public record Committable(long checkpoint, List<Increment> increments, List<StagedRows> staged) {
  /** What one staging task has seen since the last barrier. It has no checkpoint yet. */
  static Committable report(List<Increment> closed, List<StagedRows> staged) {
    return new Committable(0, List.copyOf(closed), List.copyOf(staged));
  }
}
