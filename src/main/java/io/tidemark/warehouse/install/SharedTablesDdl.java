package io.tidemark.warehouse.install;

import io.tidemark.config.FeedConfig;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.Capture;
import io.tidemark.model.Lsn;
import io.tidemark.model.TableName;
import io.tidemark.warehouse.control.AuditTable;
import io.tidemark.warehouse.control.Captures;
import io.tidemark.warehouse.dialect.SetupDialect;
import io.tidemark.warehouse.dialect.TableShape;
import io.tidemark.warehouse.dialect.ViewDialect;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Creates what pipelines can share: the audit and high-water mark tables, and the freshness view.
 * If a pipeline gets other tables, its audit ids go on rising and its marks move along.
 */
record SharedTablesDdl(Sql sql, Script script, FeedConfig config) {
  /**
   * Defines {@code tidemark.Freshness}. The view computes the lag from what the job last recorded,
   * so the lag goes on growing when the job is down. A fact that waits for its rebuild counts in it
   * too. A first load is recorded as a verify in advance, so that shows only once there is a mark.
   */
  void defineFreshness() throws SQLException {
    SetupDialect setup = script.setup();
    String asOf = "CASE WHEN f.Reached < w.CurrentAsOf THEN f.Reached ELSE w.CurrentAsOf END";
    String query =
        """
        SELECT COALESCE(s.Pipeline, p.Name) AS Pipeline,
          CASE WHEN w.State = 'ACTIVE' AND %s < w.TimeoutSeconds THEN
            CASE WHEN f.Waiting > 0 AND w.Verdict IN ('current', 'source idle') THEN 'catching up' ELSE w.Verdict END WHEN s.Removed = 1 THEN 'removed' ELSE 'job down' END AS Verdict,
          %s AS CurrentAsOf, CASE WHEN s.Removed = 1 THEN NULL ELSE %s END AS LagSeconds,
          p.MarkLSN, p.MarkTime, p.PublishedAt, w.Heartbeat, u.VerifiedAt, u.DriftKeys, s.Name AS Source,
          CASE WHEN s.Removed = 1 THEN 0 ELSE COALESCE(f.Waiting, 0) END AS FactsStandingStill
        FROM tidemark.Pipeline p
        LEFT JOIN tidemark.Source s ON s.Feed = p.Name
        LEFT JOIN tidemark.Writer w ON w.Pipeline = p.Name AND w.State <> 'DISPLACED'
        LEFT JOIN (SELECT Pipeline, COUNT(*) AS Waiting, MIN(ReachedTime) AS Reached FROM tidemark.Fact WHERE AwaitsRebuild = 1 GROUP BY Pipeline) f ON f.Pipeline = p.Name
        LEFT JOIN tidemark.Upkeep u ON u.Pipeline = p.Name AND p.MarkLSN IS NOT NULL\
        """
            .formatted(setup.secondsSince("w.Heartbeat"), asOf, setup.secondsSince(asOf));
    script.addAll(ViewDialect.of(sql.dialect()).extendView(sql, "tidemark.Freshness", query));
  }

  void planAudit(long lastAuditId) throws SQLException {
    Optional<TableShape> existing = TableShape.find(sql, config.auditTable());
    TableShape audit =
        existing.isPresent()
            ? existing.get()
            : create(
                config.auditTable(),
                "AuditID ${identity} PRIMARY KEY",
                "CreateDate ${auditTime} NOT NULL",
                "NumRecords bigint NOT NULL");
    AuditTable table = new AuditTable(audit, config);
    if (lastAuditId > 0 && (existing.isEmpty() || table.hasFallenBack(sql, lastAuditId))) {
      long used = Math.max(lastAuditId, existing.isEmpty() ? 0 : table.highestId(sql));
      script.add(script.setup().raiseAuditIds(audit, used));
      script.note("The audit ids in %s go on above %s.".formatted(config.auditTable(), used));
    }
  }

  TableShape planMarks() throws SQLException {
    Optional<TableShape> existing = TableShape.find(sql, config.hwmTable());
    if (existing.isPresent()) {
      script.addAll(script.setup().indexForUpdates(sql, existing.get(), "captureInstance"));
    }
    return existing.isPresent()
        ? existing.get()
        : create(
            config.hwmTable(),
            "captureInstance ${name} NOT NULL PRIMARY KEY",
            "maxLSN varchar(42) NOT NULL",
            "numRecords bigint NOT NULL");
  }

  /**
   * Copies the marks from the former table as they are, so that one which something else has moved
   * is still noticed.
   */
  void carryMarks(Captures captures, TableName formerName, TableShape hwm, Lsn published)
      throws SQLException {
    Optional<TableShape> former = TableShape.find(sql, formerName);
    boolean hwmExists = TableShape.locate(sql, config.hwmTable()).isPresent();
    for (Capture capture : captures.stored()) {
      String instance = capture.instance();
      if (hwmExists && captures.isAt(hwm, instance, published)) {
        continue;
      }
      Optional<String> mark =
          former.isEmpty() ? Optional.empty() : captures.highWaterMark(former.get(), instance);
      String key = sql.dialect().literal(captures.keyOf(instance));
      script.add(
          "DELETE FROM %s WHERE LOWER(%s) = LOWER(%s)"
              .formatted(hwm.quoted(), hwm.quoted("captureInstance"), key));
      String lsn = sql.dialect().literal(mark.orElse(published.toString()));
      script.add(Captures.insertMark(hwm, key + ", " + lsn + ", 0"));
      script.note(
          "The mark of %s is now kept in %s. Its row in %s stays behind."
              .formatted(captures.keyOf(instance), config.hwmTable(), formerName));
    }
  }

  /** Each definition starts with the column's name. */
  private TableShape create(TableName typed, String... definitions) {
    TableName name = script.place(typed);
    script.add(
        "CREATE TABLE %s (%s)"
            .formatted(
                sql.dialect().quote(name), script.withTypes(String.join(", ", definitions))));
    List<TableShape.Column> columns =
        Stream.of(definitions)
            .map(each -> script.nameFor(each.substring(0, each.indexOf(' '))))
            .map(column -> new TableShape.Column(column, null, false))
            .toList();
    return new TableShape(sql.dialect(), name, columns);
  }
}
