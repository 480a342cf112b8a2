package io.tidemark.warehouse.history;

import static java.util.Objects.requireNonNull;

import io.tidemark.ir.ClosedKeys;
import io.tidemark.ir.Closing;
import io.tidemark.jdbc.Fragment;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.TidemarkException;
import io.tidemark.protocol.Published;
import io.tidemark.warehouse.control.AuditTable;
import io.tidemark.warehouse.control.Definitions;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.control.VersionTable;
import io.tidemark.warehouse.fact.AfterClose;
import io.tidemark.warehouse.fact.ClosedTotals;
import io.tidemark.warehouse.fact.Corrections;
import io.tidemark.warehouse.fact.FactStore;
import io.tidemark.warehouse.fact.FactStore.Appended;
import io.tidemark.warehouse.fact.FactTable;
import io.tidemark.warehouse.fact.FactWriter;
import io.tidemark.warehouse.fact.PublishSql;
import io.tidemark.warehouse.fact.Visibility;
import io.tidemark.warehouse.state.WorkTables;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Moves the bound of a fact's closed periods. The caller holds the pipeline's lock. */
public record Periods(Sql sql, AuditTable audit, Published published, StoredFact stored) {
  /**
   * An earlier publish whose totals the newly closed keys get.
   *
   * @param doubtful whether they may have had more than a purge since
   */
  public record AsOf(long auditId, boolean doubtful) {}

  /**
   * Returns the audit id, as of which the totals are closed.
   *
   * @param reseal whether to accept closed totals that have been altered, and late changes that
   *     count in no total
   * @param asOf null for the present totals
   */
  public long close(ClosedKeys keys, @Nullable String name, boolean reseal, @Nullable AsOf asOf)
      throws SQLException {
    Closing before = stored.closing();
    List<FactStore> versions = visible(FactStore.closedAt(sql, stored, keys));
    if (!reseal) {
      requireIntact();
    }
    PublishSql bulk = new PublishSql(sql, true);
    long auditId = audit.open(sql, published.lastAuditId());
    FactStore newest = versions.get(versions.size() - 1);
    EarlierTotals earlier =
        asOf == null ? null : new EarlierTotals(bulk, audit.config(), stored, asOf.auditId());
    Appended undone = earlier == null ? Appended.NONE : earlier.restore(newest, auditId);
    Appended all = Appended.NONE;
    for (FactStore version : versions) {
      AfterClose aside = requireNonNull(version.closed());
      Appended own =
          (version.equals(newest) ? undone : Appended.NONE)
              .plus(
                  new Appended(
                      0, reseal ? new Corrections(aside).acceptUnsettled(bulk, auditId) : 0))
              .plus(aside.bookAll(bulk, auditId));
      all =
          all.plus(own)
              .plus(new Appended(own.toFact() > 0 ? version.complete(bulk, auditId) : 0, 0));
    }
    Closing closing =
        new Closing(
            keys.bound(),
            name,
            ClosedTotals.checksums(sql, versions),
            asOf != null ? Long.valueOf(asOf.auditId()) : asOfUnlessMoved(keys),
            before == null || reseal ? List.of() : before.doubtedAt(),
            before == null ? List.of() : before.unfilled());
    if (asOf != null
        && undone.setAside() > 0
        && (asOf.doubtful()
            || requireNonNull(earlier).hasReopenedSince(newest.fact())
            || newest.hasRemainsOfSetAside(bulk, auditId))) {
      closing = closing.doubted(auditId);
    }
    definitions()
        .setClosing(
            stored.id(),
            closing,
            Objects.requireNonNullElse(stored.setAsideRows(), 0L) + all.setAside());
    definitions().setCloses(stored.id(), stored.standing().closes() + 1);
    record(
        auditId,
        all.all(),
        "close",
        "%s, %s%s%s"
            .formatted(
                stored.table(),
                closing,
                asOf == null ? "" : ", as of audit id " + asOf.auditId(),
                name == null ? "" : ": " + name));
    return auditId;
  }

  private @Nullable Long asOfUnlessMoved(ClosedKeys keys) {
    Closing before = stored.closing();
    return before == null || before.keysIn(stored.definition()).isBelow(keys)
        ? null
        : before.asOf();
  }

  /**
   * Appends what was set aside, and returns how many rows that made.
   *
   * @param stillClosed null to reopen every key
   */
  public long reopen(@Nullable ClosedKeys stillClosed) throws SQLException {
    List<FactStore> versions = visible(FactStore.of(sql, stored));
    if (stillClosed != null) {
      requireIntact();
    }
    PublishSql bulk = new PublishSql(sql, true);
    long auditId = audit.open(sql, published.lastAuditId());
    long records = 0;
    FactTable aside = requireNonNull(versions.get(0).closed()).table().ofAnyVersion();
    List<Long> settled = doubtedWithRows(bulk, aside);
    List<FactStore> kept = new ArrayList<>();
    for (FactStore version : versions) {
      FactStore after = version.closedAt(stillClosed);
      records += takeIn(bulk, version, after, auditId);
      Integer number = version.fact().version();
      if (number != null && number < stored.settings().version() && after.isEmpty(bulk)) {
        new VersionTable(sql, stored.id()).setEmptied(number, auditId);
      } else {
        kept.add(after);
      }
    }
    settled.removeAll(doubtedWithRows(bulk, aside));
    definitions()
        .setClosing(
            stored.id(),
            stillClosed == null ? null : narrowed(stillClosed, kept, settled),
            sql.number(
                "SELECT %s FROM %s f".formatted(sql.dialect().countRows(), aside.ownRows())));
    record(
        auditId,
        records,
        "reopen",
        stored.table() + (stillClosed == null ? "" : ", " + stillClosed.describe("from")));
    return records;
  }

  /**
   * Moves the rows of reopened keys from {@code _AfterClose} to the fact. That takes back all
   * bookings, so the corrections of keys that stay closed are booked again.
   */
  private static long takeIn(PublishSql sql, FactStore before, FactStore after, long auditId)
      throws SQLException {
    AfterClose closed = requireNonNull(before.closed());
    FactTable aside = closed.table();
    AfterClose left = after.closed();
    String reopened = closed.counts() + (left == null ? "" : " AND NOT " + aside.has(left.keys()));
    long records =
        new FactWriter(before.fact(), sql)
            .append(Fragment.of("%s WHERE %s", aside.rows(""), reopened), auditId);
    new FactWriter(aside, sql).boundLocks(aside.ownWhere(reopened));
    sql.sql()
        .update("DELETE FROM %s WHERE %s".formatted(aside.shape().quoted(), aside.own(reopened)));
    if (left != null) {
      records += left.bookAll(sql, auditId).all();
    }
    return records + after.complete(sql, auditId);
  }

  /**
   * The doubted audit ids that have rows in {@code _AfterClose}. A reopening settles a doubt by
   * taking in the last of its rows. One that never had rows stays, since its keys are not known.
   */
  private List<Long> doubtedWithRows(PublishSql bulk, FactTable aside) throws SQLException {
    List<Long> ids = new ArrayList<>();
    for (long id : requireNonNull(stored.closing()).doubtedAt()) {
      if (bulk.exists(aside.ownWhere(aside.auditId() + " = " + id))) {
        ids.add(id);
      }
    }
    return ids;
  }

  private Closing narrowed(ClosedKeys keys, List<FactStore> versions, List<Long> settled)
      throws SQLException {
    Closing before = requireNonNull(stored.closing());
    return new Closing(
        keys.bound(),
        null,
        ClosedTotals.checksums(sql, versions),
        null,
        before.doubtsWithout(settled),
        before.unfilled());
  }

  private List<FactStore> visible(FactStore newest) throws SQLException {
    new Visibility(sql, newest.fact()).requireWholeUnderLock(WorkTables.NONE);
    new Visibility(sql, requireNonNull(newest.closed()).table())
        .requireWholeUnderLock(WorkTables.NONE);
    return newest.withHeld(stored);
  }

  /** Fails if the closed totals have been altered, which the new checksum would otherwise hide. */
  private void requireIntact() throws SQLException {
    Closing closing = stored.closing();
    if (closing != null
        && !ClosedTotals.areIntact(sql, FactStore.of(sql, stored).withHeld(stored), closing)) {
      throw new TidemarkException(
          ErrorCode.WAREHOUSE_ALTERED,
          "The closed totals of %s have been altered. Nothing was changed. Restore its rows, or accept them with `tidemark close --reseal`."
              .formatted(stored.table()));
    }
  }

  private Definitions definitions() {
    return new Definitions(sql, audit.feed());
  }

  private void record(long auditId, long records, String kind, String reason) throws SQLException {
    audit.closeAt(sql, requireNonNull(published.mark()), auditId, records, kind, reason);
  }
}
