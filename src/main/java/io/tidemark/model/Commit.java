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

  /** As the mark that follows {@code previous}, given the source's clock. */
  public Mark asMark(OffsetDateTime now, @Nullable Mark previous) {
    return new Mark(
        lsn,
        identity(),
        CommitTimes.resolve(localTime, now, previous == null ? null : previous.time()));
  }
}
