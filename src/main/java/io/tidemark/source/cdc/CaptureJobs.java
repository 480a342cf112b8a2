package io.tidemark.source.cdc;

import io.tidemark.jdbc.Sql;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * The settings of the capture and cleanup jobs, as far as this login may read them.
 *
 * @param pollInterval the pause between capture's scans
 * @param retentionAssumed whether the retention is only the server's default
 */
public record CaptureJobs(Duration pollInterval, Duration retention, boolean retentionAssumed) {
  /** Azure SQL Database's, which is also the slowest that any server has by default. */
  private static final Duration SLOWEST_POLL = Duration.ofSeconds(20);

  public static final CaptureJobs ASSUMED = new CaptureJobs(SLOWEST_POLL, Duration.ofDays(3), true);

  private record Job(String type, long pollSeconds, long retentionMinutes) {}

  /**
   * {@code pollsAsListed} is false for a server that ignores the interval which it lists, as Azure
   * SQL Database does.
   */
  static CaptureJobs read(Sql sql, String from, boolean pollsAsListed) throws SQLException {
    String query = "SELECT job_type, pollinginterval, retention FROM " + from;
    List<Job> jobs =
        IfAllowed.list(sql, query, row -> new Job(row.getString(1), row.getLong(2), row.getLong(3)))
            .orElse(List.of());
    Optional<Duration> retention =
        job(jobs, "cleanup").map(job -> Duration.ofMinutes(job.retentionMinutes()));
    return new CaptureJobs(
        job(jobs, "capture")
            .filter(job -> pollsAsListed)
            .map(job -> Duration.ofSeconds(job.pollSeconds()))
            .orElse(SLOWEST_POLL),
        retention.orElse(ASSUMED.retention()),
        retention.isEmpty());
  }

  private static Optional<Job> job(List<Job> jobs, String type) {
    return jobs.stream().filter(job -> job.type().equals(type)).findFirst();
  }

  /** A delay up to this long is what polling alone can cause, with room to spare. */
  public Duration tolerance() {
    return pollInterval.multipliedBy(3).plusSeconds(5);
  }
}
