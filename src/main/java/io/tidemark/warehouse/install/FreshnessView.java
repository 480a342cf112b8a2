package io.tidemark.warehouse.install;

import io.tidemark.jdbc.Dialect;

/**
 * {@code tidemark.Freshness}. It only ages what the job last recorded, so the lag goes on growing
 * when nothing is recorded any more.
 */
final class FreshnessView {
  private FreshnessView() {}

  static String create(Dialect dialect) {
    return """
    CREATE VIEW tidemark.Freshness AS
    SELECT p.Name AS Pipeline,
      CASE WHEN w.State = 'ACTIVE' AND %s < w.TimeoutSeconds THEN w.Verdict ELSE 'job down' END AS Verdict,
      w.CurrentAsOf, %s AS LagSeconds,
      p.MarkLSN, p.MarkTime, p.PublishedAt, w.Heartbeat
    FROM tidemark.Pipeline p
    LEFT JOIN tidemark.Writer w ON w.Pipeline = p.Name AND w.State <> 'DISPLACED'\
    """
        .formatted(secondsSince(dialect, "w.Heartbeat"), secondsSince(dialect, "w.CurrentAsOf"));
  }

  private static String secondsSince(Dialect dialect, String column) {
    return dialect == Dialect.SQL_SERVER
        ? "DATEDIFF(second, %s, %s)".formatted(column, dialect.now())
        : "CAST(EXTRACT(epoch FROM %s - %s) AS int)".formatted(dialect.now(), column);
  }
}
