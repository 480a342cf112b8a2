package io.tidemark.warehouse.control;

import static io.tidemark.model.TidemarkException.notInitialized;
import static java.util.stream.Collectors.joining;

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
import org.jspecify.annotations.Nullable;

/** A pipeline's row in {@code tidemark.Upkeep}: how far it is compacted, and what verify found. */
public record UpkeepRow(Sql sql, String feed) {
  public static final TableName TABLE = new TableName("tidemark", "Upkeep");

  /**
   * The outcome of the job's upkeep.
   *
   * @param verifiedAt when the last comparison began, by the warehouse's clock
   * @param driftedFacts their names, if any keys differed
   * @param error why the last attempt at upkeep failed
   */
  public record Outcome(
      @Nullable Instant verifiedAt,
      @Nullable Long driftKeys,
      @Nullable String driftedFacts,
      @Nullable String error) {}

  public Optional<Outcome> find() throws SQLException {
    return sql.first(
        "SELECT VerifiedAt, DriftKeys, DriftedFacts, Error FROM tidemark.Upkeep WHERE Pipeline = ?",
        row ->
            new Outcome(
                Values.instant(row, "VerifiedAt"),
                row.getObject(2, Long.class),
                row.getString(3),
                row.getString(4)),
        feed);
  }

  /** Fails unless this release's {@code init} has run for the pipeline. */
  public Outcome require() throws SQLException {
    Format.requireCurrent(sql, feed);
    return find().orElseThrow(() -> notInitialized("this release"));
  }

  public void verified(Instant began, long driftKeys, List<TableName> drifted) throws SQLException {
    set(
        "VerifiedAt = ?, DriftKeys = ?, DriftedFacts = ?",
        began.atOffset(ZoneOffset.UTC),
        driftKeys,
        drifted.isEmpty() ? null : drifted.stream().map(String::valueOf).collect(joining(", ")));
  }

  public void setError(@Nullable String error) throws SQLException {
    set("Error = ?", error);
  }

  /** Whether a resync has been published since the last comparison began. */
  public boolean isResyncedSince() throws SQLException {
    return sql.number(
            "SELECT COUNT(*) FROM tidemark.Resync r JOIN tidemark.Upkeep u ON u.Pipeline ="
                + " r.Pipeline WHERE u.Pipeline = ? AND r.DoneAt > u.VerifiedAt AND r.Error IS"
                + " NULL",
            feed)
        > 0;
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
