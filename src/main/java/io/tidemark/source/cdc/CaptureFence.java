package io.tidemark.source.cdc;

import io.tidemark.jdbc.Sql;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.Lsn;
import io.tidemark.model.TableName;
import io.tidemark.model.TidemarkException;
import io.tidemark.protocol.ScanVoid;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Tells when capture has passed a moment. It judges by LSN and never by the clock.
 *
 * <p>An idle SQL Server moves its captured maximum only every five minutes. Where the optional
 * marker table exists, a write to it ends the wait at capture's next scan.
 */
public interface CaptureFence {
  TableName MARKER_TABLE = new TableName("tidemark", "Marker");

  String NEEDS_MARKER =
      "The source has delayed durability, so the log's end can trail a commit that is visible. A"
          + " load, a resync and verify then need a marker table that this login may write to. Run"
          + " `tidemark enable --marker --apply`, and if this is a read-only replica, point"
          + " source.url at the primary.";

  /** A captured position at or after the fence, once there is one. */
  Optional<Lsn> reached(Sql sql) throws SQLException;

  /** Sets a fence that follows every commit which is visible now. */
  static CaptureFence setNow(Sql sql) throws SQLException {
    Optional<CaptureInstance> marker = marker(sql);
    if (marker.isPresent()) {
      return byMarker(sql, marker.get());
    }
    if (hasDelayedDurability(sql)) {
      throw new TidemarkException(ErrorCode.CHECK_FAILED, NEEDS_MARKER);
    }
    Lsn logEnd = new CommitLog(sql).logEnd();
    return later ->
        Optional.of(new CommitLog(later).capturedMax()).filter(max -> !logEnd.isAfter(max));
  }

  /** The marker table's capture instance, if a fence would be set with it. */
  static Optional<CaptureInstance> marker(Sql sql) throws SQLException {
    SourceTable table = new Catalog(sql).table(MARKER_TABLE).orElse(null);
    SourceDialect source = SourceDialect.of(sql.dialect());
    if (table == null || table.instances().isEmpty() || source.isReadOnly(sql)) {
      return Optional.empty();
    }
    for (String right : List.of("SELECT", "INSERT", "DELETE")) {
      if (!source.hasRight(sql, table.name(), right)) {
        return Optional.empty();
      }
    }
    // Capture may not have started on a newer instance yet, so the oldest is used.
    CaptureInstance oldest = table.instances().get(table.instances().size() - 1);
    return source.hasRight(sql, oldest.changeTable(), "SELECT")
        ? Optional.of(oldest)
        : Optional.empty();
  }

  /** Whether a commit may be visible before it is in the log. */
  static boolean hasDelayedDurability(Sql sql) throws SQLException {
    return sql.number("SELECT delayed_durability FROM sys.databases WHERE name = DB_NAME()") != 0;
  }

  private static CaptureFence byMarker(Sql sql, CaptureInstance marker) throws SQLException {
    long token = ThreadLocalRandom.current().nextLong();
    Lsn before = new CommitLog(sql).capturedMax();
    sql.update("INSERT INTO " + MARKER_TABLE + " (Token) VALUES (?)", token);
    sql.update("DELETE FROM " + MARKER_TABLE + " WHERE Token = ?", token);
    String query =
        "SELECT __$start_lsn FROM %s WHERE __$start_lsn > ? AND Token = ?"
            .formatted(sql.dialect().quote(marker.changeTable()));
    return later -> {
      boolean whole = new Catalog(later).lowMarksAfter(before).pass(marker.identity());
      Optional<Lsn> found = later.first(query, row -> Lsn.of(row.getBytes(1)), before, token);
      if (found.isEmpty() && !whole) {
        throw new ScanVoid("Cleanup may have purged the marker of the scan");
      }
      return found;
    };
  }
}
