package io.tidemark.source.cdc;

import static io.tidemark.source.cdc.CaptureFence.MARKER_TABLE;

import io.tidemark.jdbc.Sql;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * The source's record of how often each fact has been closed. A warehouse that is restored from
 * before a close knows nothing of it, and would subtract the purge that followed.
 *
 * <p>A note is a token that stays in the marker table: a hash of the fact, and then the count.
 *
 * @param tokens those that the table has; none if the login cannot read it
 */
public record CloseNotes(List<Long> tokens) {
  private static final int COUNT_BITS = 24;
  private static final long COUNT_MASK = (1L << COUNT_BITS) - 1;

  public static CloseNotes read(Sql sql) throws SQLException {
    Optional<SourceTable> table = new Catalog(sql).table(MARKER_TABLE);
    return new CloseNotes(
        table.isPresent()
                && SourceDialect.of(sql.dialect()).hasRight(sql, table.get().name(), "SELECT")
            ? sql.list("SELECT Token FROM " + MARKER_TABLE, row -> row.getLong(1))
            : List.of());
  }

  /**
   * How often the fact has been closed. {@code fact} is a text that identifies it, and that stays
   * the same in a backup of the warehouse.
   */
  public int closes(String fact) {
    return tokens.stream()
        .filter(token -> (token & ~COUNT_MASK) == hash(fact))
        .mapToInt(token -> (int) (token & COUNT_MASK))
        .max()
        .orElse(0);
  }

  /** Safe to repeat. Returns false if the source has no marker table that the login may write. */
  public static boolean write(Sql sql, String fact, int closes) throws SQLException {
    if (CaptureFence.marker(sql).isEmpty()) {
      return false;
    }
    long token = hash(fact) | closes;
    sql.update(
        "INSERT INTO %1$s (Token) SELECT ? WHERE NOT EXISTS (SELECT 1 FROM %1$s WHERE Token = ?)"
            .formatted(MARKER_TABLE),
        token,
        token);
    sql.update(
        "DELETE FROM " + MARKER_TABLE + " WHERE Token >= ? AND Token < ?", hash(fact), token);
    return true;
  }

  /** This must never change, because stored notes are found by it. */
  private static long hash(String fact) {
    return UUID.nameUUIDFromBytes(fact.getBytes(StandardCharsets.UTF_8)).getMostSignificantBits()
        & ~COUNT_MASK;
  }
}
