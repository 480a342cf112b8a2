package io.tidemark.protocol;

import io.tidemark.model.Commit;
import io.tidemark.model.Lsn;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Optional;

/** The source's record of captured commits, and of what cleanup has left of them. */
public interface SourceLog {
  /** How far capture has come, or {@link Lsn#ZERO} before its first scan. */
  Lsn capturedMax();

  Optional<Commit> atOrBefore(Lsn lsn);

  /** The commit that lies {@code count} commits after {@code from}, if one does by {@code max}. */
  Optional<Commit> after(Lsn from, int count, Lsn max);

  /** The last commit up to {@code max} that was made by a local time. */
  Optional<Commit> lastBy(LocalDateTime time, Lsn max);

  /** How many commits lie in {@code (from, max]}, counted no further than {@code limit}. */
  int count(Lsn from, Lsn max, int limit);

  /** The server's clock, at the offset of its local time. */
  OffsetDateTime now();

  /** Every capture instance of the database. */
  List<InstanceRow> instances();

  boolean isReadOnly();
}
