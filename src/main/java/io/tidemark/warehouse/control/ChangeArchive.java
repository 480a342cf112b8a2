package io.tidemark.warehouse.control;

import io.tidemark.jdbc.Sql;
import io.tidemark.model.Key;
import io.tidemark.model.Lsn;
import io.tidemark.model.Row;
import io.tidemark.model.TableName;
import io.tidemark.model.ValueType;
import io.tidemark.warehouse.state.StagingTable;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The table {@code tidemark.ChangeArchive}. Its rows travel like a fact's: all columns are the key,
 * which the LSN and the ordinal make unique, and the measure is a count of one.
 */
public final class ChangeArchive {
  public static final String COLUMNS =
      "SourceTable, LSN, Ordinal, CommitTime, Operation, LostUntilLSN, RowKey, BeforeJson,"
          + " AfterJson, ChangedColumns, LoginName, AppUser, Reason";
  private static final int TEXTS = 7;
  private static final ValueType SHORT_TEXT = ValueType.text(300);

  /** The types of {@link #COLUMNS}, then whether the row starts a new timeline. */
  public static final StagingTable.Layout LAYOUT = layout();

  private ChangeArchive() {}

  /** What a change says, as JSON, and who made it. */
  public record Content(
      @Nullable String rowKey,
      @Nullable String before,
      @Nullable String after,
      @Nullable String changedColumns,
      @Nullable String login,
      @Nullable String user,
      @Nullable String reason) {}

  /** A place in a table's history. */
  public record Position(TableName table, Lsn lsn, long ordinal, OffsetDateTime time) {}

  private static StagingTable.Layout layout() {
    List<ValueType> keys =
        new ArrayList<>(
            List.of(
                SHORT_TEXT,
                SHORT_TEXT,
                ValueType.BIGINT,
                new ValueType(ValueType.Kind.INSTANT, 0, 7),
                SHORT_TEXT,
                SHORT_TEXT));
    keys.addAll(Collections.nCopies(TEXTS, ValueType.text(0)));
    keys.add(ValueType.INT);
    return new StagingTable.Layout(List.copyOf(keys), List.of(ValueType.BIGINT), false);
  }

  public static Row change(Position at, String operation, Content content) {
    return row(at, operation, null, content, false);
  }

  /**
   * The row that marks a gap in the archive.
   *
   * @param until the first position that is archived again, if it is known
   * @param restored whether the source will use LSNs again that the archive already has
   */
  public static Row lost(Position from, @Nullable Lsn until, String why, boolean restored) {
    return row(from, "lost", until, new Content(null, null, null, null, null, null, why), restored);
  }

  private static Row row(
      Position at, String operation, @Nullable Lsn until, Content content, boolean restored) {
    List<@Nullable Object> values = new ArrayList<>();
    Collections.addAll(
        values, at.table().toString(), at.lsn().toString(), at.ordinal(), at.time(), operation);
    values.add(until == null ? null : until.toString());
    values.add(content.rowKey());
    values.add(content.before());
    values.add(content.after());
    values.add(content.changedColumns());
    values.add(storable(content.login()));
    values.add(storable(content.user()));
    values.add(storable(content.reason()));
    values.add(restored ? 1L : 0L);
    return new Row(Key.of(values), BigDecimal.ONE);
  }

  /**
   * Replaces NUL, which PostgreSQL cannot store. Otherwise any application could stop the job by
   * putting one in its name or its reason.
   */
  private static @Nullable String storable(@Nullable String text) {
    return text == null ? null : text.replace('\0', ' ');
  }

  /** The id of the archive's staging table, once {@code init} has made one. */
  public static Optional<Integer> staging(Sql sql, String feed) throws SQLException {
    return sql.first(
        "SELECT InputID FROM tidemark.Input WHERE Pipeline = ? AND FactID IS NULL",
        row -> row.getInt(1),
        feed);
  }

  /**
   * The number of the newest timeline. A restore of the source starts another, since LSNs are then
   * used again.
   */
  public static long timeline(Sql sql, String feed) throws SQLException {
    return Math.max(
        1, sql.number("SELECT MAX(Timeline) FROM tidemark.ChangeArchive WHERE Pipeline = ?", feed));
  }
}
