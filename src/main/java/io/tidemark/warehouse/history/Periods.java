package io.tidemark.warehouse.history;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.tidemark.ir.ClosedKeys;
import io.tidemark.ir.Closing;
import io.tidemark.jdbc.Fragment;
import io.tidemark.jdbc.Sql;
import io.tidemark.jdbc.Values;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.TidemarkException;
import io.tidemark.protocol.Published;
import io.tidemark.warehouse.control.AuditTable;
import io.tidemark.warehouse.control.Definitions;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.fact.FactStore;
import io.tidemark.warehouse.fact.FactTable;
import io.tidemark.warehouse.fact.PublishSql;
import io.tidemark.warehouse.fact.Visibility;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Moves the bound of a fact's closed periods. The caller holds the pipeline's lock. */
public record Periods(Sql sql, AuditTable audit, Published published, StoredFact stored) {
  /**
   * The net of some rows of {@code _AfterClose}.
   *
   * @param sums by the names of the measures, in their order
   */
  public record SetAside(long keys, Map<String, BigDecimal> sums) {}

  /**
   * Returns the audit id, as of which the totals are closed.
   *
   * @param reseal whether to accept closed totals that have been altered
   */
  public long close(ClosedKeys keys, @Nullable String name, boolean reseal) throws SQLException {
    FactTable fact = visibleFact();
    if (!reseal) {
      requireIntact(fact);
    }
    long auditId = audit.open(sql, published.lastAuditId());
    store(fact, keys, name, Objects.requireNonNullElse(stored.setAsideRows(), 0L));
    record(auditId, 0, "close", describe("before", keys) + (name == null ? "" : ": " + name));
    return auditId;
  }

  /**
   * Appends what was set aside, and returns how many rows that made.
   *
   * @param stillClosed null to reopen every key
   */
  public long reopen(@Nullable ClosedKeys stillClosed) throws SQLException {
    FactStore tables = FactStore.of(sql, stored);
    FactTable fact = visibleFact();
    FactTable aside = requireNonNull(tables.closed()).afterClose();
    new Visibility(sql, aside).requireWholeUnderLock(List.of());
    if (stillClosed != null) {
      requireIntact(fact);
    }
    PublishSql bulk = new PublishSql(sql, true);
    long auditId = audit.open(sql, published.lastAuditId());
    String reopened = reopened(tables, stillClosed);
    long records = fact.append(bulk, Fragment.of("%s WHERE %s", aside.rows(""), reopened), auditId);
    aside.boundLocks(bulk, aside.ownWhere(reopened));
    sql.update("DELETE FROM %s WHERE %s".formatted(aside.shape().quoted(), aside.own(reopened)));
    FactStore.Closed left = stillClosed == null ? null : new FactStore.Closed(stillClosed, aside);
    records +=
        new FactStore(fact, tables.settings(), left, tables.totals()).complete(bulk, auditId);
    long rowsLeft =
        sql.number("SELECT %s FROM %s f".formatted(sql.dialect().countRows(), aside.ownRows()));
    store(fact, stillClosed, null, rowsLeft);
    record(
        auditId,
        records,
        "reopen",
        stillClosed == null ? stored.table().toString() : describe("from", stillClosed));
    return records;
  }

  /** What reopening would append. It needs no lock. */
  public static SetAside setAside(Sql sql, StoredFact stored, @Nullable ClosedKeys stillClosed)
      throws SQLException {
    FactStore tables = FactStore.of(sql, stored);
    FactTable aside = requireNonNull(tables.closed()).afterClose();
    int measures = aside.measures().size();
    String sums =
        IntStream.range(0, measures).mapToObj(i -> "SUM(m" + i + ")").collect(joining(", "));
    return sql.first(
            "SELECT %s, %s FROM (%s) t"
                .formatted(
                    sql.dialect().countRows(), sums, aside.totals(reopened(tables, stillClosed))),
            row -> {
              Map<String, BigDecimal> totals = new LinkedHashMap<>();
              for (int i = 0; i < measures; i++) {
                totals.put(
                    stored.definition().measures().get(i).name(),
                    Objects.requireNonNullElse(row.getBigDecimal(i + 2), BigDecimal.ZERO));
              }
              return new SetAside(row.getLong(1), totals);
            })
        .orElseThrow();
  }

  private static String reopened(FactStore tables, @Nullable ClosedKeys stillClosed) {
    FactStore.Closed closed = requireNonNull(tables.closed());
    return closed.afterClose().has(closed.keys())
        + (stillClosed == null ? "" : " AND NOT " + closed.afterClose().has(stillClosed));
  }

  private FactTable visibleFact() throws SQLException {
    FactTable fact = FactTable.of(sql, stored);
    new Visibility(sql, fact).requireWholeUnderLock(List.of());
    return fact;
  }

  /** A new checksum would hide the damage. */
  private void requireIntact(FactTable fact) throws SQLException {
    Closing closing = stored.closing();
    if (closing != null && !ClosedTotals.areIntact(sql, fact, closing)) {
      throw new TidemarkException(
          ErrorCode.WAREHOUSE_ALTERED,
          "The closed totals of %s have been altered. Nothing was changed. Restore its rows, or accept them with `tidemark close --reseal`."
              .formatted(stored.table()));
    }
  }

  private void store(
      FactTable fact, @Nullable ClosedKeys keys, @Nullable String name, long setAside)
      throws SQLException {
    Closing closing =
        keys == null
            ? null
            : new Closing(
                keys.dimension().name(),
                Values.text(keys.value()),
                name,
                ClosedTotals.checksum(sql, fact, keys));
    new Definitions(sql, audit.feed()).setClosing(stored.id(), closing, setAside);
  }

  private String describe(String relation, ClosedKeys keys) {
    return "%s, %s %s %s"
        .formatted(stored.table(), keys.dimension().name(), relation, Values.text(keys.value()));
  }

  private void record(long auditId, long records, String kind, String reason) throws SQLException {
    audit.closeAt(sql, requireNonNull(published.mark()), auditId, records, kind, reason);
  }
}
