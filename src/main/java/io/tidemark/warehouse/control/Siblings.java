package io.tidemark.warehouse.control;

import static io.tidemark.model.TidemarkException.notInitialized;

import io.tidemark.config.FeedConfig;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.Capture;
import io.tidemark.protocol.VerifyTry;
import io.tidemark.protocol.Writer;
import io.tidemark.warehouse.dialect.SetupDialect;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/**
 * How a feed keeps out of the way of its pipeline's other feeds.
 *
 * <p>The feed of a file with {@code source} has no siblings, and its login needs no right on their
 * tables. For it no statement runs: each query finds nobody, and each claim is granted.
 */
public record Siblings(Sql sql, FeedConfig config) {
  /** The other feeds' names in Tidemark's own tables, including those that have left the file. */
  public List<String> feeds() throws SQLException {
    return isAlone()
        ? List.of()
        : new FeedTable(sql, config.pipeline())
            .all().stream()
                .map(FeedTable.Known::feed)
                .filter(feed -> !feed.equals(config.name()))
                .toList();
  }

  /** Locks the counter that the feeds share, so the others wait until this transaction ends. */
  public void takeTurn() throws SQLException {
    if (!update(
        "UPDATE tidemark.Turn SET LastTurn = LastTurn + 1 WHERE Pipeline = ?", config.pipeline())) {
      throw notInitialized("the sources of " + config.pipeline());
    }
  }

  /**
   * Takes a turn and gives its number to a publish, as the transaction's last step. Turns are the
   * order in which publishes commit. A reader that sees one turn sees every earlier one, which
   * keeps {@code _AsOfAudit} repeatable.
   */
  public void takeTurnFor(long auditId) throws SQLException {
    takeTurn();
    update(
        "UPDATE tidemark.Publish SET Turn = (SELECT t.LastTurn FROM tidemark.Turn t WHERE"
            + " t.Pipeline = ?) WHERE Pipeline = ? AND AuditID = ?",
        config.pipeline(),
        config.name(),
        auditId);
  }

  /**
   * Fails if a sibling, even a removed one, has read through one of these instances. An instance's
   * id and time of creation identify its database under any address, on a replica, and after a
   * restore.
   */
  public void requireSoleReader(List<Capture> instances) throws SQLException {
    for (Map.Entry<String, Capture> other :
        list(
            "SELECT c.SourceSchema, c.SourceTable, c.SourceObjectID, c.CaptureInstance, c.ObjectID,"
                + " c.CreateDate, s.Name FROM tidemark.Capture c JOIN tidemark.Source s ON s.Feed"
                + " = c.Pipeline WHERE s.Pipeline = ? AND s.Feed <> ?",
            row -> Map.entry(row.getString(7), Captures.read(row)))) {
      if (instances.stream().anyMatch(other.getValue()::isSameInstance)) {
        throw FeedTable.sameDatabase(config.label("%s"), other.getKey(), other.getValue());
      }
    }
  }

  /**
   * Whether fewer than {@code limit} siblings are rebuilding. A feed without siblings never waits.
   */
  public boolean hasRoomToLoad(int limit) throws SQLException {
    return isAlone()
        || sql.number(
                "SELECT COUNT(*) FROM tidemark.Source s JOIN tidemark.Writer w ON w.Pipeline = s.Feed AND w.Run = s.LoadingRun WHERE s.Pipeline = ? AND s.Feed <> ? AND %s"
                    .formatted(isAtWork()),
                config.pipeline(),
                config.name())
            < limit;
  }

  /**
   * Returns false for a run that has been replaced, and must not overwrite its successor's claim.
   */
  public boolean claimLoad(long run) throws SQLException {
    return update(
        "UPDATE tidemark.Source SET LoadingRun = ? WHERE Feed = ? AND EXISTS (SELECT 1 FROM"
            + " tidemark.Pipeline p WHERE p.Name = ? AND p.Run = ?)",
        run,
        config.name(),
        config.name(),
        run);
  }

  public void endLoad() throws SQLException {
    update("UPDATE tidemark.Source SET LoadingRun = 0 WHERE Feed = ?", config.name());
  }

  /** Whether a sibling is running its scheduled verify. */
  public boolean isAnyScanning() throws SQLException {
    return list(
            "SELECT u.Error, w.Run FROM tidemark.Source s JOIN tidemark.Upkeep u ON u.Pipeline = s.Feed JOIN tidemark.Writer w ON w.Pipeline = s.Feed WHERE s.Pipeline = ? AND s.Feed <> ? AND %s"
                .formatted(isAtWork()),
            row -> {
              VerifyTry tried = UpkeepNotes.parse(row.getString(1)).lastTry();
              return tried != null && tried.isUnderWay(row.getLong(2));
            })
        .contains(true);
  }

  /**
   * The condition that the writer {@code w} is worth waiting for. One that has no heartbeat, or has
   * reported a stall, may never finish.
   */
  private String isAtWork() {
    return "w.State = '%s' AND w.Verdict NOT IN ('capture stalled', 'job stalled') AND %s < w.TimeoutSeconds"
        .formatted(
            Writer.State.ACTIVE.name(), SetupDialect.of(sql.dialect()).secondsSince("w.Heartbeat"));
  }

  /** The query's parameters are the pipeline's name and this feed's. */
  private <T> List<T> list(String query, Sql.Mapper<T> mapper) throws SQLException {
    return isAlone() ? List.of() : sql.list(query, mapper, config.pipeline(), config.name());
  }

  /** Returns false if the statement ran and found no row. */
  private boolean update(String statement, Object... parameters) throws SQLException {
    return isAlone() || sql.update(statement, parameters) > 0;
  }

  private boolean isAlone() {
    return config.sourceName() == null;
  }
}
