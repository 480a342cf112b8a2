package io.tidemark.source.cdc.changes;

import io.tidemark.model.Lsn;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One change of one row, with both halves of an update. An image leaves out each column whose value
 * CDC did not record, so a null in it is a NULL that the row had.
 *
 * @param ordinal its place, from 1, among the table's changes in the same commit
 * @param localTime of the commit, on the source's clock; null if cleanup has removed it
 * @param key null for a table without one
 * @param changed the columns that an update changed; otherwise all that are captured
 */
public record Change(
    Lsn lsn,
    long ordinal,
    @Nullable LocalDateTime localTime,
    Operation operation,
    @Nullable Map<String, @Nullable Object> key,
    @Nullable Map<String, @Nullable Object> before,
    @Nullable Map<String, @Nullable Object> after,
    List<String> changed,
    Author author) {

  public enum Operation {
    INSERT,
    UPDATE,
    DELETE;

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** What the {@link ChangeContext} has for the commit, if anything. */
  public record Author(@Nullable String login, @Nullable String user, @Nullable String reason) {}

  /**
   * The changed columns of an update. Null for an insert or a delete, where they would be all
   * columns.
   */
  public @Nullable List<String> updatedColumns() {
    return operation == Operation.UPDATE ? changed : null;
  }
}
