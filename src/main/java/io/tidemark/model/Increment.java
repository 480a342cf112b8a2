package io.tidemark.model;

import java.time.OffsetDateTime;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The end of an increment: all of its rows were emitted before it.
 *
 * @param from the mark that it starts at, or {@link Lsn#ZERO} before the first load
 * @param since a time that none of its changes precedes; null if its range has no changes
 * @param captures the capture instances in use at {@code to}
 * @param rebuiltFacts facts whose rows are the source's totals at {@code to}, and not changes
 * @param request the resync request that it answers, or 0
 * @param rowsRead the rows emitted, which the sink must account for
 * @param abandoned numbers of this run's increments that were given up, whose rows can go
 */
public record Increment(
    IncrementId id,
    IncrementId follows,
    Lsn from,
    @Nullable OffsetDateTime since,
    Mark to,
    List<Capture> captures,
    List<Integer> rebuiltFacts,
    long request,
    long rowsRead,
    List<Long> abandoned)
    implements StreamItem {

  /** All increments' ends go to the same shard, so that they stay in order. */
  @Override
  public int shard() {
    return 0;
  }

  public boolean isRebuild() {
    return request != 0 || !rebuiltFacts.isEmpty();
  }

  /** Whether it is the first load, whose rows are netted to one for each key. */
  public boolean isFirst() {
    return from.equals(Lsn.ZERO) && isRebuild();
  }

  /** The kind that its audit row gets. */
  public String kind() {
    if (request != 0) {
      return "resync";
    }
    return isRebuild() ? "load" : "increment";
  }
}
