package io.tidemark.warehouse.control;

import static java.util.Objects.requireNonNull;

import io.tidemark.jdbc.Sql;
import io.tidemark.jdbc.Values;
import io.tidemark.model.TableName;
import io.tidemark.protocol.Writer;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The table {@code tidemark.Writer}. Heartbeats have a table of their own, since a long publish
 * holds the lock on the pipeline's row.
 */
public record LeaseTable(Sql sql, String feed) {
  /** The job that was last the writer. */
  public Optional<Writer> current() throws SQLException {
    return read("State <> ?", Writer.State.DISPLACED.name()).stream().findFirst();
  }

  /** The last writer, if its heartbeat is fresh. */
  public Optional<Writer> alive(Duration writerTimeout) throws SQLException {
    return current().filter(writer -> writer.isAlive(writerTimeout));
  }

  /** The same, judged by the timeout that the job has recorded. That works without its file. */
  public Optional<Writer> aliveByOwnTimeout() throws SQLException {
    String timeout =
        "SELECT MAX(TimeoutSeconds) FROM tidemark.Writer WHERE Pipeline = ? AND State = ?";
    return alive(Duration.ofSeconds(sql.number(timeout, feed, Writer.State.ACTIVE.name())));
  }

  /** The job that was last the writer, and the one with this id if it is another. */
  public List<Writer> currentAnd(String id) throws SQLException {
    return read("(State <> ? OR WriterID = ?)", Writer.State.DISPLACED.name(), id);
  }

  private List<Writer> read(String condition, String... parameters) throws SQLException {
    return sql.list(
        ("/* tidemark:read-lease */ SELECT WriterID, Description, State, Since, Heartbeat, %s AS"
                + " ServerTime FROM tidemark.Writer WHERE Pipeline = ? AND %s")
            .formatted(sql.dialect().now(), condition),
        row -> {
          Instant heartbeat = requireNonNull(Values.instant(row, "Heartbeat"));
          return new Writer(
              row.getString(1),
              row.getString(2),
              Writer.State.valueOf(row.getString(3)),
              requireNonNull(Values.instant(row, "Since")),
              heartbeat,
              Duration.between(heartbeat, Values.instant(row, "ServerTime")));
        },
        Stream.concat(Stream.of(feed), Stream.of(parameters)).toArray());
  }

  /**
   * Makes {@code run} the only one that may publish. The caller holds the pipeline's lock.
   *
   * @param facts those in the job's pipeline file. Any others are recorded as absent from now on.
   * @param archivedTables those that the file archives. Any others are recorded as absent too.
   */
  public void begin(
      String id, String description, long run, Set<Integer> facts, List<TableName> archivedTables)
      throws SQLException {
    OffsetDateTime currentAsOf = new WriterReports(sql, feed).currentAsOf();
    sql.update(
        "DELETE FROM tidemark.Writer WHERE Pipeline = ? AND (WriterID = ? OR State = ?)",
        feed,
        id,
        Writer.State.STOPPED.name());
    sql.update(
        "UPDATE tidemark.Writer SET State = ? WHERE Pipeline = ? AND State <> ?",
        Writer.State.DISPLACED.name(),
        feed,
        Writer.State.DISPLACED.name());
    sql.update(
        ("INSERT INTO tidemark.Writer (Pipeline, WriterID, Run, Description, State, Since,"
                + " Heartbeat, CurrentAsOf) VALUES (?, ?, ?, ?, ?, %1$s, %1$s, ?)")
            .formatted(sql.dialect().now()),
        feed,
        id,
        run,
        description,
        Writer.State.ACTIVE.name(),
        Sql.moment(currentAsOf));
    new PipelineRow(sql, feed).handTo(run);
    new Absences(sql, feed).note(facts, archivedTables);
  }

  /** Returns false if the run is no longer the writer. */
  public boolean beat(long run) throws SQLException {
    return change("Heartbeat = " + sql.dialect().now(), run);
  }

  public void release(long run) throws SQLException {
    change("State = '" + Writer.State.RELEASED + "'", run);
  }

  public void stop(long run) throws SQLException {
    change("State = '" + Writer.State.STOPPED + "'", run);
  }

  private boolean change(String assignment, long run) throws SQLException {
    String update = "UPDATE tidemark.Writer SET %s WHERE Pipeline = ? AND Run = ? AND State = ?";
    return sql.update(update.formatted(assignment), feed, run, Writer.State.ACTIVE.name()) > 0;
  }
}
