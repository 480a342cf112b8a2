package io.tidemark.warehouse.history;

import static java.util.Objects.requireNonNull;

import io.tidemark.config.FeedConfig;
import io.tidemark.ir.Closing;
import io.tidemark.jdbc.Fragment;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.Lsn;
import io.tidemark.model.TidemarkException;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.fact.AfterClose;
import io.tidemark.warehouse.fact.FactStore;
import io.tidemark.warehouse.fact.FactStore.Appended;
import io.tidemark.warehouse.fact.FactTable;
import io.tidemark.warehouse.fact.FactWriter;
import io.tidemark.warehouse.fact.PublishSql;
import java.sql.SQLException;
import java.util.Objects;
import java.util.function.BiFunction;

/** Gives the keys that are about to close the totals that they had at an earlier publish. */
public record EarlierTotals(PublishSql sql, FeedConfig config, StoredFact stored, long auditId) {
  /**
   * Fails unless the fact's totals at that audit id are known, and the keys that are already closed
   * have not changed since.
   */
  public void requireKnown() throws SQLException {
    long own = lastOwnId();
    Closing closing = stored.closing();
    FactStore tables = FactStore.of(sql.sql(), stored);
    // An earlier close with --as-of has chosen its totals on purpose, so it is not checked.
    if (closing != null && closing.asOf() == null && tables.closedKeysChangedAfter(sql, own)) {
      throw new TidemarkException(
          ErrorCode.BAD_PIPELINE,
          "%s cannot be closed as of audit id %s, since its keys for %s were closed with later totals. Nothing was closed. Choose a later id. If they lack purged rows too, `tidemark reopen` them first."
              .formatted(stored.table(), auditId, closing));
    }
  }

  /**
   * Whether a reopening has appended rows since the audit id. Those come from older changes, which
   * a search of the source's changes since then would miss.
   */
  boolean hasReopenedSince(FactTable fact) throws SQLException {
    return sql.exists(
        fact.ownWhere(
            "%s IN (SELECT p.AuditID FROM tidemark.Publish p WHERE p.Kind = 'reopen' AND p.AuditID > %s)"
                .formatted(fact.auditId(), lastOwnId())));
  }

  /**
   * This source's last audit id up to the chosen one. Fails if the fact's totals then are unknown.
   */
  private long lastOwnId() throws SQLException {
    long own = config.sourceName() == null ? requirePublish() : lastOwnInTurn();
    long unknown =
        sql.number(
            Fragment.of(
                "SELECT COUNT(*) FROM tidemark.Fact x WHERE x.FactID = %s AND (x.LoadedAuditID > %s"
                    + " OR EXISTS (SELECT 1 FROM tidemark.FactAbsence b WHERE b.FactID = x.FactID"
                    + " AND b.FromAuditID < %s AND %s < b.ToAuditID))",
                stored.id(), own, own, own));
    if (unknown > 0) {
      throw refusal("it was not loaded then");
    }
    if (stored.past().stream()
        .anyMatch(each -> Objects.requireNonNullElse(each.replaced(), Long.MAX_VALUE) > own)) {
      throw refusal("it has been edited since");
    }
    FactTable newest = FactTable.of(sql.sql(), stored);
    for (StoredFact.Past each : stored.past()) {
      if (sql.exists(newest.of(each.version()).ownWhere(newest.auditId() + " > " + own))) {
        throw refusal("keys of an earlier definition have been reopened since");
      }
    }
    return own;
  }

  /** The LSN of this source's last publish up to the chosen audit id. */
  public Lsn position() throws SQLException {
    return sql.sql()
        .first(
            "SELECT ToLSN FROM tidemark.Publish WHERE Pipeline = ? AND AuditID = ?",
            row -> Lsn.parse(row.getString(1)),
            config.name(),
            lastOwnId())
        .orElse(Lsn.ZERO);
  }

  private long requirePublish() throws SQLException {
    String count = "SELECT COUNT(*) FROM tidemark.Publish WHERE Pipeline = ? AND AuditID = ?";
    if (sql.sql().number(count, config.name(), auditId) == 0) {
      throw noSuchPublish();
    }
    return auditId;
  }

  private long lastOwnInTurn() throws SQLException {
    long turn =
        sql.sql()
            .number(
                "SELECT MAX(p.Turn) FROM tidemark.Publish p JOIN tidemark.Source s ON s.Feed ="
                    + " p.Pipeline WHERE s.Pipeline = ? AND p.AuditID = ?",
                config.pipeline(),
                auditId);
    String own = " FROM tidemark.Publish WHERE Pipeline = ? AND ";
    if (turn == 0
        || sql.sql()
                .number(
                    "SELECT COUNT(*)" + own + "Turn > ? AND CompactedFromTurn <= ?",
                    config.name(),
                    turn,
                    turn)
            > 0) {
      throw noSuchPublish();
    }
    return sql.sql().number("SELECT MAX(AuditID)" + own + "Turn <= ?", config.name(), turn);
  }

  /**
   * Moves what the newly closed keys have received since the audit id to {@code _AfterClose}.
   * Bookings of corrections stay in the fact.
   */
  Appended restore(FactStore closed, long closeId) throws SQLException {
    long since = lastOwnId();
    AfterClose aside = requireNonNull(closed.closed());
    long setAside =
        aside.append(sql, later(closed, "", since, closeId), AfterClose.Kind.PURGE, closeId);
    return new Appended(
        new FactWriter(closed.fact(), sql).append(later(closed, "-", since, closeId), closeId),
        setAside);
  }

  private Fragment later(FactStore closed, String sign, long since, long closeId) {
    AfterClose aside = requireNonNull(closed.closed());
    BiFunction<FactTable, String, Fragment> rows =
        (table, more) ->
            Fragment.of(
                "%s WHERE %s > %s AND %s <> %s AND %s%s%s",
                table.rows(sign),
                table.auditId(),
                since,
                table.auditId(),
                closeId,
                table.has(aside.keys()),
                stored.closedKeys().map(before -> " AND NOT " + table.has(before)).orElse(""),
                more);
    return Fragment.of(
        "%s UNION ALL %s",
        rows.apply(closed.fact(), ""), rows.apply(aside.table(), " AND " + aside.isLate()));
  }

  private TidemarkException noSuchPublish() {
    return refusal("that is no publish of its pipeline, or compaction has merged it");
  }

  private TidemarkException refusal(String why) {
    return new TidemarkException(
        ErrorCode.BAD_PIPELINE,
        "%s cannot be closed as of audit id %s, since %s. Nothing was closed. Choose another id of tidemark.Publish."
            .formatted(stored.table(), auditId, why));
  }
}
