package io.tidemark.source.cdc.changes;

import io.tidemark.model.Lsn;
import java.time.LocalDateTime;

/** One end of a range of changes. The range includes it. */
public sealed interface Bound {
  record AtLsn(Lsn lsn) implements Bound {}

  /** A reading of the source's clock. */
  record AtTime(LocalDateTime time) implements Bound {}
}
