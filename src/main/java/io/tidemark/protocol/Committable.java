package io.tidemark.protocol;

import io.tidemark.model.Increment;
import io.tidemark.model.StagedRows;
import java.util.List;

/**
 * Closed increments and the counts of staged rows: one staging task's, or a whole checkpoint's.
 *
 * @param checkpoint the checkpoint that publishes it, or {@link #NO_CHECKPOINT}
 */
public record Committable(long checkpoint, List<Increment> increments, List<StagedRows> staged) {
  /** In place of a checkpoint's id, for a report and for what a {@link Lane} publishes. */
  static final long NO_CHECKPOINT = 0;
}
