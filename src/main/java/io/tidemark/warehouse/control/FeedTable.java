package io.tidemark.warehouse.control;

import io.tidemark.config.FeedConfig;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.Capture;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.TableName;
import io.tidemark.model.TidemarkException;
import io.tidemark.protocol.Writer;
import io.tidemark.warehouse.dialect.SetupDialect;
import io.tidemark.warehouse.dialect.TableShape;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The table {@code tidemark.Source}: each source that a pipeline with {@code sources} has had. */
public record FeedTable(Sql sql, String pipeline) {
  public static final TableName TABLE = new TableName("tidemark", "Source");

  /**
   * One of them.
   *
   * @param feed its name in Tidemark's other tables
   * @param address its URL and login at the last {@code init}
   * @param removed whether the file lacked it at the last {@code init}
   */
  public record Known(String name, String feed, String address, boolean removed) {}

  public static String addressOf(FeedConfig source) {
    return source.source().url()
        + " as "
        + Objects.requireNonNullElse(source.source().username(), "the default login");
  }

  /** None for a pipeline with {@code source}, whose login may not see the table. */
  public List<Known> all() throws SQLException {
    return TableShape.locate(sql, TABLE).isEmpty()
        ? List.of()
        : sql.list(
            "SELECT Name, Feed, Address, Removed FROM tidemark.Source WHERE Pipeline = ? ORDER BY"
                + " Name",
            row ->
                new Known(row.getString(1), row.getString(2), row.getString(3), row.getInt(4) == 1),
            pipeline);
  }

  /** Of all pipelines in the warehouse, as their files name them. */
  public static List<String> pipelines(Sql sql) throws SQLException {
    return TableShape.locate(sql, TABLE).isEmpty()
        ? PipelineRow.names(sql)
        : sql.list(
            "SELECT DISTINCT COALESCE(s.Pipeline, p.Name) FROM tidemark.Pipeline p LEFT JOIN"
                + " tidemark.Source s ON s.Feed = p.Name ORDER BY 1",
            row -> row.getString(1));
  }

  /** Whether the name is that of a feed of any pipeline. */
  public static boolean isFeed(Sql sql, String name) throws SQLException {
    return TableShape.locate(sql, TABLE).isPresent()
        && sql.number("SELECT COUNT(*) FROM tidemark.Source WHERE Feed = ?", name) > 0;
  }

  /**
   * Fails if another source, even a removed one, has read through one of these. An instance's id
   * and time of creation tell a database by any address or replica, and after a restore.
   */
  public void requireSoleReader(String feed, List<Capture> instances) throws SQLException {
    List<Map.Entry<String, Capture>> others =
        sql.list(
            "SELECT c.SourceSchema, c.SourceTable, c.SourceObjectID, c.CaptureInstance, c.ObjectID,"
                + " c.CreateDate, s.Name FROM tidemark.Capture c JOIN tidemark.Source s ON s.Feed"
                + " = c.Pipeline WHERE s.Pipeline = ? AND s.Feed <> ?",
            row -> Map.entry(row.getString(7), Captures.read(row)),
            pipeline,
            feed);
    for (Map.Entry<String, Capture> other : others) {
      if (instances.stream().anyMatch(other.getValue()::isSameInstance)) {
        throw sameDatabase(feed.substring(pipeline.length() + 1), other.getKey(), other.getValue());
      }
    }
  }

  public static TidemarkException sameDatabase(String source, String other, Capture shared) {
    return new TidemarkException(
        ErrorCode.BAD_PIPELINE,
        ("The sources %1$s and %2$s reach the same database, which would count twice: both have the"
             + " very same capture instance %3$s. Nothing was written. Correct the URL, or keep to"
             + " the name %2$s. If %1$s is a copy that has become a database of its own, disable"
             + " CDC in it and run `tidemark enable --apply --source %1$s`.")
            .formatted(source, other, shared.instance()));
  }

  /** Whether fewer than {@code limit} other sources are at work on a rebuild. */
  public boolean hasRoomToLoad(String feed, int limit) throws SQLException {
    return sql.number(
            "SELECT COUNT(*) FROM tidemark.Source s JOIN tidemark.Writer w ON w.Pipeline = s.Feed AND w.Run = s.LoadingRun WHERE s.Pipeline = ? AND s.Feed <> ? AND %s"
                .formatted(isAtWork(sql)),
            pipeline,
            feed)
        < limit;
  }

  /**
   * The condition that the writer {@code w} is worth waiting for. One that has no heartbeat, or has
   * reported a stall, may never finish.
   */
  static String isAtWork(Sql sql) {
    return "w.State = '%s' AND w.Verdict NOT IN ('capture stalled', 'job stalled') AND %s < w.TimeoutSeconds"
        .formatted(
            Writer.State.ACTIVE.name(), SetupDialect.of(sql.dialect()).secondsSince("w.Heartbeat"));
  }

  /**
   * Returns false for a run that has been replaced, and must not overwrite its successor's claim.
   */
  public boolean claimLoad(String feed, long run) throws SQLException {
    return sql.update(
            "UPDATE tidemark.Source SET LoadingRun = ? WHERE Feed = ? AND EXISTS (SELECT 1 FROM"
                + " tidemark.Pipeline p WHERE p.Name = ? AND p.Run = ?)",
            run,
            feed,
            feed,
            run)
        > 0;
  }

  public void endLoad(String feed) throws SQLException {
    sql.update("UPDATE tidemark.Source SET LoadingRun = 0 WHERE Feed = ?", feed);
  }
}
