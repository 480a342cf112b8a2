package io.tidemark.warehouse.control;

import static io.tidemark.model.TidemarkException.notInitialized;

import io.tidemark.jdbc.Sql;
import io.tidemark.model.IncrementId;
import io.tidemark.model.Lsn;
import io.tidemark.model.Mark;
import io.tidemark.model.TransientFault;
import io.tidemark.protocol.Published;
import io.tidemark.warehouse.dialect.WarehouseDialect;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A pipeline's row in the warehouse: what has been published, and which run may publish more. */
public record PipelineRow(Sql sql, String feed) {
  public Optional<Published> find() throws SQLException {
    return sql.first("SELECT * FROM tidemark.Pipeline WHERE Name = ?", PipelineRow::state, feed);
  }

  /** The names of all feeds in the warehouse. */
  public static List<String> names(Sql sql) throws SQLException {
    return sql.list("SELECT Name FROM tidemark.Pipeline ORDER BY Name", row -> row.getString(1));
  }

  public static Published state(ResultSet row) throws SQLException {
    return new Published(
        row.getLong("Run"),
        new IncrementId(row.getLong("LastRun"), row.getLong("LastIncrement")),
        mark(row),
        row.getLong("Publishes"),
        row.getLong("LastAuditID"));
  }

  public Published read() throws SQLException {
    return find().orElseThrow(() -> notInitialized("the pipeline " + feed));
  }

  /** Whether the feed has published, or has a job that may do so. */
  public boolean mayHaveRows() throws SQLException {
    return read().mark() != null || new LeaseTable(sql, feed).aliveByOwnTimeout().isPresent();
  }

  /** Locks the row until the open transaction ends. Whoever changes a pipeline does this first. */
  public Published lock(Duration writerTimeout) throws SQLException {
    WarehouseDialect dialect = WarehouseDialect.of(sql.dialect());
    dialect.prepareToLock(sql, writerTimeout);
    try {
      // An update locks on every server and at every isolation level, which a hint does not.
      sql.update("UPDATE tidemark.Pipeline SET Publishes = Publishes WHERE Name = ?", feed);
    } catch (SQLException e) {
      if (!dialect.isLockTimeout(e)) {
        throw e;
      }
      // SQL Server never ends an idle transaction, so only a person can free a frozen job's lock.
      throw new TransientFault(
          "Another session holds the lock on the pipeline "
              + feed
              + " in tidemark.Pipeline. A large publish does so until it ends. If a job has frozen"
              + " in one, end its process or its session in the warehouse. Nothing is lost.",
          e,
          false);
    }
    return read();
  }

  public void handTo(long run) throws SQLException {
    sql.update("UPDATE tidemark.Pipeline SET Run = ? WHERE Name = ?", run, feed);
  }

  public void advance(IncrementId last, Mark mark, long lastAuditId) throws SQLException {
    sql.update(
        """
        /* tidemark:advance-mark */
        UPDATE tidemark.Pipeline
        SET LastRun = ?, LastIncrement = ?, MarkLSN = ?, MarkCommit = ?, MarkTime = ?,
            MarkUtcOffset = ?, LastAuditID = ?, Publishes = Publishes + 1, PublishedAt = %s
        WHERE Name = ?\
        """
            .formatted(sql.dialect().now()),
        last.run(),
        last.number(),
        mark.lsn().toString(),
        mark.commit(),
        mark.time(),
        mark.time().getOffset().getTotalSeconds(),
        lastAuditId,
        feed);
  }

  /**
   * Raises the count of publishes after one that ran several rounds. The hidden tables' versions
   * follow from that count, and none may be used twice.
   */
  public void skipVersions(int publishes) throws SQLException {
    sql.update(
        "UPDATE tidemark.Pipeline SET Publishes = Publishes + ? WHERE Name = ?", publishes, feed);
  }

  private static @Nullable Mark mark(ResultSet row) throws SQLException {
    String lsn = row.getString("MarkLSN");
    if (lsn == null) {
      return null;
    }
    return new Mark(
        Lsn.parse(lsn),
        row.getString("MarkCommit"),
        row.getObject("MarkTime", OffsetDateTime.class)
            .withOffsetSameInstant(ZoneOffset.ofTotalSeconds(row.getInt("MarkUtcOffset"))));
  }
}
