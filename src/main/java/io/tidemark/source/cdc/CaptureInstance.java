package io.tidemark.source.cdc;

import io.tidemark.model.Capture;
import io.tidemark.model.TableName;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/**
 * A capture instance and the shape of its change table.
 *
 * @param columns in the order of the update mask
 * @param rowKey the columns that identify a row; empty if there is no key, or none that it records
 * @param unrecordedKey the key's columns that CDC records as NULL and that are needed to tell rows
 *     apart
 */
public record CaptureInstance(
    Capture identity,
    TableName changeTable,
    List<CapturedColumn> columns,
    List<String> rowKey,
    List<String> unrecordedKey) {

  /**
   * The id is that of the source column. A column that is dropped and added again gets a new one.
   */
  public record CapturedColumn(String name, int id, int ordinal) {}

  public String name() {
    return identity.instance();
  }

  public Optional<CapturedColumn> find(SourceColumn column) {
    return columns.stream().filter(captured -> captured.id() == column.id()).findFirst();
  }

  public boolean captures(Collection<SourceColumn> needed) {
    return needed.stream().allMatch(column -> find(column).isPresent());
  }

  /** Why it has no {@link #rowKey}, and the cure. */
  public String whyNoKey(TableName table) {
    return unrecordedKey.isEmpty()
        ? "CDC knows no key of %s. Give it a primary key, and then `tidemark enable` adds a capture instance with it."
            .formatted(table)
        : "CDC records NULL for %s, a part of the key of %s. Give it a unique index on other columns, and then `tidemark enable` adds a capture instance with it."
            .formatted(String.join(", ", unrecordedKey), table);
  }

  /** The columns of {@code table} that it captures. */
  public List<SourceColumn> capturedOf(SourceTable table) {
    return table.columns().stream().filter(column -> find(column).isPresent()).toList();
  }
}
