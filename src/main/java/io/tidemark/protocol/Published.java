package io.tidemark.protocol;

import io.tidemark.model.IncrementId;
import io.tidemark.model.Lsn;
import io.tidemark.model.Mark;
import org.jspecify.annotations.Nullable;

/**
 * What the warehouse holds of a pipeline, and which run may add to it.
 *
 * @param run the only run that may publish, or 0
 * @param mark null before the first load
 * @param publishes how many there have been
 * @param lastAuditId the pipeline's newest audit row, or 0
 */
public record Published(
    long run, IncrementId last, @Nullable Mark mark, long publishes, long lastAuditId) {
  public Lsn lsn() {
    return mark == null ? Lsn.ZERO : mark.lsn();
  }
}
