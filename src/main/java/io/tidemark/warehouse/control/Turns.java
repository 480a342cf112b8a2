package io.tidemark.warehouse.control;

import static io.tidemark.model.TidemarkException.notInitialized;

import io.tidemark.jdbc.Sql;
import java.sql.SQLException;

/**
 * The order in which the publishes of a pipeline's sources commit. A reader that sees one turn sees
 * every earlier one, which is what keeps {@code _AsOfAudit} repeatable.
 */
public record Turns(Sql sql, String pipeline) {
  /** Has the pipeline's other sources wait until the open transaction ends. */
  public void next() throws SQLException {
    if (sql.update(
            "UPDATE tidemark.Turn SET LastTurn = LastTurn + 1 WHERE" + " Pipeline = ?", pipeline)
        == 0) {
      throw notInitialized("the sources of " + pipeline);
    }
  }

  /** Gives the next turn to a publish of the open transaction. */
  public void give(String feed, long auditId) throws SQLException {
    next();
    sql.update(
        "UPDATE tidemark.Publish SET Turn = (SELECT t.LastTurn FROM tidemark.Turn t WHERE"
            + " t.Pipeline = ?) WHERE Pipeline = ? AND AuditID = ?",
        pipeline,
        feed,
        auditId);
  }
}
