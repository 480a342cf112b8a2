package io.tidemark.protocol;

import io.tidemark.model.Increment;
import io.tidemark.model.StagedRows;
import java.util.List;

/**
 * Closed increments and the counts of staged rows: one staging task's, or a whole checkpoint's.
 *
 * @param checkpoint the checkpoint that publishes it; 0 in a staging task's report, and if none
 *     does
 */
public record Committable(long checkpoint, List<Increment> increments, List<StagedRows> staged) {}
