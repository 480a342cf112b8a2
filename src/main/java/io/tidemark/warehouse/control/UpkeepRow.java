package io.tidemark.warehouse.control;

import static io.tidemark.model.TidemarkException.notInitialized;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.tidemark.jdbc.Faults;
import io.tidemark.jdbc.Sql;
import io.tidemark.jdbc.Values;
import io.tidemark.model.TableName;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A pipeline's row in {@code tidemark.Upkeep}: how far it is compacted, and what verify found. */
public record UpkeepRow(Sql sql, String feed) {
  /**
   * The outcome of the job's upkeep.
   *
   * @param verifiedAt when the last comparison began, by the warehouse's clock
   * @param driftedFacts their names, if any keys differed
   */
  public record Outcome(
      @Nullable Instant verifiedAt,
      @Nullable Long driftKeys,
      @Nullable String driftedFacts,
      UpkeepNotes notes) {
    public static final Outcome NONE = new Outcome(null, null, null, UpkeepNotes.NONE);
  }

  public Outcome read() throws SQLException {
    return sql.first(
            "SELECT VerifiedAt, DriftKeys, DriftedFacts, Error FROM tidemark.Upkeep WHERE Pipeline"
                + " = ?",
            row ->
                new Outcome(
                    Values.instant(row, "VerifiedAt"),
                    row.getObject(2, Long.class),
                    row.getString(3),
                    UpkeepNotes.parse(row.getString(4))),
            feed)
        .orElseThrow(() -> notInitialized("the pipeline " + feed));
  }

  /**
   * Whether the login may write to the row. Call it outside a transaction, which a refusal would
   * end.
   */
  public boolean isWritable() throws SQLException {
    try {
      sql.update("UPDATE tidemark.Upkeep SET Error = Error WHERE 1 = 0");
      return true;
    } catch (SQLException e) {
      if (Faults.isMissingRight(e)) {
        return false;
      }
      throw e;
    }
  }

  /** Records a verify's result, and clears the record of earlier tries. */
  public void verified(Instant began, long driftKeys, List<TableName> drifted) throws SQLException {
    set(
        "VerifiedAt = ?, DriftKeys = ?, DriftedFacts = ?, Error = ?",
        began.atOffset(ZoneOffset.UTC),
        driftKeys,
        drifted.isEmpty() ? null : drifted.stream().map(String::valueOf).collect(joining(", ")),
        read().notes().withTry(null).withWaitingSince(null).stored());
  }

  public void note(UnaryOperator<UpkeepNotes> change) throws SQLException {
    set("Error = ?", change.apply(read().notes()).stored());
  }

  /** When a resync was last published. */
  public Optional<Instant> resyncedAt() throws SQLException {
    return resyncedAt("");
  }

  /** When a resync that covered this fact was last published. */
  public Optional<Instant> resyncedAt(int fact) throws SQLException {
    return resyncedAt(" AND (FactID IS NULL OR FactID = " + fact + ")");
  }

  private Optional<Instant> resyncedAt(String condition) throws SQLException {
    return sql.first(
        "SELECT DoneAt FROM tidemark.Resync WHERE RequestID = (SELECT MAX(RequestID) FROM"
            + " tidemark.Resync WHERE Pipeline = ? AND DoneAt IS NOT NULL AND Error IS NULL"
            + condition
            + ")",
        row -> requireNonNull(Values.instant(row, "DoneAt")),
        feed);
  }

  public long compactedThrough() throws SQLException {
    return sql.number("SELECT CompactedThrough FROM tidemark.Upkeep WHERE Pipeline = ?", feed);
  }

  public void setCompactedThrough(long auditId) throws SQLException {
    set("CompactedThrough = ?", auditId);
  }

  /** The removed publish whose rows are being moved, or 0. */
  public long moving() throws SQLException {
    return sql.number("SELECT MovingAuditID FROM tidemark.Upkeep WHERE Pipeline = ?", feed);
  }

  public void setMoving(long auditId) throws SQLException {
    set("MovingAuditID = ?", auditId);
  }

  private void set(String assignments, @Nullable Object... values) throws SQLException {
    List<@Nullable Object> parameters = new ArrayList<>(Arrays.asList(values));
    parameters.add(feed);
    sql.update(
        "UPDATE tidemark.Upkeep SET " + assignments + " WHERE Pipeline = ?", parameters.toArray());
  }
}
