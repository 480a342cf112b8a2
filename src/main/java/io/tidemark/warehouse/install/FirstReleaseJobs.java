package io.tidemark.warehouse.install;

import io.tidemark.jdbc.Sql;
import io.tidemark.model.Changelog;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.TidemarkException;
import io.tidemark.protocol.Writer;
import io.tidemark.warehouse.control.Format;
import io.tidemark.warehouse.control.LeaseTable;
import io.tidemark.warehouse.control.PipelineRow;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** The running jobs that would stop if the first release were barred from the warehouse. */
record FirstReleaseJobs(Sql sql) {
  /** While such a job is down, cleanup may purge changes that its archive never gets. */
  void requireNoneBeside(String pipeline) throws SQLException {
    List<String> atRisk = new ArrayList<>();
    for (String other : PipelineRow.names(sql)) {
      if (!other.equals(pipeline)
          && new LeaseTable(sql, other).aliveByOwnTimeout().isPresent()
          && !hasShownLaterRelease(other)) {
        atRisk.add(other);
      }
    }
    if (!atRisk.isEmpty()) {
      throw new TidemarkException(
          ErrorCode.WRITER_ACTIVE,
          "This bars release 1.0 from the whole warehouse, and the running jobs of these pipelines may be of that release: %s. Nothing was changed. Upgrade their jars, and then run `tidemark init --bar-first-release`. %s"
              .formatted(
                  String.join(", ", atRisk),
                  Changelog.step("Upgrade every job before release 1.0 is barred")));
    }
  }

  /** A job does not record its release, but the first one gave its publishes no offset. */
  private boolean hasShownLaterRelease(String pipeline) throws SQLException {
    return Format.of(sql) > 1
        && sql.number(
                """
                SELECT COUNT(p.UtcOffset) FROM tidemark.Pipeline x
                JOIN tidemark.Publish p ON p.Pipeline = x.Name AND p.AuditID = x.LastAuditID
                JOIN tidemark.Writer w ON w.Pipeline = x.Name AND w.State = ? AND w.Since <= p.PublishedAt
                WHERE x.Name = ? AND p.Kind IN ('load', 'increment', 'resync')\
                """,
                Writer.State.ACTIVE.name(),
                pipeline)
            > 0;
  }
}
