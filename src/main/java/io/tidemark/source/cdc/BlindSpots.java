package io.tidemark.source.cdc;

import io.tidemark.jdbc.Sql;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/**
 * The ways in which a table's change rows differ from what a SELECT shows, with no error from the
 * server. Columns are given by their ids.
 *
 * @param unfilled columns whose default is not stored in the rows that are older than they. A
 *     SELECT shows the default there, and CDC records NULL.
 * @param unfilledIsGuess whether the login cannot see that, so that all with a default are listed
 * @param foreignText columns in another code page than the database's, through which CDC passes
 *     them
 */
public record BlindSpots(
    RowFilter rowFilter,
    List<Integer> unfilled,
    boolean unfilledIsGuess,
    List<Integer> foreignText) {
  public static final BlindSpots NONE = new BlindSpots(RowFilter.NONE, List.of(), false, List.of());

  /** Row-level security filters a scan, and not the changes. */
  public enum RowFilter {
    NONE,
    APPLIES,
    /** The login may not see the database's policies. */
    UNSEEN
  }

  static BlindSpots read(Sql sql, int objectId) throws SQLException {
    SourceDialect server = SourceDialect.of(sql.dialect());
    Optional<List<Integer>> unfilled =
        IfAllowed.list(sql, server.unfilledColumnsQuery(), row -> row.getInt(1), objectId);
    return new BlindSpots(
        server.rowFilter(sql, objectId),
        unfilled.isPresent() ? unfilled.get() : withDefaults(sql, objectId),
        unfilled.isEmpty(),
        server.foreignTextColumns(sql, objectId));
  }

  private static List<Integer> withDefaults(Sql sql, int objectId) throws SQLException {
    return sql.list(
        "SELECT column_id FROM sys.columns WHERE object_id = ? AND default_object_id <> 0 ORDER BY"
            + " column_id",
        row -> row.getInt(1),
        objectId);
  }
}
