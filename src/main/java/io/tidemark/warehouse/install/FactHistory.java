package io.tidemark.warehouse.install;

import io.tidemark.jdbc.Dialect;
import io.tidemark.model.TableName;
import io.tidemark.warehouse.control.AuditTable;
import io.tidemark.warehouse.dialect.ViewDialect;
import io.tidemark.warehouse.publish.FactTable;

/**
 * The queries for a fact's past totals. Commit times in {@code tidemark.Publish} never fall as
 * audit ids rise, so any time cuts the audit ids, and with them the log, in one place.
 *
 * <p>Where the totals are not known the query fails, since an empty result would read as zero.
 */
record FactHistory(FactTable fact, TotalsView view, String pipeline) {
  /** The rows before the first publish after the time, which include an adopted table's. */
  String asOf(String time) {
    String publishes = "FROM tidemark.Publish p WHERE p.Pipeline = " + dialect().literal(pipeline);
    String later = publishes + " AND p.CommitTime > " + time;
    String next =
        " %s ORDER BY p.CommitTime, p.AuditID OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY"
            .formatted(later);
    String corrected =
        """
        SELECT CONCAT(%s, p.FromTime, ' and ', p.CommitTime, ': a resync corrected that span, as audit id ', p.AuditID, '.')
        FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.AuditID = (SELECT p.AuditID%s) AND p.Kind = 'resync' AND p.FromTime < %s
          AND EXISTS (SELECT 1 FROM %s f WHERE f.%s = p.AuditID)\
        """
            .formatted(say("has no totals between "), next, time, fact.shape().quoted(), auditId());
    // Rows that compaction has yet to move still have the id of a publish that it has removed.
    return totals(
        "f.%s < COALESCE((SELECT COALESCE(p.CompactedFrom, p.AuditID)%s), %s)"
            .formatted(auditId(), next, Long.MAX_VALUE),
        time,
        "WHEN %s < x.LoadedTime THEN CONCAT(%s, x.LoadedTime, '.') ELSE COALESCE((%s), (%s))"
            .formatted(
                time, say("has no history before its load at "), absent(time, "Time"), corrected));
  }

  /** An adopted table has rows from before its load, and so can answer for their ids. */
  String asOfAudit(String id) {
    String upTo = "f." + auditId() + " <= " + id;
    // A query's rows from before its load are those of an earlier definition.
    String unlessAdopted =
        fact.definition().query() != null
            ? ""
            : " AND NOT EXISTS (SELECT 1 FROM %s f WHERE %s)"
                .formatted(fact.shape().quoted(), upTo);
    return totals(
        upTo,
        id,
        "WHEN %s < x.LoadedAuditID%s THEN CONCAT(%s, x.LoadedAuditID, '.') ELSE COALESCE((%s), (%s))"
            .formatted(
                id,
                unlessAdopted,
                say("has no history before its load, audit id "),
                absent(id, "AuditID"),
                compacted(id)));
  }

  /** A message if compaction has removed the id, and otherwise NULL. */
  private String compacted(String id) {
    return """
    SELECT CONCAT(%1$s, %2$s, ', which compaction has removed. The next is ', p.AuditID, '.')
    FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.CompactedFrom <= %2$s AND p.AuditID =
      (SELECT MIN(n.AuditID) FROM tidemark.Publish n WHERE n.Pipeline = x.Pipeline AND n.AuditID > %2$s)\
    """
        .formatted(say("has no totals as of audit id "), id);
  }

  /** A message if the mark had left the fact behind at that point, and otherwise NULL. */
  private String absent(String point, String unit) {
    return """
    SELECT MIN(CONCAT(%1$s, b.From%2$s, ', when the pipeline file left it out or changed it, and its next load.'))
    FROM tidemark.FactAbsence b WHERE b.FactID = x.FactID AND b.From%2$s < %3$s AND (b.To%2$s IS NULL OR %3$s < b.To%2$s)\
    """
        .formatted(say("has no totals between "), unit, point);
  }

  /**
   * The totals of the rows that meet the condition, unless there is a reason to refuse.
   *
   * @param refusals further branches of a CASE that gives the reason. In them, {@code x} is the
   *     fact's row in {@code tidemark.Fact}.
   */
  private String totals(String condition, String argument, String refusals) {
    TableName table = fact.definition().table();
    String refusal =
        """
        (SELECT CASE WHEN %s IS NULL THEN %s WHEN x.LoadedTime IS NULL THEN %s
          %s END
        FROM tidemark.Fact x WHERE LOWER(x.TableSchema) = LOWER(%s) AND LOWER(x.TableName) = LOWER(%s))\
        """
            .formatted(
                argument,
                say("has no totals as of NULL."),
                say("has not been loaded yet."),
                refusals,
                dialect().literal(table.schema()),
                dialect().literal(table.name()));
    String totals = "SELECT * FROM (" + view.query(condition) + ") a";
    int columns = view.names().size();
    return ViewDialect.of(dialect()).unlessRefused(totals, columns, refusal);
  }

  private String say(String words) {
    return dialect().literal(fact.definition().table() + " " + words);
  }

  private String auditId() {
    return fact.shape().quoted(AuditTable.ID);
  }

  private Dialect dialect() {
    return fact.shape().dialect();
  }
}
