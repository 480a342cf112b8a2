package io.tidemark.admin;

import io.tidemark.config.FeedConfig;
import io.tidemark.jdbc.Database;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.Pause;
import io.tidemark.model.TableName;
import io.tidemark.model.TidemarkException;
import io.tidemark.protocol.Compaction;
import io.tidemark.protocol.Published;
import io.tidemark.source.cdc.Progress;
import io.tidemark.warehouse.control.AuditTable;
import io.tidemark.warehouse.control.Definitions;
import io.tidemark.warehouse.control.Format;
import io.tidemark.warehouse.control.PipelineRow;
import io.tidemark.warehouse.control.UpkeepRow;
import io.tidemark.warehouse.control.WriterReports;
import io.tidemark.warehouse.dialect.TableShape;
import io.tidemark.warehouse.fact.FactTable;
import io.tidemark.warehouse.fact.Visibility;
import io.tidemark.warehouse.history.LockedHistory;
import io.tidemark.warehouse.history.PublishHistory;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/** Runs {@link Compaction} on a warehouse, a step in each transaction, beside the job. */
public record Compact(Database warehouse, FeedConfig config, Duration olderThan) {
  /** A pause in which a waiting publish gets the lock, even if the server's queue is not fair. */
  private static final Duration BETWEEN_STEPS = Duration.ofMillis(10);

  /** How many publishes are due for compaction, and how many of them it keeps. */
  public record Counts(long publishes, long kept) {}

  /** Counts what {@link #apply} would do, and changes nothing. */
  public Counts preview() {
    return warehouse.call(sql -> counts(sql, compaction(sql)));
  }

  /** Compacts, and returns the counts from before it began. */
  public Counts apply(Progress progress) {
    Compaction compaction = warehouse.call(this::compaction);
    Counts counts = warehouse.call(sql -> counts(sql, compaction));
    // The job calls this often, so the lock is taken only if there is work.
    if (counts.publishes() > 0
        || warehouse.call(sql -> new UpkeepRow(sql, config.name()).moving()) != 0) {
      warehouse.runTransaction(this::requireVisible);
      while (warehouse.transaction(sql -> step(sql, compaction, progress))) {
        Pause.of(BETWEEN_STEPS);
      }
    }
    return counts;
  }

  private Compaction compaction(Sql sql) throws SQLException {
    Format.require(sql, config.name());
    List<TableName> older = new Definitions(sql, config.name()).withOlderViews();
    if (!older.isEmpty()) {
      throw new TidemarkException(
          ErrorCode.NOT_INITIALIZED,
          "The views of %s would answer for removed audit ids. Nothing was compacted. Run `tidemark init` with a file that lists them, or `tidemark drop --fact`."
              .formatted(older));
    }
    return new Compaction(new WriterReports(sql, config.name()).now().minus(olderThan));
  }

  private Counts counts(Sql sql, Compaction compaction) throws SQLException {
    PublishHistory history = history(sql, new PipelineRow(sql, config.name()).read());
    List<Compaction.Entry> kept = compaction.kept(history);
    return new Counts(
        kept.isEmpty() ? 0 : history.countThrough(kept.get(kept.size() - 1)), kept.size());
  }

  /**
   * Fails unless this login sees every row unmasked. Compaction would otherwise store the masked
   * values, and leave the hidden rows behind.
   */
  private void requireVisible(Sql sql) throws SQLException {
    for (FactTable table : tables(sql)) {
      new Visibility(sql, table).requireWholeAndHold();
    }
  }

  private boolean step(Sql sql, Compaction compaction, Progress progress) throws SQLException {
    Published published = new PipelineRow(sql, config.name()).lock(config.tuning().writerTimeout());
    PublishHistory history = history(sql, published);
    progress.step("compacted up to audit id " + history.doneThrough());
    return compaction.step(new LockedHistory(history, tables(sql)));
  }

  private PublishHistory history(Sql sql, Published published) throws SQLException {
    TableShape audit = TableShape.of(sql, config.auditTable());
    return new PublishHistory(sql, new AuditTable(audit, config), published.mark());
  }

  private List<FactTable> tables(Sql sql) throws SQLException {
    return LockedHistory.tablesOf(sql, new Definitions(sql, config.name()).facts());
  }
}
