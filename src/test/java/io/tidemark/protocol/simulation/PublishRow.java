package io.tidemark.protocol.simulation;

import io.tidemark.protocol.Compaction;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Map;
import java.util.Objects;

/**
 * A publish and its audit row.
 *
 * @param turn 0 until it has taken one
 * @param fromAuditId that of the first publish that compaction has merged into it, or its own
 * @param fromTurn the same for the turn
 * @param totalsThen what a reader found in each fact when it committed. Only the oracle reads it.
 */
record PublishRow(
    long auditId,
    long turn,
    long fromAuditId,
    long fromTurn,
    String kind,
    Span span,
    OffsetDateTime time,
    long records,
    Map<Integer, Map<Long, Long>> totalsThen) {
  /** As the columns of these names. */
  record Span(OffsetDateTime unknownFrom, boolean afterItsTime) {
    boolean hides(Instant time) {
      return unknownFrom != null && !unknownFrom.toInstant().isAfter(time);
    }
  }

  boolean isPlain() {
    return kind.equals("increment");
  }

  Compaction.Entry entry() {
    return new Compaction.Entry(auditId, isPlain(), time, records);
  }

  PublishRow inTurn(long taken) {
    return new PublishRow(auditId, taken, auditId, taken, kind, span, time, records, totalsThen);
  }

  PublishRow mergedFrom(PublishRow first, long count) {
    Span merged =
        new Span(Objects.requireNonNullElse(first.span.unknownFrom, first.time), span.afterItsTime);
    return new PublishRow(
        auditId, turn, first.fromAuditId, first.fromTurn, kind, merged, time, count, totalsThen);
  }

  @Override
  public String toString() {
    return kind + " " + auditId + " at " + time;
  }
}
