package io.tidemark.verify;

import io.tidemark.jdbc.Condition;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.TidemarkException;
import io.tidemark.warehouse.fact.FactTable;
import java.sql.SQLException;

/**
 * The rows of the facts as one publish left them.
 *
 * @param since the last audit id at the time when the facts' closed periods were read. A close
 *     after it spoils the comparison.
 */
record UpToPublish(String feed, long since, long auditId) implements Position {
  /**
   * Leaves out only the rows of later publishes. A row that was inserted by hand therefore counts,
   * whatever its AuditID.
   */
  @Override
  public Condition narrow(FactTable table, Condition rows) {
    return rows.and(
        "NOT EXISTS (SELECT 1 FROM tidemark.Publish p WHERE p.Pipeline = ? AND p.AuditID > ? AND p.AuditID = f.%s)"
            .formatted(table.auditId()),
        feed,
        auditId);
  }

  @Override
  public void confirm(Sql warehouse) throws SQLException {
    if (warehouse.number(
            "SELECT COUNT(*) FROM tidemark.Publish WHERE Pipeline = ? AND AuditID > ? AND (Kind"
                + " IN ('close', 'reopen') OR (AuditID > ? AND CompactedFrom <= ?))",
            feed,
            since,
            auditId,
            auditId)
        > 0) {
      throw new TidemarkException(
          ErrorCode.CHECK_FAILED,
          "A close, a reopening or compaction has moved rows during the comparison. Run it again.");
    }
  }
}
