package io.tidemark.source.cdc;

import io.tidemark.jdbc.Sql;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/**
 * The ways in which a table's change rows differ from what a SELECT shows, with no error from the
 * server. Columns are given by their ids.
 *
 * @param unfilled columns that were added with a default, which older rows do not store. For those
 *     rows a SELECT shows the default, and CDC records NULL.
 * @param unfilledIsGuess whether the login may not see which columns those are, so that {@code
 *     unfilled} lists every column with a default
 * @param foreignText text columns whose code page differs from the database's. CDC converts their
 *     values through the database's code page, which can lose characters.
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
