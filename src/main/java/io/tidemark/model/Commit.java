package io.tidemark.model;

import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import org.jspecify.annotations.Nullable;

/** A captured commit. Its time is the server's local time, which can tie and step back. */
public record Commit(Lsn lsn, LocalDateTime localTime, String transactionId) {
  /** As {@link Mark#commit} stores it. */
  public String identity() {
    return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(localTime) + " " + transactionId;
  }

  /**
   * The mark at this commit. {@code previous} is the time of the previous mark, or of a commit
   * since then.
   */
  public Mark asMark(SourceClock clock, @Nullable OffsetDateTime previous) {
    return asMark(clock.place(localTime, previous).latest());
  }

  public Mark asMark(OffsetDateTime time) {
    return new Mark(lsn, identity(), time);
  }
}
