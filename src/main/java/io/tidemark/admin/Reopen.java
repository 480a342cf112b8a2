package io.tidemark.admin;

import io.tidemark.config.FeedConfig;
import io.tidemark.ir.ClosedKeys;
import io.tidemark.ir.Closing;
import io.tidemark.jdbc.Database;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.TableName;
import io.tidemark.model.TidemarkException;
import io.tidemark.protocol.Published;
import io.tidemark.warehouse.control.AuditTable;
import io.tidemark.warehouse.control.Definitions;
import io.tidemark.warehouse.control.Format;
import io.tidemark.warehouse.control.PipelineRow;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.history.Periods;
import io.tidemark.warehouse.install.SetupLock;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Has a fact follow closed keys again.
 *
 * @param from the lowest value to reopen, or null for all
 */
public record Reopen(
    Database warehouse, FeedConfig config, TableName table, @Nullable String from) {

  /** The net of what it would append. Empty if none of those keys is closed. */
  public Optional<Periods.SetAside> preview() {
    return warehouse.call(
        sql -> {
          StoredFact fact = stored(sql);
          if (!hasWork(fact)) {
            return Optional.empty();
          }
          return Optional.of(Periods.setAside(patient(sql), fact, stillClosed(fact)));
        });
  }

  /** Returns how many rows it has appended, or nothing if none of those keys is closed. */
  public Optional<Long> apply() {
    return SetupLock.alone(
        warehouse,
        sql -> {
          Format.require(sql, config.name());
          Published published =
              new PipelineRow(sql, config.name()).lock(config.tuning().writerTimeout());
          StoredFact fact = stored(sql);
          if (!hasWork(fact)) {
            return Optional.empty();
          }
          if (fact.state() != StoredFact.State.LIVE) {
            throw new TidemarkException(
                ErrorCode.CHECK_FAILED,
                table + " waits for a load. Nothing was reopened. Let the job finish it first.");
          }
          return Optional.of(
              new Periods(patient(sql), AuditTable.of(sql, config), published, fact)
                  .reopen(stillClosed(fact)));
        });
  }

  private boolean hasWork(StoredFact fact) {
    ClosedKeys left = stillClosed(fact);
    return fact.closedKeys().filter(now -> left == null || left.isBelow(now)).isPresent();
  }

  private @Nullable ClosedKeys stillClosed(StoredFact fact) {
    Closing closing = fact.closing();
    return closing == null || from == null
        ? null
        : ClosedKeys.of(fact.definition(), closing.dimension(), from);
  }

  private StoredFact stored(Sql sql) throws SQLException {
    Format.require(sql, config.name());
    return new Definitions(sql, config.name()).fact(table);
  }

  private Sql patient(Sql sql) {
    return sql.withTimeout(config.tuning().scanTimeout());
  }
}
