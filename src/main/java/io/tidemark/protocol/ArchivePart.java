package io.tidemark.protocol;

import io.tidemark.model.Lsn;
import java.util.List;
import java.util.Optional;

/** What CDC has of one archived table, from an increment's start on. */
public record ArchivePart(FollowedTable table, List<InstanceRange> ranges) {
  /** Empty until capture has started on the table. */
  static Optional<ArchivePart> of(FollowedTable table, LowMarks marks) {
    List<InstanceRange> ranges = InstanceRange.of(table, marks);
    return ranges.isEmpty() ? Optional.empty() : Optional.of(new ArchivePart(table, ranges));
  }

  /**
   * The first position to archive. It directly follows the mark, unless the table's capture began
   * later or has a gap.
   */
  Lsn first() {
    return ranges.get(0).first();
  }

  boolean isWhole(LowMarks marks) {
    return ranges.stream().allMatch(range -> range.isWhole(marks));
  }
}
