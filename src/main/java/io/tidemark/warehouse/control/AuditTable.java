package io.tidemark.warehouse.control;

import io.tidemark.config.FeedConfig;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.Increment;
import io.tidemark.model.Mark;
import io.tidemark.model.TidemarkException;
import io.tidemark.protocol.Publication;
import io.tidemark.warehouse.dialect.TableShape;
import io.tidemark.warehouse.dialect.WarehouseDialect;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The audit rows, and what Tidemark records beside each. */
public record AuditTable(TableShape shape, FeedConfig config) {
  /** The column that ties a fact's rows to their audit row, in both tables. */
  public static final String ID = "AuditID";

  public static final List<String> COLUMNS = List.of(ID, "CreateDate", "NumRecords");

  public static AuditTable of(Sql sql, FeedConfig config) throws SQLException {
    return new AuditTable(TableShape.of(sql, config.auditTable()), config);
  }

  public String feed() {
    return config.name();
  }

  /**
   * Adds an audit row and returns its id. It comes before the facts' rows, which may have a foreign
   * key to it.
   */
  public long open(Sql sql, long lastAuditId) throws SQLException {
    long id =
        WarehouseDialect.of(sql.dialect())
            .insertReturning(
                sql,
                "%s (%s, %s)"
                    .formatted(
                        shape.quoted(), shape.quoted("CreateDate"), shape.quoted("NumRecords")),
                "CURRENT_TIMESTAMP, 0",
                shape.nameOf(ID));
    if (!rises(id, lastAuditId)) {
      throw fallenBack(lastAuditId);
    }
    return id;
  }

  public long highestId(Sql sql) throws SQLException {
    return sql.number("SELECT MAX(" + shape.quoted(ID) + ") FROM " + shape.quoted());
  }

  /**
   * Fails if the next id would be too low. It uses up no id, and passes if the next is not known.
   */
  public void requireRisingIds(Sql sql, long lastAuditId) throws SQLException {
    if (hasFallenBack(sql, lastAuditId)) {
      throw fallenBack(lastAuditId);
    }
  }

  public boolean hasFallenBack(Sql sql, long lastAuditId) throws SQLException {
    return lastAuditId > 0
        && shape.find(ID).isPresent()
        && WarehouseDialect.of(sql.dialect())
            .nextIdentity(sql, shape.quoted(), shape.nameOf(ID))
            .filter(next -> !rises(next, lastAuditId))
            .isPresent();
  }

  /**
   * Ids must rise, since {@code verify} and the facts' history take the rows up to an id for the
   * totals of that time. Before the first publish, the last id is 0.
   */
  private static boolean rises(long id, long lastAuditId) {
    return lastAuditId == 0 || id > lastAuditId;
  }

  private TidemarkException fallenBack(long lastAuditId) {
    return new TidemarkException(
        ErrorCode.WAREHOUSE_ALTERED,
        ("The next AuditID of %s is not above %s, which the pipeline has already used. The table"
             + " has been replaced or reseeded. Nothing was written. Run `tidemark init`, which"
             + " moves an identity column on, then start the job. A sequence of your own you must"
             + " restart yourself.")
            .formatted(shape.name(), lastAuditId));
  }

  public void discard(Sql sql, long auditId) throws SQLException {
    sql.update("DELETE FROM " + shape.quoted() + byId(), auditId);
  }

  /**
   * Completes the audit row of a publish.
   *
   * @param beginsVersion whether it replaces a version of a fact
   */
  public void close(
      Sql sql,
      long auditId,
      long records,
      @Nullable Mark from,
      Publication publication,
      boolean beginsVersion)
      throws SQLException {
    Increment last = publication.last();
    String reason =
        last.request() == 0
            ? null
            : new Resyncs(sql, feed())
                .find(last.request())
                .map(Resyncs.Request::reason)
                .orElse(null);
    boolean afterItsTime = beginsVersion && from != null && from.time().isEqual(last.to().time());
    record(
        sql,
        auditId,
        records,
        last.kind(),
        reason,
        new Span(from, last.to(), publication.unknownFrom().orElse(null), afterItsTime));
  }

  /** Completes the audit row of a close or a reopening, which leaves the mark where it is. */
  public void closeAt(Sql sql, Mark mark, long auditId, long records, String kind, String reason)
      throws SQLException {
    record(sql, auditId, records, kind, reason, new Span(mark, mark, null, true));
    sql.update("UPDATE tidemark.Pipeline SET LastAuditID = ? WHERE Name = ?", auditId, feed());
    new Siblings(sql, config).takeTurnFor(auditId);
  }

  /**
   * Where a publish lies in time.
   *
   * @param afterItsTime whether it restates the totals of a time that readers may have asked for
   *     already. {@code _AsOf} then shows it only for later times.
   */
  private record Span(
      @Nullable Mark from, Mark to, @Nullable OffsetDateTime unknownFrom, boolean afterItsTime) {
    Span {
      // Later commits may still get this very time, so the totals as of it are not known.
      if (afterItsTime && unknownFrom == null && to.isInDoubt()) {
        unknownFrom = to.time();
      }
    }
  }

  private void record(
      Sql sql, long auditId, long records, String kind, @Nullable String reason, Span span)
      throws SQLException {
    Mark from = span.from();
    Mark to = span.to();
    setRecords(sql, auditId, records);
    sql.update(
        """
        /* tidemark:record-publish */
        INSERT INTO tidemark.Publish
          (Pipeline, AuditID, Kind, Reason, FromLSN, FromTime, ToLSN, CommitTime, PublishedAt, UtcOffset, UnknownFrom, AfterItsTime)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, %s, ?, ?, ?)\
        """
            .formatted(sql.dialect().now()),
        feed(),
        auditId,
        kind,
        reason,
        from == null ? null : from.lsn().toString(),
        Sql.moment(from == null ? null : from.time()),
        to.lsn().toString(),
        to.time(),
        to.time().getOffset().getTotalSeconds(),
        Sql.moment(span.unknownFrom()),
        span.afterItsTime() ? 1 : 0);
  }

  public void setRecords(Sql sql, long auditId, long records) throws SQLException {
    sql.update(
        "UPDATE " + shape.quoted() + " SET " + shape.quoted("NumRecords") + " = ?" + byId(),
        records,
        auditId);
  }

  private String byId() {
    return " WHERE " + shape.quoted(ID) + " = ?";
  }
}
