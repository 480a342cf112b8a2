package io.tidemark.warehouse.control;

import static java.util.Objects.requireNonNull;

import io.tidemark.jdbc.Sql;
import io.tidemark.jdbc.Values;
import io.tidemark.protocol.PendingResync;
import io.tidemark.warehouse.dialect.WarehouseDialect;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Requests for a resync. The transaction that publishes one marks it done. */
public record Resyncs(Sql sql, String feed) {
  private static final String REQUESTS = "SELECT * FROM tidemark.Resync";

  /**
   * A row of the table.
   *
   * @param fact the one to rebuild, or null for all
   * @param auditId 0 until it is done, and when nothing differed
   * @param error why it was given up
   * @param progress what the job last said of it
   */
  public record Request(
      long id,
      @Nullable String reason,
      @Nullable String dbSnapshot,
      @Nullable Integer fact,
      boolean done,
      long auditId,
      long records,
      @Nullable String error,
      @Nullable String progress) {
    public PendingResync pending() {
      return new PendingResync(id, dbSnapshot, fact);
    }

    static Request read(ResultSet row) throws SQLException {
      return new Request(
          row.getLong("RequestID"),
          row.getString("Reason"),
          row.getString("DbSnapshot"),
          Format.added(row, "FactID", Integer.class),
          row.getObject("DoneAt") != null,
          row.getLong("AuditID"),
          row.getLong("NumRecords"),
          row.getString("Error"),
          row.getString("Progress"));
    }
  }

  public long request(@Nullable String reason, @Nullable String dbSnapshot, @Nullable Integer fact)
      throws SQLException {
    return sql.insert(
        "INSERT INTO tidemark.Resync (Pipeline, Reason, DbSnapshot, RequestedAt, FactID) VALUES (?, ?, ?, %s, %s)"
            .formatted(sql.dialect().now(), fact == null ? "NULL" : fact),
        WarehouseDialect.of(sql.dialect()).nameFor("RequestID"),
        feed,
        reason,
        dbSnapshot);
  }

  /** Repeats a pending request, so that a source which has stopped tries it again. */
  public void renew(long id) throws SQLException {
    sql.update(
        "UPDATE tidemark.Resync SET RequestedAt = " + sql.dialect().now() + " WHERE RequestID = ?",
        id);
  }

  /** When a request that is pending was last made or renewed. */
  public Optional<Instant> lastAsked() throws SQLException {
    return sql.first(
        "SELECT RequestedAt FROM tidemark.Resync WHERE Pipeline = ? AND DoneAt IS NULL ORDER BY"
            + " RequestedAt DESC",
        row -> requireNonNull(Values.instant(row, "RequestedAt")),
        feed);
  }

  /** Oldest first. */
  public List<Request> pending() throws SQLException {
    return sql.list(
        REQUESTS + " WHERE Pipeline = ? AND DoneAt IS NULL ORDER BY RequestID",
        Request::read,
        feed);
  }

  public Optional<Request> find(long id) throws SQLException {
    return sql.first(REQUESTS + " WHERE RequestID = ?", Request::read, id);
  }

  public void report(long id, String progress) throws SQLException {
    sql.update("UPDATE tidemark.Resync SET Progress = ? WHERE RequestID = ?", progress, id);
  }

  public void giveUp(long id, String error) throws SQLException {
    sql.update(
        "UPDATE tidemark.Resync SET Error = ?, DoneAt = "
            + sql.dialect().now()
            + " WHERE RequestID = ? AND DoneAt IS NULL",
        error,
        id);
  }

  public void finish(long id, @Nullable Long auditId, long records) throws SQLException {
    sql.update(
        "/* tidemark:finish-resync */ UPDATE tidemark.Resync SET AuditID = ?, NumRecords = ?,"
            + " DoneAt = "
            + sql.dialect().now()
            + " WHERE RequestID = ?",
        auditId,
        records,
        id);
  }
}
