package io.tidemark.status;

import io.tidemark.config.FeedConfig;
import io.tidemark.jdbc.Sql;
import io.tidemark.protocol.Published;
import io.tidemark.source.cdc.SourceDialect;
import io.tidemark.warehouse.control.UpkeepRow;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A run's view of its upkeep. The monitor keeps it fresh over its own connections, so that upkeep
 * needs none while it has nothing to do. Any thread may ask.
 */
public final class UpkeepWatch {
  private final FeedConfig config;
  private final boolean verifies;
  private volatile UpkeepStatus.@Nullable Job job;
  private volatile @Nullable UpkeepStatus status;
  private volatile @Nullable Boolean secondary;

  UpkeepWatch(FeedConfig config) {
    this.config = config;
    this.verifies = UpkeepStatus.scheduleOf(config).isPresent();
  }

  void sampleSource(Sql source) throws SQLException {
    secondary = verifies && SourceDialect.of(source.dialect()).isReadOnly(source);
  }

  void refresh(Sql warehouse, Published published, Instant now) throws SQLException {
    UpkeepStatus.Job before = job;
    UpkeepStatus.Job present =
        new UpkeepStatus.Job(
            published.run(), before == null ? now : before.started(), published.mark() != null);
    job = present;
    UpkeepRow.Outcome outcome = UpkeepStatus.rowOf(warehouse, config);
    if (verifies && outcome.verifiedAt() == null && outcome.notes().waitingSince() == null) {
      // Store when the wait for the first verify began. Otherwise a job that is never up at its
      // hour would start the wait again with each run, and never be reported as overdue.
      new UpkeepRow(warehouse, config.name())
          .note(notes -> notes.withWaitingSince(present.started()));
    }
    status = UpkeepStatus.read(warehouse, config, outcome, present, now);
  }

  /** As of the latest heartbeat. Empty before the first. */
  public Optional<UpkeepStatus> status() {
    return Optional.ofNullable(status);
  }

  /** Whether a comparison is due by {@code row}, which may be newer than the latest heartbeat. */
  public boolean isDue(Sql warehouse, UpkeepRow.Outcome row, Instant now) throws SQLException {
    UpkeepStatus.Job present = job;
    return present != null && UpkeepStatus.read(warehouse, config, row, present, now).isDue();
  }

  /** As of the latest sample. Empty before the first. */
  public Optional<Boolean> onSecondary() {
    return Optional.ofNullable(secondary);
  }
}
