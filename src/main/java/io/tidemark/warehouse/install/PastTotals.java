package io.tidemark.warehouse.install;

import static java.util.stream.Collectors.joining;

import io.tidemark.config.Sources;
import io.tidemark.ir.Version;
import io.tidemark.jdbc.Dialect;
import io.tidemark.warehouse.control.AuditTable;
import io.tidemark.warehouse.dialect.ViewDialect;
import io.tidemark.warehouse.fact.FactTable;

/**
 * The queries for a fact's past totals. Commit times in {@code tidemark.Publish} never fall as
 * audit ids rise, so the totals at any time are those of the rows below one audit id.
 *
 * <p>Where the totals are not known the query fails, since an empty result would read as zero.
 */
record PastTotals(FactTable fact, TotalsView view, String pipeline) {
  private static final String FIRST = " OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY";

  /**
   * Sums the rows below the first publish after the time. That includes an adopted table's rows.
   */
  String asOf(String time) {
    // A publish that restates totals counts only for times after its own. The exception is a load,
    // since without it the fact would have no totals at that time.
    String lastLoad =
        "COALESCE((SELECT MAX(b.ToAuditID) FROM tidemark.FactAbsence b WHERE b.FactID = x.FactID AND b.FromTime < %s), x.LoadedAuditID)"
            .formatted(time);
    String next =
        " FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.CommitTime >= %1$s AND (p.CommitTime > %1$s OR (p.AfterItsTime = 1 AND p.AuditID > %2$s)) ORDER BY p.CommitTime, p.AuditID%3$s"
            .formatted(time, lastLoad, FIRST);
    String unknown =
        "COALESCE((%s), %s, (%s))"
            .formatted(absent(time, "Time"), notReached(time), within(time, next));
    if (view.settings().bySource()) {
      return ofSources(time, time, "", next, "x.LoadedTime <= " + time, unknown);
    }
    return totals(
        "f.%s < (SELECT %s %s)".formatted(auditId(), firstIdOf(next), ownRows()),
        firstIdOf(next),
        time,
        time,
        "WHEN %s < x.LoadedTime THEN CONCAT(%s, x.LoadedTime, '.') ELSE %s"
            .formatted(time, say("has no history before its load at "), unknown));
  }

  /** A message if commits up to the time may still be to come, and otherwise NULL. */
  private String notReached(String time) {
    return "CASE WHEN %s > x.ReachedTime THEN CONCAT(%s, x.ReachedTime, '. Use that time or an earlier one, or _Current.') END"
        .formatted(time, say("has not reached that time. The latest with totals is "));
  }

  /**
   * A message if the time lies inside a publish whose totals in between are unknown; otherwise
   * NULL.
   */
  private String within(String time, String next) {
    return """
    SELECT CONCAT(%1$s, p.FromTime, ' and ', p.CommitTime, CASE WHEN p.Kind = 'resync' THEN ': a resync corrected that span'
      WHEN p.CompactedFrom IS NULL THEN ': that span was published in one step' ELSE ': compaction has merged that span' END,
      ', as audit id ', p.AuditID, '. Use one of those times', CASE WHEN p.Kind = 'resync' THEN '.' ELSE ', or the source''s midnight.' END)
    FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.AuditID = (SELECT p.AuditID%2$s)
      AND (p.UnknownFrom <= %3$s OR (p.Kind = 'resync' AND p.FromTime < %3$s AND EXISTS (SELECT 1 FROM %4$s f WHERE f.%5$s = p.AuditID)))\
    """
        .formatted(say("has no totals between "), next, time, fact.shape().quoted(), auditId());
  }

  /**
   * The lowest audit id that a publish's rows may have. During compaction, some still have the id
   * of a publish that has been merged into it.
   */
  private static String firstIdOf(String publish) {
    return "COALESCE((SELECT COALESCE(p.CompactedFrom, p.AuditID)%s), %s)"
        .formatted(publish, Long.MAX_VALUE);
  }

  /** Sums the rows up to an audit id. An adopted table can also answer for ids before its load. */
  String asOfAudit(String id) {
    if (view.settings().bySource()) {
      return asOfTurn(id);
    }
    String upTo = "f." + auditId() + " <= " + id;
    // Format 2 began a query's history anew at some edits, and left the older rows where they were.
    String unlessAdopted =
        view.past().stream()
                    .map(Version::definition)
                    .findFirst()
                    .orElse(fact.definition())
                    .plan()
                    .finish()
                != null
            ? ""
            : " AND NOT EXISTS (SELECT 1 FROM %s f WHERE %s)"
                .formatted(fact.shape().quoted(), upTo);
    return totals(
        upTo,
        "CASE WHEN %1$s < %2$s THEN %1$s + 1 ELSE %1$s END".formatted(id, Long.MAX_VALUE),
        id,
        timeOf("p.AuditID <= " + id),
        "WHEN %s < x.LoadedAuditID%s THEN CONCAT(%s, x.LoadedAuditID, '.') ELSE COALESCE((%s), (%s))"
            .formatted(
                id,
                unlessAdopted,
                say("has no history before its load, audit id "),
                absent(id, "AuditID"),
                compacted(id)));
  }

  /** The last commit time among the publishes {@code p} that meet the condition. */
  private String timeOf(String condition) {
    return "(SELECT MAX(p.CommitTime) FROM tidemark.Publish p WHERE %s AND p.Pipeline IN (SELECT x.Pipeline %s))"
        .formatted(condition, ownRows());
  }

  /**
   * The form for several sources. Their ids commit out of order, so this sums the publishes up to
   * the id's turn.
   */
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
        timeOf("p.Turn <= " + turn),
        " WHEN %s IS NULL THEN CONCAT(%s, %s, ', which is no publish of its pipeline, or one that compaction has removed.')"
            .formatted(turn, say("has no totals as of audit id "), id),
        next,
        "x.LoadedAuditID <= " + last,
        "COALESCE((%s), (%s))".formatted(absent(last, "AuditID"), merged));
  }

  /**
   * The totals of each source's rows before one of its publishes. A source counts from its load. In
   * the last three parameters, {@code x} is a source's row in {@code tidemark.Fact}.
   *
   * @param refusals further branches of a CASE that gives a reason to refuse
   * @param next the query, from FROM on, that finds that publish as {@code p}
   * @param loaded the condition that the source had been loaded by then
   * @param unknown for a loaded source, why its totals are not known, or NULL
   */
  private String ofSources(
      String argument, String now, String refusals, String next, String loaded, String unknown) {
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
    // With DISTINCT, the server finds each source's bound once, and not for every row.
    return unlessRefused(
        "EXISTS (SELECT 1 FROM (SELECT DISTINCT x.Source, %s AS Bound %s) b WHERE b.Source = f.%s AND f.%s < b.Bound)"
            .formatted(firstIdOf(next), ownRows(), source, auditId()),
        firstIdOf(next),
        now,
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
    SELECT MIN(CONCAT(%1$s, b.From%2$s, ', when the pipeline file left it out or changed it, and its next load', CASE WHEN b.To%2$s IS NOT NULL THEN CONCAT(', ', b.To%2$s) END, '.'))
    FROM tidemark.FactAbsence b WHERE b.FactID = x.FactID AND b.From%2$s < %3$s AND (b.To%2$s IS NULL OR %3$s < b.To%2$s)\
    """
        .formatted(say("has no totals between "), unit, point);
  }

  /**
   * The totals of the rows that meet the condition, unless there is a reason to refuse.
   *
   * @param bound as {@link TotalsView#query} takes it
   * @param refusals further branches of a CASE that gives the reason. In them, {@code x} is the
   *     fact's row in {@code tidemark.Fact}.
   */
  private String totals(
      String condition, String bound, String argument, String now, String refusals) {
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
    return unlessRefused(condition, bound, now, refusal);
  }

  private String ownRows() {
    return view.ownRows();
  }

  private String unlessRefused(String condition, String bound, String now, String refusal) {
    String lost =
        view.past().stream()
            .filter(version -> !fact.of(version).isReadable())
            .map(version -> view.hasTotals(version, bound))
            .collect(joining(" OR "));
    return ViewDialect.of(dialect())
        .unlessRefused(
            "SELECT * FROM (" + view.query(condition, bound, now) + ") a",
            view.types(),
            lost.isEmpty()
                ? refusal
                : "(CASE WHEN %s THEN %s ELSE %s END)"
                    .formatted(
                        lost,
                        say("has no totals for then, since a column that held them was dropped."),
                        refusal));
  }

  private String say(String words) {
    return view.say(words);
  }

  private String auditId() {
    return fact.shape().quoted(AuditTable.ID);
  }

  private Dialect dialect() {
    return fact.shape().dialect();
  }
}
