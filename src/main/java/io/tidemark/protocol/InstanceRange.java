package io.tidemark.protocol;

import io.tidemark.model.Capture;
import io.tidemark.model.Lsn;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The changes that one instance has from {@code first} to {@code last}, both included. */
public record InstanceRange(Capture instance, Lsn first, Lsn last) {
  private static final Lsn END_OF_LOG = Lsn.ZERO.previous();

  /**
   * Splits the log after the marks' position among a table's instances, in the order of the log.
   * The last range has no end. The better instance takes over as soon as it starts, since it may
   * have more columns.
   */
  public static List<InstanceRange> of(FollowedTable table, LowMarks marks) {
    List<InstanceRange> ranges = new ArrayList<>();
    Lsn last = END_OF_LOG;
    for (Capture instance : table.instances()) {
      Lsn low = marks.of(instance).orElse(null);
      if (low != null && !low.isAfter(last)) {
        ranges.add(0, new InstanceRange(instance, low, last));
        last = low.previous();
      }
    }
    return within(ranges, marks.from().next(), END_OF_LOG);
  }

  /** The parts of the ranges that lie from {@code first} to {@code last}. */
  public static List<InstanceRange> within(List<InstanceRange> ranges, Lsn first, Lsn last) {
    return ranges.stream()
        .map(
            range ->
                new InstanceRange(
                    range.instance,
                    Collections.max(List.of(range.first, first)),
                    Collections.min(List.of(range.last, last))))
        .filter(range -> !range.first.isAfter(range.last))
        .toList();
  }

  /** Whether cleanup had taken none of it when the marks were read. */
  public boolean isWhole(LowMarks marks) {
    return marks.of(instance).filter(low -> !low.isAfter(first)).isPresent();
  }
}
