package io.tidemark.admin;

import static java.util.Objects.requireNonNull;

import io.tidemark.config.FeedConfig;
import io.tidemark.ir.ClosedKeys;
import io.tidemark.ir.Closing;
import io.tidemark.jdbc.Database;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.Changelog;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.TableName;
import io.tidemark.model.TidemarkException;
import io.tidemark.protocol.Published;
import io.tidemark.source.cdc.CloseNotes;
import io.tidemark.source.cdc.Progress;
import io.tidemark.warehouse.control.AuditTable;
import io.tidemark.warehouse.control.Definitions;
import io.tidemark.warehouse.control.Format;
import io.tidemark.warehouse.control.PipelineRow;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.history.Periods;
import io.tidemark.warehouse.history.SetAside;
import io.tidemark.warehouse.install.SetupLock;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reopens closed keys, so that the fact follows their changes again.
 *
 * @param from the lowest key to reopen, as values of the bound's columns; none for all
 */
public record Reopen(
    Database source, Database warehouse, FeedConfig config, TableName table, List<String> from) {
  /**
   * What a reopening would append.
   *
   * @param mayHavePurge whether some of that is a purge, or cannot be told from one
   */
  public record Preview(SetAside net, boolean mayHavePurge) {}

  /** Empty if none of those keys is closed. */
  public Optional<Preview> preview() {
    return warehouse.call(
        sql -> {
          StoredFact fact = stored(sql);
          return hasWork(fact)
              ? Optional.of(
                  new Preview(
                      SetAside.of(patient(sql), fact, stillClosed(fact)),
                      SetAside.mayHavePurge(patient(sql), fact, stillClosed(fact))))
              : Optional.empty();
        });
  }

  /** Fails if the source may have lost rows of those keys, seen by CDC or not. */
  public void requireNoPurge(Duration patience, Progress progress) {
    StoredFact fact = warehouse.call(this::stored);
    warehouse.run(sql -> requireNoPurgeSetAside(sql, fact));
    // Waits for the job, since a purge that it has yet to publish would reach the reopened keys.
    new MarkWait(source, warehouse, config, progress).await(table, patience);
    ClosedKeys closed = fact.closedKeys().orElse(null);
    if (closed != null
        && new RangeCheck(source, warehouse, config, progress)
                .between(table, stillClosed(fact), closed)
                .unseen()
            > 0) {
      throw purged(
          fact,
          "The source has lost some of those rows unseen by CDC, which `tidemark resync` would set"
              + " aside");
    }
  }

  private void requireNoPurgeSetAside(Sql sql, StoredFact fact) throws SQLException {
    if (hasWork(fact) && SetAside.mayHavePurge(patient(sql), fact, stillClosed(fact))) {
      throw purged(fact, "The source has deleted some of those rows, or may have");
    }
  }

  private TidemarkException purged(StoredFact fact, String how) {
    return new TidemarkException(
        ErrorCode.CHECK_FAILED,
        "Reopening %s could take a purge out of its totals. %s. Nothing was reopened. Give --from a %s above the purged rows, or add --allow-purge if they should go. %s"
            .formatted(
                table,
                how,
                requireNonNull(fact.closing()).dimensions(),
                Changelog.step("Reopen refuses a purge")));
  }

  /** Returns how many rows it has appended, or nothing if none of those keys is closed. */
  public Optional<Long> apply(boolean allowsPurge) {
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
          if (!allowsPurge) {
            requireNoPurgeSetAside(sql, fact);
          }
          return Optional.of(
              new Periods(patient(sql), AuditTable.of(sql, config), published, fact)
                  .reopen(stillClosed(fact)));
        });
  }

  /**
   * Counts the closes that the source has a note of and the warehouse lacks, as after a restore.
   * With {@code forget}, the warehouse is made to go on without them.
   */
  public int lostCloses(boolean forget) {
    StoredFact fact = warehouse.call(this::stored);
    int noted = source.call(CloseNotes::read).closes(fact.identityIn(config.pipeline()));
    int lost = Math.max(0, noted - fact.standing().closes());
    if (forget && lost > 0) {
      warehouse.run(sql -> new Definitions(sql, config.name()).setCloses(fact.id(), noted));
    }
    return lost;
  }

  private boolean hasWork(StoredFact fact) {
    ClosedKeys left = stillClosed(fact);
    return fact.closedKeys().filter(now -> left == null || left.isBelow(now)).isPresent();
  }

  private @Nullable ClosedKeys stillClosed(StoredFact fact) {
    Closing closing = fact.closing();
    if (closing == null || from.isEmpty()) {
      return null;
    }
    List<String> dimensions = closing.bound().stream().map(Closing.Limit::dimension).toList();
    return ClosedKeys.of(
        fact.definition(), Closing.Limit.pair(dimensions, from, /* whole= */ false));
  }

  private StoredFact stored(Sql sql) throws SQLException {
    Format.require(sql, config.name());
    return new Definitions(sql, config.name()).fact(table);
  }

  private Sql patient(Sql sql) {
    return sql.withTimeout(config.tuning().scanTimeout());
  }
}
