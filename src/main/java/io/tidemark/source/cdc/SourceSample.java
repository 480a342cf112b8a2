package io.tidemark.source.cdc;

import io.tidemark.model.Lsn;
import java.time.Duration;
import java.time.OffsetDateTime;
import org.jspecify.annotations.Nullable;

/**
 * How far capture had come at one moment. Every time here is by the source's clock.
 *
 * @param maxRose when the captured maximum was last seen to rise, which takes two samples
 * @param newestEntry the time of the captured maximum, which can be a dummy entry
 * @param lastChange the time of the newest real commit, if it is among the latest entries
 * @param scans null if this login or this replica cannot see them
 * @param hasMark whether the source still lists the commit at the published mark
 * @param firstUnpublished the time of the entry that follows that commit
 */
public record SourceSample(
    OffsetDateTime now,
    Lsn max,
    @Nullable OffsetDateTime maxRose,
    @Nullable OffsetDateTime newestEntry,
    @Nullable OffsetDateTime lastChange,
    @Nullable Scans scans,
    CaptureJobs jobs,
    boolean hasMark,
    @Nullable OffsetDateTime firstUnpublished) {

  /** An idle server adds a dummy entry every five minutes. */
  public static final Duration ENTRY_OVERDUE = Duration.ofMinutes(7);

  /**
   * Capture's recent scans of the log.
   *
   * @param lastEmpty when one last ended without an error and found nothing
   * @param lastBusy when one last ended without an error and captured commits
   * @param open whether the newest has not ended
   */
  public record Scans(
      @Nullable OffsetDateTime lastEmpty, @Nullable OffsetDateTime lastBusy, boolean open) {}

  public enum CaptureState {
    RUNNING,
    /** At work on commits that are no longer recent. */
    BEHIND,
    STALLED,
    /** Nothing new, which without sight of the scans can mean idle or stalled. */
    UNCONFIRMED
  }

  /**
   * The moment up to which every commit is known to be captured. An empty scan has reached the end
   * of the log, unless capture is held back from it, as by an availability replica that is away.
   * Overdue dummy entries give that case away.
   */
  public @Nullable OffsetDateTime capturedThrough() {
    if (scans == null || scans.lastEmpty() == null || isEntryOverdue()) {
      return newestEntry;
    }
    return newestEntry != null && newestEntry.isAfter(scans.lastEmpty())
        ? newestEntry
        : scans.lastEmpty();
  }

  public CaptureState captureState() {
    if (isRecent(capturedThrough())) {
      return CaptureState.RUNNING;
    }
    if (scans == null) {
      if (isRecent(maxRose)) {
        return CaptureState.BEHIND;
      }
      return isEntryOverdue() ? CaptureState.STALLED : CaptureState.UNCONFIRMED;
    }
    return isRecent(scans.lastBusy()) ? CaptureState.BEHIND : CaptureState.STALLED;
  }

  public @Nullable Duration captureLag() {
    OffsetDateTime through = capturedThrough();
    return through == null ? null : age(through);
  }

  public boolean hasRecentChange() {
    return isRecent(lastChange);
  }

  /** Never negative, though commit times are rounded and clocks are set back. */
  public Duration age(OffsetDateTime time) {
    return time.isAfter(now) ? Duration.ZERO : Duration.between(time, now);
  }

  /** The server times dummy entries by its local clock, so they pause in the hour that repeats. */
  private boolean isEntryOverdue() {
    if (newestEntry == null) {
      return false;
    }
    Duration limit = ENTRY_OVERDUE.plus(jobs.pollInterval());
    Duration localAge = Duration.between(newestEntry.toLocalDateTime(), now.toLocalDateTime());
    return age(newestEntry).compareTo(limit) > 0 && localAge.compareTo(limit) > 0;
  }

  private boolean isRecent(@Nullable OffsetDateTime time) {
    return time != null && age(time).compareTo(jobs.tolerance()) <= 0;
  }
}
