package io.tidemark.warehouse.install;

import io.tidemark.config.Sources;
import io.tidemark.jdbc.Dialect;
import io.tidemark.model.TableName;
import io.tidemark.warehouse.control.AuditTable;
import io.tidemark.warehouse.dialect.ViewDialect;
import io.tidemark.warehouse.fact.FactTable;

/**
 * The queries for a fact's past totals. Commit times in {@code tidemark.Publish} never fall as
 * audit ids rise, so any time cuts the audit ids, and with them the log, in one place.
 *
 * <p>Where the totals are not known the query fails, since an empty result would read as zero.
 */
record FactHistory(FactTable fact, TotalsView view, String pipeline) {
  private static final String FIRST = " OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY";

  /** The rows before the first publish after the time, which include an adopted table's. */
  String asOf(String time) {
    boolean bySource = view.settings().bySource();
    String publishes =
        "FROM tidemark.Publish p WHERE p.Pipeline = "
            + (bySource ? "x.Pipeline" : dialect().literal(pipeline));
    String later = publishes + " AND p.CommitTime > " + time;
    String next = " %s ORDER BY p.CommitTime, p.AuditID%s".formatted(later, FIRST);
    String corrected =
        """
        SELECT CONCAT(%s, p.FromTime, ' and ', p.CommitTime, ': a resync corrected that span, as audit id ', p.AuditID, '.')
        FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.AuditID = (SELECT p.AuditID%s) AND p.Kind = 'resync' AND p.FromTime < %s
          AND EXISTS (SELECT 1 FROM %s f WHERE f.%s = p.AuditID)\
        """
            .formatted(say("has no totals between "), next, time, fact.shape().quoted(), auditId());
    if (bySource) {
      return ofSources(
          time,
          "",
          next,
          "x.LoadedTime <= " + time,
          "COALESCE((%s), (%s))".formatted(absent(time, "Time"), corrected));
    }
    return totals(
        "f.%s < %s".formatted(auditId(), firstIdOf(next)),
        time,
        "WHEN %s < x.LoadedTime THEN CONCAT(%s, x.LoadedTime, '.') ELSE COALESCE((%s), (%s))"
            .formatted(
                time, say("has no history before its load at "), absent(time, "Time"), corrected));
  }

  /** Rows that compaction has yet to move still have the id of a publish that it has removed. */
  private static String firstIdOf(String publish) {
    return "COALESCE((SELECT COALESCE(p.CompactedFrom, p.AuditID)%s), %s)"
        .formatted(publish, Long.MAX_VALUE);
  }

  /** An adopted table has rows from before its load, and so can answer for their ids. */
  String asOfAudit(String id) {
    if (view.settings().bySource()) {
      return asOfTurn(id);
    }
    String upTo = "f." + auditId() + " <= " + id;
    // A query's rows from before its load are those of an earlier definition.
    String unlessAdopted =
        fact.definition().plan().finish() != null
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

  /** Several sources' ids commit out of order, so an id stands for its turn, and all before it. */
  private String asOfTurn(String id) {
    String turn =
        "(SELECT MAX(t.Turn) FROM tidemark.Publish t JOIN tidemark.Source s ON s.Feed = t.Pipeline WHERE s.Pipeline = %s AND t.AuditID = %s)"
            .formatted(dialect().literal(pipeline), id);
    String publishes = " FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.Turn ";
    String next = publishes + "> " + turn + " ORDER BY p.Turn" + FIRST;
    String last =
        "COALESCE((SELECT p.AuditID%s<= %s ORDER BY p.Turn DESC%s), 0)"
            .formatted(publishes, turn, FIRST);
    String merged =
        "SELECT CASE WHEN p.CompactedFromTurn <= %s THEN CONCAT(%s, %s, ', since compaction has merged the publishes around it. Use _AsOf.') END%s"
            .formatted(turn, say("has no totals as of audit id "), id, next);
    return ofSources(
        id,
        " WHEN %s IS NULL THEN CONCAT(%s, %s, ', which is no publish of its pipeline, or one that compaction has removed.')"
            .formatted(turn, say("has no totals as of audit id "), id),
        next,
        "x.LoadedAuditID <= " + last,
        "COALESCE((%s), (%s))".formatted(absent(last, "AuditID"), merged));
  }

  /**
   * The totals of each source's rows before one of its publishes. A source counts from its load. In
   * the last three, {@code x} is a source's row in {@code tidemark.Fact}.
   *
   * @param refusals further branches of a CASE that gives a reason to refuse
   * @param next what follows a select list to find that publish, as {@code p}
   * @param loaded whether the source had been loaded by then
   * @param unknown if so, why its totals are not known, or NULL
   */
  private String ofSources(
      String argument, String refusals, String next, String loaded, String unknown) {
    String source = fact.shape().quoted(Sources.COLUMN);
    String reasons =
        """
        SELECT x.Source, CASE WHEN %s THEN %s
              WHEN EXISTS (SELECT 1 FROM %s f WHERE f.%s = x.Source AND f.%s < %s) THEN %s END AS Reason %s\
        """
            .formatted(
                loaded,
                unknown,
                fact.shape().quoted(),
                source,
                auditId(),
                firstIdOf(next),
                say("has no history before its last load."),
                ownRows());
    String refusal =
        """
        (CASE WHEN %s IS NULL THEN %s%s
            WHEN NOT EXISTS (SELECT 1 %s AND %s) THEN %s
            ELSE (SELECT MIN(CONCAT(r.Reason, ' The source is ', r.Source, '.')) FROM (%s) r WHERE r.Reason IS NOT NULL) END)\
        """
            .formatted(
                argument,
                say("has no totals as of NULL."),
                refusals,
                ownRows(),
                loaded,
                say("has no history before its first load."),
                reasons);
    // DISTINCT has each source's bound found once, and not for every row.
    return unlessRefused(
        "EXISTS (SELECT 1 FROM (SELECT DISTINCT x.Source, %s AS Bound %s) b WHERE b.Source = f.%s AND f.%s < b.Bound)"
            .formatted(firstIdOf(next), ownRows(), source, auditId()),
        refusal);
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
    String refusal =
        """
        (SELECT CASE WHEN %s IS NULL THEN %s WHEN x.LoadedTime IS NULL THEN %s
          %s END
        %s)\
        """
            .formatted(
                argument,
                say("has no totals as of NULL."),
                say("has not been loaded yet."),
                refusals,
                ownRows());
    return unlessRefused(condition, refusal);
  }

  private String ownRows() {
    TableName table = fact.definition().table();
    return "FROM tidemark.Fact x WHERE LOWER(x.TableSchema) = LOWER(%s) AND LOWER(x.TableName) = LOWER(%s)"
        .formatted(dialect().literal(table.schema()), dialect().literal(table.name()));
  }

  private String unlessRefused(String condition, String refusal) {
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
