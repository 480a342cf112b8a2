package io.tidemark.warehouse.publish;

import io.tidemark.config.Tuning;
import io.tidemark.jdbc.Fragment;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.TableName;
import io.tidemark.warehouse.dialect.WarehouseDialect;
import io.tidemark.warehouse.fact.PublishSql;
import io.tidemark.warehouse.state.HiddenTable;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What a run's publishes remember of the hidden tables, and how they treat them. */
final class HiddenState {
  private static final long FEWEST_ROWS_TO_RECLAIM = 10_000;

  /**
   * Larger tables are left to the server's own upkeep, which keeps pace with them. Reclaiming one
   * here would hold up the next publish for too long.
   */
  private static final long LARGEST_TABLE_TO_RECLAIM = 5_000_000;

  private final HiddenTableGuard guard;
  private final Recomputing recomputing;

  /** How many rows each table has lost since its room was last reclaimed. */
  private final Map<TableName, Long> deleted = new HashMap<>();

  HiddenState(Tuning tuning) {
    this.guard = new HiddenTableGuard(tuning.scanTimeout());
    this.recomputing = new Recomputing(tuning.recompute());
  }

  HiddenTableGuard guard() {
    return guard;
  }

  Recomputing recomputing() {
    return recomputing;
  }

  /** Runs statements of {@link HiddenRows}, and notes how many rows the last one has deleted. */
  void write(PublishSql sql, HiddenTable table, List<Fragment> statements) throws SQLException {
    long rows = 0;
    for (Fragment statement : statements) {
      rows = sql.update(statement);
    }
    deleted.merge(table.name(), rows, Long::sum);
  }

  /** Between publishes: frees the room of deleted rows, once they are half as many as the rest. */
  void reclaim(Sql sql) throws SQLException {
    WarehouseDialect warehouse = WarehouseDialect.of(sql.dialect());
    for (Map.Entry<TableName, Long> each : deleted.entrySet()) {
      if (each.getValue() >= FEWEST_ROWS_TO_RECLAIM) {
        long size = warehouse.estimateRows(sql, each.getKey());
        if (size > LARGEST_TABLE_TO_RECLAIM) {
          each.setValue(0L);
        } else if (2 * each.getValue() >= size) {
          each.setValue(0L);
          warehouse.reclaim(sql, each.getKey());
        }
      }
    }
  }
}
