package io.tidemark.verify;

import io.tidemark.ir.Closing;

/**
 * How a fact's closed keys stand.
 *
 * @param intact whether their totals match the checksum
 * @param unseen how many of them the source has lost or changed without CDC, which is no drift
 * @param unsettled how many of them have a late correction that may count twice, or not at all
 */
public record ClosedOutcome(Closing closing, boolean intact, long unseen, long unsettled) {
  /** Whether every late correction is known to count exactly once. */
  public boolean isSettled() {
    return unsettled == 0 && closing.doubtedAt().isEmpty();
  }
}
