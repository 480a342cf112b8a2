package io.tidemark.verify;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one fact compares.
 *
 * @param totalsDiffering how many keys of its table of totals are wrong, if it has one
 * @param historyDiffering how many present versions in its history are wrong, if it has a key
 * @param answer null if the fact was not compared with its own query
 * @param bySums whether the counts are only of the keys in buckets whose sums differ
 */
public record FactOutcome(
    Difference.Counts counts,
    List<HiddenOutcome> hidden,
    @Nullable ClosedOutcome closed,
    @Nullable Long totalsDiffering,
    @Nullable Long historyDiffering,
    @Nullable AnswerOutcome answer,
    boolean bySums) {

  FactOutcome with(@Nullable AnswerOutcome other) {
    return new FactOutcome(
        counts, hidden, closed, totalsDiffering, historyDiffering, other, bySums);
  }

  /**
   * How many keys are wrong in any of the fact's tables. A wrong checksum or a doubted close makes
   * it at least one.
   */
  public long drift() {
    long keys =
        forResync()
            + (answer == null ? 0 : answer.differing())
            + (closed == null ? 0 : closed.unsettled());
    return closed == null || (closed.intact() && closed.isSettled()) ? keys : Math.max(1, keys);
  }

  /** How many of the wrong keys a resync would correct. */
  public long forResync() {
    return counts.differing()
        + hidden.stream().mapToLong(table -> table.counts().differing()).sum()
        + (totalsDiffering == null ? 0 : totalsDiffering)
        + (historyDiffering == null ? 0 : historyDiffering);
  }
}
