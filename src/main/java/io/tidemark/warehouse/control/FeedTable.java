package io.tidemark.warehouse.control;

import io.tidemark.config.FeedConfig;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.Capture;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.TableName;
import io.tidemark.model.TidemarkException;
import io.tidemark.warehouse.dialect.TableShape;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;

/** The table {@code tidemark.Source}: each source that a pipeline with {@code sources} has had. */
public record FeedTable(Sql sql, String pipeline) {
  public static final TableName TABLE = new TableName("tidemark", "Source");

  /**
   * One source.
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

  /** Empty for a pipeline with {@code source}, whose login may not even see the table. */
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

  /** The names of all pipelines in the warehouse, as their files have them. */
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

  public static TidemarkException sameDatabase(String source, String other, Capture shared) {
    return new TidemarkException(
        ErrorCode.BAD_PIPELINE,
        ("The sources %1$s and %2$s reach the same database, which would count twice: both have the"
             + " very same capture instance %3$s. Nothing was written. Correct the URL, or keep to"
             + " the name %2$s. If %1$s is a copy that has become a database of its own, disable"
             + " CDC in it and run `tidemark enable --apply --source %1$s`.")
            .formatted(source, other, shared.instance()));
  }
}
