package io.tidemark.warehouse.publish;

import io.tidemark.config.Tuning;
import io.tidemark.delta.JoinQuery;
import io.tidemark.model.TableName;
import io.tidemark.warehouse.fact.PublishSql;
import io.tidemark.warehouse.state.HiddenTable;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides whether a join's change is so large that the whole join is computed again. */
record Recomputing(Tuning.Policy policy) {
  private static final Logger LOG = LoggerFactory.getLogger(Recomputing.class);

  /** For fewer changed rows, it is not worth asking how large the tables are. */
  private static final long FEWEST_CHANGED_ROWS = 10_000;

  /**
   * The ratio of changed rows to kept rows from which recomputing is cheaper. Following a changed
   * row was measured to cost about twice as much as scanning a kept one for the old join and the
   * new.
   */
  private static final double SHARE_WORTH_SCANNING = 0.5;

  /** Whether to compute the join again. {@code added} counts the changes of each table. */
  boolean suits(PublishSql sql, TableName fact, JoinQuery join, Map<HiddenTable, Long> added)
      throws SQLException {
    List<HiddenTable> tables = join.branch().join().inputs().stream().map(join::table).toList();
    if (policy != Tuning.Policy.AUTO || tables.size() == 1) {
      return policy == Tuning.Policy.ALWAYS;
    }
    long rows = tables.stream().mapToLong(table -> added.getOrDefault(table, 0L)).sum();
    if (rows < FEWEST_CHANGED_ROWS) {
      return false;
    }
    long kept = 0;
    for (HiddenTable table : tables) {
      kept += Math.max(0, sql.warehouse().estimateRows(sql.sql(), table.name()));
    }
    // With 0, the catalog may just not have counted the rows yet.
    if (kept == 0 || rows < SHARE_WORTH_SCANNING * kept) {
      return false;
    }
    LOG.info(
        "A join of {} has {} changed rows, so it is computed again by difference.", fact, rows);
    return true;
  }
}
