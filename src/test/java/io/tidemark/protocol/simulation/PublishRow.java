package io.tidemark.protocol.simulation;

import io.tidemark.protocol.Compaction;
import java.time.OffsetDateTime;
import java.util.Map;

/**
 * A publish and its audit row.
 *
 * @param totalsThen what a reader found in each fact when it committed. Only the oracle reads it.
 */
record PublishRow(
    long auditId,
    String kind,
    OffsetDateTime time,
    long records,
    Map<Integer, Map<Long, Long>> totalsThen) {
  boolean isPlain() {
    return kind.equals("increment");
  }

  Compaction.Entry entry() {
    return new Compaction.Entry(auditId, isPlain(), time, records);
  }

  PublishRow withRecords(long count) {
    return new PublishRow(auditId, kind, time, count, totalsThen);
  }

  @Override
  public String toString() {
    return kind + " " + auditId + " at " + time;
  }
}
